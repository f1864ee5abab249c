"""Small widgets that all views use. None of them reads users' text as markup."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QFocusEvent, QIcon, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QBoxLayout, QLabel, QPushButton, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from egoview.clip import MOMENT_RATE
from egoview.gui.common.painting import LEFT, fill, smooth_painter
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import icon, theme

W = TypeVar("W", bound=QWidget)
GAP = 6
"""Pixels between neighbouring widgets."""
MARGIN = 8
"""Pixels between a panel's edge and its content."""
_ICON = QSize(18, 18)
Index = QModelIndex | QPersistentModelIndex
"""What Qt passes to item models and delegates."""
DrawItem = Callable[[QPainter, QRectF, QtWidgets.QStyle.StateFlag, int], None]
Item = QWidget | QBoxLayout | int | None
"""In a row or a column, a number is a gap of that many pixels, and None is a gap that takes the spare room."""


def configure(widget: W, /, **properties: object) -> W:
    """Set Qt properties by name. Constructors take them too, but their type stubs lack the inherited ones."""
    for name, value in properties.items():
        getattr(widget, f"set{name[0].upper()}{name[1:]}")(value)
    return widget


def tooltip(text: str) -> str:
    """Plain text in the form that a tooltip shows literally."""
    return text and f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def literal(text: str) -> str:
    """Plain text for a menu, button or tab, where & would mark a shortcut and a tab would start a column."""
    return " ".join(text.split()).replace("&", "&&")


