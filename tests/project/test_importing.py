"""Where imported labels go when the project has work of its own."""

import re
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from egoview import NOTHING, Project
from egoview.errors import InputError
from egoview.formats import FORMATS, read
from tests.formats.samples import READABLE
from tests.video.numbered import write_numbered

VIDEO = "count.mp4"


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    write_numbered(path := tmp_path_factory.mktemp("film") / VIDEO, 120, rate="30000/1001")
    return path


@pytest.fixture
def mine(film, tmp_path):
    with Project.create(tmp_path / "mine.egoview") as project:
        project.add_videos(film)
        project.set_label(VIDEO, 0.5104, 1.5, "take")
        yield project


@pytest.fixture
def theirs(tmp_path):
    (tmp_path / "ben.csv").write_text("start,end,label,tier\n1,2,pour,action\n")
    return tmp_path / "ben.csv"


def coding(project, track=None):
    return [(round(s.start, 2), round(s.end, 2), s.label) for s in project.labels(track=track)]


def test_checked_work_is_replaced_only_on_the_users_word(mine, theirs):
    before = mine.snapshot
    with pytest.raises(InputError, match=r"1 checked action.*--coder.*--into.*--replace"):
        mine.import_labels(theirs)
    assert mine.snapshot is before
    mine.import_labels(theirs, replace=True)
    assert coding(mine) == [(0.51, 1, "take"), (1, 2, "pour")]


def test_work_that_was_done_since_the_plan_is_safe_too(mine, tmp_path):
    (tmp_path / "late.csv").write_text("start,end,label\n2,3,pour\n")
    plan = mine.plan_import(tmp_path / "late.csv")
    mine.set_label(VIDEO, 2, 3, NOTHING)
    with pytest.raises(InputError, match="1 checked action"):
        mine.apply_import(plan)


@pytest.mark.parametrize("tier", ["action", "hands"])
def test_a_file_becomes_a_second_coding_in_one_step(mine, theirs, tier):
    theirs.write_text(theirs.read_text().replace("action", tier))
    assert mine.import_labels(theirs, coder="Ben").covered == 0
    assert (coding(mine), coding(mine, "action (Ben)")) == ([(0.51, 1.5, "take")], [(1, 2, "pour")])
    assert mine.labels(track="action (Ben)")[0].coder == mine.snapshot.track("action (Ben)").coder == "Ben"
    theirs.write_text(theirs.read_text().replace("pour", "stir"))
    assert mine.plan_import(theirs, coder="Ben").covered == 1
    mine.undo()
    assert mine.tracks == ["action"]


def test_a_file_goes_into_another_track(mine, theirs):
    mine.import_labels(theirs, into="old study")
    assert (coding(mine), coding(mine, "old study")) == ([(0.51, 1.5, "take")], [(1, 2, "pour")])


@pytest.mark.parametrize("format", READABLE)
def test_an_unchanged_export_is_harmless(mine, tmp_path, format):
    mine.set_label(VIDEO, 1.5, 3.91, "pour")
    mine.add_point(VIDEO, 1.2345, "cough")
    mine.set_modifier("hand", ["left"])
    mine.annotate(mine.labels()[0], note="two\nlines", modifiers={"hand": "left"})
    mine.describe_video(VIDEO, fields={"participant": "P1"})
    mine.exclude(VIDEO, 2.21, 2.79)
    before = mine.snapshot.lanes
    mine.import_labels(mine.export(tmp_path / f"out{FORMATS[format].suffix}", format)[0])
    assert mine.snapshot.lanes == before


@pytest.mark.parametrize(("note", "covered"), [("slowly", 0), ("quickly", 1), ("", 1)])
def test_a_changed_note_is_changed_work_and_a_new_column_is_not(mine, tmp_path, note, covered):
    mine.annotate(mine.labels()[0], note="slowly")
    (tmp_path / "a.csv").write_text(f"start,end,label,note,room\n0.511,1.5,take,{note},hall")
    assert mine.import_labels(tmp_path / "a.csv", replace=True).covered == covered
    assert [(s.start, s.note, s.attributes) for s in mine.labels()] == [(0.5104, note, {"room": "hall"})]


