"""Loading and saving a scheme."""

from dataclasses import replace
from pathlib import Path

from egoview.errors import InputError
from egoview.files import StrPath
from egoview.labels import LabelClass, Modifier
from egoview.project.exchange.outputs import checked_output
from egoview.project.history import History
from egoview.project.transaction import Transaction, clean_name


class Vocabularies:
    def __init__(self, history: History) -> None:
        self._history = history

    def load_vocabulary(self, path: StrPath, *, track: str | None = None) -> None:
        """Add the labels and modifiers of a sheet, or of a text file with a label and its definition on each line.

        Labels that the scheme has take the keys, colours and definitions that the file gives. Nothing is deleted.
        """
        from egoview.formats import read_scheme
        from egoview.formats.spelling import respelled

        scheme = respelled(read_scheme(Path(path)), self._history.snapshot.track(track))
        with self._history.step("Load vocabulary") as edit:
            _put_classes(edit, scheme.classes, track)
            for modifier in scheme.modifiers:
                _put_modifier(edit, modifier, track)

    def save_vocabulary(self, path: StrPath, *, track: str | None = None) -> None:
        """Save a track's whole scheme as a sheet, .xlsx or .csv, that `load_vocabulary` reads."""
        from egoview.formats import write_scheme

        write_scheme(self._history.snapshot.track(track), checked_output(path, self._history))


def _put_classes(edit: Transaction, classes: tuple[LabelClass, ...], track: str | None) -> None:
    edit.ensure_classes(classes, track)
    given = {label.name: label for label in reversed(classes)}
    owners = {label.key: label.name for label in reversed(classes) if label.key}

    def updated(old: LabelClass) -> LabelClass:
        new = given.get(old.name, old)
        if new.kind != old.kind == "state":
            raise InputError(f"{old.name!r} is a state here, and a point event in the file. Rename one of them.")
        key = next((key for key in (new.key, old.key) if key and owners.get(key, old.name) == old.name), "")
        return replace(old, key=key, colour=new.colour or old.colour, definition=new.definition or old.definition)

    edit.update_scheme(track, classes=tuple(map(updated, edit.state.track(track).classes)))


def _put_modifier(edit: Transaction, new: Modifier, track: str | None) -> None:
    """It keeps the values that it has, and goes on being asked of the labels whose actions have answered it."""
    name, codings = clean_name(new.name, "modifier"), {coding.name for coding in edit.state.codings(track)}
    old = next((own for own in edit.state.track(track).modifiers if own.name == name), new)
    asked = None
    if new.labels is not None:
        lanes = (lane for key, lane in edit.state.lanes.items() if key[1] in codings)
        used = [s.label for lane in lanes for s in lane if name in s.modifiers]
        asked = tuple(dict.fromkeys([edit.state.label_class(label, track).name for label in new.labels] + used))
    values = dict.fromkeys(clean_name(value, "value") for value in (*new.values, *old.values))
    edit.put_modifier(Modifier(name, tuple(values), asked), track)
