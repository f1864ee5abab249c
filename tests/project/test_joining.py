import shutil

import pytest

from egoview import Project
from egoview.cli import main
from egoview.errors import InputError, VideoError
from tests.project.study import film
from tests.project.test_privacy import all_bytes
from tests.video.numbered import read_number, write_numbered


@pytest.fixture
def parts(tmp_path):
    """Two seconds at 30 frames a second, then two of another size at 25, numbered through."""
    (folder := tmp_path / "day").mkdir()
    write_numbered(folder / "b.mp4", 60, sound=True)
    write_numbered(folder / "a.mkv", 50, 25, size=(384, 216), first_number=60)
    return folder


@pytest.fixture
def study(tmp_path, parts):
    with Project.create(tmp_path / "work.egoview") as project:
        project.add_videos(parts)
        yield project


def rows(project):
    return [(s.video, s.start, s.end, s.label) for s in project.labels()]


def test_joined_videos_play_as_one_and_keep_what_was_said(study):
    study.set_label("b.mp4", 1, 2, "stir")
    study.set_label("a.mkv", 0, 0.4, "stir")
    study.add_point("a.mkv", 1, "spill")
    study.exclude("a.mkv", 1.2, 1.6)
    study.describe_video("a.mkv", fields={"participant": "07"})
    before = study.snapshot
    assert study.join_videos(["b.mp4", "a.mkv"], name="day") == "day"
    expected = [("day", 1, 2, "stir"), ("day", 2, 2.4, "stir"), ("day", 3, 3, "spill")]
    with Project.open(study.path, read_only=True) as stored, stored.open_video("day") as video:
        [entry] = stored.snapshot.videos
        assert (rows(stored), entry.excluded, entry.fields) == (expected, ((3.2, 3.6),), {"participant": "07"})
        assert [read_number(video.frame(video.index_at(time))) for time in (1.99, 2, 3)] == [59, 60, 85]
    assert study.undo_title == "Join videos"
    study.undo()
    assert (study.snapshot, study.removed_videos) == (before, [])
    study.redo()
    assert rows(study) == expected


def test_answers_and_names_move_and_the_joined_video_is_analysed(analysed):
    first, second = analysed.videos
    analysed.label_spans([(second, 2, 6)], "wipe", bulk=True)
    question = next(
        own for own in iter(analysed.next_question, None) if own.video == second or analysed.answer(own, "a")
    )
    analysed.answer(question, "pour")
    span = analysed.snapshot.answers[-1].span
    joined = analysed.join_videos([first, second])
    answer = analysed.snapshot.answers[-1]
    assert (answer.video, answer.time, *answer.span) == pytest.approx(
        (joined, question.time + 24, *(t + 24 for t in span))
    )
    assert [(s.start, s.end) for s in analysed.snapshot.lane(joined, "action", "named")] == [(26, 30)]
    assert analysed.needs_analysis
    analysed.analyze()
    assert [s.label for s in analysed.labels(suggested=True) if s.start <= answer.time < s.end] == ["pour"]


def test_labels_exported_before_a_join_are_imported_at_their_new_times(study, tmp_path):
    study.set_label("b.mp4", 1, 2, "stir")
    study.set_label("a.mkv", 0.4, 1, "pour")
    study.export(tmp_path / "labels.csv", "csv")
    study.clear_spans([(study.join_videos(["b.mp4", "a.mkv"], name="day"), 0, 4)])
    study.import_labels(tmp_path / "labels.csv")
    assert rows(study) == [("day", 1, 2, "stir"), ("day", 2.4, 3, "pour")]


