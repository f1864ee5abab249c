"""Runs of moments whose thumbnails play as looping clips."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from egoview.clip import MOMENT_RATE
from egoview.gui.common.qt_session import QtSession
from egoview.project import Analysis

_MOST_PICTURES = 12


class Loop(NamedTuple):
    """Rows of the analysis, both included."""

    first: int
    last: int

    @classmethod
    def around(cls, analysis: Analysis, row: int, reach: int) -> "Loop":
        """Up to `reach` moments either side, short of any that is hidden or does not follow on."""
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
        """A long loop plays faster."""
        shown = self.rows[:: -(-len(self.rows) // _MOST_PICTURES)]
        return shown[beat % len(shown)]

    def seek(self, session: QtSession) -> None:
        if session.analysis is not None:
            moments = session.analysis.moments
            session.playhead.seek(moments.videos[moments.video[self.middle]], float(moments.time[self.middle]))


class Beat(QTimer):
    """Repaints a widget at the thumbnails' rate, while it shows."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget, interval=1000 // MOMENT_RATE)
        self.count = 0
        self._widget = widget
        self.timeout.connect(self._advance)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.start()
        elif event.type() == QEvent.Type.Hide:
            self.stop()
        return False

    def _advance(self) -> None:
        self.count += 1
        self._widget.update()
