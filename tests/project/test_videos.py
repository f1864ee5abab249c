import shutil
import stat
import sys

import pytest

from egoview import Project
from egoview.errors import VideoError
from egoview.folders import data_folder
from tests.conftest import QUICK
from tests.video.numbered import write_numbered


@pytest.fixture
def card(tmp_path, sample):
    folder = tmp_path / "card" / "День 1"
    folder.mkdir(parents=True)
    for file in sample:
        shutil.copy(file, folder)
    return folder


@pytest.fixture
def empty(tmp_path):
    with Project.create(tmp_path / "empty.egoview") as project:
        yield project


def test_an_unreadable_file_is_named_and_the_rest_go_on(empty, card, tmp_path):
    (card / "broken.mp4").write_bytes(b"not a video" * 100)
    added = empty.add_videos([card, tmp_path / "absent.mp4"])
    assert len(added.videos) == 2
    assert [("absent.mp4" in problem, "broken.mp4" in problem) for problem in added.problems] == [
        (True, False),
        (False, True),
    ]
    with pytest.raises(VideoError, match=r"broken\.mp4"):
        empty.add_videos([card / "broken.mp4"])


def test_a_file_that_was_cut_short_says_how_much_is_missing(empty, tmp_path):
    write_numbered(path := tmp_path / "cut.mp4", frames=300, muxer={"movflags": "faststart"})
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    [problem] = empty.add_videos(path).problems
    duration = empty.snapshot.video("cut.mp4").duration
    assert 2 < duration < 9
    assert f"{10 - duration:.1f} s are missing" in problem


def test_labels_stay_usable_while_footage_is_away_and_it_is_relinked_by_content(empty, card, tmp_path):
    empty.add_videos(card)
    video = empty.videos[0]
    moved = card.rename(tmp_path / "elsewhere")
    (moved / video).rename(moved / "renamed.mp4")
    assert empty.footage_status(video) == "missing"
    empty.set_label(video, 1, 2, "take")
    [exported] = empty.export(tmp_path / "labels.csv")
    assert "take" in exported.read_text()
    assert empty.relink(moved) == empty.videos
    assert empty.snapshot.video(video).files == (moved / "renamed.mp4",)


def test_footage_that_moves_with_its_project_needs_no_relinking(card, tmp_path):
    with Project.create(card.parent / "study.egoview") as project:
        project.add_videos(card)
    moved = card.parent.rename(tmp_path / "drive")
    with Project.open(moved / "study.egoview") as project:
        assert {project.footage_status(video) for video in project.videos} == {"ready"}


def test_footage_replaced_under_the_same_name_is_noticed(empty, card):
    empty.add_videos(card)
    video = empty.videos[0]
    empty.set_label(video, 1, 2, "take")
    write_numbered(card / video)
    assert empty.footage_status(video) == "changed"
    with pytest.raises(VideoError, match="no longer holds"):
        empty.open_video(video)
    assert "no longer holds" in empty.analyze(schedule=QUICK).problems[0]
    assert {segment.video for segment in empty.clusters(3)} == {empty.videos[1]}
    empty.replace_footage(video, card / video)
    assert (empty.footage_status(video), len(empty.labels())) == ("ready", 1)


def test_opening_the_same_footage_brings_the_work_back_from_a_private_folder(card, tmp_path):
    before = sorted(card.parent.rglob("*"))
    project, added = Project.for_footage([card])
    with project:
        project.set_label(added.videos[1], 1, 2, "take")
    assert sorted(card.parent.rglob("*")) == before
    assert project.path.is_relative_to(data_folder())
    if sys.platform != "win32":
        assert stat.S_IMODE(project.path.parent.stat().st_mode) == 0o700
    remounted = card.rename(tmp_path / "remounted")
    again, added = Project.for_footage([remounted / added.videos[1]])
    with again:
        assert (again.path, len(again.videos), len(again.labels())) == (project.path, 2, 1)
        assert again.footage_status(added.videos[0]) == "ready"


def test_unreadable_footage_leaves_no_project_behind(tmp_path):
    (tmp_path / "notes.mp4").write_text("text")
    with pytest.raises(VideoError, match=r"notes\.mp4"):
        Project.for_footage([tmp_path / "notes.mp4"])
    assert not list(data_folder().glob("projects/*"))


def test_a_file_that_was_cut_short_is_reported_by_the_analysis_if_it_was_added_without_a_scan(empty, tmp_path):
    write_numbered(path := tmp_path / "cut.mp4", frames=300, muxer={"movflags": "faststart"})
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    empty.add_videos(path, scan=False)
    assert "was cut short" in " ".join(empty.analyze(schedule=QUICK / 4).problems)
