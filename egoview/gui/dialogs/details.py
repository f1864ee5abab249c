"""What the user writes about a segment, a label or a video."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QLineEdit, QWidget

from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import button, row_of, swatch, text_label
from egoview.gui.dialogs.forms import Form, PairsBox, choice, text_box
from egoview.labels import LabelClass, Segment
from egoview.project import Project, VideoEntry
from egoview.session.wording import length, timecode


class NoteDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, segment: Segment) -> None:
        intro = f"From {timecode(segment.start)} to {timecode(segment.end)}: {segment.label}"
        super().__init__(parent, "Note and attributes", "Save", intro)
        self.note = text_box(segment.note)
        self.attributes = PairsBox(segment.attributes, "hand: left")
        self.fields.addRow("Note", self.note)
        self.fields.addRow("Attributes", self.attributes)

        def submit() -> None:
            note, attributes = self.note.toPlainText(), self.attributes.pairs()
            self.save(session, lambda project: project.annotate(segment, note=note, attributes=attributes))

        self.submit = submit


class VideoDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, video: VideoEntry) -> None:
        facts = f"{video.name}: {length(video.duration)}, {video.size[0]} × {video.size[1]}"
        super().__init__(parent, "Video details", "Save", facts, width=520)
        self.started = QLineEdit((video.started or "").replace("T", " "), placeholderText="2026-05-31 14:30:00")
        self.free = PairsBox(video.fields, "participant: 07")
        self.name = QLineEdit(video.name)
        self.fields.addRow("Name", self.name)
        self.fields.addRow("Clock time at start", self.started)
        self.fields.addRow("Fields", self.free)
        for file in video.files:
            self.fields.addRow("File", QLineEdit(str(file), readOnly=True))

        def submit() -> None:
            name, started, fields = self.name.text(), self.started.text().strip(), self.free.pairs()

            def change(project: Project) -> None:
                with project.step("Describe video"):
                    project.describe_video(video.name, started=started, fields=fields)
                    project.rename_video(video.name, name)

            self.save(session, change)

        self.started.setFocus()
        self.submit = submit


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
