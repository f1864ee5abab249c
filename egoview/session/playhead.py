"""The one playhead that all views share, and the player behind it."""

from collections import deque
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from egoview.labels import Span
from egoview.project import Project, Snapshot, VideoEntry, require_ready
from egoview.session.player import Player
from egoview.session.selection import VideoSpan
from egoview.session.signals import Signal
from egoview.video import FrameTable

INSTANT = 1e-5
"""Seconds: less than any frame lasts, and more than times are rounded by."""


class Clip(NamedTuple):
    """A span that the user is asked to judge, and the time in it that matters most."""

    video: str
    start: float
    end: float
    mark: float


class Playhead:
    """Moves at once, without waiting for the picture, and also in a video whose footage is missing."""

    moved = Signal()
    video_changed = Signal()
    """Another video, or the same one opened afresh. `moved` follows."""
    problem_changed = Signal()
    mode_changed = Signal()
    """The speed, or whether spans loop."""

    def __init__(self, project: Project, playback: Player) -> None:
        self.playback = playback
        self.time = 0.0
        """Seconds. The start of the frame on screen, once the frame table is known."""
        self.table: FrameTable | None = None
        self.problem = ""
        """Why the video cannot be shown, or ""."""
        self.clip: Clip | None = None
        """It stays through a pause."""
        self._project = project
        self._snapshot = Snapshot()
        self._entry: VideoEntry | None = None
        self._playlist: deque[tuple[str, list[Span]]] = deque()
        """The spans that are still to play, by video."""
        self._loops = False
        self.playback.advanced.connect(self._on_advanced)
        self.playback.scanned.connect(self._on_scanned)
        self.playback.finished.connect(self._on_finished)
        self.playback.failed.connect(self._on_failed)

    @property
    def video(self) -> str | None:
        """None only while the project has no videos."""
        return self._entry.name if self._entry else None

    @property
    def duration(self) -> float:
        return float(self.table.edges[-1]) if self.table else self._entry.duration if self._entry else 0.0

    @property
    def frame(self) -> int | None:
        return self.table.index_at(self.time) if self.table else None

    @property
    def playing(self) -> bool:
        return self.playback.playing

    @property
    def looping(self) -> bool:
        return self._loops and self.playing

    @property
    def frame_end(self) -> float:
        """When the frame on screen ends."""
        return self.edge_after(self.time)

    def edge_after(self, time: float) -> float:
        return float(self.table.edges[self.table.index_at(time) + 1]) if self.table else time

    def edge_before(self, end: float) -> float:
        """The start of the last frame of a span that ends then."""
        return float(self.table.edges[self.table.index_at(end - INSTANT)]) if self.table else end

    def nearest_edge(self, time: float) -> float:
        """The frame edge nearest to a time in this video."""
        time = min(max(time, 0.0), self.duration)
        if self.table is None:
            return time
        index = self.table.index_at(time)
        return float(min(self.table.edges[index : index + 2], key=lambda edge: abs(edge - time)))

    def frame_from(self, time: float, frames: int) -> float | None:
        """The start of the frame that lies so many frames from the edge nearest to a time. None outside the video."""
        index = self.table.index_at(self.nearest_edge(time) + INSTANT) + frames if self.table else -1
        return float(self.table.edges[index]) if self.table and 0 <= index < len(self.table) else None

    def seek_within(self, video: str, start: float, end: float) -> None:
        """Show a span's first frame, also where an imported span starts between two."""
        self.seek(video, start)
        if self.time < start - INSTANT and self.frame_end < end:
            self.seek(video, self.frame_end)

    def seek_before(self, video: str, end: float) -> None:
        """Show the last frame of a span that ends then."""
        self.seek(video, end - INSTANT)

    def seek(self, video: str, time: float) -> None:
        self._end_playlist()
        if self._show(video):
            self.playback.seek(float(time))
            self._move(float(time))

    def step(self, frames: int) -> None:
        self._end_playlist()
        self.playback.step(frames)
        if self.table is not None:
            stored = self.table.edges[min(max(self.table.index_at(self.time) + frames, 0), len(self.table) - 1)]
            self._move(self.playback.position if self.playback.table else float(stored))

    def play(self) -> None:
        self._end_playlist()
        self.playback.play()

    def pause(self) -> None:
        self._end_playlist()
        self.playback.pause()

    def play_spans(self, spans: Iterable[VideoSpan], loop: bool = False) -> None:
        """Play only these spans, video after video, until a pause or a seek."""
        grouped: dict[str, list[Span]] = {}
        for video, start, end in spans:
            grouped.setdefault(video, []).append((start, end))
        self._playlist, self._loops = deque(grouped.items()), loop
        self._play_next()
        self.mode_changed.emit()

    def play_clip(self, clip: Clip, time: float = 0.0) -> None:
        """Loop a clip, beginning at `time` if that lies inside it."""
        self.clip = clip
        self.play_spans([(clip.video, clip.start, clip.end)], loop=True)
        if clip.start < time < clip.end:
            self.seek_in_clip(time)

    def seek_in_clip(self, time: float) -> None:
        """Unlike `seek`, it leaves the clip looping."""
        if (clip := self.clip) is not None and clip.video == self.video:
            time = min(max(time, clip.start), self.edge_before(clip.end))
            self.playback.seek(time)
            self._move(time)

    def drop_clip(self) -> None:
        if self.clip is not None:
            self.clip = None
            self._end_playlist()
            self.moved.emit()

    def set_speed(self, speed: float) -> None:
        self.playback.set_speed(speed)
        self.mode_changed.emit()

    def follow(self, snapshot: Snapshot) -> None:
        self._snapshot, old = snapshot, self._entry
        entry = next((video for video in snapshot.videos if old and video.id == old.id), None)
        if entry is None or old is None:
            if old or snapshot.videos:
                self._open(next(iter(snapshot.videos), None))
            return
        self._entry = entry
        if (entry.name, entry.files, entry.content) != (old.name, old.files, old.content):
            self.reopen()
        else:
            self.playback.set_excluded(entry.excluded)

    def reopen(self) -> None:
        """Try the footage again, as when its drive is back."""
        time = self.time
        self._open(self._entry)
        if self.video is not None:
            self.seek(self.video, time)

    def _show(self, video: str) -> bool:
        if video != self.video and (entry := next((v for v in self._snapshot.videos if v.name == video), None)):
            self._open(entry)
        return video == self.video

    def _open(self, entry: VideoEntry | None) -> None:
        self.playback.close()
        self._entry, self.table, self.time = entry, None, 0.0
        # The project can be ahead of the snapshot by an edit that removed this video.
        if entry is not None and entry.name in self._project.videos:
            self.table = self._project.known_frame_table(entry.name)
            self.playback.open(entry.files, self.table, partial(require_ready, entry))
            self.playback.set_excluded(entry.excluded)
        self._set_problem("")
        self.video_changed.emit()
        self.moved.emit()

    def _move(self, time: float) -> None:
        time = min(max(time, 0.0), self.duration)
        self.time = float(self.table.edges[self.table.index_at(time)]) if self.table else time
        self.moved.emit()

    def _end_playlist(self) -> None:
        self._playlist.clear()
        if self._loops:
            self._loops = False
            self.playback.pause()
            self.mode_changed.emit()

    def _play_next(self) -> None:
        while self._playlist:
            video, spans = self._playlist[0]
            if self._show(video) and not self.problem:
                self._move(min(spans)[0])
                self.playback.play_spans(spans, self._loops and len(self._playlist) == 1)
                return
            self._playlist.popleft()

    def _on_finished(self) -> None:
        if self._playlist:
            played = self._playlist.popleft()
            if self._loops and self._playlist:
                self._playlist.append(played)
            self._play_next()

    def _on_advanced(self, time: float) -> None:
        if time != self.time:
            self.time = time
            self.moved.emit()

    def _on_scanned(self, table: FrameTable) -> None:
        self.table = table
        self._move(self.playback.position)

    def _on_failed(self, problem: str) -> None:
        self._set_problem(problem)
        self._play_next()

    def _set_problem(self, problem: str) -> None:
        self.problem = problem
        self.problem_changed.emit()
