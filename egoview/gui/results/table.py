"""The summary as a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from egoview.gui.common import painting, widgets
from egoview.gui.results.chart import MEASURES
from egoview.labels.summary import Tally

_ROOT = QModelIndex()
_HEADINGS = ("Label", "Video", "Time", "Count", "Mean")
_NAMES = 2
_SAMPLES = ("59 min 59 s", "20,000", "9 min 59 s")


class _Tallies(QAbstractTableModel):
    tallies: Sequence[Tally] = ()
    colours: Mapping[str, str] = {}

    def rowCount(self, parent: widgets.Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.tallies)

    def columnCount(self, parent: widgets.Index = _ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(section)
        return _HEADINGS[section] if role == Qt.ItemDataRole.DisplayRole and section < len(_HEADINGS) else None

    def data(self, index: widgets.Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        tally, column = self.tallies[index.row()], index.column()
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return _cells(tally)[column]
            case Qt.ItemDataRole.ToolTipRole if column < _NAMES:
                return widgets.tooltip(_cells(tally)[column])
            case Qt.ItemDataRole.DecorationRole if column == 0 and tally.label in self.colours:
                return widgets.swatch(self.colours[tally.label])
            case Qt.ItemDataRole.TextAlignmentRole:
                return _alignment(column)
        return None


def _cells(tally: Tally) -> list[str]:
    return [tally.label, tally.video or "All", *(measure.written(measure.of(tally)) for measure in MEASURES.values())]


def _alignment(column: int) -> Qt.AlignmentFlag:
    return painting.LEFT if column < _NAMES else painting.RIGHT


class SummaryTable(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        widgets.configure(self, accessibleName="Table of the summary", tabKeyNavigation=False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self._tallies = _Tallies(self)
        self.setModel(self._tallies)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for column in range(_NAMES):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        for column, sample in enumerate(_SAMPLES, _NAMES):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(sample) + 10)

    def show_tallies(self, tallies: Sequence[Tally], colours: Mapping[str, str]) -> None:
        self._tallies.beginResetModel()
        self._tallies.tallies, self._tallies.colours = tallies, colours
        self._tallies.endResetModel()
