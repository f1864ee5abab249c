"""A list of names whose rows its owner draws, and its heading."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QItemSelectionModel, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QFocusEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QListWidget, QListWidgetItem, QMenu, QStyle, QWidget

from egoview.gui.common import theme
from egoview.gui.common.widgets import Delegate, action_button, configure, row_of, text_label, tool_button, tooltip


class NameList(QListWidget):
    """A click leaves the focus where it is, so the window's keys go on working."""

    def __init__(self, name: str, heights: tuple[int, int], draw: Callable[[QPainter, QRectF, str], None]) -> None:
        """Rows have the greater of `heights`, and shrink towards the lesser rather than scroll."""
        super().__init__()
        least, most = heights
        configure(self, accessibleName=name, minimumHeight=2 * most, uniformItemSizes=True, mouseTracking=True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

        def size() -> QSize:
            return QSize(60, min(max(self.viewport().height() // max(self.count(), 1), least), most))

        self.setItemDelegate(Delegate(self, size, self._draw_row))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._tips: dict[str, str] = {}
        self._draw = draw
        self.title = text_label(name, "heading")

    @property
    def current(self) -> str | None:
        return self.currentItem().text() if self.selectedItems() else None

    def fill(self, tips: dict[str, str]) -> None:
        """A row for each name, with its tooltip."""
        if list(tips.items()) != list(self._tips.items()):
            self._tips, current, scrolled = tips, self.current, self.verticalScrollBar().value()
            with QSignalBlocker(self):
                self.clear()
                for name, tip in tips.items():
                    QListWidgetItem(name, self).setToolTip(tooltip(tip))
            self.choose(current)
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def choose(self, name: str | None) -> None:
        with QSignalBlocker(self):
            self.setCurrentRow(list(self._tips).index(name) if name in self._tips else -1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.setCurrentRow(self.currentRow(), QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def heading(self, tip: str, add: QAction, others: Sequence[QAction], *extra: QWidget) -> QBoxLayout:
        """The row above the list: its name, a button for `add`, and a menu of `others` that a right click opens too."""
        more, menu = tool_button("dots-horizontal", tip), QMenu(self)
        menu.addActions(others)
        configure(more, menu=menu, popupMode=more.ToolButtonPopupMode.InstantPopup)
        self.customContextMenuRequested.connect(lambda point: menu.popup(self.viewport().mapToGlobal(point)))
        return row_of(6, self.title, *extra, action_button(add), more, spacing=0, stretch=self.title)

    def _draw_row(self, painter: QPainter, area: QRectF, state: QStyle.StateFlag, row: int) -> None:
        selected, colours = state & QStyle.StateFlag.State_Selected, theme.colours
        if selected or state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(colours.accent if state & QStyle.StateFlag.State_HasFocus else Qt.PenStyle.NoPen)
            painter.setBrush(colours.chosen if selected else colours.hover)
            painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        self._draw(painter, area.adjusted(7, 0, -7, 0), self.item(row).text())
