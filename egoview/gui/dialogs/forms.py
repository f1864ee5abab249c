"""The frame that all dialogs share, the simplest ones, and the base of the commands that open them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from egoview.errors import EgoviewError, InputError
from egoview.gui.common import QtSession, widgets
from egoview.project import Project
from egoview.session.analyser import Analyser


class Fields(QFormLayout):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, horizontalSpacing=14, verticalSpacing=9)
        self.setContentsMargins(0, 0, 0, 0)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, rows: Mapping[str, Any]) -> None:
        """Widgets or layouts, by their labels."""
        for label, field in rows.items():
            self.addRow(label, field)


class Form(QDialog):
    """Labelled fields over a line for a problem and two buttons. It stays open until `submit` accepts it."""

    def __init__(self, parent: QWidget, title: str, verb: str, intro: str = "", *, width: int = 440) -> None:
        super().__init__(parent)
        widgets.configure(self, windowTitle=title, minimumWidth=width)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.submit: Callable[[], object] = self.accept
        self.body = QWidget()
        self.fields = Fields(self.body)
        self.problem = widgets.text_label(role="danger", wrap=True)
        self.problem.hide()
        self.ok = widgets.button(verb, self._try_to_submit, primary=True)
        self.cancel = widgets.button("Cancel", self.reject)
        self.beside_buttons: Sequence[widgets.Item] = (None,)
        """What stands to the left of the two buttons."""
        self.column = widgets.column_in(self)
        self.column.setContentsMargins(20, 18, 20, 16)
        self.column.setSpacing(12)
        self.column.setSizeConstraint(self.column.SizeConstraint.SetMinimumSize)
        self.column.addStrut(width - 40)
        if intro:
            self.column.addWidget(widgets.text_label(intro, wrap=True))
        widgets.pack(self.column, self.body, self.problem, stretch=self.body)

    def open(self) -> None:
        # Added last, the buttons come last for the Tab key.
        self.column.addLayout(widgets.row_of(*self.beside_buttons, self.cancel, self.ok, spacing=8))
        self.ok.setDefault(True)
        self.cancel.setAutoDefault(True)
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.ok.click)
        if self.fields.isEmpty():
            self.body.hide()
            self.ok.setFocus()
        elif self.focusWidget() is None:
            self.focusNextChild()
        super().open()

    def complain(self, sentence: str) -> None:
        self.problem.setText(sentence)
        self.problem.setVisible(bool(sentence))
        # Qt does not make a window taller for text that wraps.
        self.column.invalidate()
        self.resize(self.width(), max(self.height(), self.column.totalHeightForWidth(self.width())))

    def save(
        self, session: QtSession, change: Callable[[Project], object], then: Callable[[], object] | None = None
    ) -> None:
        """Close once the edit is stored. If it is refused, say why, and keep what the user typed."""

        def finish(_: object) -> None:
            self.setEnabled(True)
            self.accept()
            if then is not None:
                then()

        def refuse(sentence: str) -> None:
            self.setEnabled(True)
            self.complain(sentence)
            self.focusNextChild()

        self.setEnabled(False)
        session.edit(change, finish, refuse)

    def done(self, result: int) -> None:
        super().done(result)
        # When two dialogs close together, a window manager can leave the keyboard with no window.
        owner = self.parentWidget()
        if owner is not None and owner.isVisible() and QApplication.activeModalWidget() in (None, owner):
            owner.activateWindow()

    def reject(self) -> None:
        if self.isEnabled():
            super().reject()

    def _try_to_submit(self) -> None:
        try:
            self.submit()
        except EgoviewError as error:
            self.complain(str(error))


def choice(options: Mapping[Any, str], current: object = None) -> QComboBox:
    """`options` maps each value to its text. The value is `currentData()`."""
    box = QComboBox(maxVisibleItems=16, minimumContentsLength=14)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for value, text in options.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(current), 0))
    return box


def text_box(text: str, hint: str = "") -> QPlainTextEdit:
    return widgets.configure(QPlainTextEdit(text), tabChangesFocus=True, placeholderText=hint, fixedHeight=84)


class PairsBox(QPlainTextEdit):
    """Free fields, as a "name: value" on each line."""

    def __init__(self, pairs: Mapping[str, str], example: str) -> None:
        # Lines left as they were keep their pair exactly, also one with a colon in its name or a line break.
        self._known = {" ".join(f"{name}: {value}".split()): (name, value) for name, value in pairs.items()}
        super().__init__("\n".join(self._known), tabChangesFocus=True, placeholderText=f"One a line, such as {example}")
        self.setFixedHeight(84)

    def pairs(self) -> dict[str, str]:
        pairs: dict[str, str] = {}
        for line in filter(str.strip, self.toPlainText().splitlines()):
            name, colon, value = map(str.strip, line.partition(":"))
            if line in self._known:
                name, value = self._known[line]
            elif not (name and colon) or name in pairs:
                raise InputError(f"The line “{line}” needs a name of its own, a colon and a value.")
            pairs[name] = value
        return pairs


def confirm(
    parent: QWidget, title: str, question: str, verb: str, then: Callable[[], object], *, final: bool = False
) -> None:
    """With `final`, for what cannot be undone, Enter cancels."""
    form = Form(parent, title, verb, question)
    form.accepted.connect(then)
    form.open()
    if final:
        form.cancel.setFocus()


def ask_text(
    parent: QWidget, title: str, verb: str, name: str, text: str, submit: Callable[[Form, str], object], intro: str = ""
) -> None:
    form, field = Form(parent, title, verb, intro), QLineEdit(text)
    field.selectAll()
    form.fields.addRow(name, field)
    form.submit = lambda: submit(form, field.text())
    form.open()


@dataclass(eq=False)
class Commands:
    """The base of each group of commands that ask the user something."""

    session: QtSession
    analyser: Analyser
    parent: QWidget
