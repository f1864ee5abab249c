"""The grid of actions: drawing its cells, and the field that opens over one."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRectF, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from egoview.gui.common import icon, painting, theme, widgets
from egoview.gui.table.model import ActionModel
from egoview.session.table import Column

_PADDING = 6
_SAMPLES = {
    "label": "a label’s name",
    "video": "GH010001.MP4",
    "note": "room for a note of some words",
    "coder": "a coder",
}


class ActionView(QTableView):
    chosen = Signal()
    """The user changed which rows are selected."""

    def __init__(self, model: ActionModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        widgets.configure(self, accessibleName="Table of actions", tabKeyNavigation=False, model=model)
        widgets.configure(self, itemDelegate=_CellPainter(self), horizontalScrollMode=self.ScrollMode.ScrollPerPixel)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.actions_model = model
        self.colours: dict[str, str] = {}
        self.playhead_row: int | None = None
        self._widths: dict[Column, int] = {}
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        widgets.configure(header, highlightSections=False, minimumSectionSize=22, stretchLastSection=True)
        widgets.configure(header, sectionsClickable=True, sortIndicatorShown=True)

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        runs = map(selection.at, range(selection.count()))
        return [row for run in runs for row in range(run.top(), run.bottom() + 1)]

    def select_runs(self, runs: list[tuple[int, int]]) -> None:
        model, selection = self.actions_model, QItemSelection()
        for first, last in runs:
            selection.select(model.index(first, 0), model.index(last, model.columnCount() - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def put_cursor(self, row: int) -> None:
        column = self.currentIndex().column()
        index = self.actions_model.index(row, 1 if column < 0 else column)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)

    def fit_columns(self) -> None:
        metrics = self.fontMetrics()
        for number, column in enumerate(self.actions_model.rows.columns):
            sample = _SAMPLES.get(column.field, "00:00.000")
            width = max(map(metrics.horizontalAdvance, (sample, column.heading[:16]))) + 2 * _PADDING
            self.setColumnWidth(number, 22 if column.field == "status" else width)

    def keyboardSearch(self, search: str) -> None:
        """Letters are the keys of labels and commands."""


class _CellPainter(QStyledItemDelegate):
    def __init__(self, view: ActionView) -> None:
        super().__init__(view)
        self._view = view
        self._tick = icon("check", theme.colours.accent)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: widgets.Index) -> None:
        view, colours, area = self._view, theme.colours, QRectF(option.rect)
        action, column = view.actions_model.cell(index)
        text, inner = index.data(), area.adjusted(_PADDING, 0, -_PADDING + 2, 0)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, colours.chosen)
        painter.setRenderHints(painting.SMOOTH)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painting.outline(painter, area, colours.accent, radius=3)
        if column.field == "status":
            if index.row() == view.playhead_row:
                painting.fill(painter, QRectF(area.left(), area.top() + 3, 3, area.height() - 6), colours.danger, 1.5)
            if action.checked:
                self._tick.paint(painter, option.rect.adjusted(6, 0, 0, 0))
        else:
            if column.field == "label":
                mark = QRectF(inner.left() - 2, area.center().y() - 5, 10, 10)
                painting.fill(painter, mark, QColor(view.colours.get(text, colours.faint)), 5 if action.is_point else 2)
                inner.setLeft(mark.right() + _PADDING)
            align = painting.RIGHT if column.field in ("length", "confidence") else painting.LEFT
            painting.write(painter, inner, text, colours.text if action.checked else colours.muted, align)
        painter.restore()
