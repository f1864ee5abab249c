"""Clips start from thumbnails, and are then decoded from the footage at the size that they show."""

import shutil
import threading

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from egoview import Project
from egoview.gui.common import painting
from egoview.gui.common.loop_player import LoopPlayer
from egoview.session.loop import Loop
from egoview.video import Video
from tests.conftest import QUICK
from tests.gui.driving import PATIENCE_MS
from tests.gui.test_threads import note_threads
from tests.video.numbered import read_number, write_numbered

SIZE = (384, 216)
LOOP = Loop(10, 19)
"""From 2 s to 4 s."""


class Screen(QWidget):
    def __init__(self, session):
        super().__init__()
        self.player = LoopPlayer(session, self, "clips")

    def paintEvent(self, event):
        with painting.smooth_painter(self) as painter:
            self.player.draw(painter, QRectF(self.rect()), LOOP)

    def width_played(self):
        return self.player.picture(LOOP, 0).width()


@pytest.fixture(scope="module")
def numbered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("numbered")
    write_numbered(folder / "a.mp4", 120, 15, SIZE)
    with Project.create(folder / "a.egoview") as project:
        project.add_videos([folder / "a.mp4"])
        project.analyze(device="cpu", schedule=QUICK)
    return folder


@pytest.fixture
def session(open_session, numbered, tmp_path):
    return open_session(Project.open(shutil.copytree(numbered / "a.egoview", tmp_path / "a.egoview")))


def number_in(pixmap):
    image = pixmap.toImage().convertToFormat(QImage.Format.Format_RGB888)
    return read_number(np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 3))


def test_a_clip_is_decoded_in_the_background_and_again_when_enlarged(session, show, qtbot, monkeypatch):
    threads, screen = note_threads(monkeypatch, Video, "pictures"), Screen(session)
    assert screen.width_played() == 128
    show(screen, 192, 108)
    qtbot.waitUntil(lambda: screen.width_played() == 192, timeout=PATIENCE_MS)
    screen.resize(800, 450)
    qtbot.waitUntil(lambda: screen.width_played() == SIZE[0], timeout=PATIENCE_MS)
    assert [number_in(screen.player.picture(LOOP, beat)) for beat in range(LOOP.frames)] == list(range(30, 60))
    assert threads and threading.get_ident() not in threads


def test_a_clip_is_gone_once_its_time_is_excluded(session, show, qtbot):
    screen = show(Screen(session), 192, 108)
    qtbot.waitUntil(lambda: screen.width_played() == 192, timeout=PATIENCE_MS)
    session.edit(lambda project: project.exclude("a.mp4", 1, 3))
    session.settle()
    later = screen.player.beat.count + 3
    qtbot.waitUntil(lambda: screen.player.beat.count > later and not session.busy, timeout=PATIENCE_MS)
    assert screen.player.picture(LOOP, 0) is None


def test_thumbnails_play_while_the_footage_is_missing(session, show, qtbot, numbered):
    away = (numbered / "a.mp4").rename(numbered / "away")
    try:
        screen = show(Screen(session), 192, 108)
        qtbot.waitUntil(lambda: screen.player.beat.count > 3 and not session.busy, timeout=PATIENCE_MS)
        assert screen.width_played() == 128
    finally:
        away.rename(numbered / "a.mp4")
    session.playhead.reopen()
    qtbot.waitUntil(lambda: screen.width_played() == 192, timeout=PATIENCE_MS)
