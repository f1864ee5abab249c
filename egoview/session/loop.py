"""A run of moments that plays as a looping clip."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from egoview.clip import STEPS_PER_MOMENT
from egoview.project import Analysis
from egoview.session.session import Session

_MOST_FRAMES = 45
_HELD_BEATS = 4
"""The last frame stays a little, so that the eye can tell where the loop starts, and so which way it runs."""


class Loop(NamedTuple):
    """Rows of the analysis, both included."""

    first: int
    last: int

    @classmethod
    def around(cls, analysis: Analysis, row: int, reach: int) -> "Loop":
        """Up to `reach` moments either side, stopping at one that is hidden or not consecutive."""
        moments = analysis.moments

        def follows(other: int) -> bool:
            return (
                0 <= other < len(moments)
                and bool(analysis.visible[other])
                and moments.video[other] == moments.video[row]
                and moments.number[other] - moments.number[row] == other - row
            )

        first = last = row
        while row - first < reach and follows(first - 1):
            first -= 1
        while last - row < reach and follows(last + 1):
            last += 1
        return cls(first, last)

    @property
    def middle(self) -> int:
        return (self.first + self.last) // 2

    @property
    def rows(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def frames(self) -> int:
        """How many pictures it plays, at `STEP_RATE` a second. A long loop skips some, and so plays faster."""
        return min(len(self.rows) * STEPS_PER_MOMENT, _MOST_FRAMES)

    @property
    def beats(self) -> int:
        """The ticks of the animation until it starts again."""
        return self.frames + _HELD_BEATS

    def frame_at(self, beat: int) -> int:
        return min(beat % self.beats, self.frames - 1)

    def row_of(self, frame: int) -> int:
        return self.first + frame * len(self.rows) // self.frames

    def times(self, analysis: Analysis) -> NDArray[np.float64]:
        """(frames,): the second that each picture shows. A provisional analysis has one picture for each moment."""
        moments = analysis.moments
        if analysis.provisional:
            return moments.time[[self.row_of(frame) for frame in range(self.frames)]]
        start, end = moments.start[self.first], moments.end[self.last]
        return np.asarray(start + (np.arange(self.frames) + 0.5) / self.frames * (end - start), np.float64)

    def seek(self, session: Session) -> None:
        if session.analysis is not None:
            moments = session.analysis.moments
            session.playhead.seek(moments.videos[moments.video[self.middle]], float(moments.time[self.middle]))
