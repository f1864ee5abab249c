"""Changing the current track's scheme: what is asked first, what is refused, and what the user is told."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from egoview.errors import InputError
from egoview.labels import NOTHING, LabelClass, Modifier, Track
from egoview.project import Project, Snapshot
from egoview.project.schemes import stored_segments, used_labels
from egoview.session.session import Session
from egoview.wording import counted

Ask = Callable[[str, str, str, Callable[[], object]], object]
"""Puts a question to the user: its title, its text, the verb that agrees, and what happens then."""
Say = Callable[[str], object]
_MOST_NAMED = 12
_UNDO = "Undo takes this back."


def listed_labels(text: str) -> list[LabelClass]:
    """A label on each line. After tabs, as from a spreadsheet, may come its key, its kind and its definition."""
    labels = []
    for line in filter(str.strip, text.splitlines()):
        name, *cells = filter(None, map(str.strip, line.split("\t")))
        key = next((cell for cell in cells if len(cell) == 1), "")
        kinds = [cell for cell in cells if cell.lower() in ("state", "point", "point event")]
        definition = " ".join(cell for cell in cells if cell != key and cell not in kinds)
        point = any(kind.lower() != "state" for kind in kinds)
        labels.append(LabelClass(name, key=key, definition=definition, kind="point" if point else "state"))
    return labels


def listed_names(text: str) -> list[str]:
    """A name on each line, or in each cell of a spreadsheet."""
    return list(dict.fromkeys(filter(None, map(str.strip, text.replace("\t", "\n").splitlines()))))


def checked_key(key: str) -> str:
    if key and not (len(key.lower()) == len(key.upper()) == 1 and key.isalnum()):
        raise InputError(f"A key is one letter or digit, not “{key}”.")
    return key.lower()


def unused_labels(state: Snapshot, track: str) -> list[str]:
    """The labels worth pointing out, as nothing uses them.

    There are none before the coding has begun, and none for a blind coder, to whom they would hint at the first coding.
    """
    own, used = state.track(track), used_labels(state, track)
    return [label.name for label in own.classes if label.name not in used] if used and not own.blind else []


class SchemeEditing:
    """Each method is one undo step. It raises InputError for what can be refused at once, and otherwise calls `refuse`.

    Labels are followed by their id, so that one can be edited again before its new name is stored.
    """

    def __init__(self, session: Session, ask: Ask, tell: Say, refuse: Say) -> None:
        self._session, self._ask, self._tell, self._refuse = session, ask, tell, refuse
        self._track = session.track

    @property
    def scheme(self) -> Track:
        return self._session.snapshot.track(self._track)

    def counts(self) -> Counter[str | tuple[str, str]]:
        """How many actions show with each label, and with each (modifier, value)."""
        shown = {action.id: action for action in self._session.labels(self._track)}.values()
        counts: Counter[str | tuple[str, str]] = Counter(action.label for action in shown)
        counts.update(pair for action in shown for pair in action.modifiers.items())
        return counts

    def unused(self) -> list[str]:
        return unused_labels(self._session.snapshot, self._track)

    def add_labels(self, labels: Sequence[LabelClass]) -> None:
        """One that the scheme has already takes the key and the definition that are given."""
        keys = [checked_key(label.key) for label in labels]
        if any(label.name == NOTHING for label in labels):
            raise InputError(f"A label cannot be called {NOTHING}.")

        def add(project: Project) -> str:
            before = project.classes(self._track)
            known = {label.name for label in before}
            with project.step("Add label" if len(labels) == 1 else "Add labels"):
                for label, key in zip(labels, keys, strict=True):
                    if label.name not in known:
                        project.add_class(label.name, kind=label.kind, track=self._track)
                    if key or label.definition:
                        definition = label.definition or None
                        project.edit_class(label.name, key=key or None, definition=definition, track=self._track)
            after = project.classes(self._track)
            new = [label.name for label in after[len(before) :]]
            told = f"Added {_named(new)}." if new else f"The scheme has {_named([own.name for own in labels])} already."
            return told + _lost_keys(before, after)

        self._edit(add)

    def edit_label(self, label: LabelClass, **changes: Any) -> None:
        """Its colour, key, definition or kind."""
        if "key" in changes:
            changes["key"] = checked_key(changes["key"])
        if "kind" in changes:
            self._require_free()

        def edit(project: Project) -> str:
            before = project.classes(self._track)
            project.edit_class(self._name_of(project, label), track=self._track, **changes)
            others = [own for own in before if own.id != label.id]
            return _lost_keys(others, project.classes(self._track)).strip()

        self._edit(edit)

    def move_label(self, label: LabelClass, position: int) -> None:
        self._edit(lambda project: project.move_class(self._name_of(project, label), position, track=self._track))

    def rename_label(self, label: LabelClass, name: str) -> None:
        """Asks first, if the name is another label's."""
        self._require_free(name)
        rename = partial(self._edit, lambda p: p.rename_class(self._name_of(p, label), name, track=self._track))
        if any(own.name == name and own.id != label.id for own in self.scheme.classes):
            question = f"“{name}” exists already. Give it all the actions and answers of “{label.name}”? {_UNDO}"
            self._ask("Merge labels", question, "Merge", rename)
        else:
            rename()

    def delete_label(self, name: str) -> None:
        """Asks first, unless nothing is lost with it."""
        self._require_free()
        state, delete = self._session.snapshot, partial(self._delete_labels, [name])
        answers = [answer for answer in state.answers if (answer.track, answer.label) == (self._track, name)]
        checks = sum(answer.random for answer in answers)
        if not (checks or name in used_labels(state, self._track)):
            delete()
            return
        codings = state.codings(self._track)
        count = len({own.id for track in codings for own in self._session.labels(track.name) if own.label == name})
        where = "all videos" if len(codings) == 1 else "all videos and codings"
        lost = f"{counted(count, 'action')} and {counted(len(answers), 'answer')}"
        question = f"Delete “{name}” with its {lost} from {where}? {_UNDO}"
        if checks:
            question += f" The estimate will count {counted(checks, 'spot check')} as wrong until answered again."
        self._ask("Delete label", question, "Delete", delete)

    def delete_unused(self) -> None:
        self._require_free()
        names = self.unused()
        question = f"Nothing uses {_named(names)}. Delete {'it' if len(names) == 1 else 'them'}? {_UNDO}"
        self._ask("Delete unused labels", question, "Delete", partial(self._delete_labels, names))

    def add_modifiers(self, names: Sequence[str]) -> None:
        def add(project: Project) -> None:
            known = {modifier.name for modifier in project.modifiers(self._track)}
            with project.step("Add modifier"):
                for name in (name for name in names if name not in known):
                    project.set_modifier(name, track=self._track)

        self._edit(add)

    def rename_modifier(self, modifier: str, name: str) -> None:
        self._require_free(name)
        self._edit(lambda project: project.rename_modifier(modifier, name, track=self._track))

    def delete_modifier(self, name: str) -> None:
        self._require_free()
        delete = partial(self._edit, lambda project: project.delete_modifier(name, track=self._track))
        if count := sum(name in own.modifiers for own in stored_segments(self._session.snapshot, self._track)):
            question = f"Delete “{name}”, and its value from {counted(count, 'action')}? {_UNDO}"
            self._ask("Delete modifier", question, "Delete", delete)
        else:
            delete()

    def add_values(self, modifier: str, values: Sequence[str]) -> None:
        self._revise(modifier, lambda old: ((*old.values, *values), old.labels))

    def move_value(self, modifier: str, value: str, position: int) -> None:
        def moved(old: Modifier) -> tuple[Iterable[str], Iterable[str] | None]:
            others = [own for own in old.values if own != value]
            return (*others[:position], value, *others[position:]), old.labels

        self._revise(modifier, moved)

    def rename_value(self, modifier: str, value: str, name: str) -> None:
        """Asks first, if the name is another value's."""
        self._require_free(name)
        rename = partial(self._edit, lambda project: project.rename_value(modifier, value, name, track=self._track))
        if name != value and name in self._session.snapshot.modifier(modifier, self._track).values:
            question = f"“{name}” exists already. Give it to all the actions that have “{value}”? {_UNDO}"
            self._ask("Merge values", question, "Merge", rename)
        else:
            rename()

    def delete_value(self, modifier: str, value: str) -> None:
        self._require_free()
        stored = stored_segments(self._session.snapshot, self._track)
        if count := sum(own.modifiers.get(modifier) == value for own in stored):
            raise InputError(f"“{value}” is on {counted(count, 'action')}. To merge it, give it another value’s name.")
        self._revise(modifier, lambda old: ([own for own in old.values if own != value], old.labels))

    def ask_of_all(self, modifier: str, asked: bool) -> None:
        """Unasked, it stays with the labels whose actions have a value for it."""
        self._require_free()
        stored = stored_segments(self._session.snapshot, self._track)
        needed = None if asked else sorted({own.label for own in stored if modifier in own.modifiers})
        self._revise(modifier, lambda old: (old.values, needed))

    def toggle_asked(self, modifier: str, label: str) -> None:
        self._require_free()
        names = [own.name for own in self.scheme.classes]
        self._revise(
            modifier, lambda old: (old.values, [own for own in names if old.applies_to(own) != (own == label)])
        )

    def lock(self, locked: bool) -> None:
        self._edit(lambda project: project.lock_scheme(locked, track=self._track))

    def load(self, path: Path) -> None:
        def load(project: Project) -> str:
            old = project.snapshot.track(self._track)
            project.load_vocabulary(path, track=self._track)
            new = project.snapshot.track(self._track)
            labels, modifiers = len(new.classes) - len(old.classes), len(new.modifiers) - len(old.modifiers)
            return f"Loaded {path.name}: {counted(labels, 'new label')} and {counted(modifiers, 'new modifier')}."

        self._edit(load)

    def save(self, path: Path) -> None:
        def save(project: Project) -> str:
            project.save_vocabulary(path, track=self._track)
            return f"Saved {path}"

        self._edit(save)

    def _delete_labels(self, names: Sequence[str]) -> None:
        def delete(project: Project) -> str:
            with project.step("Delete label" if len(names) == 1 else "Delete labels"):
                for name in names:
                    project.delete_class(name, track=self._track)
            return f"Deleted {_named(names)}."

        self._edit(delete)

    def _revise(self, name: str, revised: Callable[[Modifier], tuple[Iterable[str], Iterable[str] | None]]) -> None:
        """`revised` gives the modifier's values and labels, from what it is when the edit's turn comes."""

        def revise(project: Project) -> None:
            values, labels = revised(project.snapshot.modifier(name, self._track))
            project.set_modifier(name, values, labels=labels, track=self._track)

        self._edit(revise)

    def _edit(self, change: Callable[[Project], str | None]) -> None:
        """`change` returns what to tell the user."""
        self._session.edit(change, lambda told: self._tell(told or ""), self._refuse)

    def _name_of(self, project: Project, label: LabelClass) -> str:
        return next((own.name for own in project.classes(self._track) if own.id == label.id), label.name)

    def _require_free(self, new_name: str | None = None) -> None:
        if self._session.blind:
            raise InputError("This would change the first coding too, so it must wait until the second is finished.")
        if self.scheme.locked:
            raise InputError("The scheme is locked. Unlock it to change this.")
        if new_name == "":
            raise InputError("A name cannot be empty.")


def _named(names: Sequence[str]) -> str:
    shown = ", ".join(f"“{name}”" for name in names[:_MOST_NAMED])
    return shown + (f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else "")


def _lost_keys(before: Sequence[LabelClass], after: Sequence[LabelClass]) -> str:
    keyless = {label.id for label in after if not label.key}
    return "".join(f" “{old.name}” lost its key {old.key.upper()}." for old in before if old.key and old.id in keyless)
