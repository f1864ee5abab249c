"""A table whose cells are edited in place, though the edits are stored on another thread."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from egoview.errors import InputError
from egoview.gui.common import painting
from egoview.gui.common.keys import Action, bind
from egoview.gui.common.theme import theme
from egoview.gui.common.widgets import Index, configure, tooltip

PADDING = 6
"""Pixels between a cell's edge and its text."""
Offer = tuple[str, str]
"""A value for a cell, and the words by which it is offered."""
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_MOST_OFFERS = 8
_PASSING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)


class GridModel(QAbstractTableModel):
    """Subclasses give the cells' text, and say what typing in one does."""

    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[str] = ()
        self.typed: dict[tuple[int, int], str] = {}
        """By row and column, what was entered since the rows were last replaced."""
        self._count = 0

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def editable(self, row: int, column: int) -> bool:
        raise NotImplementedError

    def store(self, row: int, column: int, text: str) -> None:
        """Raises InputError to keep the cell open."""
        raise NotImplementedError

    def offers(self, row: int, column: int, typed: str) -> Sequence[Offer]:
        """The values to choose from, the best first."""
        return ()

    @contextmanager
    def replacing(self, count: int, headings: Sequence[str]) -> Iterator[None]:
        """Put the new rows in place inside this block.

        A reset would lose the cursor and break a double click, so rows are added or removed at the end instead.
        """
        finish = None
        if headings != self.headings:
            self.beginResetModel()
            finish = self.endResetModel
        elif count > self._count:
            self.beginInsertRows(_ROOT, self._count, count - 1)
            finish = self.endInsertRows
        elif count < self._count:
            self.beginRemoveRows(_ROOT, count, self._count - 1)
            finish = self.endRemoveRows
        yield
        self._count, self.headings, self.typed = count, headings, {}
        if finish:
            finish()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        named = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if named and section < len(self.headings) else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        cell = index.row(), index.column()
        text = self.typed[cell] if cell in self.typed else self.text(*cell)
        return text if role == _Role.DisplayRole else tooltip(text)


class Grid(QTableView):
    """Its owner leaves the rows alone while `editing`, so that none moves under the cell that is open."""

    refused = Signal(str)
    """Why the open cell's text cannot stand, or "" once that is past."""
    editor_closed = Signal()

    def __init__(self, name: str, cells: GridModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        cells.setParent(self)
        self.cells = cells
        self.editor = CellEditor(self)
        configure(self, accessibleName=name, tabKeyNavigation=False, model=cells, itemDelegate=_CellPainter(self))
        configure(self, selectionBehavior=self.SelectionBehavior.SelectRows, autoScrollMargin=0)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        header = self.horizontalHeader()
        configure(header, highlightSections=False, minimumSectionSize=20, defaultAlignment=painting.LEFT)
        # To paint a heading, Qt asks whether every cell under it is selected, which is slow in a long table.
        header.setSelectionModel(QItemSelectionModel(cells, self))
        self.doubleClicked.connect(self.open_cell)
        bind(self, dict.fromkeys(("Return", "F2"), lambda: self.open_cell(self.currentIndex())))

    @property
    def editing(self) -> bool:
        return self.editor.index.isValid()

    def open_cell(self, index: QModelIndex) -> None:
        if index.isValid() and self.cells.editable(index.row(), index.column()):
            self.editor.open(index)

    def put_cursor(self, row: int, column: int) -> None:
        """Without changing which rows are selected."""
        self.selectionModel().setCurrentIndex(self.cells.index(row, column), QItemSelectionModel.SelectionFlag.NoUpdate)

    def draw_cell(self, painter: QPainter, area: QRectF, index: Index) -> None:
        self.write(painter, area, index, theme.colours.text)

    def write(self, painter: QPainter, area: QRectF, index: Index, colour: QColor) -> None:
        painting.write(painter, area.adjusted(PADDING, 0, -2, 0), index.data(), colour)

    def keyboardSearch(self, search: str) -> None:
        """Letters are the keys of labels and commands."""

    def updateEditorGeometries(self) -> None:
        if self.editing:
            self.editor.place()


class _CellPainter(QStyledItemDelegate):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area = QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.colours.chosen)
        painter.setRenderHints(painting.SMOOTH)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painting.outline(painter, area, theme.colours.accent, radius=3)
        self._grid.draw_cell(painter, area, index)
        painter.restore()


