"""A list of names whose rows its owner draws, and its menu."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QItemSelectionModel, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolButton

from egoview.gui.common.theme import theme
from egoview.gui.common.widgets import Index, Surface, tool_button, tooltip


class _Rows(QStyledItemDelegate):
    def __init__(self, parent: QListWidget, height: int, draw: Callable[[QPainter, QRectF, str], None]) -> None:
        super().__init__(parent)
        self._height, self._draw = height, draw

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, self._height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, state, colours = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), option.state, theme.colours
        selected = state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(colours.accent if state & QStyle.StateFlag.State_HasFocus else Qt.PenStyle.NoPen)
            painter.setBrush(colours.chosen if selected else colours.hover)
            painter.drawRoundedRect(area, 6, 6)
        self._draw(painter, QRectF(option.rect).adjusted(7, 0, -7, 0), index.data())
        painter.restore()


class NameList(QListWidget):
    """A click leaves the focus where it is, so the window's keys go on working."""

    key_pressed = Signal(int)

    def __init__(self, name: str, height: int, draw: Callable[[QPainter, QRectF, str], None]) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Rows(self, height, draw))
        self.setMinimumHeight(2 * height)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._tips: dict[str, str] = {}

    @property
    def current(self) -> str | None:
        return self.currentItem().text() if self.selectedItems() else None

    def fill(self, tips: dict[str, str]) -> None:
        """A row for each name, with its tooltip."""
        if list(tips.items()) != list(self._tips.items()):
            self._tips, current, scrolled = tips, self.current, self.verticalScrollBar().value()
            self.blockSignals(True)
            self.clear()
            self.addItems(list(tips))
            for row, tip in enumerate(tips.values()):
                self.item(row).setToolTip(tooltip(tip))
            self.blockSignals(False)
            self.choose(current)
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def choose(self, name: str | None) -> None:
        self.blockSignals(True)
        self.setCurrentRow(list(self._tips).index(name) if name in self._tips else -1)
        self.blockSignals(False)

    def offer(self, menu: QMenu) -> None:
        self.customContextMenuRequested.connect(lambda point: menu.popup(self.viewport().mapToGlobal(point)))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.setCurrentRow(self.currentRow(), QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        self.key_pressed.emit(event.key())


def menu_button(panel: Surface, tip: str, actions: Sequence[QAction]) -> QToolButton:
    made, menu = tool_button("dots-horizontal", tip), QMenu(panel)
    menu.addActions(actions)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made
