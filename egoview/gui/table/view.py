"""The grid of actions: the look of its cells, and its selection."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRectF
from PySide6.QtGui import QColor, QPainter, QResizeEvent

from egoview.gui.common import icon, painting, theme, widgets
from egoview.gui.common.grid import PADDING, Grid
from egoview.gui.common.label_marks import draw_label_mark
from egoview.gui.table.model import ActionModel
from egoview.session.table import LABEL_COLUMN, START, Column

_SAMPLES = {"length": "000.00 s", "note": "room for a note of some words"}
"""Text that a column must have room for."""
_NARROWEST_NAME, _WIDEST_NAME = 62, 220
_STATUS_WIDTH = 20
_MARK, _MARK_ROOM = 10, 14


class ActionView(Grid):
    def __init__(self, model: ActionModel) -> None:
        super().__init__("Table of actions", model)
        self._model = model
        self._tick = icon("check", theme.colours.accent)
        self.colours: dict[str, str] = {}
        self.playhead_row: int | None = None
        self._contents: Mapping[Column, Sequence[str]] = {}
        self._widths: dict[Column, int] = {}
        self._dragged: dict[Column, int] = {}
        font = self.font()
        font.setPixelSize(self.fontInfo().pixelSize() - 1)
        self.setFont(font)
        self.editor.setFont(font)
        widgets.configure(self.horizontalHeader(), sectionsClickable=True, sortIndicatorShown=True)
        self.horizontalHeader().sectionResized.connect(self._note_width)
        model.modelReset.connect(self._fit)

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        runs = map(selection.at, range(selection.count()))
        return [row for run in runs for row in range(run.top(), run.bottom() + 1)]

    def select_runs(self, runs: list[tuple[int, int]]) -> None:
        """From the first to the last row of each. The cursor goes to the first, unless it is in one of them."""
        model, selection, cursor = self._model, QItemSelection(), self.currentIndex()
        for first, last in runs:
            selection.select(model.index(first, 0), model.index(last, model.columnCount() - 1))
        if runs and not any(first <= cursor.row() <= last for first, last in runs):
            self.put_cursor(runs[0][0], cursor.column() if cursor.isValid() else LABEL_COLUMN)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def reveal(self, row: int) -> None:
        """Scroll up or down to a row."""
        sideways = self.horizontalScrollBar().value()
        self.scrollTo(self._model.index(row, 0))
        self.horizontalScrollBar().setValue(sideways)

    def draw_cell(self, painter: QPainter, area: QRectF, index: widgets.Index) -> None:
        (action, column), colours = self._model.cell(index.row(), index.column()), theme.colours
        if column.field == "status":
            if index.row() == self.playhead_row:
                painting.fill(painter, QRectF(area.left(), area.top() + 3, 3, area.height() - 6), colours.danger, 1.5)
            if action.checked:
                self._tick.paint(painter, area.toRect().adjusted(5, 0, 0, 0))
            return
        if column.field == "label":
            mark = QRectF(area.left() + 4, area.center().y() - _MARK / 2, _MARK, _MARK)
            draw_label_mark(painter, mark, QColor(self.colours.get(index.data(), colours.faint)), action.is_point)
            area = area.adjusted(_MARK_ROOM, 0, 0, 0)
        self.write(painter, area, index, colours.text if action.checked else colours.muted)

    def fit_columns(self, contents: Mapping[Column, Sequence[str]]) -> None:
        """`contents` are the longest texts that columns can hold."""
        if contents != self._contents:
            self._contents = contents
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Names give way, so that both times show. A width that the user has dragged stays."""
        columns, advance = self._model.rows.columns, self.fontMetrics().horizontalAdvance
        widths = {}
        for column in columns:
            texts = (*self._contents.get(column, ()), _SAMPLES.get(column.field, ""), f"{column.heading}__")
            widths[column] = min(max(map(advance, texts)) + PADDING + 4, _WIDEST_NAME)
        widths[columns[0]] = _STATUS_WIDTH
        names = sorted(columns[LABEL_COLUMN : columns.index(START)], key=widths.__getitem__)
        room = self.viewport().width() - _STATUS_WIDTH - _MARK_ROOM - 2 * widths[START]
        for done, column in enumerate(names):
            widths[column] = min(widths[column], max(room // (len(names) - done), _NARROWEST_NAME))
            room -= widths[column]
        widths[columns[LABEL_COLUMN]] += _MARK_ROOM
        self._widths = widths
        for number, column in enumerate(columns):
            self.setColumnWidth(number, self._dragged.get(column, widths[column]))

    def _note_width(self, section: int, old: int, new: int) -> None:
        if new != self._widths.get(column := self._model.rows.columns[section]):
            self._dragged[column] = new
