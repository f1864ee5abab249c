"""Projects, their videos and labels, and the settings."""

import shutil
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import QLabel

from egoview import Project
from egoview.folders import data_folder
from egoview.gui.common.theme import theme
from egoview.session.analyser import Analyser

MARKUP = "<b>切る</b> & <img src=x>"


@pytest.fixture
def analyses(monkeypatch):
    """Counts the analyses that the window starts, in place of running them."""
    started = []
    monkeypatch.setattr(Analyser, "start", lambda self, **how: started.append({**self._options, **how}))
    return started


def test_an_unreadable_file_is_named_and_the_open_project_comes_back(user, tmp_path):
    (broken := tmp_path / "broken.mp4").write_bytes(b"not a video")
    before = user.project.path
    user.will_pick(broken)
    user.press("Ctrl+O")
    assert "broken.mp4" in user.complaints.pop()
    assert user.window.notice.isVisible()
    assert user.project.path == before


def test_a_recent_project_opens_with_the_layout_it_had(user, open_window):
    user.space.videos.parentWidget().setSizes([250, 150])
    user.press("Ctrl+3")
    sizes, path = user.space.videos.parentWidget().sizes(), user.project.path
    user.window.close()
    again = open_window()
    again.window.resize(user.window.size())
    recent = again.window.welcome.recent
    again.click(recent.viewport(), recent.visualItemRect(recent.item(0)).center())
    assert again.project.path == path
    assert again.space.videos.parentWidget().sizes() == sizes
    assert again.space.steps.current is again.space.steps.finish


def test_the_demo_is_drawn_once_and_says_that_it_is_synthetic(open_window, analyses, monkeypatch, sample):
    drawn = []
    monkeypatch.setattr(
        "egoview.video.sample.write_sample", lambda to: drawn.append(shutil.copytree(sample[0].parent, to))
    )
    user = open_window()
    for _ in range(2):
        user.choose("demo")
        assert "synthetic" in user.window.notice.label.text()
    assert len(drawn) == 1
    assert user.project.path.is_relative_to(data_folder())
    assert len(analyses) == 2


def test_removing_a_video_is_undone_with_its_labels(user, analyses):
    first, second = user.project.videos
    user.given((1, 2, "take"))
    user.press("Tab")
    user.choose("remove")
    user.press("Return")
    assert (user.project.videos, user.playhead.video, user.stored()) == ([second], second, [])
    user.choose("remove")
    user.press("Return")
    user.press("Space Right Tab I O 1 S Z + V V")
    assert "no videos" in user.space.player.view.message
    user.press("Ctrl+Z Ctrl+Z")
    assert user.stored("video") == [(1, 2, "take", first)]


def test_purging_needs_more_than_enter_and_starts_an_analysis(user, analyses):
    user.choose("purge")
    user.press("Return")
    assert len(user.project.videos) == 2
    user.choose("purge")
    user.click(user.dialog.ok)
    user.press("Ctrl+Z")
    assert (len(user.project.videos), user.session.analysis, len(analyses)) == (1, None, 1)


def test_cleared_pictures_leave_the_window_too(user):
    assert user.session.thumbnails.get(5)
    user.choose("clear pictures")
    user.press("Return")
    assert user.session.thumbnails.get(5) is None
    assert not user.space.analyser.running


def test_labels_stay_editable_while_footage_is_missing_until_it_is_relinked(open_window, analyses, sample, tmp_path):
    card = shutil.copytree(sample[0].parent, tmp_path / "card")
    with Project.create(tmp_path / "moved.egoview") as project:
        project.add_videos(card)
    card.rename(tmp_path / "disk")
    user = open_window(project.path)
    assert "cannot be read" in user.space.player.view.message
    assert set(user.space.videos.trouble.values()) == {"missing"}
    user.press("Right I Right O L")
    user.enter("take")
    assert user.stored() == [(0.067, 0.2, "take")]
    user.will_pick(tmp_path / "disk")
    user.choose("relink")
    user.wait(lambda: user.space.player.view.picture)
    assert (user.space.player.view.picture.index, user.space.videos.trouble) == (2, {})


def test_footage_that_changed_is_shown_only_once_the_user_says_so(open_window, analyses, sample, tmp_path):
    with Project.create(tmp_path / "changed.egoview") as project:
        project.add_videos(shutil.copy(sample[0], tmp_path / "clip.mp4"))
    shutil.copy(sample[1], tmp_path / "clip.mp4")
    user = open_window(project.path)
    assert "no longer holds" in user.space.player.view.message
    user.will_pick(tmp_path / "clip.mp4")
    user.choose("replace")
    user.wait(lambda: user.space.player.view.picture)


