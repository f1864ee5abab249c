"""Folders of pictures, raw streams and time-lapse footage, from adding to export."""

import shutil
from fractions import Fraction

import numpy as np
import pytest

from egoview import Project
from egoview.errors import InputError, VideoError
from egoview.video import Video
from tests.conftest import QUICK
from tests.project.test_privacy import all_bytes
from tests.video.numbered import read_number, thumbnail, write_numbered
from tests.video.stills import dated_names, numbered_names, write_pictures

# A picture about every half minute, and none in the night.
TIMES = np.cumsum([0, *[25, 35, 30] * 13, 36000, *[30] * 39]).tolist()


@pytest.fixture
def empty(tmp_path):
    with Project.create(tmp_path / "work.egoview") as project:
        yield project


@pytest.fixture
def frames(tmp_path):
    return write_pictures(tmp_path / "study" / "take 1", numbered_names(60))


@pytest.fixture(scope="module")
def life_log_original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("life-log")
    with Project.create(folder / "log.egoview") as project:
        [problem] = project.add_videos(write_pictures(folder / "monday", dated_names(TIMES))).problems
        assert "1 pause without pictures, of up to 10 h 00 min" in problem
        project.analyze(device="cpu", schedule=QUICK / 4, preview=(previews := []).append)
    [early] = previews
    assert [TIMES[read_number(thumbnail(early, row))] for row in range(16)] == [TIMES[n] for n in early.moments.number]
    return project.path


@pytest.fixture
def life_log(life_log_original, tmp_path):
    with Project.open(shutil.copytree(life_log_original, tmp_path / "log.egoview")) as project:
        yield project


def test_a_life_log_has_a_moment_for_each_picture(life_log):
    analysis, video = life_log.analysis, life_log.snapshot.video("monday")
    assert (video.started, video.duration, life_log.needs_analysis) == ("2024-03-09T08:00:00", TIMES[-1] + 30, False)
    assert analysis.moments.start.tolist() == TIMES
    assert [read_number(thumbnail(analysis, analysis.moment_at("monday", time + 9))) for time in TIMES] == [*range(80)]
    assert sum(s.end - s.start for s in life_log.clusters(3)) == video.duration


def test_an_answer_in_a_life_log_labels_its_picture(life_log, tmp_path):
    question = life_log.next_question()
    life_log.answer(question, "eat")
    start, end = life_log.snapshot.answers[0].span
    assert TIMES.index(start) + 1 == [*TIMES, TIMES[-1] + 30].index(end)
    assert start <= question.time < end
    life_log.save_model(tmp_path / "model.zip")


def test_an_excluded_picture_leaves_the_cache_and_the_clips(life_log, tmp_path):
    private, kept = (life_log.analysis.jpeg(row) for row in (50, 51))
    life_log.set_label("monday", TIMES[48], TIMES[53], "eat")
    life_log.exclude("monday", TIMES[50] + 5, TIMES[50] + 6)
    assert np.flatnonzero(~life_log.analysis.visible).tolist() == [50]
    assert (private in all_bytes(life_log.path), kept in all_bytes(life_log.path)) == (False, True)
    shown = []
    for clip in (path for path in life_log.export(tmp_path / "clips", "clips") if path.suffix == ".mp4"):
        with Video(clip) as video:
            shown += [read_number(video.frame(index)) for index in range(len(video))]
    assert shown == [48, 49, 51, 52]
    life_log.analyze()
    assert life_log.analysis.moments.start.tolist() == TIMES[:50] + TIMES[51:]


def test_a_time_lapse_file_costs_by_its_frames_and_its_damage_is_placed_in_time(empty, tmp_path):
    write_numbered(tmp_path / "slow.mp4", 40, Fraction(1, 60))
    names = dated_names(range(0, 600, 30))
    (write_pictures(tmp_path / "log", names) / names[10]).write_bytes(b"")
    empty.add_videos(tmp_path)
    report = empty.analyze(device="cpu", schedule=QUICK / 4)
    analysis = empty.analysis
    assert len(analysis.moments) == 40 + 19
    assert read_number(thumbnail(analysis, analysis.moment_at("slow.mp4", 25 * 60 + 50))) == 25
    assert "log is damaged from 300.0 to 330.0 s" in report.problems[0]
    assert not empty.needs_analysis


