"""Tracks, their second codings, and their schemes of labels and modifiers."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from egoview.errors import InputError
from egoview.labels import NOTHING, Answer, Kind, LabelClass, Modifier, Segment
from egoview.labels.lanes import erase, new_id, spans_of
from egoview.project.history import History
from egoview.project.snapshot import Snapshot
from egoview.project.transaction import Transaction, clean_name

KIND_NAMES: dict[Kind, str] = {"state": "state", "point": "point event"}


class Schemes:
    def __init__(self, history: History) -> None:
        self._history = history

    def add_track(self, name: str) -> None:
        with self._history.step("Add track") as edit:
            edit.ensure_track(_unused_track_name(edit, name))

    def add_second_coding(self, coder: str, track: str | None = None) -> str:
        """Add another coder's track, which shares this one's scheme and trains no model. Returns its name."""
        with self._history.step("Add second coding") as edit:
            first, coder = edit.state.codings(track)[0], clean_name(coder, "coder")
            name = _unused_track_name(edit, f"{first.name} ({coder})")
            second = replace(first, name=name, id=new_id(), suggestions=False, first_coding=first.id, coder=coder)
            edit.state = replace(edit.state, tracks=(*edit.state.tracks, second))
        return name

    def rename_track(self, track: str, name: str) -> None:
        with self._history.step("Rename track") as edit:
            track = edit.state.track(track).name
            if clean_name(name, "track") == track:
                return
            name = _unused_track_name(edit, name)
            edit.update_track(track, name=name)
            edit.rewrite(
                lambda s: replace(s, track=name) if s.track == track else s,
                lambda a: replace(a, track=name) if a.track == track else a,
            )

    def delete_track(self, track: str) -> None:
        """Delete a track with its actions and answers. Its second codings must be deleted first."""
        with self._history.step("Delete track") as edit:
            gone, codings = edit.state.track(track), edit.state.codings(track)
            if len(edit.state.tracks) == 1:
                raise InputError("A project needs at least one track.")
            if gone is codings[0] and len(codings) > 1:
                raise InputError(f"{gone.name!r} has a second coding, {codings[1].name!r}. Delete that first.")
            edit.rewrite(lambda s: None if s.track == gone.name else s, lambda a: None if a.track == gone.name else a)
            edit.state = replace(edit.state, tracks=tuple(kept for kept in edit.state.tracks if kept is not gone))

    def lock_scheme(self, locked: bool = True, *, track: str | None = None) -> None:
        """While it is locked, no label, modifier or value can be added, renamed or deleted."""
        with self._history.step("Lock scheme" if locked else "Unlock scheme") as edit:
            edit.update_scheme(track, locked=bool(locked))

    def classes(self, track: str | None = None) -> list[LabelClass]:
        return list(self._history.snapshot.track(track).classes)

    def add_class(self, name: str, *, track: str | None = None, kind: Kind = "state") -> None:
        with self._history.step("Add label") as edit:
            edit.ensure_class(name, track, _checked_kind(kind))

    def edit_class(
        self,
        label: str,
        *,
        colour: str | None = None,
        key: str | None = None,
        definition: str | None = None,
        kind: Kind | None = None,
        track: str | None = None,
    ) -> None:
        """Change what is given. A key is taken away from any class of the track that had it.

        Only a label that nothing uses can change its kind.
        """
        if colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
            raise InputError(f"A colour is written like #4c8dd6, not {colour!r}.")
        if key is not None and len(key) > 1:
            raise InputError(f"A key is one character, not {key!r}.")
        given = {"colour": colour, "key": key, "definition": definition, "kind": kind}
        changes = {name: value for name, value in given.items() if value is not None}
        with self._history.step("Edit label") as edit:
            old = edit.state.label_class(label, track)
            if kind is not None and _checked_kind(kind) != old.kind:
                edit.require_unlocked(track, f"change the kind of {label!r}")
                stored = (segment.label for segment in stored_segments(edit.state, track))
                if label in used_labels(edit.state, track) or label in stored:
                    raise InputError(f"{label!r} is in use, so it stays a {KIND_NAMES[old.kind]}.")
            classes = [
                replace(own, key="") if key and own.key.lower() == key.lower() else own for own in self.classes(track)
            ]
            classes[self.classes(track).index(old)] = replace(old, **changes)  # type: ignore[arg-type]
            edit.update_scheme(track, classes=tuple(classes))

    def move_class(self, label: str, position: int, *, track: str | None = None) -> None:
        """Put a label at this place in the scheme's order, counted from 0."""
        with self._history.step("Move label") as edit:
            classes, moved = self.classes(track), edit.state.label_class(label, track)
            if not 0 <= position < len(classes):
                raise InputError(f"A label's place is from 0 to {len(classes) - 1}, not {position}.")
            classes.remove(moved)
            classes.insert(position, moved)
            edit.update_scheme(track, classes=tuple(classes))

    def rename_class(self, label: str, name: str, *, track: str | None = None) -> None:
        """Rename a class across the project. If the name is taken, the two classes merge."""
        name = clean_name(name, "label")
        if name == NOTHING:
            raise InputError(f"A label cannot be called {NOTHING}.")
        if name != label:
            merges = any(other.name == name for other in self.classes(track))
            with self._history.step("Merge labels" if merges else "Rename label") as edit:
                _replace_class(edit, label, name, track)

    def delete_class(self, label: str, *, track: str | None = None) -> None:
        """Delete a class with all its actions and answers. Its spot checks stay, unjudged, and are asked again."""
        with self._history.step("Delete label") as edit:
            _replace_class(edit, label, None, track)

    def modifiers(self, track: str | None = None) -> list[Modifier]:
        return list(self._history.snapshot.track(track).modifiers)

    def set_modifier(
        self, name: str, values: Iterable[str] = (), *, labels: Iterable[str] | None = None, track: str | None = None
    ) -> None:
        """Add a modifier to the scheme, or change its values and the labels that it is asked of (by default, all).

        A value or a label that an action uses with it cannot be left out.
        """
        with self._history.step("Edit modifier") as edit:
            asked = None if labels is None else tuple(edit.state.label_class(label, track).name for label in labels)
            listed = tuple(dict.fromkeys(clean_name(value, "value") for value in values))
            new = Modifier(clean_name(name, "modifier"), listed, asked)
            for s in stored_segments(edit.state, track):
                if (value := s.modifiers.get(new.name)) and not (value in listed and new.applies_to(s.label)):
                    raise InputError(f"{s.label!r} at {s.start:.3f} s of {s.video} has the {new.name} {value!r}.")
            edit.put_modifier(new, track)

    def rename_modifier(self, modifier: str, name: str, *, track: str | None = None) -> None:
        """Rename a modifier. Actions keep their values for it."""
        with self._history.step("Rename modifier") as edit:
            old, name = edit.state.modifier(modifier, track), clean_name(name, "modifier")
            if name == old.name:
                return
            if any(own.name == name for own in self.modifiers(track)):
                raise InputError(f"The scheme already has a modifier named {name!r}.")
            _replace_modifier(edit, old, replace(old, name=name), track)

    def rename_value(self, modifier: str, value: str, name: str, *, track: str | None = None) -> None:
        """Rename a modifier's value across the project. If the name is taken, the two values merge."""
        old, name = self._history.snapshot.modifier(modifier, track), clean_name(name, "value")
        if value not in old.values:
            raise InputError(f"The modifier {modifier!r} has no value {value!r}.")
        if name != value:
            merges = name in old.values
            values = tuple(name if own == value else own for own in old.values if own != value or not merges)
            with self._history.step("Merge values" if merges else "Rename value") as edit:
                _replace_modifier(edit, old, replace(old, values=values), track, {value: name})

    def delete_modifier(self, name: str, *, track: str | None = None) -> None:
        """Delete a modifier, with the values that actions have for it."""
        with self._history.step("Delete modifier") as edit:
            _replace_modifier(edit, edit.state.modifier(name, track), None, track)


