"""How much of the footage is right, in words and as a bar."""

from math import ceil, floor

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from egoview.assist import Estimate
from egoview.gui.common import QtSession, painting, theme, widgets
from egoview.wording import counted, percent

_METHOD = (
    "Spot checks fall on random moments that you have not labelled. Each is compared with the label accepted there, "
    "or else with what the model suggests now when that check is hidden from it. Your own labels count as right. "
    "The result is adjusted by how sure the model is at the checks, against all other time. "
    "A check that cannot be judged, such as a skipped one or one whose label was deleted, counts as wrong, "
    "except at the top of the range. The range is wider where the checks are most of what the model has learned from, "
    "and where there is time that they could not reach. About nine times in ten, the true share lies within it."
)


def in_words(estimate: Estimate | None, *, briefly: bool) -> str:
    if estimate is None:
        return "A spot check tells you how much is right so far."
    right, low, high = percent(estimate.right), floor(estimate.low * 100), ceil(estimate.high * 100)
    checks = counted(estimate.checks + estimate.unjudged, "spot check")
    if not estimate.checks:
        return f"It is not known how much is right: {checks} could not be judged."
    if briefly:
        words = f"About {right} is right ({low}% to {high}%), going by {checks}."
    else:
        words = (
            f"About {right} of the footage is right, going by {checks}. "
            f"With 90% confidence, it is between {low}% and {high}%."
        )
    if estimate.unjudged:
        words += f" Of the checks, {estimate.unjudged:,} could not be judged, which counts as wrong."
    if estimate.missed:
        words += f" Some time is not checked yet, and needs {counted(estimate.missed, 'more spot check')}."
    if estimate.unanalysed >= 0.01:
        words += f" This leaves out the {percent(estimate.unanalysed)} of the footage that is not analysed."
    return words


class EstimateView(QWidget):
    def __init__(self, session: QtSession) -> None:
        super().__init__(toolTip=widgets.tooltip(_METHOD))
        self.estimate: Estimate | None = None
        self.words = widgets.text_label(wrap=True)
        self._session = session
        self._brief = False
        self._basis: tuple[object, ...] = (None, None, None)
        self._column = widgets.column_in(self, self.words)

    def set_brief(self, brief: bool) -> None:
        """One small line, which leaves the room to a clip."""
        self._brief = brief
        self._show(self.estimate)

    def catch_up(self) -> None:
        session, track = self._session, self._session.track
        basis = session.snapshot, session.analysis, track
        if any(old is not new for old, new in zip(self._basis, basis, strict=True)):
            self._basis = basis
            session.query("estimate", lambda project: project.estimate(track), self._show)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.estimate is None or self._brief:
            return
        colours, width = theme.colours, self.width() - 8
        low, right, high = (4 + width * share for share in (self.estimate.low, self.estimate.right, self.estimate.high))
        with painting.smooth_painter(self) as painter:
            painting.fill(painter, QRectF(0, 3, self.width(), 4), colours.hover, 2)
            painting.fill(painter, QRectF(low, 2, high - low, 6), painting.faded(colours.accent, 0.45), 3)
            painting.fill(painter, QRectF(right - 4.5, 0.5, 9, 9), colours.accent, 4.5)

    def _show(self, estimate: Estimate | None) -> None:
        self.estimate = estimate
        self.words.setText(in_words(estimate, briefly=self._brief))
        self.words.setFont(painting.small_font(self) if self._brief or estimate is None else self.font())
        self._column.setContentsMargins(0, 16 if estimate and not self._brief else 0, 0, 0)
        self.update()
