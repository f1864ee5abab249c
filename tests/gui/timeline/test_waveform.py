import threading

import numpy as np
import pytest

from egoview import Project
from egoview.gui.common import theme
from egoview.gui.timeline import waveform
from egoview.session.analyser import Analyser
from tests.gui.acting import edit
from tests.gui.test_threads import note_threads
from tests.video.numbered import write_numbered
from tests.video.test_sound import write_knock


@pytest.fixture
def path(tmp_path, monkeypatch):
    """A video with a knock from 2 s to 2.1 s, and one without sound. Each takes three tiles."""
    monkeypatch.setattr(waveform, "_TILE_SECONDS", 1)
    monkeypatch.setattr(Analyser, "start", lambda *_, **__: None)
    write_numbered(tmp_path / "b.mp4")
    with Project.create(tmp_path / "sound.egoview") as project:
        project.add_videos([write_knock(tmp_path / "a.mp4", 0, 0, 2), tmp_path / "b.mp4"])
    return tmp_path / "sound.egoview"


def loud_times(user):
    row, image = next(strip for strip in user.timeline.strips if strip.kind == "sound"), user.timeline.grab().toImage()
    columns = range(user.point(0).x(), image.width())
    y = row.top + row.height // 4
    return [user.view.position_at(x) for x in columns if image.pixelColor(x, y) == theme.colours.muted]


def test_the_waveform_shows_a_sound_at_its_time_and_the_choice_is_remembered(open_window, path, monkeypatch):
    threads, user = note_threads(monkeypatch, waveform, "sound_peaks"), open_window(path)
    assert not threads and "sound" not in [strip.kind for strip in user.timeline.strips]
    user.click(user.space.strips.waveform_button)
    assert np.array(loud_times(user))[[0, -1]] == pytest.approx([2, 2.1], abs=0.02)
    assert len(threads) == 3 and threading.get_ident() not in threads
    user.click_at(1.52, "sound")
    assert user.playhead.time == 1.5
    user.press("PgDown")
    assert user.timeline.waveform.remark() == "This video has no sound."
    user.window.close()
    assert open_window(path).space.strips.waveform_button.isChecked()


def test_nothing_of_excluded_time_is_kept(open_window, path):
    user = open_window(path)
    user.click(user.space.strips.waveform_button)
    assert user.timeline.waveform.columns(300).max() > 150
    edit(user, lambda project: project.exclude("a.mp4", 2, 2.1))
    assert user.timeline.waveform.columns(300).max() < 10
    user.press("Ctrl+Z")
    assert loud_times(user)


def test_only_what_is_in_view_is_read_and_nothing_of_a_very_wide_view(open_window, path, monkeypatch):
    monkeypatch.setattr(waveform, "_WIDEST_VIEW_SECONDS", 2)
    reads, user = note_threads(monkeypatch, waveform, "sound_peaks"), open_window(path)
    user.click(user.space.strips.waveform_button)
    assert not reads and user.timeline.waveform.remark() == "Zoom in to see the sound."
    user.wheel(user.point(2.3), 5)
    user.settle()
    assert 0 < len(reads) < 3 and not user.timeline.waveform.remark()