def used_labels(state: Snapshot, track: str | None) -> set[str]:
    """Those that an action, a point event, a name or an answer has, in any coding of the track.

    A name that checked actions have covered, or an answer that they overruled, no longer counts.
    """
    tracks = _names_of_codings(state, track)
    used = {answer.label for answer in state.answers if answer.track in tracks and answer.label and answer.span}
    for (video, own, layer), lane in state.lanes.items():
        if own in tracks:
            covered = spans_of(state.lane(video, own, "checked")) if layer == "named" else ()
            used.update(segment.label for segment in erase(lane, covered))
    return used


def stored_segments(state: Snapshot, track: str | None) -> Iterator[Segment]:
    """Of every coding of the track, whether they show or not."""
    tracks = _names_of_codings(state, track)
    return (segment for key, lane in state.lanes.items() if key[1] in tracks for segment in lane)


def _checked_kind(kind: Kind) -> Kind:
    if kind not in KIND_NAMES:
        raise InputError(f"A label's kind is 'state' or 'point', not {kind!r}.")
    return kind


def _replace_modifier(
    edit: Transaction, old: Modifier, new: Modifier | None, track: str | None, renamed: Mapping[str, str] = {}
) -> None:
    """`new` is None to delete it. `renamed` maps old values to new ones."""
    edit.require_unlocked(track, f"{'change' if new else 'delete'} the modifier {old.name!r}")
    modifiers = (new if own.name == old.name else own for own in edit.state.track(track).modifiers)
    edit.update_scheme(track, modifiers=tuple(filter(None, modifiers)))
    tracks = _names_of_codings(edit.state, track)

    def change(segment: Segment) -> Segment:
        if segment.track not in tracks or old.name not in segment.modifiers:
            return segment
        values = dict(segment.modifiers)
        value = values.pop(old.name)
        return replace(segment, modifiers={**values, new.name: renamed.get(value, value)} if new else values)

    edit.rewrite(change)


