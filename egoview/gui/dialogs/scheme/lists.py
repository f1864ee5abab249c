"""The parts that the scheme's pages share: a list that is edited in place, and the field that adds to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QLineEdit, QToolButton

from egoview.errors import InputError
from egoview.gui.common import Action, Keys, bind, theme, widgets
from egoview.gui.common.grid import Grid, GridModel
from egoview.gui.common.keys import chord

_LONGEST_PASTE = 1_000_000


@dataclass(frozen=True)
class Field:
    """A column. Its functions are given the item of a row."""

    heading: str
    text: Callable[[Any], str]
    width: int = 0
    """In pixels. With 0, it takes the spare room."""
    store: Callable[[Any, str], object] | None = None
    """Takes typed text."""
    press: Callable[[Any], object] | None = None
    """For a cell that works like a button."""
    draw: Callable[[QPainter, QRectF, Any], None] | None = None
    one_key: bool = False
    """Whether one key press is the whole text, after which the cursor moves down."""


class _Items(GridModel):
    def __init__(self, fields: Sequence[Field]) -> None:
        super().__init__()
        self.fields = fields
        self.items: Sequence[Any] = ()

    def text(self, row: int, column: int) -> str:
        return self.fields[column].text(self.items[row])

    def editable(self, row: int, column: int) -> bool:
        return self.fields[column].store is not None

    def store(self, row: int, column: int, text: str) -> None:
        if store := self.fields[column].store:
            store(self.items[row], text)


class ItemList(Grid):
    """Typing edits the cell at the cursor, Space presses it, Delete removes the row, and Alt+Up or Down moves it."""

    chosen = Signal()

    def __init__(
        self,
        name: str,
        fields: Sequence[Field],
        in_order: Callable[[Action], object],
        remove: Callable[[Any], object] | None = None,
        move: Callable[[Any, int], object] | None = None,
    ) -> None:
        self._items = _Items(fields)
        super().__init__(name, self._items)
        self._fields, self._in_order, self._remove, self._move = fields, in_order, remove, move
        self._first_column = next((number for number, field in enumerate(fields) if field.store), 0)
        self.setProperty("role", "boxed")
        widgets.configure(self, selectionMode=self.SelectionMode.SingleSelection, minimumHeight=120)
        self.fill(())
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        for column, field in enumerate(fields):
            header.resizeSection(column, field.width)
            if not field.width:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(self._press)
        self.selectionModel().currentRowChanged.connect(self.chosen)
        Keys(self, self._action_for)

    @property
    def current(self) -> Any:
        """The item at the cursor, or None."""
        row = self.currentIndex().row()
        return self._items.items[row] if 0 <= row < len(self._items.items) else None

    def fill(self, items: Sequence[Any]) -> None:
        if not self.editing:
            with self._items.replacing(len(items), [field.heading for field in self._fields]):
                self._items.items = items
            self.viewport().update()

    def choose(self, row: int) -> None:
        cursor = self.currentIndex()
        self.setCurrentIndex(self._items.index(row, cursor.column() if cursor.isValid() else self._first_column))

    def buttons(self, noun: str) -> list[QToolButton]:
        """For the mouse. The keyboard has keys for them, so Tab passes them by."""
        made = [widgets.tool_button("trash-can-outline", f"Delete the {noun} (Del)", self._later(self._delete))]
        for step, way in ((1, "down"), (-1, "up")) if self._move else ():
            tip = f"Move the {noun} {way} (Alt+{way.capitalize()})"
            made.insert(0, widgets.tool_button(f"arrow-{way}", tip, self._later(self._shift, step)))
        return [widgets.configure(button, focusPolicy=Qt.FocusPolicy.NoFocus) for button in made]

    def attempt(self, action: Callable[..., object], *arguments: object) -> bool:
        """Returns whether it went through. If not, `refused` says why."""
        try:
            action(*arguments)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        return True

    def draw_cell(self, painter: QPainter, area: QRectF, index: widgets.Index) -> None:
        field = self._fields[index.column()]
        if field.draw:
            field.draw(painter, area, self._items.items[index.row()])
        else:
            self.write(painter, area, index, theme.colours.text if field.store else theme.colours.muted)

    def _later(self, action: Callable[..., object], *arguments: object) -> Action:
        """An action on the row that is at the cursor once earlier edits show."""

        def act() -> None:
            self.editor.leave()
            self._in_order(lambda: self.current is not None and self.attempt(action, *arguments))

        return act

    def _action_for(self, event: QKeyEvent) -> Action | None:
        index, keys, text = self.currentIndex(), chord(event), event.text()
        if self.current is None:
            return None
        field = self._fields[index.column()]
        if keys in ("Del", "Backspace"):
            return self._later(self._set_key, "") if field.one_key else self._later(self._delete)
        if keys in ("Alt+Up", "Alt+Down"):
            return self._later(self._shift, 1 if keys == "Alt+Down" else -1)
        if keys in ("Space", "Return") and field.press:
            return partial(self._press, index)
        if field.store and text.strip() and text.isprintable() and not keys.startswith(("Ctrl+", "Alt+")):
            return partial(self.attempt, self._set_key, text) if field.one_key else partial(self._type, text)
        return None

    def _type(self, text: str) -> None:
        self.open_cell(self.currentIndex())
        self.editor.insert(text)

    def _set_key(self, key: str) -> None:
        row = self.currentIndex().row()
        self._items.store(row, self.currentIndex().column(), key)
        if key:
            self.choose(min(row + 1, len(self._items.items) - 1))

    def _press(self, index: QModelIndex) -> None:
        if press := self._fields[index.column()].press:
            self.attempt(press, self._items.items[index.row()])

    def _delete(self) -> None:
        if self._remove:
            self._remove(self.current)

    def _shift(self, step: int) -> None:
        position = self.currentIndex().row() + step
        if self._move and 0 <= position < len(self._items.items):
            self._move(self.current, position)
            self.choose(position)


class AddField(QLineEdit):
    """Enter hands its text on, and so does pasting a list. `add` returns whether it took the text."""

    def __init__(self, hint: str, add: Callable[[str], bool]) -> None:
        super().__init__(placeholderText=hint, maxLength=_LONGEST_PASTE)
        self.setAccessibleName(hint)
        self._hint, self._add = hint, add
        self.textEdited.connect(self._take_list)
        bind(self, {"Return": self.submit})

    def submit(self) -> None:
        if self.text().strip() and self._add(self.text()):
            self.clear()

    def allow(self, obstacle: str) -> None:
        """`obstacle` says why nothing can be added, or is empty."""
        widgets.configure(self, enabled=not obstacle, placeholderText=obstacle or self._hint)

    def _take_list(self, text: str) -> None:
        if "\n" in text.strip() or "\t" in text.strip():
            self.submit()
