"""A project as the views draw it, prepared on the writer's thread."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from egoview.labels.draft import Prediction
from egoview.labels.lanes import Lane, erase
from egoview.project import Analysis, Project, Snapshot

Predictions = Mapping[str, Mapping[str, Prediction]]
"""By track id, then by video."""


class ShownLane:
    """The actions that show in one video and track. The same object for as long as they stay the same."""

    def __init__(self, segments: Lane, made_from: tuple[object, ...] = (), plain: "ShownLane | None" = None) -> None:
        self.segments = segments
        self.starts, self.ends = np.array([s.start for s in segments]), np.array([s.end for s in segments])
        self.made_from = made_from
        """The inputs, to tell whether the lane must be resolved again."""
        self.checked_seconds = 0.0
        """Checked blanks count, and excluded time does not."""
        self._plain = plain

    @property
    def plain(self) -> "ShownLane":
        """The lane without suggestions."""
        return self._plain or self

    @cached_property
    def labelled_seconds(self) -> float:
        """Suggestions do not count."""
        return float((self.plain.ends - self.plain.starts).sum())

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


def resolve(project: Project, predictions: Predictions, concealed: bool, before: Resolved | None) -> Resolved:
    """The project as it is now. Rows that did not change are taken over from `before`."""
    snapshot, rows = project.snapshot, {}
    for track in snapshot.tracks:
        suggested = track.suggestions and not concealed
        predicted = predictions.get(track.id, {}) if snapshot.needs_model(track.name, suggested) else {}
        for video in snapshot.videos:
            key, prediction = (video.name, track.name), predicted.get(video.name)
            evidence = snapshot.evidence(*key)
            made_from = (evidence._replace(contested=set(evidence.contested)), prediction, suggested, track.classes)
            row = before.rows.get(key) if before else None
            if row is None or row.made_from != made_from:
                plain = ShownLane(snapshot.actions(*key, prediction, False)) if suggested else None
                row = ShownLane(snapshot.actions(*key, prediction, suggested), made_from, plain)
                row.checked_seconds = sum(s.end - s.start for s in erase(evidence.checked, evidence.excluded))
            rows[key] = row
    return Resolved(snapshot, project.analysis, rows, project.undo_title, project.redo_title, project.path)