def test_a_colleagues_copy_is_a_source(mine, tmp_path):
    mine.save_copy(copy := tmp_path / "ben.egoview")
    with Project.open(copy) as ben:
        ben.rename_video(VIDEO, "kitchen.mp4")
        ben.set_label("kitchen.mp4", 2, 3, "stir", track=ben.add_second_coding("Cy"))
        ben.set_label("kitchen.mp4", 1, 2, "pour")
    mine.add_class("wipe")
    with pytest.raises(InputError, match="1 checked action"):
        mine.import_labels(copy)
    mine.import_labels(copy, coder="Ben")
    assert len({label.colour for label in mine.classes()}) == 4
    assert {track.name: coding(mine, track.name) for track in mine.snapshot.codings()} == {
        "action": [(0.51, 1.5, "take")],
        "action (Ben)": [(0.51, 1, "take"), (1, 2, "pour")],
        "action (Cy)": [(2, 3, "stir")],
    }


def test_a_colleagues_project_of_format_1_is_a_source_and_stays_as_it_is(mine, tmp_path):
    (old := tmp_path / "old.egoview").mkdir()
    script = Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8")
    [theirs] = re.findall(r'"fingerprint": "(\w+)"', script)
    with closing(sqlite3.connect(old / "project.sqlite")) as database:
        database.executescript(script.replace(theirs, mine.snapshot.video(VIDEO).fingerprints[0]))
    before = {file: file.read_bytes() for file in old.iterdir()}
    mine.import_labels(old, coder="Ben")
    assert [(s.start, round(s.end, 2), s.label, s.status) for s in mine.labels(track="action (Ben)")] == [
        (0, 1, "take", "checked"),
        (pytest.approx(1, abs=0.002), 2, "注ぐ", "draft"),
    ]
    assert {file: file.read_bytes() for file in old.iterdir()} == before


def write_with_sound_first(path, source, delay):
    sound = av.AudioFrame.from_ndarray(np.zeros((1, 5 * 44100), np.float32), "fltp", "mono")
    sound.sample_rate, sound.pts = 44100, 0
    with av.open(str(source)) as silent, av.open(str(path), "w") as target:
        pictures = target.add_stream_from_template(silent.streams.video[0])
        audio = target.add_stream("pcm_s16le", 44100, layout="mono")
        for packet in (packet for packet in silent.demux() if packet.size):
            shift = round(Fraction(delay) / packet.time_base)
            packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, pictures
            target.mux(packet)
        target.mux([*audio.encode(sound), *audio.encode(None)])


@pytest.mark.parametrize(("format", "shown"), [("eaf", 1.75), ("boris", 1.75), ("srt", 1.75), ("csv", 1)])
def test_players_get_their_own_times_where_the_sound_starts_first(film, tmp_path, format, shown):
    write_with_sound_first(tmp_path / "late.mov", film, 0.75)
    with Project.create(tmp_path / "late.egoview") as project:
        project.add_videos(tmp_path / "late.mov")
        project.set_label("late.mov", 1, 2, "take")
        project.label_spans([("late.mov", 2, 3)], "pour", bulk=True)
        [path] = project.export(tmp_path / f"out.{format}")
        assert read(path).rows[0].start == pytest.approx(shown, abs=0.002)
        project.clear_spans([("late.mov", 0, 4)])
        project.import_labels(path)
        assert coding(project) == [(1, 2, "take"), (2, 3, "pour")]
        assert [s.status for s in project.labels()] == ["checked", "draft"]


def test_imports_and_exports_say_if_the_picture_delay_was_never_learned(tmp_path):
    (old := tmp_path / "old.egoview").mkdir()
    with closing(sqlite3.connect(old / "project.sqlite")) as database:
        database.executescript(Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8"))
    (tmp_path / "tea.srt").write_text("1\n00:00:02,000 --> 00:00:02,400\nstir\n")
    (tmp_path / "tea.csv").write_text("start,end,label\n2,2.4,stir\n")
    with Project.open(old) as project:
        [problem] = project.plan_import(tmp_path / "tea.srt").problems
        assert "sound starts before its picture" in problem
        assert project.plan_import(tmp_path / "tea.csv").problems == ()
        assert problem in project.export(tmp_path / "out.srt").problems


def test_the_picture_delay_is_remembered_while_the_footage_is_away(film, tmp_path):
    write_with_sound_first(late := tmp_path / "late.mov", film, 0.5)
    with Project.create(tmp_path / "late.egoview") as project:
        project.add_videos(late)
        project.set_label("late.mov", 1, 2, "take")
    late.unlink()
    with Project.open(tmp_path / "late.egoview") as project:
        exported = project.export(tmp_path / "out.srt")
        assert (read(exported[0]).rows[0].start, exported.problems) == (pytest.approx(1.5, abs=0.002), [])
        project.clear_spans([("late.mov", 0, 4)])
        assert project.import_labels(exported[0]).problems == ()
        assert coding(project) == [(1, 2, "take")]
