"""The commands about tracks and their schemes."""

from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType

from egoview.errors import InputError
from egoview.gui.dialogs.forms import Commands, Form, ask_text, confirm
from egoview.gui.dialogs.scheme.dialog import SchemeDialog, ask_scheme_to_load
from egoview.project import Project
from egoview.session.scheme import SchemeEditing


class LabelCommands(Commands):
    taken_keys: Mapping[str, str] = MappingProxyType({})
    """For each letter, the text of the command that it runs while no label has it."""

    def add_label(self) -> None:
        track = self.session.track
        self._ask_name("New label", "Add", "", lambda project, name: project.add_class(name, track=track))

    def edit_scheme(self, label: str = "") -> None:
        SchemeDialog(self.parent, self.session, self.taken_keys, label).open()

    def delete_label(self, name: str) -> None:
        try:
            self._editing().delete_label(name)
        except InputError as error:
            self.session.failed.emit(str(error))

    def load(self) -> None:
        if path := ask_scheme_to_load(self.parent):
            self._editing().load(path)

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
        question = f"Delete the track “{track}” with its labels, actions and answers? Undo brings them back."
        confirm(self.parent, "Delete track", question, "Delete", lambda: session.edit(lambda p: p.delete_track(track)))

    def _ask_name(self, title: str, verb: str, old: str, change: Callable[[Project, str], object]) -> None:
        def submit(form: Form, name: str) -> None:
            form.save(self.session, lambda project: change(project, name))

        ask_text(self.parent, title, verb, "Name", old, submit)

    def _editing(self) -> SchemeEditing:
        session = self.session
        return SchemeEditing(session, partial(confirm, self.parent), session.told.emit, session.failed.emit)
