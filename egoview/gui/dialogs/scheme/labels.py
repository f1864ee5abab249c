"""The scheme's page of labels."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QColorDialog, QLineEdit, QWidget

from egoview.gui.common import QtSession, bind, painting, theme, widgets
from egoview.gui.common.grid import PADDING
from egoview.gui.common.label_marks import draw_label_mark
from egoview.gui.dialogs.scheme.lists import AddField, Field, ItemList
from egoview.labels import LabelClass
from egoview.project.schemes import KIND_NAMES
from egoview.session.scheme import SchemeEditing, listed_labels

LOCKED = "The scheme is locked"
_HINT = "Press a letter or a digit in the column Key. To merge two labels, give one the other’s name."
_MARK = 14


class LabelsPage(QWidget):
    def __init__(self, session: QtSession, editing: SchemeEditing, taken_keys: Mapping[str, str]) -> None:
        """`taken_keys` gives the command that each letter runs while no label has it."""
        super().__init__()
        self._session, self._editing, self._taken_keys = session, editing, taken_keys
        self._counts: Mapping[str | tuple[str, str], int] = Counter()
        self._unused: set[str] = set()
        fields = (
            Field("", lambda label: "Choose a colour", 30, press=self._choose_colour, draw=_draw_mark),
            Field("Label", lambda label: label.name, 180, editing.rename_label),
            Field(
                "Key",
                lambda label: label.key.upper(),
                48,
                lambda own, key: editing.edit_label(own, key=key),
                one_key=True,
            ),
            Field("Kind", lambda label: KIND_NAMES[label.kind], 104, press=self._change_kind, draw=_draw_kind),
            Field("Actions", self._uses, 72, draw=self._draw_uses),
            Field(
                "Definition",
                lambda label: label.definition,
                0,
                lambda own, text: editing.edit_label(own, definition=text),
            ),
        )
        self.list = ItemList(
            "Labels", fields, session.in_order, lambda own: editing.delete_label(own.name), editing.move_label
        )
        self.name = AddField("New label, or paste a list", self._add)
        self.key = widgets.configure(QLineEdit(placeholderText="Key", maxLength=1), fixedWidth=52)
        self.key.setAccessibleName("The new label’s key")
        bind(self.key, {"Return": self.name.submit})
        self.add = widgets.configure(widgets.button("Add", self.name.submit), focusPolicy=Qt.FocusPolicy.NoFocus)
        self.tidy = widgets.button("", lambda: self.list.attempt(editing.delete_unused), "broom")
        self.hint = widgets.text_label(role="muted", wrap=True)
        self.name.setMinimumWidth(260)
        tools = widgets.row_of(self.name, self.key, self.add, None, self.tidy, *self.list.buttons("label"))
        widgets.column_in(self, tools, self.list, self.hint, stretch=self.list).setContentsMargins(0, 10, 0, 0)
        self.setTabOrder(self.key, self.list)
        self.setTabOrder(self.list, self.tidy)
        self.setFocusProxy(self.name)

    def refresh(self, counts: Mapping[str | tuple[str, str], int]) -> None:
        scheme = self._editing.scheme
        self._counts, self._unused = counts, set(self._editing.unused())
        self.list.fill(scheme.classes)
        self.name.allow(LOCKED if scheme.locked else "")
        for control in (self.key, self.add):
            control.setEnabled(not scheme.locked)
        self.tidy.setText(f"Delete {len(self._unused):,} unused…")
        self.tidy.setVisible(bool(self._unused) and not scheme.locked)
        keys = (label.key.lower() for label in scheme.classes)
        moved = [f"{key.upper()} ({self._taken_keys[key].rstrip('…')})" for key in keys if key in self._taken_keys]
        self.hint.setText(
            f"These commands now need Alt+Shift with their letter: {', '.join(moved)}." if moved else _HINT
        )

    def _add(self, text: str) -> bool:
        first, *others = listed_labels(text)
        if taken := self.list.attempt(
            self._editing.add_labels, [replace(first, key=self.key.text() or first.key), *others]
        ):
            self.key.clear()
            self.name.setFocus()
            self._session.in_order(self.list.scrollToBottom)
        return taken

    def _change_kind(self, label: LabelClass) -> None:
        self._editing.edit_label(label, kind="point" if label.kind == "state" else "state")

    def _choose_colour(self, label: LabelClass) -> None:
        dialog = QColorDialog(QColor(label.colour), self)
        dialog.colorSelected.connect(lambda colour: self._editing.edit_label(label, colour=colour.name()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _uses(self, label: LabelClass) -> str:
        if self._session.concealed:
            return ""
        return "unused" if label.name in self._unused else f"{self._counts[label.name]:,}"

    def _draw_uses(self, painter: QPainter, area: QRectF, label: LabelClass) -> None:
        colour = theme.colours.warning if label.name in self._unused else theme.colours.muted
        painting.write(painter, area.adjusted(PADDING, 0, 0, 0), self._uses(label), colour)


def _draw_mark(painter: QPainter, area: QRectF, label: LabelClass) -> None:
    mark = QRectF(0, 0, _MARK, _MARK)
    mark.moveCenter(area.center())
    draw_label_mark(painter, mark, QColor(label.colour), label.kind == "point")


def _draw_kind(painter: QPainter, area: QRectF, label: LabelClass) -> None:
    """As a small button, since a click changes it."""
    size = painting.tag_size(painter, f" {KIND_NAMES[label.kind]} ", area.width() - PADDING)
    tag = QRectF(area.left() + 3, area.center().y() - size.height() / 2, size.width(), size.height())
    painting.draw_tag(painter, tag, KIND_NAMES[label.kind], theme.colours.hover, theme.colours.text)
