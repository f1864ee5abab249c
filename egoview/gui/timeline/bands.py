"""Spans of all videos on one axis, as arrays, so that drawing time depends on pixels, not on actions."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QImage

from egoview.gui.common.qt_session import QtSession
from egoview.labels import Segment
from egoview.labels.lanes import Lane, spans_of
from egoview.labels.spans import union
from egoview.project import VideoEntry
from egoview.session.coverage import ClusterCover, Coverage
from egoview.session.playhead import INSTANT
from egoview.session.resolved import ShownLane
from egoview.session.selection import VideoSpan

_OPAQUE = 0xFF000000
_DRAFT = 0xC0000000
_SUGGESTED = 0x70000000


class Axis:
    """The videos end to end. A position is in seconds from the start of the first."""

    def __init__(self, videos: Sequence[VideoEntry]) -> None:
        self.videos = videos
        self.edges = list(accumulate((video.duration for video in videos), initial=0.0))
        self.offsets = {video.name: edge for video, edge in zip(videos, self.edges, strict=False)}
        self.length = self.edges[-1]

    def index_at(self, position: float) -> int:
        return min(max(bisect_right(self.edges, position) - 1, 0), len(self.videos) - 1)

    def locate(self, position: float) -> tuple[str, float]:
        video = self.videos[self.index_at(position)]
        return video.name, min(max(position - self.offsets[video.name], 0.0), video.duration)

    def between(self, start: float, end: float) -> Sequence[VideoEntry]:
        return self.videos[self.index_at(start) : self.index_at(end) + 1]


@dataclass(frozen=True)
class Band:
    """Ordered, disjoint spans of an axis."""

    starts: NDArray[np.float64]
    ends: NDArray[np.float64]
    colours: NDArray[np.uint32]
    """ARGB."""
    items: Sequence[Any] | NDArray[Any] = ()
    """What each span stands for: an action, or a cluster's number."""

    def at(self, position: float) -> int | None:
        index = int(np.searchsorted(self.ends, position, "right"))
        return index if index < len(self.ends) and self.starts[index] <= position else None

    def between(self, start: float, end: float) -> NDArray[np.intp]:
        return np.arange(np.searchsorted(self.ends, start, "right"), np.searchsorted(self.starts, end))

    def raster(self, indices: NDArray[np.intp], start: float, end: float, width: int) -> QImage:
        """Those spans as a line of pixels. One narrower than a pixel takes a pixel that would stay empty."""
        pixels = np.zeros(width, np.uint32)
        if len(indices) and width:
            starts, ends, colours = self.starts[indices], self.ends[indices], self.colours[indices]
            step = (end - start) / width
            pixels[np.clip((starts - start) / step, 0, width - 1).astype(np.intp)] = colours
            middles = start + step * (np.arange(width) + 0.5)
            under = np.minimum(np.searchsorted(ends, middles, "right"), len(ends) - 1)
            covered = (starts[under] <= middles) & (middles < ends[under])
            pixels[covered] = colours[under[covered]]
        return QImage(pixels.tobytes(), width, 1, QImage.Format.Format_ARGB32).copy()