def _names_of_codings(state: Snapshot, track: str | None) -> set[str]:
    return {coding.name for coding in state.codings(track)}


def _unused_track_name(edit: Transaction, name: str) -> str:
    name = clean_name(name, "track")
    if any(track.name == name for track in edit.state.tracks):
        raise InputError(f"The project already has a track named {name!r}.")
    return name


def _replace_class(edit: Transaction, label: str, name: str | None, track_name: str | None) -> None:
    """`name` is the class's new name, that of another to merge it into, or None to delete it."""
    track, old = edit.state.track(track_name), edit.state.label_class(label, track_name)
    edit.require_unlocked(track.name, f"rename or delete the label {label!r}")
    other = next((other for other in track.classes if other.name == name), None)
    if other and other.kind != old.kind:
        raise InputError(f"Of {label!r} and {name!r}, one is a state and one a point event, so they cannot merge.")
    renamed = [] if name is None or other else [replace(old, name=name)]
    classes = tuple(new for own in track.classes for new in (renamed if own is old else [own]))

    def asked_of(labels: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return labels and tuple(filter(None, dict.fromkeys(name if own == label else own for own in labels)))

    modifiers = tuple(replace(modifier, labels=asked_of(modifier.labels)) for modifier in track.modifiers)
    edit.update_scheme(track.name, classes=classes, modifiers=modifiers)
    tracks = _names_of_codings(edit.state, track.name)

    def change(segment: Segment) -> Segment | None:
        if segment.track not in tracks or segment.label != label:
            return segment
        return None if name is None else replace(segment, label=name)

    def revise(answer: Answer) -> Answer | None:
        if answer.track not in tracks:
            return answer
        if answer.guess == label:
            answer = replace(answer, guess=name)
        if answer.label != label:
            return answer
        if name is not None:
            return replace(answer, label=name)
        # Dropping a spot check would flatter the estimate. Having a confidence tells it from a skipped one.
        return replace(answer, label=None, span=None, confidence=answer.confidence or 0.0) if answer.random else None

    edit.rewrite(change, revise)