def test_clock_time_shows_beside_video_time(user):
    user.choose("details")
    user.enter("noon")
    assert "not a time" in user.dialog.problem.text()
    user.dialog.started.setText("2026-05-31 14:30:58")
    user.dialog.free.setPlainText("participant: 07")
    user.click(user.dialog.ok)
    user.press("Shift+Right Shift+Right")
    assert "14:31:00" in user.space.player.place.text()
    assert user.project.snapshot.videos[0].fields == {"participant": "07"}


def test_labels_are_renamed_merged_and_deleted_from_the_list(user, tmp_path):
    (words := tmp_path / "words.txt").write_text("take\tPick up\npour\nstir\n")
    user.will_pick(words)
    user.choose("vocabulary")
    user.given((1, 2, "take"), (3, 4, "pour"), (5, 6, "stir"))
    user.press("Ctrl+5 Home Return")
    assert user.dialog.labels.list.current.definition == "Pick up"
    user.enter("grab")
    user.press("Right T Left")
    user.enter("grab")
    user.press("Return")
    user.press("Esc")
    user.press("End Del")
    user.press("Return")
    user.press("Esc I O T")
    assert user.stored() == [(0, 0.067, "grab"), (1, 2, "grab"), (3, 4, "grab")]


def test_tracks_are_renamed_and_deleted(user):
    user.given((1, 2, "take"))
    user.press("Ctrl+T")
    user.enter("action")
    assert "already has a track" in user.dialog.problem.text()
    user.press("Esc")
    user.press("Ctrl+T")
    user.enter("object")
    user.choose("rename track")
    user.enter("tool")
    assert user.session.track == "tool"
    user.press("Up Tab")
    user.choose("delete track")
    user.press("Return")
    assert (user.project.tracks, user.stored()) == (["tool"], [])


def test_a_name_is_never_markup(user):
    user.given((0, 9, MARKUP))
    user.press("Tab N")
    showing = [label for label in user.window.findChildren(QLabel) if MARKUP in label.text()]
    assert len(showing) >= 2
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)
    assert QTextDocumentFragment.fromHtml(user.space.labels.list.item(0).toolTip()).toPlainText() == MARKUP


def test_settings_take_effect_and_only_a_changed_option_analyses_again(user, analyses):
    user.press("Ctrl+,")
    user.type("coder 2")
    user.dialog.theme.setCurrentText("Dark")
    user.press("Return")
    user.press("I O L A Return")
    assert (theme.dark, user.stored("coder")[0][3], analyses) == (True, "coder 2", [])
    user.press("Ctrl+,")
    user.dialog.choices["actions"].setCurrentIndex(1)
    user.press("Return")
    assert [options["actions"] for options in analyses] == ["long"]
    user.choose("retrain")
    user.press("Return")
    assert analyses[-1]["retrain"]


def test_the_encoder_is_downloaded_only_with_consent(user, analyses, monkeypatch):
    downloads = []
    monkeypatch.setattr("egoview.learn.encoder_ready", lambda folder: False)
    monkeypatch.setattr("egoview.learn.download_encoder", lambda: downloads.append(1))
    user.press("Ctrl+,")
    settings = user.dialog
    settings.choices["encoder"].setCurrentIndex(1)
    for answer in ("cancel", "ok"):
        assert (downloads, analyses) == ([], [])
        user.click(settings.ok)
        user.wait(lambda: user.dialog.windowTitle() == "Download the encoder?")
        user.click(getattr(user.dialog, answer))
    user.wait(lambda: not user.dialog)
    assert (downloads, analyses[0]["encoder"]) == ([1], "dinov2")


def test_no_key_has_two_commands_and_the_sheet_lists_them(user):
    keys = Counter((QKeySequence(key).toString(), own.in_pass) for own in user.window.commands() for key in own.keys)
    assert all(key for key, _ in keys)
    assert max(keys.values()) == 1
    user.press("?")
    assert {"Split at playhead", "Ctrl+Z"} <= {label.text() for label in user.dialog.findChildren(QLabel)}


def test_the_guide_opens_offline_and_follows_only_its_own_pages(user):
    user.press("F1")
    page = user.dialog.page
    assert page.source().fileName() == "first-job.md"
    for link in ("window.md", "file:///elsewhere/first-job.md", "absent.md"):
        page.anchorClicked.emit(link)
        assert page.source().fileName() == "window.md"
    assert "Space" in page.toPlainText()


def test_an_unforeseen_error_is_logged_and_shown_as_a_sentence(user, caplog):
    error = KeyError("inner detail")
    user.window.report(KeyError, error, None)
    assert "egoview.log" in user.complaints.pop()
    assert "inner detail" in caplog.text
