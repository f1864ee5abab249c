"""An action's note, modifiers and attributes."""

from PySide6.QtWidgets import QWidget

from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import text_label
from egoview.gui.dialogs.forms import Form, PairsBox, choice, text_box
from egoview.labels import Segment
from egoview.session.editing import Editing
from egoview.wording import timecode


class NoteDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, segment: Segment) -> None:
        start, end = timecode(segment.start), timecode(segment.end)
        intro = f"At {start}: {segment.label}" if segment.is_point else f"From {start} to {end}: {segment.label}"
        super().__init__(parent, "Note and attributes", "Save", intro)
        self.note = text_box(segment.note)
        self.attributes = PairsBox(segment.attributes, "hand: left")
        self.modifiers = {
            own.name: choice({value: value for value in ("", *own.values)}, segment.modifiers.get(own.name))
            for own in session.snapshot.track(segment.track).modifiers
            if own.applies_to(segment.label)
        }
        for name, box in self.modifiers.items():
            self.fields.addRow(text_label(name), box)
        self.fields.addRow("Note", self.note)
        self.fields.addRow("Attributes", self.attributes)

        def submit() -> None:
            note, attributes = self.note.toPlainText(), self.attributes.pairs()
            values = {name: box.currentData() for name, box in self.modifiers.items()}
            self.save(session, lambda p: p.annotate(segment, note=note, attributes=attributes, modifiers=values))

        self.submit = submit


def edit_note(parent: QWidget, session: QtSession) -> None:
    if segments := Editing(session).targets():
        NoteDialog(parent, session, segments[0]).open()