def text_label(text: str = "", role: str = "", *, wrap: bool = False, align: Qt.AlignmentFlag = LEFT) -> QLabel:
    """`role` is "", "muted", "heading", "title", "warning" or "danger"."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, alignment=align)
    label.setProperty("role", role)
    return label


def button(text: str, clicked: Callable[[], object], icon_name: str = "", *, primary: bool = False) -> QPushButton:
    made = configure(QPushButton(text), autoDefault=False, focusPolicy=Qt.FocusPolicy.TabFocus)
    made.setProperty("primary", primary)
    if icon_name:
        made.setIcon(icon(icon_name, theme.colours.on_accent if primary else None))
    made.clicked.connect(lambda: clicked())
    return made


def tool_button(icon_name: str, tip: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    made = configure(QToolButton(autoRaise=True), focusPolicy=Qt.FocusPolicy.TabFocus, iconSize=_ICON)
    configure(made, icon=icon(icon_name), toolTip=tooltip(tip), accessibleName=tip)
    if clicked is not None:
        made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction) -> QToolButton:
    made = configure(QToolButton(autoRaise=True), focusPolicy=Qt.FocusPolicy.NoFocus, iconSize=_ICON)
    made.setDefaultAction(action)
    return made


def pack(layout: QBoxLayout, *items: Item, stretch: QWidget | None = None) -> None:
    """Append to a row or a column. `stretch` takes the spare room."""
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item, int(item is stretch))
        elif isinstance(item, QBoxLayout):
            layout.addLayout(item)
        elif item is None:
            layout.addStretch(1)
        else:
            layout.addSpacing(item)


def row_of(*items: Item, spacing: int = GAP, stretch: QWidget | None = None) -> QBoxLayout:
    """Items side by side. Elided labels also take spare room."""
    row = QtWidgets.QHBoxLayout()
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(spacing)
    pack(row, *items, stretch=stretch)
    for label in (item for item in items if isinstance(item, ElidedLabel)):
        row.setStretchFactor(label, 1)
    return row


def column_in(widget: QWidget, *items: Item, margin: int = 0, stretch: QWidget | None = None) -> QVBoxLayout:
    """Give `widget` a layout that runs from top to bottom."""
    column = QVBoxLayout(widget)
    column.setContentsMargins(margin, margin, margin, margin)
    column.setSpacing(GAP)
    pack(column, *items, stretch=stretch)
    return column


def splitter(orientation: Qt.Orientation, stretches: dict[QWidget, int]) -> QtWidgets.QSplitter:
    made = QtWidgets.QSplitter(orientation, handleWidth=GAP, childrenCollapsible=False)
    for index, (part, stretch) in enumerate(stretches.items()):
        made.addWidget(part)
        made.setStretchFactor(index, stretch)
    return made


class Surface(QtWidgets.QFrame):
    """A rounded surface, filled from top to bottom."""

    def __init__(self, margin: int = MARGIN) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.column = column_in(self, margin=margin)


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with smooth_painter(pixmap) as painter:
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


class LabelField(QtWidgets.QLineEdit):
    """A name, completed as it is typed. Enter takes what the field shows, and Backspace drops the completed part."""

    entered = Signal(str)
    """Never blank."""
    escaped = Signal()
    clicked = Signal()

    def __init__(self, session: QtSession, text: str = "", hint: str = "Label name") -> None:
        super().__init__(text, placeholderText=hint)
        self.setAccessibleName("Label name")
        self.names: Callable[[], Sequence[str]] = lambda: [label.name for label in session.classes()]
        """Those to complete from, the first to offer first."""
        self._listed = QtCore.QStringListModel(self)
        self._completed = "", ""
        """What was typed, and what that was last completed to."""

    def name(self) -> str:
        """The text, as the name that it matches but for case if there is one."""
        text, names = self.text().strip(), self.names()
        return text if text in names else next((name for name in names if name.casefold() == text.casefold()), text)

    def begin(self, text: str) -> None:
        """Take the focus, as if the text had been typed here."""
        self.setFocus()
        self.clear()
        self.insert(text)
        self._complete()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.clicked.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.completer() is None:
            completer = QtWidgets.QCompleter(self._listed, self, filterMode=Qt.MatchFlag.MatchContains)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            self.setCompleter(completer)
            if popup := completer.popup():
                popup.setProperty("role", "boxed")
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (names := list(self.names())) != self._listed.stringList():
            self._listed.setStringList(names)
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._type(event)
            return
        if (completer := self.completer()) and (popup := completer.popup()):
            popup.hide()
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
            # If no slot moved the focus, pass Esc up to the workspace, which focuses the timeline.
            event.setAccepted(not self.hasFocus())
        else:
            if name := self.name():
                self.entered.emit(name)
            event.accept()

    def _type(self, event: QKeyEvent) -> None:
        typed, shown = self._completed
        adds = bool(event.text()) and event.text().isprintable()
        if (
            (adds or event.key() == Qt.Key.Key_Backspace)
            and self.text() == shown
            and self.selectionStart() == len(typed)
        ):
            # The completion may have changed the case of what was typed.
            self._replace(typed)
            if not adds:
                return
        super().keyPressEvent(event)
        if adds and self.cursorPosition() == len(self.text()):
            self._complete()

    def _complete(self) -> None:
        typed = self.text()
        longer = (name for name in self.names() if name.casefold().startswith(typed.casefold()))
        if typed.strip() and self.name() not in self.names() and (name := next(longer, None)):
            self._completed = typed, name
            self._replace(name)
            self.setSelection(len(typed), len(name))

    def _replace(self, text: str) -> None:
        self.setText(text)
        self.setModified(True)


class Beat(QTimer):
    """Repaints a widget `rate` times a second while it shows, and counts the repaints."""

    def __init__(self, widget: QWidget, rate: int = MOMENT_RATE) -> None:
        super().__init__(widget, interval=1000 // rate, timerType=Qt.TimerType.PreciseTimer)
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


class Delegate(QtWidgets.QStyledItemDelegate):
    """Items of one size, which `draw` paints given their area, state and row."""

    def __init__(self, view: QWidget, size: Callable[[], QSize], draw: DrawItem) -> None:
        super().__init__(view)
        self._size, self._draw = size, draw

    def sizeHint(self, option: QtWidgets.QStyleOptionViewItem, index: Index) -> QSize:
        return self._size()

    def paint(self, painter: QPainter, option: QtWidgets.QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter, QRectF(option.rect), option.state, index.row())
        painter.restore()
