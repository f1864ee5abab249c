"""A project as the views draw it, prepared on the writer's thread."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from egoview.labels.lanes import LAYERS, Lane
from egoview.project import Analysis, Project, Snapshot


class Suggestions(NamedTuple):
    track: str
    lanes: Mapping[str, Lane]
    """By video."""


@dataclass(frozen=True, eq=False)
class ShownLane:
    """What shows in one video and track. The same object for as long as that stays the same."""

    segments: Lane
    starts: NDArray[np.float64]
    ends: NDArray[np.float64]
    made_from: tuple[object, ...]
    """The inputs, to tell whether the lane must be resolved again."""

    @cached_property
    def labelled_seconds(self) -> float:
        """Suggestions do not count."""
        return sum(segment.end - segment.start for segment in self.segments if segment.source != "suggested")

    def between(self, start: float, end: float) -> slice:
        """The segments that overlap a span."""
        return slice(int(np.searchsorted(self.ends, start, "right")), int(np.searchsorted(self.starts, end)))


@dataclass(frozen=True, eq=False)
class Resolved:
    snapshot: Snapshot
    analysis: Analysis | None
    rows: Mapping[tuple[str, str], ShownLane]
    """By video and track."""
    undo_title: str | None
    redo_title: str | None
    path: Path


def resolve(project: Project, suggestions: Suggestions | None, before: Resolved | None) -> Resolved:
    """The project as it is now. Rows that did not change are taken over from `before`."""
    snapshot, rows = project.snapshot, {}
    for track in snapshot.tracks:
        names = {label_class.name for label_class in track.classes}
        for video in snapshot.videos:
            key, guesses = (video.name, track.name), None
            if suggestions is not None:
                guesses = suggestions.lanes.get(video.name, ()) if suggestions.track == track.name else ()
            stored = (snapshot.lane(*key, layer) for layer in LAYERS)
            made_from = (*stored, video.excluded, guesses, track.classes if guesses else None)
            row = before.rows.get(key) if before else None
            if row is None or row.made_from != made_from:
                # Suggestions lag behind edits, so they may name a class that has just gone.
                lane = snapshot.shown(*key, guesses and tuple(guess for guess in guesses if guess.label in names))
                row = ShownLane(lane, np.array([s.start for s in lane]), np.array([s.end for s in lane]), made_from)
            rows[key] = row
    return Resolved(snapshot, project.analysis, rows, project.undo_title, project.redo_title, project.path)
