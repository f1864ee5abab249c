"""The scheme's page of modifiers: their names, their values, and the labels that they are asked of."""

from collections import Counter
from collections.abc import Mapping

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from egoview.gui.common import QtSession, icon, painting, theme, widgets
from egoview.gui.common.grid import PADDING
from egoview.gui.dialogs.scheme.labels import LOCKED
from egoview.gui.dialogs.scheme.lists import AddField, Field, ItemList
from egoview.labels import LabelClass, Modifier
from egoview.session.scheme import SchemeEditing, listed_names

_HINT = "A modifier is a further question about an action, such as the object or the hand. It is a column in tables."


class ModifiersPage(QWidget):
    def __init__(self, session: QtSession, editing: SchemeEditing) -> None:
        super().__init__()
        self._session, self._editing = session, editing
        self._counts: Mapping[str | tuple[str, str], int] = Counter()
        self.name = AddField("New modifier", self._add_modifiers)
        self.value = AddField("New value, or paste a list", self._add_values)
        self.every = QCheckBox("Ask it of every label")
        self.every.clicked.connect(self._ask_of_all)
        fields = (
            Field("Modifier", lambda own: own.name, 0, lambda own, name: editing.rename_modifier(own.name, name)),
            Field("Values", lambda own: f"{len(own.values):,}", 64),
        )
        self.list = ItemList("Modifiers", fields, session.in_order, lambda own: editing.delete_modifier(own.name))
        fields = (
            Field("Value", str, 0, lambda value, name: editing.rename_value(self._name, value, name)),
            Field("Actions", self._uses, 64),
        )
        self.values = ItemList(
            "Values",
            fields,
            session.in_order,
            lambda value: editing.delete_value(self._name, value),
            lambda value, position: editing.move_value(self._name, value, position),
        )
        asked = Field("Asked of", lambda label: label.name, press=self._toggle, draw=self._draw_asked)
        self.asked = ItemList("Labels that it is asked of", [asked], session.in_order)
        self.list.chosen.connect(self._show)
        self._arrange()

    def refresh(self, counts: Mapping[str | tuple[str, str], int]) -> None:
        self._counts = counts
        self.list.fill(self._editing.scheme.modifiers)
        if self.list.current is None:
            self.list.choose(0)
        self._show()

    @property
    def _modifier(self) -> Modifier:
        """The one at the cursor, or else one with no name."""
        return self.list.current or Modifier("")

    @property
    def _name(self) -> str:
        return self._modifier.name

    def _arrange(self) -> None:
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(14)
        grid.setContentsMargins(0, 10, 0, 0)
        columns = (
            (widgets.row_of(self.name, *self.list.buttons("modifier")), self.list, 3),
            (widgets.row_of(self.value, *self.values.buttons("value")), self.values, 4),
            (widgets.row_of(self.every), self.asked, 3),
        )
        for column, (tools, items, stretch) in enumerate(columns):
            grid.addLayout(tools, 0, column)
            grid.addWidget(items, 1, column)
            grid.setColumnStretch(column, stretch)
        grid.addWidget(widgets.text_label(_HINT, "muted", wrap=True), 2, 0, 1, len(columns))
        self.setFocusProxy(self.name)

    def _show(self) -> None:
        scheme, modifier = self._editing.scheme, self._modifier
        self.values.fill(modifier.values)
        self.asked.fill(scheme.classes if modifier.name else ())
        self.name.allow(LOCKED if scheme.locked else "")
        self.value.allow(LOCKED if scheme.locked else "")
        widgets.configure(
            self.every, checked=modifier.labels is None, enabled=bool(modifier.name) and not scheme.locked
        )

    def _add_modifiers(self, text: str) -> bool:
        names = listed_names(text)

        def choose() -> None:
            stored = [modifier.name for modifier in self._editing.scheme.modifiers]
            if names[0] in stored:
                self.list.choose(stored.index(names[0]))

        self._editing.add_modifiers(names)
        self._session.in_order(choose)
        self.value.setFocus()
        return True

    def _add_values(self, text: str) -> bool:
        def add() -> None:
            self._editing.add_values(self._name, listed_names(text))
            self._session.in_order(self.values.scrollToBottom)

        if not (self._name or self._session.busy):
            self.list.refused.emit("Add a modifier first, such as “object”.")
            return False
        # The modifier may have been entered a moment ago, and not be in the list yet.
        self._session.in_order(add)
        return True

    def _ask_of_all(self, asked: bool) -> None:
        if not self.asked.attempt(self._editing.ask_of_all, self._name, asked):
            self._show()

    def _toggle(self, label: LabelClass) -> None:
        self._editing.toggle_asked(self._name, label.name)

    def _uses(self, value: str) -> str:
        return "" if self._session.concealed else f"{self._counts[self._name, value]:,}"

    def _draw_asked(self, painter: QPainter, area: QRectF, label: LabelClass) -> None:
        asked, colours = self._modifier.applies_to(label.name), theme.colours
        box = icon("checkbox-marked", colours.accent) if asked else icon("checkbox-blank-outline", colours.faint)
        box.paint(painter, QRectF(area.left() + PADDING, area.top(), 18, area.height()).toRect())
        painting.write(painter, area.adjusted(2 * PADDING + 18, 0, 0, 0), label.name, colours.text)
