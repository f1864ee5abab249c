"""The one selection that all views share."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from egoview.labels import Segment
from egoview.labels.lanes import segment_at
from egoview.project import Analysis
from egoview.session.resolved import Resolved
from egoview.session.signals import Signal

VideoSpan = tuple[str, float, float]
_NO_ROWS: NDArray[np.intp] = np.zeros(0, np.intp)


class Selection:
    """Actions and point events, or moments, or one marked span. Choosing one kind drops the others."""

    changed = Signal()

    def __init__(self) -> None:
        self.segments: tuple[Segment, ...] = ()
        self.rows = _NO_ROWS
        """Moments, as ascending rows of the analysis."""
        self.span: VideoSpan | None = None
        self.mark: tuple[str, float] | None = None
        """The video and start of a span that has no end yet."""
        self.running = ""
        """In live coding, the label of the action that began at `mark`."""
        self._analysis: Analysis | None = None

    def __bool__(self) -> bool:
        return bool(self.segments or len(self.rows) or self.span)

    def select_segments(self, segments: Iterable[Segment]) -> None:
        self._set(segments=tuple(dict.fromkeys(segments)))

    def select_moments(self, rows: Iterable[int] | NDArray[np.intp]) -> None:
        # Counting sorts the rows of a large lasso faster than `np.unique`.
        self._set(
            rows=np.flatnonzero(np.bincount(rows if isinstance(rows, np.ndarray) else np.fromiter(rows, np.intp)))
        )

    def add_moments(self, rows: NDArray[np.intp]) -> None:
        self.select_moments(np.concatenate([self.rows, rows]))

    def remove_moments(self, rows: NDArray[np.intp]) -> None:
        self._set(rows=self.rows[~np.isin(self.rows, rows)])

    def select_span(self, video: str, start: float, end: float) -> None:
        self._set(span=(video, start, end) if start < end else None)

    def set_mark(self, video: str, start: float, running: str = "") -> None:
        self._set(mark=(video, start), running=running)

    def clear(self) -> None:
        if self or self.mark:
            self._set()

    def spans(self) -> list[VideoSpan]:
        """The selected time, whichever its kind."""
        if len(self.rows) and self._analysis is not None:
            return self._analysis.moments.spans(self.rows)
        return [self.span] if self.span else [(segment.video, segment.start, segment.end) for segment in self.segments]

    def follow(self, state: Resolved) -> bool:
        """Keep what still exists, in its present form. Returns whether that changed it, and emits nothing."""
        before, analysis = self._analysis, state.analysis
        self._analysis = analysis
        if old := self.segments:
            self.segments = tuple(dict.fromkeys(filter(None, (_successor(segment, state) for segment in old))))
            return self.segments != old
        if len(self.rows) and analysis is not before:
            same = analysis and before and analysis.moments is before.moments
            self.rows = self.rows[analysis.visible[self.rows]] if analysis and same else _NO_ROWS
            return True
        if (place := self.span or self.mark) and all(video.name != place[0] for video in state.snapshot.videos):
            self.span, self.mark, self.running = None, None, ""
            return True
        return False

    def _set(
        self,
        segments: tuple[Segment, ...] = (),
        rows: NDArray[np.intp] = _NO_ROWS,
        span: VideoSpan | None = None,
        mark: tuple[str, float] | None = None,
        running: str = "",
    ) -> None:
        self.segments, self.rows, self.span, self.mark, self.running = segments, rows, span, mark, running
        self.changed.emit()


def _successor(old: Segment, state: Resolved) -> Segment | None:
    """What an action has become: the one at its middle, if that has the same edges or the same id."""
    row = state.rows.get((old.video, old.track))
    if row and old.is_point:
        return next((point for point in state.snapshot.points(old.video, old.track) if point.id == old.id), None)
    new = segment_at(row.segments, (old.start + old.end) / 2) if row else None
    return new if new and ((new.start, new.end) == (old.start, old.end) or (old.id and new.id == old.id)) else None
