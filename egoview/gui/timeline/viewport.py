"""Which part of the footage the timeline shows, and where its rows lie."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from egoview.gui.common import QtSession
from egoview.gui.timeline.bands import Bands

GUTTER = 84
"""Pixels on the left, for the rows' names."""
_SHORTEST_SECONDS = 0.2
_ROW_SPACING = 3
_RULER = 22
Kind = Literal["ruler", "film", "sound", "clusters", "track"]
_HEIGHTS: dict[Kind, tuple[int, float, int]] = {
    "film": (36, 1.5, 90),
    "sound": (28, 1, 72),
    "clusters": (20, 0.5, 36),
    "track": (26, 1, 56),
}
"""Each kind of row's least height, its share of spare room, and its greatest height."""


class Strip(NamedTuple):
    kind: Kind
    top: int = 0
    height: int = 0
    track: str = ""


def shown_rows(session: QtSession, *, sound: bool) -> list[Strip]:
    """The rows under the ruler, not yet placed. A blind coder sees neither the clusters nor other tracks."""
    rows = [Strip("film"), *[Strip("sound")] * sound]
    if session.blind:
        return [*rows, Strip("track", track=session.track)]
    return [*rows, Strip("clusters"), *(Strip("track", track=track.name) for track in session.snapshot.tracks)]


def least_height(rows: Sequence[Strip]) -> int:
    return _RULER + sum(_HEIGHTS[row.kind][0] + _ROW_SPACING for row in rows)


def strips_in(height: int, rows: Sequence[Strip]) -> list[Strip]:
    """The ruler and the rows from top to bottom, each with its least height and a share of the rest."""
    spare = max(height - least_height(rows), 0) / sum(_HEIGHTS[row.kind][1] for row in rows)
    strips = [Strip("ruler", 0, _RULER)]
    for row in rows:
        least, share, most = _HEIGHTS[row.kind]
        top = strips[-1].top + strips[-1].height + _ROW_SPACING
        strips.append(row._replace(top=top, height=min(least + int(spare * share), most)))
    return strips


class Viewport(QObject):
    """A window on the axis that follows the playhead."""

    changed = Signal()

    def __init__(self, session: QtSession, bands: Bands) -> None:
        super().__init__()
        self.start = 0.0
        self.span = 1.0
        self.width = 1000
        """Pixels, without the gutter."""
        self.held = False
        """Set during a drag, when the view must not move under the pointer."""
        self._playhead = session.playhead
        self._bands = bands
        self._axis = bands.axis
        self._video = session.playhead.video
        self._fitted = True
        self.fit_video()
        bands.changed.connect(self._on_bands_changed)
        session.playhead.moved.connect(self._follow_playhead)

    @property
    def end(self) -> float:
        return self.start + self.span

    @property
    def playhead(self) -> float:
        return self._bands.axis.offsets.get(self._playhead.video or "", 0.0) + self._playhead.time

    def x_of(self, position: float) -> float:
        return GUTTER + (position - self.start) / self.span * self.width

    def position_at(self, x: float) -> float:
        return self.start + self.seconds_in(x - GUTTER)

    def seconds_in(self, pixels: float) -> float:
        return pixels * self.span / self.width

    def show(self, start: float, span: float) -> None:
        length = self._bands.axis.length or 1.0
        self.span = min(max(span, _SHORTEST_SECONDS), length)
        self.start = min(max(start, 0.0), length - self.span)
        self._fitted = False
        self.changed.emit()

    def zoom(self, factor: float, around: float | None = None) -> None:
        """Above 1 zooms in. The position `around`, by default the playhead, keeps its place."""
        if around is None:
            around = self.playhead if self.start <= self.playhead <= self.end else self.start + self.span / 2
        span = min(max(self.span / factor, _SHORTEST_SECONDS), self._bands.axis.length or 1.0)
        self.show(around - (around - self.start) * span / self.span, span)

    def fit_all(self) -> None:
        self.show(0.0, self._bands.axis.length)

    def fit_video(self) -> None:
        axis = self._bands.axis
        if self._playhead.video in axis.offsets:
            index = axis.index_at(axis.offsets[self._playhead.video])
            self.show(axis.edges[index], axis.videos[index].duration)
            self._fitted = True

    def fit_selection(self) -> None:
        """Without a selection, the playhead's video."""
        selected = self._bands.selected
        if len(selected.starts):
            length = float(selected.ends[-1] - selected.starts[0])
            self.show(float(selected.starts[0]) - length / 4, length * 1.5)
        else:
            self.fit_video()

    def _on_bands_changed(self) -> None:
        before, self._axis = self._axis, self._bands.axis
        if before.edges != self._axis.edges:
            if self._fitted or not before.videos:
                self.fit_video()
            else:
                self.show(self.start, self.span)

    def _follow_playhead(self) -> None:
        left, self._video = self._video != self._playhead.video, self._playhead.video
        if self.held:
            return
        if left and self._fitted:
            self.fit_video()
        elif not self.start <= self.playhead <= self.end:
            self.show(self.playhead - self.span * (0.1 if self._playhead.playing else 0.5), self.span)