class Bands(QObject):
    """The session's clusters, labels and selection as bands, each built when it is first drawn."""

    changed = Signal()

    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session = session
        self.axis = Axis(session.snapshot.videos)
        self._tracks: dict[str, Band] = {}
        self._row_colours: dict[tuple[str, str], tuple[ShownLane, object, NDArray[np.uint32]]] = {}
        self._checked: dict[str, tuple[Lane, Band]] = {}
        self._coverage = Coverage.of(session)
        session.clusters.changed.connect(self._on_clusters)
        session.labels_changed.connect(self._on_labels)
        session.selection.changed.connect(self._follow)
        self._state = session.state

    def track(self, name: str) -> Band:
        if name not in self._tracks:
            rows = [(video.name, self._session.row(video.name, name)) for video in self.axis.videos]
            segments: list[Segment] = []
            for _, row in rows:
                segments += row.segments
            self._tracks[name] = Band(
                np.concatenate([[], *(row.starts + self.axis.offsets[video] for video, row in rows)]),
                np.concatenate([[], *(row.ends + self.axis.offsets[video] for video, row in rows)]),
                np.concatenate([np.zeros(0, np.uint32), *(self._colours(video, name, row) for video, row in rows)]),
                segments,
            )
        return self._tracks[name]

    def checked(self, video: str) -> Band:
        """What is checked of one video in the current track, blanks included, in that video's own seconds."""
        lane, known = self._session.snapshot.lane(video, self._session.track, "checked"), self._checked.get(video)
        if known is None or known[0] is not lane:
            known = self._checked[video] = lane, _white(*np.reshape(union(spans_of(lane)), (-1, 2)).T)
        return known[1]

    @cached_property
    def covers(self) -> dict[int, ClusterCover]:
        return self._coverage.clusters() if self._session.analysis else {}

    @cached_property
    def clusters(self) -> Band:
        starts, ends, first = self._cluster_runs
        numbers = self._session.clusters.numbers[first]
        colours = np.zeros(numbers.max(initial=0) + 1, np.uint32)
        colours[list(self.covers)] = [_OPAQUE | _rgb(cover.colour) for cover in self.covers.values()]
        return Band(starts, ends, colours[numbers], numbers)

    @cached_property
    def unassigned(self) -> Band:
        """The time that a blind coder is not asked to code."""
        starts, ends = self._placed(self._session.snapshot.assigned(self._session.track) if self._session.blind else [])
        if not len(starts):
            return _white(starts, ends)
        starts, ends = np.append(0.0, ends), np.append(starts, self.axis.length)
        return _white(starts[ends - starts > INSTANT], ends[ends - starts > INSTANT])

    @cached_property
    def _cluster_runs(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.intp]]:
        return self._runs(self._session.clusters.numbers)

    @cached_property
    def selected(self) -> Band:
        """The selected time, whichever its kind. Point events take none."""
        selection = self._session.selection
        if len(selection.rows):
            chosen = np.zeros(len(self._session.clusters.numbers), bool)
            chosen[selection.rows] = True
            starts, ends, _ = self._runs(chosen)
        else:
            starts, ends = self._placed(span for span in selection.spans() if span[1] < span[2])
        return _white(starts, ends)

    def _placed(self, spans: Iterable[VideoSpan]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        offsets = self.axis.offsets
        placed = np.array(sorted((offsets[video] + start, offsets[video] + end) for video, start, end in spans))
        return placed.reshape(-1, 2)[:, 0], placed.reshape(-1, 2)[:, 1]

    def _runs(self, values: NDArray[Any]) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.intp]]:
        if self._session.analysis is None:
            return np.zeros(0), np.zeros(0), np.zeros(0, np.intp)
        moments = self._session.analysis.moments
        first, last = moments.runs(values)
        offsets = np.array([self.axis.offsets.get(video, 0.0) for video in moments.videos])[moments.video[first]]
        order = np.argsort(offsets, kind="stable")
        return (offsets + moments.start[first])[order], (offsets + moments.end[last])[order], first[order]

    def _colours(self, video: str, track: str, row: ShownLane) -> NDArray[np.uint32]:
        classes, known = self._session.classes(track), self._row_colours.get((video, track))
        if known is None or known[0] is not row or known[1] is not classes:
            rgb = {label_class.name: _rgb(label_class.colour) for label_class in classes}
            colours = np.array([rgb[s.label] | _alpha(s) for s in row.segments], np.uint32)
            known = self._row_colours[video, track] = row, classes, colours
        return known[2]

    def _on_clusters(self) -> None:
        self._forget("_cluster_runs")
        self._on_labels()

    def _on_labels(self) -> None:
        self._forget("covers", "clusters", "unassigned")
        self._follow()

    def _follow(self) -> None:
        state = self._session.state
        if state is not self._state:
            self._state = state
            self._tracks.clear()
        if state.snapshot.videos is not self.axis.videos:
            self.axis = Axis(state.snapshot.videos)
            self._forget("_cluster_runs", "clusters", "unassigned")
        self._forget("selected")
        self.changed.emit()

    def _forget(self, *cached: str) -> None:
        for name in cached:
            vars(self).pop(name, None)


def _white(starts: NDArray[np.float64], ends: NDArray[np.float64]) -> Band:
    return Band(starts, ends, np.full(len(starts), 0xFFFFFFFF, np.uint32))


def _alpha(segment: Segment) -> int:
    return _OPAQUE if segment.checked else _SUGGESTED if segment.source == "suggested" else _DRAFT


def _rgb(colour: str) -> int:
    return QColor(colour).rgb() & 0xFFFFFF
