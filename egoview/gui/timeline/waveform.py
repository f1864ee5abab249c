"""The sound's peaks for the timeline, read a minute at a time and only where the view is."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from egoview.gui.timeline.gestures import TimelineContext
from egoview.project import Project, VideoEntry
from egoview.video import sound_peaks

_BIN_RATE = 100
_TILE_SECONDS = 60
_WIDEST_VIEW_SECONDS = 2 * 3600
"""A wider view reads nothing, as that would take every byte of every video from the disk."""
_SMEAR_SECONDS = 0.075
"""Compressed sound spills this far out of an excluded span."""
_QUIETEST_FULL_HEIGHT = 48
"""A quiet recording is magnified, but not until its hiss fills the row."""
_CHANNEL = "waveform"
Levels = NDArray[np.uint8]
"""The square root of the peak amplitude, which lets quiet sounds show, scaled to 255."""


class _Sound:
    def __init__(self, video: VideoEntry) -> None:
        self.video = video
        self.levels: Levels = np.zeros(math.ceil(video.duration * _BIN_RATE), np.uint8)
        self.unread = set(range(math.ceil(video.duration / _TILE_SECONDS)))
        self.loudest = _QUIETEST_FULL_HEIGHT
        self.problem = ""


class Waveform(QObject):
    changed = Signal()

    def __init__(self, context: TimelineContext, parent: QObject) -> None:
        super().__init__(parent)
        self.shown = False
        self._session, self._bands, self._view = context.session, context.bands, context.view
        self._sounds: dict[str, _Sound] = {}
        self._reading = False
        self._view.changed.connect(self._read_next)
        self._bands.changed.connect(self._follow_videos)
        self._session.playhead.problem_changed.connect(self._try_again)

    def show(self, shown: bool) -> None:
        self.shown = shown
        self._read_next()
        self.changed.emit()

    def columns(self, count: int) -> Levels:
        """(count,): the loudest level in each equal part of the view. 255 is the loudest yet of that video."""
        view, axis, columns = self._view, self._bands.axis, np.zeros(count, np.uint8)
        edges = np.linspace(view.start, view.end, count + 1)
        for video in axis.between(view.start, view.end):
            if sound := self._sounds.get(video.name):
                bins = np.floor((edges - axis.offsets[video.name]) * _BIN_RATE).astype(np.intp)
                first, stop = np.searchsorted(bins[:-1], [0, len(sound.levels)])
                if first < stop:
                    levels = np.maximum.reduceat(sound.levels[: bins[stop] + 1], bins[first:stop])
                    columns[first:stop] = levels * (255 / sound.loudest)
        return columns

    def remark(self) -> str:
        """Why the row is empty, or ""."""
        view = self._view
        if view.span > _WIDEST_VIEW_SECONDS:
            return "Zoom in to see the sound."
        sounds = [
            self._sounds.get(v.name) for v in self._bands.axis.between(view.start, view.end - view.seconds_in(0.5))
        ]
        problems = [sound.problem if sound else "" for sound in sounds]
        return problems[0] if all(problems) else ""

    def _read_next(self) -> None:
        """The unread minute in view that is nearest to the playhead."""
        view, axis = self._view, self._bands.axis
        if self._reading or not self.shown or view.span > _WIDEST_VIEW_SECONDS:
            return
        wanted = []
        for video in axis.between(view.start, view.end):
            if video.name not in self._sounds:
                self._sounds[video.name] = _Sound(video)
            for tile in self._sounds[video.name].unread:
                start = axis.offsets[video.name] + tile * _TILE_SECONDS
                if view.start - _TILE_SECONDS < start < view.end:
                    wanted.append((abs(start + _TILE_SECONDS / 2 - view.playhead), video.name, tile))
        if wanted:
            _, name, tile = min(wanted)
            sound, self._reading = self._sounds[name], True
            read = partial(_read_tile, entry=sound.video, tile=tile)
            self._session.query(_CHANNEL, read, partial(self._keep, sound, tile), partial(self._give_up, sound))

    def _keep(self, sound: _Sound, tile: int, levels: Levels | None) -> None:
        if levels is None:
            self._give_up(sound, "This video has no sound.")
            return
        room = sound.levels[tile * _TILE_SECONDS * _BIN_RATE :][: len(levels)]
        room[:] = levels[: len(room)]
        sound.loudest = int(levels.max(initial=sound.loudest))
        sound.unread.discard(tile)
        self._go_on()

    def _give_up(self, sound: _Sound, problem: str) -> None:
        sound.problem, sound.unread = problem, set()
        self._go_on()

    def _go_on(self) -> None:
        self._reading = False
        self._read_next()
        self.changed.emit()

    def _follow_videos(self) -> None:
        """A video's sound is dropped when anything about it changes, such as its excluded time."""
        videos = {video.name: video for video in self._bands.axis.videos}
        self._sounds = {name: sound for name, sound in self._sounds.items() if videos.get(name) == sound.video}
        self._read_next()

    def _try_again(self) -> None:
        """The playhead's video was opened afresh, so its footage may be back."""
        name = self._session.playhead.video
        if name in self._sounds and self._sounds[name].problem:
            del self._sounds[name]
            self._read_next()


def _read_tile(project: Project, entry: VideoEntry, tile: int) -> Levels | None:
    """Silent in and right beside excluded time. None if the video has no sound."""
    start = tile * _TILE_SECONDS
    with project.open_video(entry.name) as video:
        if not video.facts.has_audio:
            return None
        peaks = sound_peaks(video, start, min(start + _TILE_SECONDS, entry.duration), 1 / _BIN_RATE)
    times = start + (np.arange(len(peaks)) + 0.5) / _BIN_RATE
    for first, last in entry.excluded:
        peaks[slice(*times.searchsorted([first - _SMEAR_SECONDS, last + _SMEAR_SECONDS]))] = 0
    return np.asarray(np.sqrt(peaks) * 255, np.uint8)
