"""Tracks and their labels."""

from functools import partial

from PySide6.QtWidgets import QWidget

from egoview.gui.common.files import ask_open_path
from egoview.gui.common.qt_session import QtSession
from egoview.gui.dialogs.forms import Form, ask_text, confirm
from egoview.gui.sidebar.label_dialog import LabelDialog
from egoview.wording import counted


class LabelCommands:
    def __init__(self, session: QtSession, parent: QWidget) -> None:
        self._session = session
        self._parent = parent
        self.keys = ""
        """Those that a label may have."""

    def add_label(self) -> None:
        track = self._session.track

        def submit(form: Form, name: str) -> None:
            form.save(self._session, lambda project: project.add_class(name, track=track))

        ask_text(self._parent, "New label", "Add", "Name", "", submit)

    def edit_label(self, name: str) -> None:
        label = self._session.snapshot.label_class(name, self._session.track)
        LabelDialog(self._parent, self._session, label, self.keys).open()

    def delete_label(self, name: str) -> None:
        session, track = self._session, self._session.track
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
        confirm(self._parent, "Delete label", question, "Delete", delete)

    def load(self) -> None:
        track = self._session.track
        if path := ask_open_path(self._parent, "A text file with a label on each line"):
            self._session.edit(lambda project: project.load_vocabulary(path, track=track))

    def add_track(self) -> None:
        def submit(form: Form, name: str) -> None:
            form.save(self._session, lambda p: p.add_track(name), lambda: self._session.set_track(name.strip()))

        hint = "A track is one question about the footage, such as posture or object, with labels of its own."
        ask_text(self._parent, "New track", "Add", "Name", "", submit, hint)

    def rename_track(self) -> None:
        track = self._session.track

        def submit(form: Form, name: str) -> None:
            form.save(self._session, lambda project: project.rename_track(track, name))

        ask_text(self._parent, "Rename track", "Rename", "Name", track, submit)

    def delete_track(self) -> None:
        session, track = self._session, self._session.track
        question = f"Delete the track “{track}” with its labels, segments and answers? Undo brings them back."
        confirm(self._parent, "Delete track", question, "Delete", lambda: session.edit(lambda p: p.delete_track(track)))
