"""The lists of videos and labels."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from egoview import NOTHING
from tests.gui.acting import colours_in, edit


def test_each_video_says_how_much_is_checked_and_labelled(user):
    first, second = user.project.videos
    progress = user.space.videos.progress
    assert progress(first) == ("No answers or checks", "")
    user.given((12, 18, "pour"), bulk=True)
    assert progress(first) == ("No answers or checks", "25%")
    user.given((0, 6, "take"), (6, 12, NOTHING))
    assert progress(first) == ("50% checked", "50%")
    assert progress(second) == ("No answers or checks", "")


def test_a_spot_check_and_a_blind_coder_see_no_trace_of_the_coding(user):
    user.given((0, 12, "take"))
    user.given((12, 24, "pour"), bulk=True)
    edit(user, lambda project: project.add_class("stir"))
    videos, labels, video = user.space.videos, user.space.labels, user.playhead.video
    take = user.session.label_colours()["take"]
    assert take in colours_in(videos.grab()) and labels.unused == {"stir"}
    marked = labels.grab().toImage()
    user.session.conceal(True)
    user.settle()
    assert take not in colours_in(videos.grab()) and videos.progress(video) == ("24 s", "")
    assert labels.grab().toImage() != marked
    user.session.conceal(False)
    user.session.edit(lambda project: project.begin_blind_coding("second"), user.session.set_track)
    user.settle()
    assert take not in colours_in(videos.grab()) and videos.progress(video) == ("Not coded yet", "")
    assert not labels.unused and not labels.track.isVisible()


def test_a_typo_is_marked_once_it_is_covered_and_goes_without_a_question(user):
    user.given((1, 3, "sti"), bulk=True)
    assert not user.space.labels.unused
    user.given((0, 4, "stir"))
    assert user.space.labels.unused == {"sti"}
    user.press("Ctrl+5 Home Del")
    assert user.dialog is None and [label.name for label in user.project.classes()] == ["stir"]


def test_eleven_labels_fit_beside_the_choice_of_track(user):
    edit(user, lambda project: [project.add_track("posture"), *(project.add_class(f"label {n}") for n in range(11))])
    names = user.space.labels.list
    assert user.space.labels.track.isVisible()
    assert names.viewport().rect().contains(names.visualItemRect(names.item(10)))


def test_a_double_click_opens_the_editor_on_that_label_and_the_lock_shows(user):
    user.given((1, 2, "take"), (3, 4, "pour"))
    labels = user.space.labels
    point = labels.list.visualItemRect(labels.list.item(1)).center()
    user.click(labels.list.viewport(), point)
    QTest.mouseDClick(labels.list.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.settle()
    assert user.dialog.labels.list.current.name == "pour"
    user.click(user.dialog.lock)
    assert "locked" in labels.scheme.toolTip()