class CellEditor(QLineEdit):
    """Enter stores the highlighted offer, or else the text. Tab also moves on along the row, and Esc drops the text."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid.viewport())
        self._grid, self._cells = grid, grid.cells
        self.index = QModelIndex()
        """The open cell."""
        # A child rather than a popup, which would take the keys away from this field.
        self.list = configure(QListWidget(grid), focusPolicy=Qt.FocusPolicy.NoFocus, uniformItemSizes=True)
        self.list.setProperty("role", "offers")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFocusProxy(self)
        self.list.itemClicked.connect(self._finish)
        self._offers: Sequence[Offer] = ()
        self._shown = ""
        self.textEdited.connect(self._offer)
        self.hide()
        self.list.hide()
        keys: dict[str, Action] = {"Return": self._finish, "Esc": self._shut, "Tab": lambda: self._move_on(1)}
        keys |= dict.fromkeys(("Shift+Tab", "Shift+Backtab"), lambda: self._move_on(-1))
        keys |= {"Down": lambda: self._highlight(1), "Up": lambda: self._highlight(-1)}
        # Passed on to the table, these would move its cursor from under the open cell.
        bind(self, keys | dict.fromkeys(("PgUp", "PgDown"), lambda: None))

    def open(self, index: QModelIndex) -> None:
        self.index = index
        self._grid.put_cursor(index.row(), index.column())
        self._grid.scrollTo(index)
        self._shown = index.data()
        self.setText(self._shown)
        self.selectAll()
        self._offer("")
        values = [value for value, _ in self._offers]
        self.list.setCurrentRow(values.index(self._shown) if self._shown in values else -1)
        self.show()
        self.setFocus()

    def place(self) -> None:
        cell, viewport = self._grid.visualRect(self.index), self._grid.viewport()
        self.setGeometry(cell.intersected(viewport.rect()))
        cell.translate(viewport.pos())
        below, above = self._grid.height() - cell.bottom(), cell.top()
        wanted = min(self.list.count(), _MOST_OFFERS) * self.list.sizeHintForRow(0) + 2
        width = min(max(cell.width(), self.list.sizeHintForColumn(0) + 24), self._grid.width())
        area = QRect(min(cell.left(), self._grid.width() - width), cell.bottom() + 1, width, min(wanted, below))
        if below < min(wanted, above):
            area.setHeight(min(wanted, above))
            area.moveBottom(cell.top() - 1)
        self.list.setGeometry(area)
        self.list.raise_()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in _PASSING:
            self.leave()

    def leave(self) -> None:
        """Store the open cell if it can be, and close it either way."""
        if self.index.isValid():
            problem = self._store()
            self._shut()
            self._grid.refused.emit(problem)

    def _offer(self, typed: str) -> None:
        self._offers = self._cells.offers(self.index.row(), self.index.column(), typed.strip())
        self.list.clear()
        self.list.addItems([words for _, words in self._offers])
        self.list.setCurrentRow(0 if typed.strip() else -1)
        self.list.setVisible(bool(self._offers))
        self.place()

    def _highlight(self, step: int) -> None:
        self.list.setCurrentRow(min(max(self.list.currentRow() + step, 0), self.list.count() - 1))

    def _store(self) -> str:
        """Returns why the text was refused, or ""."""
        cell, chosen = (self.index.row(), self.index.column()), self.list.currentRow()
        text = self._offers[chosen][0] if chosen >= 0 else self.text()
        if text != self._shown:
            try:
                self._cells.store(*cell, text.strip())
            except InputError as error:
                return str(error)
            self._cells.typed[cell] = self._shown = text
        return ""

    def _finish(self) -> None:
        self._move_on(0)

    def _move_on(self, step: int) -> None:
        """Store the cell, and open the next one that way. With no step or no such cell, close."""
        problem = self._store()
        self._grid.refused.emit(problem)
        if problem:
            return
        row, column = self.index.row(), self.index.column()
        ahead = range(column + step, self._cells.columnCount() if step > 0 else -1, step) if step else ()
        following = next((own for own in ahead if self._cells.editable(row, own)), None)
        if following is None:
            self._shut()
        else:
            self.open(self._cells.index(row, following))

    def _shut(self) -> None:
        self.index = QModelIndex()
        if self.hasFocus():
            self._grid.setFocus()
        self.hide()
        self.list.hide()
        self._grid.refused.emit("")
        self._grid.editor_closed.emit()
