"""The base class of the panels, which skip updates while hidden and show a placeholder while empty."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QStackedLayout, QWidget

from egoview.gui.common.keys import Action, Keys, chord
from egoview.gui.common.painting import CENTRE
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import icon, theme
from egoview.gui.common.widgets import GAP, MARGIN, column_in, text_label

_ICON = QSize(32, 32)


class Placeholder(QWidget):
    """An icon, a heading and a sentence in the middle of an empty view, and any buttons under them."""

    def __init__(self, icon_name: str, *buttons: QWidget) -> None:
        super().__init__()
        self._icon_name = icon_name
        self._icon = text_label(align=CENTRE)
        self.heading = text_label(role="heading", wrap=True, align=CENTRE)
        self.text = text_label(role="muted", wrap=True, align=CENTRE)
        column = column_in(self, None, self._icon, self.heading, self.text)
        column.setContentsMargins(3 * MARGIN, 0, 3 * MARGIN, 0)
        for each in buttons:
            column.addSpacing(GAP)
            column.addWidget(each, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch(1)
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
        self.column = column_in(self.body, margin=MARGIN)
        self.empty = Placeholder(icon_name)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.body)
        self._stale = True
        Keys(self, self._action_for_focus)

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
        """The notice to show until there is an analysis. With `final`, a provisional analysis does not count."""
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

    def _action_for_focus(self, event: QKeyEvent) -> Action | None:
        """Inside a panel, Tab moves the focus and Return presses the focused button."""
        actions: dict[str, Action] = {"Tab": self.focusNextChild}
        actions["Shift+Tab"] = actions["Shift+Backtab"] = self.focusPreviousChild
        if isinstance(focused := self.focusWidget(), QAbstractButton):
            actions["Return"] = focused.click
        return actions.get(chord(event))
