"""The state of the player: where it is, what it plays next, and what it must not show."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Slot

from egoview.gui.player.speaker import Speaker
from egoview.gui.player.worker import DecodeRequest, DecodeResult, DecodeThread, Picture
from egoview.labels import Span
from egoview.session.player import Player
from egoview.session.signals import Signal
from egoview.video import FrameTable, Video


class Playback(QObject, Player):
    """Plays one video at a time. No call blocks: one that needs the frame table is queued until that is read."""

    shown = Signal(Picture)
    """The `Picture` at the playhead."""
    glimpsed = Signal(Picture)
    """A picture from a seek that a later one replaced. It keeps the view updating in a drag, and moves no playhead."""
    playing_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._speaker = Speaker(self)
        self._thread: DecodeThread | None = None
        self.muted = False
        self._view_size: tuple[int, int] | None = None
        self._forget_video()

    def _forget_video(self) -> None:
        self._video: Video | None = None
        self.table = None
        self._request = DecodeRequest(0, range(1))
        self._sounding = False
        self._index = 0
        self.position = 0.0
        self._waiting: list[Callable[[], None]] = []
        self._excluded: list[Span] = []
        self._hidden: list[range] = []
        self._spans: list[Span] | None = None
        self._loop = False

    def open(
        self, files: Sequence[Path], table: FrameTable | None = None, check: Callable[[], None] = lambda: None
    ) -> None:
        """Show a video's first frame. Nothing is shown until control returns, so `set_excluded` may follow."""
        self.close()
        self.table = table
        thread = self._thread = DecodeThread(tuple(files), table, check, self)
        thread.scanned.connect(self._on_scanned)
        thread.answered.connect(self._on_answered)
        thread.played_through.connect(self._on_played_through)
        thread.failed.connect(self._on_failed)
        thread.finished.connect(self._on_thread_finished)
        thread.start()

    def close(self) -> None:
        if self._thread is not None:
            self._thread.stop()
        self._thread = None
        self._speaker.stop()
        self._forget_video()
        self._set_playing(False)

    def shutdown(self) -> None:
        """Close, and wait for every thread to end."""
        self.close()
        for thread in self.findChildren(DecodeThread):
            thread.wait()
        self._speaker.shutdown()

    def seek(self, seconds: float) -> None:
        self.position = max(seconds, 0.0)
        self._go(lambda table: table.index_at(seconds))

    def step(self, frames: int) -> None:
        """Pause, and move that many frames from the playhead."""
        self._set_playing(False)
        self._go(lambda table: self._index + frames)

    def play(self) -> None:
        """Play on from the playhead, or from the start if it is at the end."""
        if self._thread is not None and not self.playing:
            if self.table is not None and not self._stretch_from(self._index + 1):
                self._index = 0
            self._set_playing(True)
            self._send()

    def play_spans(self, spans: Iterable[Span], loop: bool = False) -> None:
        """Play only these spans, in order of time, until a pause or a seek outside them."""
        if self._thread is not None:
            self._spans, self._loop, self._index = sorted(spans), loop, 0
            self.position = self._spans[0][0] if self._spans else self.position
            self._waiting.clear()
            self._set_playing(True)
            self._send()

    def pause(self) -> None:
        if self.playing:
            self._set_playing(False)
            self._send()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self.playing:
            self._send()

    def set_muted(self, muted: bool) -> None:
        self.muted, self._sounding = muted, False
        self._speaker.stop()

    def set_excluded(self, spans: Iterable[Span]) -> None:
        """No frame that touches these spans is shown or heard."""
        if (spans := sorted(spans)) != self._excluded:
            self._excluded = spans
            self._find_hidden()
            self._send()

    def set_view_size(self, width: int, height: int) -> None:
        """The size in device pixels beyond which pictures need not be converted."""
        if width > 0 and height > 0 and (width, height) != self._view_size:
            self._view_size = width, height
            self._send()

    def _go(self, choose: Callable[[FrameTable], int]) -> None:
        if self.table is None:
            self._waiting.append(lambda: self._go(choose))
            return
        self._move_to(min(max(choose(self.table), 0), len(self.table) - 1), self.table)
        if self._spans is not None and self._index not in self._stretch_from(self._index):
            self._spans = None
        self._send()

    def _move_to(self, index: int, table: FrameTable) -> None:
        self._index, self.position = index, float(table.edges[index])

    def _set_playing(self, playing: bool) -> None:
        if not playing:
            self._spans = None
        if playing != self.playing:
            self.playing = playing
            self.playing_changed.emit()

    def _find_hidden(self) -> None:
        if self.table is not None:
            self._hidden = [self.table.frames_touching(*span) for span in self._excluded]

    def _is_hidden(self, index: int) -> bool:
        return any(index in frames for frames in self._hidden)

    def _stretch_from(self, index: int) -> range:
        """The next run of frames to play without a jump, at or after `index`. Empty at the end."""
        table = self.table
        if table is None:
            return range(0)
        spans = self._spans
        runs = [range(len(table))] if spans is None else (table.frames_touching(*span) for span in spans)
        for run in runs:
            start, stop = max(run.start, index), run.stop
            for hidden in self._hidden:
                if start in hidden:
                    start = hidden.stop
                elif hidden and start < hidden.start:
                    stop = min(stop, hidden.start)
            if start < stop:
                return range(start, stop)
        return range(0)

    def _send(self, start: int | None = None) -> None:
        """Replace the decoder's request with one for the present state, playing from `start` or the playhead."""
        if self._thread is None or self.table is None or self._video is None:
            return
        self._speaker.stop()
        self._sounding = False
        frames = range(self._index, self._index + 1)
        if self.playing:
            frames = self._stretch_from(self._index if start is None else start)
            if not frames and self._spans is not None and self._loop:
                frames = self._stretch_from(0)
            if not frames:
                self.pause()
                self.finished.emit()
                return
            self._move_to(frames.start, self.table)
        elif self._is_hidden(self._index):
            frames = range(0)
        speed = self.speed if self.playing else None
        self._request = DecodeRequest(self._request.number + 1, frames, speed, self._view_size)
        self._thread.submit(self._request)
        if not frames:
            self._show(Picture(self._index, self.position, None))

    @Slot(object)
    def _on_scanned(self, video: Video) -> None:
        if self.sender() is self._thread:
            self.table = video.table
            self._find_hidden()
            waiting, self._waiting = self._waiting, []
            for action in waiting:
                action()
            self._video = video
            self.scanned.emit(video.table)
            self._send()

    @Slot()
    def _on_answered(self) -> None:
        answer = self._thread.answers.pop() if self._thread is not None and self._thread.answers else None
        if answer is None or (self.table is None and self._excluded):
            return
        picture = answer.picture
        if answer.request.number != self._request.number or self._waiting:
            if answer.request.speed is None and self._request.frames and not self._is_hidden(picture.index):
                self.glimpsed.emit(picture)
            return
        if answer.request.speed is not None:
            self._index, self.position = picture.index, picture.time
            self._start_sound(answer)
        self._show(replace(picture, image=None) if self._is_hidden(picture.index) else picture)

    def _show(self, picture: Picture) -> None:
        self.advanced.emit(picture.time)
        self.shown.emit(picture)

    def _start_sound(self, answer: DecodeResult) -> None:
        if not self._sounding and not self.muted and self._video is not None:
            self._sounding = True
            end = float(self._video.edges[answer.request.frames.stop])
            self._speaker.play(self._video, answer.picture.time, end, self.speed, answer.at)

    @Slot(int)
    def _on_played_through(self, number: int) -> None:
        if self.sender() is self._thread and number == self._request.number:
            self._send(self._request.frames.stop)

    @Slot(str)
    def _on_failed(self, message: str) -> None:
        if self.sender() is self._thread:
            self._speaker.stop()
            self._set_playing(False)
            self.failed.emit(message)

    @Slot()
    def _on_thread_finished(self) -> None:
        thread = self.sender()
        if isinstance(thread, DecodeThread):
            if thread is self._thread:
                self.close()
            thread.wait()
            thread.deleteLater()
