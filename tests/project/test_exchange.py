import csv
import json
import sqlite3
from contextlib import closing

import av
import numpy as np
import pytest

from egoview import Project, Video
from egoview.errors import FormatError
from egoview.formats import FORMATS
from tests.conftest import QUICK
from tests.video.numbered import read_number, write_numbered


@pytest.fixture
def numbered(tmp_path):
    write_numbered(tmp_path / "count.mp4", 120, rate="30000/1001")
    with Project.create(tmp_path / "count.egoview") as project:
        project.add_videos(tmp_path / "count.mp4")
        edges = project.frame_table("count.mp4").edges
        project.set_label("count.mp4", edges[7], edges[31], "take")
        project.label_spans([("count.mp4", edges[31], edges[101])], "pour", bulk=True)
        yield project


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "bins"])
def test_an_export_imports_as_one_undo_step(numbered, tmp_path, format):
    spans = [(s.start, s.end, s.label) for s in numbered.labels()]
    written = numbered.export(tmp_path / f"labels{FORMATS[format].suffix}", format)
    numbered.clear_spans([("count.mp4", 0, 4)])
    plan = numbered.import_labels(written[0])
    assert (plan.format, plan.problems) == (format, ())
    assert [(s.start, s.end, s.label) for s in numbered.labels() if s.label != "background"] == spans
    assert next(s.source for s in numbered.labels() if s.label == "pour") == "cluster"
    numbered.undo()
    assert numbered.labels() == []


def test_an_imported_suggestion_stays_a_suggestion(numbered, tmp_path):
    (tmp_path / "guess.csv").write_text("video,start,end,label,source\ncount.mp4,3.5,3.9,stir,suggested\n")
    numbered.import_labels(tmp_path / "guess.csv")
    with Project.open(numbered.path, read_only=True) as stored:
        assert "stir" not in {segment.label for segment in stored.labels()}
        assert (stored.labels(suggested=True)[-1].label, stored.labels(suggested=True)[-1].source) == (
            "stir",
            "suggested",
        )


def test_a_damaged_file_leaves_the_project_as_it_was(numbered, tmp_path):
    before = numbered.snapshot
    (tmp_path / "bad.csv").write_text("start,end,label\n\n1,soon,pour\n")
    with pytest.raises(FormatError, match="ine 3"):
        numbered.import_labels(tmp_path / "bad.csv")
    assert numbered.snapshot is before


def test_clips_hold_their_segments_frames_in_a_folder_per_label(numbered, tmp_path):
    numbered.rename_class("take", "../take/cup")
    numbered.add_point("count.mp4", numbered.frame_table("count.mp4").edges[16], "cough")
    numbered.set_modifier("hand")
    numbered.annotate(numbered.labels()[0], note="slowly", modifiers={"hand": "left"})
    first, second, table = numbered.export(tmp_path / "clips", "clips")
    assert first.parent.parent == second.parent.parent == tmp_path / "clips"
    with Video(first) as clip:
        assert [read_number(clip.frame(index)) for index in range(len(clip))] == list(range(7, 31))
    with table.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [[row[name] for name in ("label", "source", "status", "hand", "note")] for row in rows] == [
        ["../take/cup", "manual", "checked", "left", "slowly"],
        ["pour", "cluster", "draft", "", ""],
    ]
    assert [table.parent / row["file"] for row in rows] == [first, second]


@pytest.mark.parametrize("format", ["csv", "xlsx", "eaf", "boris"])
def test_importing_an_untouched_export_changes_no_action(numbered, tmp_path, format):
    def coding():
        return [(s.start, s.end, s.label, s.status, s.pinned, s.note, s.modifiers) for s in numbered.labels()]

    numbered.add_point("count.mp4", numbered.frame_table("count.mp4").edges[16], "cough")
    numbered.set_modifier("hand", ["left", "right"])
    numbered.annotate(numbered.labels()[0], note="slowly", modifiers={"hand": "left"})
    before, scheme = coding(), numbered.snapshot.tracks
    numbered.import_labels(numbered.export(tmp_path / f"labels.{format}")[0])
    assert (coding(), numbered.snapshot.tracks) == (before, scheme)


def test_an_imported_point_replaces_only_the_point_that_it_repeats(numbered, tmp_path):
    numbered.add_point("count.mp4", 0.5104, "cough")
    numbered.add_class("blink", kind="point")
    rows = "0.511,0.511,cough\n0.511,0.511,blink\n0.52,0.52,cough\n"
    (tmp_path / "points.csv").write_text(f"start,end,label\n{rows}")
    assert numbered.import_labels(tmp_path / "points.csv", video="count.mp4").covered == 0
    points = [(s.start, s.label) for s in numbered.labels() if s.is_point]
    assert points == [(0.5104, "cough"), (0.511, "blink"), (0.52, "cough")]


def test_a_draft_whose_times_an_export_rounded_is_not_imported_again(numbered, tmp_path):
    numbered.label_spans([("count.mp4", 3.5101, 3.9101)], "stir", bulk=True)
    before = numbered.snapshot.lane("count.mp4", "action", "named")
    numbered.import_labels(numbered.export(tmp_path / "labels.eaf")[0])
    assert numbered.snapshot.lane("count.mp4", "action", "named") == before


