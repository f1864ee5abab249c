import threading

import numpy as np
import pytest
from PySide6.QtCore import QThread
from PySide6.QtGui import QImage

from egoview.gui.player.playback import Playback
from egoview.video import Video
from tests.video.numbered import AWKWARD_CLIPS, read_number, write_numbered

PATIENCE = 20_000


def number_in(picture):
    image = picture.image.convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
    return read_number(rows[:, : image.width() * 3].reshape(image.height(), -1, 3))


class Watched:
    """A player, with all that it has shown."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.playback = Playback()
        self.shown, self.glimpsed, self.failures = [], [], []
        self.playback.shown.connect(self.shown.append)
        self.playback.glimpsed.connect(self.glimpsed.append)
        self.playback.failed.connect(self.failures.append)

    def open(self, *files):
        with self.qtbot.waitSignal(self.playback.scanned, timeout=PATIENCE):
            self.playback.open(files)
        self.wait_for(0)
        self.shown.clear()
        return self.playback

    def wait_for(self, index):
        self.qtbot.waitUntil(lambda: bool(self.shown) and self.shown[-1].index == index, timeout=PATIENCE)
        return self.shown[-1]

    def finishing(self):
        return self.qtbot.waitSignal(self.playback.finished, timeout=PATIENCE)

    @property
    def indices(self):
        return [picture.index for picture in self.shown]


@pytest.fixture
def player(qtbot):
    watched = Watched(qtbot)
    yield watched
    watched.playback.shutdown()
    assert not any(thread.isRunning() for thread in watched.playback.findChildren(QThread))
    assert not any(thread.name == "egoview-sound" for thread in threading.enumerate())
    for picture in watched.shown + watched.glimpsed:
        assert picture.private or number_in(picture) == picture.index
    assert not watched.failures


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("player") / "clip.mp4"
    write_numbered(path, frames=120, sound=True)
    return path


@pytest.mark.parametrize("name", AWKWARD_CLIPS)
def test_seeks_steps_and_fast_playback_show_the_frame_they_claim(player, tmp_path, name):
    times = write_numbered(tmp_path / name, frames=120, **AWKWARD_CLIPS[name])
    playback = player.open(tmp_path / name)
    for index in (100, 47, 48, 5, 119, 50):
        playback.seek(times[index])
        assert player.wait_for(index).time == pytest.approx(times[index], abs=1e-6)
    for step, index in ((-1, 49), (-1, 48), (-1, 47), (-1, 46), (1, 47), (30, 77), (-500, 0)):
        playback.step(step)
        player.wait_for(index)
    player.shown.clear()
    playback.set_speed(8)
    with player.finishing():
        playback.play()
    assert player.indices == sorted(player.indices)
    assert player.wait_for(119).time == playback.position
    assert len(player.shown) < 120
    assert not playback.playing


def test_a_burst_of_seeks_shows_only_the_last(player, clip):
    playback = player.open(clip)
    for index in range(119, 10, -3):
        playback.seek(playback.table.edges[index])
    player.wait_for(11)
    assert player.indices == [11]


def test_steps_add_up_without_waiting_for_pictures(player, clip):
    playback = player.open(clip)
    for _ in range(7):
        playback.step(1)
    assert playback.position == pytest.approx(7 / 30)
    player.wait_for(7)


def test_orders_given_before_the_scan_ends_are_kept(player, clip):
    player.playback.open([clip])
    player.playback.seek(2.0)
    player.playback.step(3)
    player.wait_for(63)
    assert player.indices == [63]


def test_pause_stays_on_the_picture_last_shown(player, clip, qtbot):
    playback = player.open(clip)
    playback.play()
    qtbot.waitUntil(lambda: playback.position > 0.1, timeout=PATIENCE)
    playback.pause()
    last = player.shown[-1]
    qtbot.wait(150)
    assert (player.shown[-1].index, playback.position, playback.playing) == (last.index, last.time, False)


def test_playing_at_the_end_starts_over(player, clip):
    playback = player.open(clip)
    playback.seek(playback.table.edges[119])
    playback.play()
    assert (playback.position, playback.playing) == (0, True)


def test_only_the_given_spans_play(player, clip):
    playback = player.open(clip)
    playback.set_speed(2)
    with player.finishing():
        playback.play_spans([(3.0, 3.3), (1.0, 1.3)], loop=False)
    player.wait_for(98)
    assert set(player.indices) <= {*range(30, 39), *range(90, 99)}
    assert player.indices[0] < 39


def test_a_loop_repeats_until_a_seek_leaves_it(player, clip, qtbot):
    playback = player.open(clip)
    playback.set_speed(2)
    playback.play_spans([(1.0, 1.2)], loop=True)
    qtbot.waitUntil(lambda: np.sum(np.diff(player.indices) < 0) >= 2, timeout=PATIENCE)
    assert set(player.indices) <= set(range(30, 36))
    with player.finishing():
        playback.seek(3.8)
    player.wait_for(119)


def test_excluded_frames_are_never_shown(player, clip):
    playback = player.playback
    playback.open([clip])
    playback.set_excluded([(0.0, 0.5), (1.01, 3.0), (2.0, 3.5)])
    assert player.wait_for(0).private
    playback.seek(2.0)
    assert player.wait_for(60).private
    playback.seek(0)
    playback.set_speed(4)
    with player.finishing():
        playback.play()
    player.wait_for(119)
    visible = {picture.index for picture in player.shown + player.glimpsed if not picture.private}
    assert visible <= {*range(15, 30), *range(105, 120)}
    assert min(visible) < 30


def test_excluding_the_playhead_blanks_it_and_lifting_that_restores_it(player, clip, qtbot):
    playback = player.open(clip)
    playback.set_excluded([(0.0, 9.0)])
    assert player.shown[-1].private
    with player.finishing():
        playback.play_spans([(0.0, 2.0)], loop=True)
    playback.set_excluded([])
    qtbot.waitUntil(lambda: not player.shown[-1].private, timeout=PATIENCE)


def test_chapters_play_as_one(player, tmp_path):
    files = [tmp_path / "GH010001.MP4", tmp_path / "GH020001.MP4"]
    for chapter, file in enumerate(files):
        write_numbered(file, frames=10, first_number=10 * chapter)
    playback = player.open(*files)
    playback.set_speed(2)
    with player.finishing():
        playback.play()
    for index in range(18, 7, -1):
        playback.step(-1)
        player.wait_for(index)


def test_pictures_are_no_larger_than_the_view_or_the_video(player, clip, qtbot):
    playback = player.open(clip)
    for view, expected in (((96, 500), (96, 54)), ((4000, 3000), (192, 108))):
        playback.set_view_size(*view)
        qtbot.waitUntil(lambda size=expected: bool(player.shown) and player.shown[-1].image.size().toTuple() == size)


def test_opening_another_video_drops_the_first(player, clip, tmp_path):
    write_numbered(tmp_path / "other.mp4", frames=5, size=(96, 54))
    with Video(tmp_path / "other.mp4") as other:
        table = other.table
    player.playback.open([clip])
    player.playback.seek(3)
    player.playback.open(other.files, table)
    player.wait_for(0)
    assert player.playback.table is table
    assert {picture.image.width() for picture in player.shown + player.glimpsed} == {96}


def test_an_unreadable_file_is_named(player, tmp_path, qtbot):
    (tmp_path / "notes.mp4").write_text("not footage")
    player.playback.open([tmp_path / "notes.mp4"])
    player.playback.play()
    qtbot.waitUntil(lambda: bool(player.failures), timeout=PATIENCE)
    assert "notes.mp4 cannot be read" in player.failures.pop()
    assert not player.playback.playing


def test_footage_that_vanishes_stops_the_player(player, tmp_path, qtbot):
    # A file that fits FFmpeg's read buffer would play on from memory.
    write_numbered(tmp_path / "card.mp4", frames=2400)
    playback = player.open(tmp_path / "card.mp4")
    (tmp_path / "card.mp4").write_bytes(b"")
    playback.seek(playback.table.edges[1800])
    playback.play()
    qtbot.waitUntil(lambda: bool(player.failures) or not playback.playing, timeout=PATIENCE)
    assert "card.mp4 cannot be read" in player.failures[0]
    playback.close()
    player.failures.clear()
