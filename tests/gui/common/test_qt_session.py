import shutil

from PySide6.QtWidgets import QLabel

from egoview import Project
from tests.gui.conftest import delete_now


def test_spans_play_across_videos(session, qtbot):
    first, second = session.project.videos
    session.playhead.play_spans([(first, 1, 1.2), (second, 5, 5.2)])
    qtbot.waitUntil(lambda: session.playhead.video == second and not session.playhead.playing)
    assert 5 <= session.playhead.time < 5.2


def test_excluded_moments_leave_thumbnails(session):
    video = session.playhead.video
    private, public = (session.analysis.moment_at(video, time) for time in (3, 10))
    assert session.thumbnails.get(private) is not None
    session.edit(lambda project: project.exclude(video, 2, 5))
    session.settle()
    assert session.thumbnails.get(private) is None
    assert session.thumbnails.get(public) is not None


def test_spans_of_missing_footage_are_passed_over(open_session, sample, tmp_path, qtbot):
    project = Project.create(tmp_path / "work.egoview")
    project.add_videos(copies := [shutil.copy(video, tmp_path) for video in sample])
    shutil.move(copies[0], tmp_path / "elsewhere")
    playhead, (first, second) = open_session(project).playhead, project.videos
    playhead.play_spans([(first, 1, 1.2), (second, 5, 5.2)])
    qtbot.waitUntil(lambda: playhead.video == second and not playhead.playing)
    assert 5 <= playhead.time < 5.2 and not playhead.problem
    playhead.seek(first, 3)
    qtbot.waitUntil(lambda: "cannot be read" in playhead.problem)
    assert playhead.time == 3


def test_a_deleted_widget_is_no_longer_called(session, qtbot):
    gone, kept = QLabel(), QLabel()
    for label in (gone, kept):
        session.told.connect(label.setText)
    delete_now(gone)
    with qtbot.captureExceptions() as caught:
        session.told.emit("Saved")
    assert (caught, kept.text()) == ([], "Saved")