def test_a_join_that_is_refused_changes_nothing(study, tmp_path):
    (tmp_path / "broken.mp4").write_text("no video")
    film(tmp_path / "c.mp4")
    before = study.snapshot
    refusals = {
        "at least two": (["a.mkv"], None),
        "only once": (["a.mkv", "b.mp4", "a.mkv"], None),
        "same footage": (["a.mkv", "b.mp4", tmp_path / "day" / "a.mkv"], None),
        "neither a video": (["a.mkv", "absent.mp4"], None),
        "several videos": ([tmp_path / "c.mp4", tmp_path / "day"], None),
        "not a video": ([tmp_path / "c.mp4", tmp_path / "broken.mp4"], None),
        "already has": (["a.mkv", tmp_path / "c.mp4"], "b.mp4"),
    }
    for cause, (videos, name) in refusals.items():
        with pytest.raises((InputError, VideoError), match=cause):
            study.join_videos(videos, name=name)
        assert study.snapshot == before


def test_the_parts_do_not_come_back_and_are_relinked_one_by_one(study, parts, tmp_path):
    joined = study.join_videos(["b.mp4", "a.mkv"])
    again = study.add_videos(parts)
    assert (again.videos, again.new, again.problems) == ((joined,), (), ())
    for name in ("a.mkv", "b.mp4"):
        (tmp_path / name).mkdir()
        shutil.move(parts / name, tmp_path / name / "renamed.mp4")
    assert (study.relink(tmp_path / "a.mkv"), study.footage_status(joined)) == ([joined], "missing")
    assert (study.relink(tmp_path / "b.mp4"), study.footage_status(joined)) == ([joined], "ready")


def test_time_excluded_in_a_join_stays_out_of_a_new_project_of_its_parts(study, parts):
    study.exclude(study.join_videos(["b.mp4", "a.mkv"]), 1.5, 2.4)
    with Project.for_footage(parts, new=True)[0] as other:
        assert {video.name: video.excluded for video in other.snapshot.videos} == {
            "a.mkv": ((0, pytest.approx(0.4)),),
            "b.mp4": ((1.5, 2),),
        }


@pytest.mark.parametrize("undone", [False, True])
def test_a_purge_reaches_the_backups_from_either_side_of_a_join(study, parts, undone):
    study.set_label("a.mkv", 0, 1, "stir")
    study.annotate(study.labels()[0], note="a private remark")
    study.remove_video("a.mkv")
    study.undo()
    study._folder.backups.take(study._folder.store)
    study.join_videos(["b.mp4", "a.mkv"], name="day")
    study._folder.backups.take(study._folder.store)
    assert study.removed_videos == []
    if undone:
        study.undo()
    study.purge_video("a.mkv" if undone else "day")
    stored = all_bytes(study.path)
    assert (b"a private remark" in stored, b"a.mkv" in stored, study.removed_videos) == (False, False, [])
    study.add_videos([parts, film(parts / "c.mp4")])
    assert study.videos == ["b.mp4"] * undone + ["c.mp4"]


def test_files_are_joined_from_the_command_line(parts, tmp_path, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["join", str(tmp_path / "new.egoview"), str(parts / "b.mp4"), str(parts / "a.mkv"), "--name", "day"])
    assert (stop.value.code, capsys.readouterr().out) == (0, "day now has 2 files, and lasts 4.0 s.\n")
    with Project.open(tmp_path / "new.egoview") as project:
        assert [file.name for file in project.snapshot.video("day").files] == ["b.mp4", "a.mkv"]


def test_files_that_the_clock_joins_are_reported(tmp_path):
    for number in (0, 1):
        write_numbered(tmp_path / f"0000{number}.MTS", 60, late_start=30 + 60 * number, options={"bf": "0"})
    with Project.create(tmp_path / "work.egoview") as project:
        added = project.add_videos(tmp_path)
    assert added.problems == ("00000.MTS runs on in 00001.MTS by the camera's clock, so they are one video.",)


def test_a_blind_coder_keeps_their_time_through_a_join(study):
    second = study.begin_blind_coding("B", videos=["a.mkv"])
    study.join_videos(["b.mp4", "a.mkv"])
    with Project.open(study.path, read_only=True) as reader:
        assert reader.snapshot.assigned(second) == [(reader.videos[0], 2, 4)]
