"""What the views have in common: they rest while hidden, and say what to do while empty."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QStackedLayout, QVBoxLayout, QWidget

from egoview.gui.common.keys import chord, wanted_by
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import icon, theme
from egoview.gui.common.widgets import row_of, text_label

GAP = 6
MARGIN = 8
_ICON = QSize(32, 32)


def row_around(*widgets: QWidget, stretch: QWidget) -> QHBoxLayout:
    """Widgets side by side, of which `stretch` takes the spare room."""
    row = row_of(*widgets)
    row.setStretchFactor(stretch, 1)
    return row


def column_in(widget: QWidget, margin: int = 0) -> QVBoxLayout:
    column = QVBoxLayout(widget)
    column.setContentsMargins(margin, margin, margin, margin)
    column.setSpacing(GAP)
    return column


class Placeholder(QWidget):
    """An icon, a heading and a sentence in the middle of an empty view, and any buttons under them."""

    def __init__(self, icon_name: str, *buttons: QWidget) -> None:
        super().__init__()
        self._icon_name = icon_name
        self._icon = text_label()
        self.heading = text_label(role="heading", wrap=True)
        self.text = text_label(role="muted", wrap=True)
        column = column_in(self)
        column.setContentsMargins(3 * MARGIN, 0, 3 * MARGIN, 0)
        column.addStretch()
        for label in (self._icon, self.heading, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(label)
        for each in buttons:
            column.addSpacing(GAP)
            column.addWidget(each, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()
        theme.changed.connect(self._draw_icon)

    def say(self, heading: str, text: str) -> None:
        self.heading.setText(heading)
        self.text.setText(text)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw_icon()

    def _draw_icon(self) -> None:
        self._icon.setPixmap(icon(self._icon_name, theme.colours.muted).pixmap(_ICON, self.devicePixelRatioF()))


class Panel(QWidget):
    """Shows `body`, or else a notice. Subclasses fill `column`, and connect signals to `invalidate`."""

    def __init__(self, session: QtSession, parent: QWidget | None, icon_name: str) -> None:
        super().__init__(parent)
        self.session = session
        self.body = QWidget()
        self.column = column_in(self.body, MARGIN)
        self.empty = Placeholder(icon_name)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.body)
        self._stale = True

    def refresh(self) -> None:
        """Bring `body` up to date. Called only while it shows."""

    def missing(self) -> tuple[str, str] | None:
        """The notice's heading and text, if there is nothing to show."""
        return None

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if self._stale:
            return
        if notice := self.missing():
            self.empty.say(*notice)
            self._pages.setCurrentWidget(self.empty)
        else:
            self._pages.setCurrentWidget(self.body)
            self.refresh()

    def awaited_analysis(self, heading: str, promise: str, *, final: bool = False) -> tuple[str, str] | None:
        """The notice of a view that needs an analysis, or a `final` one, while there is none."""
        analysis = self.session.analysis
        if not self.session.snapshot.videos:
            return heading, f"Add a video. {promise}"
        if analysis is None or (final and analysis.provisional):
            return heading, f"{promise} Until then, you can label by hand."
        if not analysis.visible.any():
            return heading, "All the footage that was analysed is now excluded or removed."
        return None

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()

    def event(self, event: QEvent) -> bool:
        overriding = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and wanted_by(self.focusWidget(), chord(event)):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if chord(event) == "Return" and isinstance(focused, QAbstractButton) and not event.isAutoRepeat():
            focused.click()
        else:
            super().keyPressEvent(event)
