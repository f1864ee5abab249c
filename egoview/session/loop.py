"""A run of moments whose thumbnails play as a looping clip."""

from typing import NamedTuple

from egoview.project import Analysis
from egoview.session.session import Session

_MOST_PICTURES = 12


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

    def row_at(self, beat: int) -> int:
        """The row to show at a tick of the animation. A long loop skips rows, and so plays faster."""
        shown = self.rows[:: -(-len(self.rows) // _MOST_PICTURES)]
        return shown[beat % len(shown)]

    def seek(self, session: Session) -> None:
        if session.analysis is not None:
            moments = session.analysis.moments
            session.playhead.seek(moments.videos[moments.video[self.middle]], float(moments.time[self.middle]))