def write_with_a_secret(path, secret):
    """Eight numbered frames, one a second, and silence but for loud noise during the `secret` seconds."""
    write_numbered(silent := path.with_stem("silent"), 8, 1)
    clock = np.arange(8 * 44100) / 44100
    noise = np.random.default_rng(0).uniform(-0.9, 0.9, len(clock)) * ((secret[0] <= clock) & (clock < secret[1]))
    sound = av.AudioFrame.from_ndarray(noise[None].astype(np.float32), "fltp", "mono")
    sound.sample_rate, sound.pts = 44100, 0
    with av.open(str(silent)) as source, av.open(str(path), "w") as target:
        pictures = target.add_stream_from_template(source.streams.video[0])
        audio = target.add_stream("aac", 44100, layout="mono")
        for packet in (packet for packet in source.demux() if packet.size):
            packet.stream = pictures
            target.mux(packet)
        target.mux([*audio.encode(sound), *audio.encode(None)])


@pytest.mark.parametrize("secret", [(2.2, 4.8), (2, 5)])
def test_clips_hold_no_frame_or_sound_of_excluded_time(tmp_path, secret):
    write_with_a_secret(tmp_path / "slow.mp4", secret)
    with Project.create(tmp_path / "slow.egoview") as project:
        project.add_videos(tmp_path / "slow.mp4")
        project.set_label("slow.mp4", 0, 8, "take")
        project.exclude("slow.mp4", *secret)
        *clips, _ = project.export(tmp_path / "clips", "clips")
    for path, expected in zip(clips, ([0, 1], [5, 6, 7]), strict=True):
        with Video(path) as clip:
            assert [read_number(clip.frame(index)) for index in range(len(clip))] == expected
        # Without the edit list, the encoder's lead-in and padding are decoded too.
        with av.open(str(path), options={"ignore_editlist": "1"}) as container:
            assert max(np.abs(frame.to_ndarray()).max() for frame in container.decode(audio=0)) < 1e-4


def test_a_segment_whose_only_frame_is_excluded_is_reported(tmp_path):
    write_numbered(tmp_path / "slow.mp4", 8, 1)
    with Project.create(tmp_path / "slow.egoview") as project:
        project.add_videos(tmp_path / "slow.mp4")
        for start, end, label in ((0, 2, "take"), (2, 3, "before"), (4, 5, "after")):
            project.set_label("slow.mp4", start, end, label)
        project.exclude("slow.mp4", 2.2, 4.8)
        written = project.export(tmp_path / "clips", "clips")
    assert [path.parent.name for path in written] == ["take", "clips"]
    assert [("before" in problem, "after" in problem) for problem in written.problems] == [(True, False), (False, True)]


def test_features_hold_no_moment_of_a_frame_that_is_on_screen_in_excluded_time(tmp_path):
    write_numbered(tmp_path / "slow.mp4", 12, 1)
    with Project.create(tmp_path / "slow.egoview") as project:
        project.add_videos(tmp_path / "slow.mp4")
        project.analyze(device="cpu", schedule=QUICK)
        project.exclude("slow.mp4", 2.8, 4.2)
        features, times = map(np.load, project.export(tmp_path / "features", "npy"))
    assert not ((times[:, 0] < 5) & (times[:, 1] > 2)).any()
    assert len(features) == len(times) == 9


def test_boris_is_told_which_videos_have_sound_and_needs_no_footage(tmp_path):
    for name in ("loud", "quiet", "away"):
        write_numbered(tmp_path / f"{name}.mp4", 10 + len(name), sound=name != "quiet", first_number=ord(name[0]))
    with Project.create(tmp_path / "work.egoview") as project:
        project.add_videos(tmp_path)
        (tmp_path / "away.mp4").unlink()
        observations = json.loads(project.export(tmp_path / "k.boris")[0].read_text())["observations"]
    sound = {name: entry["media_info"]["hasAudio"][name] for name, entry in observations.items()}
    assert sound == {"loud.mp4": True, "quiet.mp4": False, "away.mp4": True}


def test_features_come_with_their_times(analysed, tmp_path):
    features, times = map(np.load, analysed.export(tmp_path / "features", "npy")[2:])
    assert np.array_equal(features, analysed.analysis.embedding[120:])
    assert (times.shape, times[0, 0], times[-1, 1]) == ((120, 2), 0, 24)


def test_a_damaged_frame_table_is_built_again(numbered, tmp_path):
    numbered.close()
    with closing(sqlite3.connect(numbered.path / "project.sqlite")) as database, database:
        database.execute("UPDATE frame_tables SET data = x'0011'")
    with Project.open(numbered.path) as project:
        assert "take" in project.export(tmp_path / "labels.csv")[0].read_text()


def test_an_import_says_what_it_replaces_and_which_files_it_does_not_read(project, tmp_path):
    video = project.videos[0]
    project.set_label(video, 1, 2, "take")
    project.set_label(video, 5, 6, "stir")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "labels.csv").write_text(f"video,start,end,label\n{video},1.6,3,pour\n")
    (tmp_path / "in" / "more.ods").write_text("a workbook")
    told = project.plan_import(tmp_path / "in").describe()
    assert "Covers 1 checked action" in told
    assert "more.ods" in told
