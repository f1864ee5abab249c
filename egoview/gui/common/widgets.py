"""Small widgets that all views use. None of them reads users' text as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFocusEvent, QIcon, QKeyEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QCompleter,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from egoview.gui.common.painting import fill
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import icon, theme

GAP = 6
"""Pixels between neighbouring widgets."""
MARGIN = 8
"""Pixels between a panel's edge and its content."""
Index = QModelIndex | QPersistentModelIndex
"""What Qt passes to item models and delegates."""


def tooltip(text: str) -> str:
    """Plain text in the form that a tooltip shows literally."""
    return text and f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def literal(text: str) -> str:
    """Plain text for a menu, button or tab, where & would mark a shortcut and a tab would start a column."""
    return " ".join(text.split()).replace("&", "&&")


def text_label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """`role` is "", "muted", "heading", "title", "warning" or "danger"."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def button(text: str, clicked: Callable[[], object], icon_name: str = "", *, primary: bool = False) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setProperty("primary", primary)
    if icon_name:
        made.setIcon(icon(icon_name, theme.colours.on_accent if primary else None))
    made.clicked.connect(lambda: clicked())
    return made


def tool_button(icon_name: str, tip: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setIcon(icon(icon_name))
    made.setIconSize(QSize(18, 18))
    made.setToolTip(tooltip(tip))
    made.setAccessibleName(tip)
    if clicked is not None:
        made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setIconSize(QSize(18, 18))
    made.setDefaultAction(action)
    return made


def row_of(*items: QWidget | int | None, spacing: int = GAP, stretch: QWidget | None = None) -> QHBoxLayout:
    """Widgets side by side. A number is a gap of that many pixels.

    The spare room goes to `stretch` and elided labels, and to a gap wherever there is None.
    """
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item, int(item is stretch or isinstance(item, ElidedLabel)))
        elif item is None:
            layout.addStretch(1)
        else:
            layout.addSpacing(item)
    return layout


def column_in(widget: QWidget, margin: int = 0) -> QVBoxLayout:
    """Give `widget` a layout that runs from top to bottom."""
    column = QVBoxLayout(widget)
    column.setContentsMargins(margin, margin, margin, margin)
    column.setSpacing(GAP)
    return column


class Surface(QFrame):
    """A rounded surface, filled from top to bottom."""

    def __init__(self, margin: int = MARGIN) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.column = column_in(self, margin)


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        fill(painter, QRectF(6, 6, 52, 52), QColor(colour), 14)
    return QIcon(pixmap)


class ElidedLabel(QLabel):
    """One line that gives way when space is short, with the whole text as its tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, self.alignment(), text)


class LabelField(QLineEdit):
    """A label's name, completed from the current track's classes. Enter takes the text exactly as it stands."""

    entered = Signal(str)
    """Never blank."""
    escaped = Signal()

    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(parent, placeholderText="Label name")
        self.setAccessibleName("Label name")
        self._session = session
        self._names = QStringListModel(self)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.completer() is None:
            completer = QCompleter(self._names, self)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            self.setCompleter(completer)
            if popup := completer.popup():
                popup.setProperty("role", "boxed")
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (names := [label_class.name for label_class in self._session.classes()]) != self._names.stringList():
            self._names.setStringList(names)
        completer = self.completer()
        popup = completer.popup() if completer else None
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            if popup is not None:
                popup.hide()
            if event.key() == Qt.Key.Key_Escape:
                self.escaped.emit()
                # If no slot moved the focus, pass Esc up to the workspace, which focuses the timeline.
                event.setAccepted(not self.hasFocus())
            else:
                if name := self.text().strip():
                    self.entered.emit(name)
                event.accept()
        else:
            super().keyPressEvent(event)
