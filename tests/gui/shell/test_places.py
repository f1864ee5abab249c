"""Choosing, moving and copying projects in the window."""

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox

from egoview import Project
from egoview.gui.common.preferences import preferences
from egoview.session.analyser import Analyser
from tests.project.study import film, make_study
from tests.project.test_places import worked_on
from tests.project.test_privacy import all_bytes


@pytest.fixture(autouse=True)
def analyses(monkeypatch):
    started = []
    monkeypatch.setattr(Analyser, "start", lambda self, **how: started.append(how))
    return started


@pytest.mark.parametrize(
    ("choice", "name", "videos"), [("as_it_is", "P02", 1), ("add", "P02", 3), ("new", "study", 3), ("cancel", "P01", 2)]
)
def test_the_user_chooses_where_footage_spans_projects(open_window, tmp_path, choice, name, videos):
    first, _ = worked_on(study := make_study(tmp_path / "study"))
    user = open_window(first)
    user.open(study)
    dialog = user.dialog
    assert dialog.project.count() == 2
    dialog.project.setCurrentIndex(dialog.project.findText("P02 (1 of these videos)"))
    getattr(dialog, choice).click()
    user.settle()
    if choice != "cancel":
        user.press("Return")
    assert (user.session.title, len(user.project.videos)) == (name, videos)
    if videos == 3:
        assert "d.mp4 was taken out" in user.complaints.pop()


def test_videos_that_join_on_opening_are_announced(open_window, tmp_path):
    user = open_window(study := make_study(tmp_path / "study"))
    assert not user.window.notice.isVisible()
    film(study / "e.mp4")
    user.open(study)
    assert user.window.notice.label.text() == "Added 1 new video to study: e.mp4."


def test_a_project_is_renamed_saved_elsewhere_and_shown(user, tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: shown.append(url.toLocalFile()) or True)
    user.given((1, 2, "take"))
    user.choose("rename")
    user.enter("Kitchen")
    assert user.window.windowTitle() == "Kitchen – egoview"
    (tmp_path / "drive").mkdir()
    user.will_pick(tmp_path / "drive" / "Lab")
    user.choose("save as")
    assert preferences().recent == [user.project.path] == [tmp_path / "drive" / "Lab.egoview"]
    assert str(user.project.path) in user.space.status.place.toolTip()
    assert (user.stored(), bool(user.session.thumbnails.get(5))) == ([(1, 2, "take")], True)
    user.click(user.space.status.place)
    assert shown == [str(tmp_path / "drive")]


@pytest.mark.parametrize("pictures", [False, True])
def test_a_copy_for_a_colleague(user, tmp_path, pictures):
    user.given((1, 2, "take"))
    user.choose("copy")
    user.dialog.findChild(QCheckBox).setChecked(pictures)
    user.will_pick(copy := tmp_path / "theirs.egoview")
    user.click(user.dialog.ok)
    assert (user.project.analysis.jpeg(0) in all_bytes(copy)) == pictures
    with Project.open(copy) as theirs:
        assert theirs.labels() == user.project.labels()


def test_a_read_only_project_is_viewed_and_saved_as_a_copy(open_window, analysed_path, tmp_path, write_protected):
    write_protected(analysed_path)
    user = open_window(analysed_path)
    assert "read-only" in user.window.windowTitle()
    user.press("I O L A Return")
    assert "reading only" in user.complaints.pop()
    user.will_pick(tmp_path / "mine.egoview")
    user.choose("save as")
    user.wait(lambda: user.space and not user.project.read_only)
    user.settle()
    user.press("I O L A Return")
    assert (user.window.windowTitle(), len(user.stored())) == ("mine – egoview", 1)


def test_a_video_that_was_removed_earlier_is_purged_from_the_backups(open_window, analysed_path):
    with Project.open(analysed_path) as project:
        gone = project.videos[0]
        project.set_label(gone, 1, 2, "take")
        project.remove_video(gone)
    assert gone.encode() in all_bytes(analysed_path / "backups")
    user = open_window(analysed_path)
    user.choose("purge")
    assert not user.dialog.ok.isEnabled()
    user.dialog.video.setCurrentText(f"{gone} (removed earlier)")
    user.click(user.dialog.ok)
    assert len(user.project.videos) == 1
    assert gone.encode() not in all_bytes(analysed_path)


def test_the_player_stays_on_a_video_that_is_renamed(user):
    user.press("PgDown Shift+Right")
    user.choose("details")
    user.dialog.name.setText("P02")
    user.press("Return")
    assert (user.project.videos[1], user.playhead.video, user.playhead.time) == ("P02", "P02", 1)


def test_the_slider_and_the_command_line_say_when_footage_gives_fewer_clusters(open_window, tmp_path, capsys):
    from egoview.cli import main

    with Project.create(tmp_path / "still.egoview") as project:
        project.add_videos(film(tmp_path / "still.mp4"))
        project.analyze(schedule=0.01)
    with pytest.raises(SystemExit):
        main(["export", str(project.path), "--clusters", "65", "--out", str(tmp_path / "clusters.csv")])
    assert "too few distinct moments for 65" in capsys.readouterr().err
    user = open_window(project.path)
    user.space.steps.explore.slider.slider.setValue(65)
    assert user.space.steps.explore.slider.count.text() == f"only {user.session.clusters.numbers.max()} of 65"
