"""A label's name, colour, key and definition."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QLineEdit, QWidget

from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import button, row_of, swatch, text_label
from egoview.gui.dialogs.forms import Form, choice, text_box
from egoview.labels import LabelClass
from egoview.project import Project


class LabelDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, label: LabelClass, keys: str) -> None:
        """`keys` are those that a label may have."""
        super().__init__(parent, "Edit label", "Save")
        self._session, self._label, self._colour = session, label, label.colour
        self.name = QLineEdit(label.name)
        self.name.selectAll()
        self.merging = text_label(role="warning", wrap=True)
        self.colour = button("Choose…", self._choose_colour)
        self.colour.setIcon(swatch(label.colour))
        taken = {own.key.lower(): f" (takes it from {own.name})" for own in session.classes() if own.id != label.id}
        self.key = choice({"": "None", **{key: key.upper() + taken.get(key, "") for key in keys}}, label.key.lower())
        self.definition = text_box(label.definition, "When this label applies, for every coder to read")
        self.fields.addRow("Name", self.name)
        self.fields.addRow("", self.merging)
        self.fields.addRow("Colour", row_of(self.colour, None))
        self.fields.addRow("Key", row_of(self.key, None))
        self.fields.addRow("Definition", self.definition)
        self.name.textChanged.connect(self._warn_of_merging)
        self._warn_of_merging()
        self.submit = self._submit

    def _warn_of_merging(self) -> None:
        name = self.name.text().strip()
        merges = name != self._label.name and name in self._session.label_colours()
        self.merging.setText(f"“{name}” exists already, so the two labels become one.")
        self.fields.setRowVisible(self.merging, merges)
        self.ok.setText("Merge" if merges else "Save")

    def _choose_colour(self) -> None:
        dialog = QColorDialog(QColor(self._colour), self)
        dialog.colorSelected.connect(self._set_colour)
        dialog.open()

    def _set_colour(self, colour: QColor) -> None:
        self._colour = colour.name()
        self.colour.setIcon(swatch(self._colour))

    def _submit(self) -> None:
        old, track, name = self._label.name, self._session.track, self.name.text()
        colour, key, definition = self._colour, self.key.currentData(), self.definition.toPlainText()

        def change(project: Project) -> None:
            with project.step("Edit label"):
                project.edit_class(old, colour=colour, key=key, definition=definition, track=track)
                project.rename_class(old, name, track=track)

        self.save(self._session, change)
