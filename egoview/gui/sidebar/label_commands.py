"""The commands about tracks and their labels, and the dialog that edits a label."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QLineEdit, QWidget

from egoview.gui.common import QtSession, files, widgets
from egoview.gui.dialogs.forms import Commands, Form, ask_text, choice, confirm, text_box
from egoview.labels import LabelClass
from egoview.project import Project
from egoview.wording import counted


class LabelCommands(Commands):
    keys = ""
    """Those that a label may have."""

    def add_label(self) -> None:
        track = self.session.track
        self._ask_name("New label", "Add", "", lambda project, name: project.add_class(name, track=track))

    def edit_label(self, name: str) -> None:
        label = self.session.snapshot.label_class(name, self.session.track)
        LabelDialog(self.parent, self.session, label, self.keys).open()

    def delete_label(self, name: str) -> None:
        session, track = self.session, self.session.track
        lanes = (lane for (_, own, _), lane in session.snapshot.lanes.items() if own == track)
        count = sum(segment.label == name for lane in lanes for segment in lane)
        answers = [answer for answer in session.snapshot.answers if (answer.track, answer.label) == (track, name)]
        question = (
            f"Delete “{name}” with its {counted(count, 'segment')} and {counted(len(answers), 'answer')} "
            "from all videos? Undo brings them back."
        )
        if checks := sum(answer.random for answer in answers):
            question += f" The estimate will count {counted(checks, 'spot check')} as wrong until answered again."
        delete = partial(session.edit, lambda project: project.delete_class(name, track=track))
        confirm(self.parent, "Delete label", question, "Delete", delete)

    def load(self) -> None:
        track = self.session.track
        if path := files.ask_open_path(self.parent, "A text file with a label on each line"):
            self.session.edit(lambda project: project.load_vocabulary(path, track=track))

    def add_track(self) -> None:
        def submit(form: Form, name: str) -> None:
            form.save(self.session, lambda p: p.add_track(name), lambda: self.session.set_track(name.strip()))

        hint = "A track is one question about the footage, such as posture or object, with labels of its own."
        ask_text(self.parent, "New track", "Add", "Name", "", submit, hint)

    def rename_track(self) -> None:
        track = self.session.track
        self._ask_name("Rename track", "Rename", track, lambda project, name: project.rename_track(track, name))

    def delete_track(self) -> None:
        session, track = self.session, self.session.track
        question = f"Delete the track “{track}” with its labels, segments and answers? Undo brings them back."
        confirm(self.parent, "Delete track", question, "Delete", lambda: session.edit(lambda p: p.delete_track(track)))

    def _ask_name(self, title: str, verb: str, old: str, change: Callable[[Project, str], object]) -> None:
        def submit(form: Form, name: str) -> None:
            form.save(self.session, lambda project: change(project, name))

        ask_text(self.parent, title, verb, "Name", old, submit)


class LabelDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, label: LabelClass, keys: str) -> None:
        """`keys` are those that a label may have."""
        super().__init__(parent, "Edit label", "Save")
        self._session, self._label, self._colour = session, label, label.colour
        self.name = QLineEdit(label.name)
        self.name.selectAll()
        self.merging = widgets.text_label(role="warning", wrap=True)
        self.colour = widgets.button("Choose…", self._choose_colour)
        self.colour.setIcon(widgets.swatch(label.colour))
        taken = {own.key.lower(): f" (takes it from {own.name})" for own in session.classes() if own.id != label.id}
        self.key = choice({"": "None", **{key: key.upper() + taken.get(key, "") for key in keys}}, label.key.lower())
        self.definition = text_box(label.definition, "When this label applies, for every coder to read")
        self.fields.add({"Name": self.name, "": self.merging, "Colour": widgets.row_of(self.colour, None)})
        self.fields.add({"Key": widgets.row_of(self.key, None), "Definition": self.definition})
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
        self.colour.setIcon(widgets.swatch(self._colour))

    def _submit(self) -> None:
        old, track, name = self._label.name, self._session.track, self.name.text()
        colour, key, definition = self._colour, self.key.currentData(), self.definition.toPlainText()

        def change(project: Project) -> None:
            with project.step("Edit label"):
                project.edit_class(old, colour=colour, key=key, definition=definition, track=track)
                project.rename_class(old, name, track=track)

        self.save(self._session, change)
