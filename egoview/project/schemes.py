"""Tracks and their classes."""

import re
from dataclasses import replace
from pathlib import Path

from egoview.errors import InputError
from egoview.files import StrPath
from egoview.labels import LabelClass
from egoview.labels.lanes import coalesce
from egoview.project.history import History
from egoview.project.snapshot import Answer
from egoview.project.transaction import Transaction, clean_name


class Schemes:
    def __init__(self, history: History) -> None:
        self._history = history

    def add_track(self, name: str) -> None:
        with self._history.step("Add track") as edit:
            edit.ensure_track(_unused_track_name(edit, name))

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
        """Delete a track with its classes and segments."""
        with self._history.step("Delete track") as edit:
            gone = edit.state.track(track)
            if len(edit.state.tracks) == 1:
                raise InputError("A project needs at least one track.")
            edit.rewrite(lambda s: None if s.track == gone.name else s, lambda a: None if a.track == gone.name else a)
            edit.state = replace(edit.state, tracks=tuple(kept for kept in edit.state.tracks if kept is not gone))

    def classes(self, track: str | None = None) -> list[LabelClass]:
        return list(self._history.snapshot.track(track).classes)

    def add_class(self, name: str, *, track: str | None = None) -> None:
        with self._history.step("Add label") as edit:
            edit.ensure_class(name, track)

    def load_vocabulary(self, path: StrPath, *, track: str | None = None) -> None:
        """Add the classes of a text file: a name per line, and after a tab its definition."""
        from egoview.formats import read_vocabulary

        classes = read_vocabulary(Path(path))
        with self._history.step("Load vocabulary") as edit:
            edit.ensure_classes(classes, track)

    def edit_class(
        self,
        label: str,
        *,
        colour: str | None = None,
        key: str | None = None,
        definition: str | None = None,
        track: str | None = None,
    ) -> None:
        """Change what is given. A key is taken away from any class of the track that had it."""
        if colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
            raise InputError(f"A colour is written like #4c8dd6, not {colour!r}.")
        if key is not None and len(key) > 1:
            raise InputError(f"A key is one character, not {key!r}.")
        given = {"colour": colour, "key": key, "definition": definition}
        changes = {name: value for name, value in given.items() if value is not None}
        with self._history.step("Edit label") as edit:
            old = edit.state.label_class(label, track)
            classes = (
                replace(old, **changes) if other is old else replace(other, key="") if other.key == key else other
                for other in edit.state.track(track).classes
            )
            edit.update_track(track, classes=tuple(classes))

    def rename_class(self, label: str, name: str, *, track: str | None = None) -> None:
        """Rename a class across the project. If the name is taken, the two classes merge."""
        name = clean_name(name, "label")
        if name != label:
            merges = any(other.name == name for other in self.classes(track))
            with self._history.step("Merge labels" if merges else "Rename label") as edit:
                _replace_class(edit, label, name, track)

    def delete_class(self, label: str, *, track: str | None = None) -> None:
        """Delete a class with all its segments and answers. Its spot checks stay, unjudged, and are asked again."""
        with self._history.step("Delete label") as edit:
            _replace_class(edit, label, None, track)


def _unused_track_name(edit: Transaction, name: str) -> str:
    name = clean_name(name, "track")
    if any(track.name == name for track in edit.state.tracks):
        raise InputError(f"The project already has a track named {name!r}.")
    return name


def _replace_class(edit: Transaction, label: str, name: str | None, track_name: str | None) -> None:
    track, old = edit.state.track(track_name), edit.state.label_class(label, track_name)
    if name is None or any(other.name == name for other in track.classes):
        classes = [other for other in track.classes if other is not old]
    else:
        classes = [replace(old, name=name) if other is old else other for other in track.classes]
    edit.update_track(track.name, classes=tuple(classes))

    def revise(answer: Answer) -> Answer | None:
        if answer.track != track.name:
            return answer
        if answer.guess == label:
            answer = replace(answer, guess=name)
        if answer.label != label:
            return answer
        if name is not None:
            return replace(answer, label=name)
        # Dropping a spot check would flatter the estimate. Having a confidence tells it from a skipped one.
        return replace(answer, label=None, confidence=answer.confidence or 0.0) if answer.random else None

    edit.rewrite(
        lambda s: s if (s.track, s.label) != (track.name, label) else None if name is None else replace(s, label=name),
        revise,
    )
    edit.set_lanes(
        {key: coalesce(lane) for key, lane in edit.state.lanes.items() if key[1:] == (track.name, "cluster")}
    )