@pytest.mark.parametrize("kind", ["pictures", "raw stream"])
def test_untimed_footage_takes_the_users_rate_and_labels_stay_on_their_frames(empty, frames, tmp_path, kind):
    if kind == "raw stream":
        write_numbered(frames := tmp_path / "pi.h264", 60)
    added = empty.add_videos(frames, scan=False)
    [name], [problem] = added.videos, added.problems
    assert "30 frames a second are assumed" in problem
    empty.set_label(name, 0.5, 1, "stir")
    empty.exclude(name, 1.5, 2)
    empty.describe_video(name, frame_rate=1 / 30)
    with Project.open(empty.path, read_only=True) as stored, stored.open_video(name) as video:
        assert video.edges.tolist() == list(range(0, 1830, 30))
        assert [(s.start, s.end) for s in stored.labels()] == [(450, 900)]
        assert (read_number(video.frame(55)), stored.snapshot.video(name).excluded) == (55, ((1350, 1800),))
    assert (empty.add_videos(frames).new, empty.footage_status(name)) == ((), "ready")
    with Project.for_footage(frames, new=True)[0] as other:
        assert other.snapshot.video(name).excluded == ((1.5, 2),)
    empty.undo()
    assert ([(s.start, s.end) for s in empty.labels()], empty.frame_table(name).edges[-1]) == ([(0.5, 1)], 2)


def test_a_rate_is_only_for_untimed_footage_and_must_be_sensible(empty, frames):
    write_numbered(frames.parent / "a.mp4", 30)
    for rate in (0, -1, float("nan"), 1e9, "15"):
        with pytest.raises(InputError, match="A frame rate must be"):
            empty.add_videos(frames, frame_rate=rate)
    assert empty.add_videos(frames.parent, frame_rate=15).problems == ()
    assert [video.duration for video in empty.snapshot.videos] == [1, 4]
    with pytest.raises(InputError, match="times of its own"):
        empty.describe_video("a.mp4", frame_rate=15)
    joined = empty.join_videos(["take 1", "a.mp4"])
    empty._footage._tables.clear()
    assert empty.frame_table(joined).edges[[60, 90]].tolist() == [4, 5]


def test_a_folder_of_pictures_leads_to_its_project_and_is_relinked(frames, tmp_path):
    with Project.for_footage(frames / "frame_7.jpg")[0] as project:
        assert (project.name, project.videos) == ("take 1", ["take 1"])
        project.describe_video("take 1", frame_rate=10)
        moved = shutil.move(frames, tmp_path / "elsewhere")
        assert project.footage_status("take 1") == "missing"
        assert project.relink(tmp_path) == ["take 1"]
    with Project.for_footage(moved)[0] as again:
        assert (again.path, again.footage_status("take 1")) == (project.path, "ready")


def test_a_folder_that_lost_a_picture_is_no_new_video_and_can_stand_in(empty, frames):
    empty.add_videos(frames, frame_rate=10)
    empty.set_label("take 1", 4, 5, "stir")
    (frames / "frame_20.jpg").unlink()
    with pytest.raises(VideoError, match="has gained or lost pictures"):
        empty.add_videos(frames)
    empty.replace_footage("take 1", frames)
    with empty.open_video("take 1") as video:
        assert read_number(video.frame(video.index_at(empty.labels()[0].start))) == 40


def test_purged_pictures_stay_out_though_their_folder_grows(empty, frames):
    write_pictures(frames.parent / "take 2", numbered_names(10), 100)
    empty.add_videos(frames.parent)
    empty.purge_video("take 1")
    assert b"take 1" not in all_bytes(empty.path)
    write_pictures(frames, ["frame_61.jpg"], 60)
    assert "taken out of this project" in empty.add_videos(frames.parent).problems[0]
    assert empty.videos == ["take 2"]


def test_pictures_of_another_kind_in_the_folder_are_named(empty, frames):
    write_pictures(frames, numbered_names(60, "frame_flow_{}.jpg"), 500)
    assert (
        "leaves out 60 pictures named unlike the rest, such as frame_flow_1.jpg" in empty.add_videos(frames).problems[0]
    )
