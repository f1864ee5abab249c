"""A table of results."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QTableView

from egoview.gui.common import painting, widgets

_ROOT = QModelIndex()
_WIDEST_COLUMN = 170
_MEASURED_ROWS = 40

Rows = Sequence[Sequence[str]]


class _Cells(QAbstractTableModel):
    headings: Sequence[str] = ()
    rows: Rows = ()
    names = 1
    colours: Mapping[int, Mapping[str, str]] = {}

    def rowCount(self, parent: widgets.Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: widgets.Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(section)
        return self.headings[section] if role == Qt.ItemDataRole.DisplayRole and section < len(self.headings) else None

    def data(self, index: widgets.Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text, column = self.rows[index.row()][index.column()], index.column()
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return text
            case Qt.ItemDataRole.ToolTipRole if column < self.names:
                return widgets.tooltip(text)
            case Qt.ItemDataRole.DecorationRole if colour := self.colours.get(column, {}).get(text):
                return widgets.swatch(colour)
            case Qt.ItemDataRole.TextAlignmentRole:
                return self._alignment(column)
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return painting.LEFT if column < self.names else painting.RIGHT


class ResultTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        widgets.configure(self, accessibleName=name, tabKeyNavigation=False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        widgets.configure(header, highlightSections=False, maximumSectionSize=_WIDEST_COLUMN)
        header.setResizeContentsPrecision(_MEASURED_ROWS)

    def show_rows(
        self, headings: Sequence[str], rows: Rows, names: int, colours: Mapping[int, Mapping[str, str]]
    ) -> None:
        """The first `names` columns are text, and the rest numbers. `colours` are the labels' of some columns."""
        cells, scrolled = self.cells, self.verticalScrollBar().value()
        cells.beginResetModel()
        cells.headings, cells.rows, cells.names, cells.colours = headings, rows, names, colours
        cells.endResetModel()
        self.resizeColumnsToContents()
        for column in range(len(headings)):
            self.setColumnWidth(column, self.columnWidth(column) + widgets.GAP)
        self.verticalScrollBar().setValue(scrolled)
