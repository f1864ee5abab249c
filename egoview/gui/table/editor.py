"""The field that opens over a cell of the table."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from egoview.errors import InputError
from egoview.gui.common import bind
from egoview.gui.table.view import ActionView


class CellEditor(QLineEdit):
    """Enter stores the text, Tab also moves on along the row, and Esc drops it. Text that is refused stays open."""

    refused = Signal(str)
    closed = Signal()

    def __init__(self, view: ActionView) -> None:
        super().__init__(view.viewport())
        self._view, self._model = view, view.actions_model
        self.index = QModelIndex()
        """The open cell."""
        self.hide()
        keys = {"Return": self._finish, "Esc": self._shut, "Tab": lambda: self._move_on(1)}
        bind(self, keys | dict.fromkeys(("Shift+Tab", "Shift+Backtab"), lambda: self._move_on(-1)))

    def open(self, index: QModelIndex) -> None:
        if not self._model.editable(index):
            return
        if not self._model.typed:
            self._model.cells.begin()
        self.index = index
        action, column = self._model.cell(index)
        names = self._model.cells.choices(action, column) if column.field in ("label", "modifier") else ()
        self.setCompleter(QCompleter(list(names), self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))
        self._view.setCurrentIndex(index)
        self.setGeometry(self._view.visualRect(index))
        self.setText(index.data())
        self.selectAll()
        self.show()
        self.setFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.index.isValid() and event.reason() not in _PASSING:
            self._store()
            self._shut()

    def _store(self) -> bool:
        try:
            self._model.cells.enter(*self._model.cell(self.index), self.text())
        except InputError as error:
            self.refused.emit(str(error))
            return False
        self._model.typed[self.index.row(), self.index.column()] = self.text()
        return True

    def _finish(self) -> None:
        if self._store():
            self._shut()

    def _move_on(self, step: int) -> None:
        columns = range(self.index.column() + step, self._model.columnCount() if step > 0 else -1, step)
        following = next(filter(self._model.editable, map(self.index.siblingAtColumn, columns)), None)
        if following is None:
            self._finish()
        elif self._store():
            self.open(following)

    def _shut(self) -> None:
        self.index = QModelIndex()
        if self.hasFocus():
            self._view.setFocus()
        self.hide()
        self.closed.emit()


_PASSING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
