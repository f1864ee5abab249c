"""Accepting all suggestions above a confidence."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import text_label
from egoview.gui.dialogs.forms import Form
from egoview.labels import Segment
from egoview.labels.lanes import at_least
from egoview.wording import counted, length, percent

_FIRST_THRESHOLD = 90


class AcceptDialog(Form):
    """Accepts exactly the suggestions that it counted."""

    def __init__(self, session: QtSession, suggestions: list[Segment], parent: QWidget) -> None:
        intro = "Accepted drafts are pinned: they stop changing, but stay draft until you check them."
        super().__init__(parent, "Accept the sure suggestions", "Accept", intro)
        self._session = session
        self._suggestions = suggestions
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(100)
        self.slider.setValue(_FIRST_THRESHOLD)
        self.slider.setAccessibleName("Least confidence, in per cent")
        self.outcome = text_label()
        self._heading = text_label(role="heading")
        for widget in (self._heading, self.slider, self.outcome):
            self.fields.addRow(widget)
        self.submit = self._accept
        self.slider.valueChanged.connect(self._count)
        self._count()

    def _count(self) -> None:
        sure = at_least(self.slider.value() / 100, self._suggestions)
        seconds, total = (sum(s.end - s.start for s in segments) for segments in (sure, self._suggestions))
        self._heading.setText(f"Accept all that are at least {self.slider.value()}% sure")
        self.outcome.setText(
            f"{len(sure):,} of {counted(len(self._suggestions), 'suggestion')}: "
            f"{length(seconds)}, or {percent(seconds / total)} of the suggested time."
            if sure
            else f"None is that sure. The surest is at {percent(self._suggestions[-1].confidence or 0)}."
        )
        self.ok.setEnabled(bool(sure))

    def _accept(self) -> None:
        session, least, shown = self._session, self.slider.value() / 100, self._suggestions
        told = f"Accepted {counted(len(at_least(least, shown)), 'suggestion')}"
        self.save(session, lambda project: project.accept_above(least, among=shown), lambda: session.told.emit(told))
