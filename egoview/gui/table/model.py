"""The rows of actions as a Qt model."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from egoview.gui.common import painting, widgets
from egoview.labels import Segment
from egoview.session.table import Cells, Column, Rows

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class ActionModel(QAbstractTableModel):
    def __init__(self, rows: Rows, cells: Cells, parent: QObject) -> None:
        super().__init__(parent)
        self.rows, self.cells = rows, cells
        self.typed: dict[tuple[int, int], str] = {}
        """By row and column, what was entered since the rows were made."""

    def show_rows(self, rows: Rows) -> None:
        """A reset would lose the cursor and break a double click, so rows are added or removed at the end instead."""
        old, new = len(self.rows), len(rows)
        self.typed = {}
        if rows.columns != self.rows.columns:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif new > old:
            self.beginInsertRows(_ROOT, old, new - 1)
            self.rows = rows
            self.endInsertRows()
        elif new < old:
            self.beginRemoveRows(_ROOT, new, old - 1)
            self.rows = rows
            self.endRemoveRows()
        else:
            self.rows = rows

    def cell(self, index: widgets.Index) -> tuple[Segment, Column]:
        return self.rows[index.row()], self.rows.columns[index.column()]

    def editable(self, index: widgets.Index) -> bool:
        return index.isValid() and self.cells.editable(*self.cell(index))

    def rowCount(self, parent: widgets.Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: widgets.Index = _ROOT) -> int:
        return len(self.rows.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.rows.columns):
            return None
        column = self.rows.columns[section]
        match role:
            case _Role.DisplayRole:
                return column.heading
            case _Role.ToolTipRole:
                return widgets.tooltip(column.heading or "Checked or draft")
            case _Role.TextAlignmentRole:
                return painting.LEFT
        return None

    def data(self, index: widgets.Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        action, column = self.cell(index)
        text = self.typed.get((index.row(), index.column()), column.text(action))
        return text if role == _Role.DisplayRole else None if column.numeric else widgets.tooltip(text)
