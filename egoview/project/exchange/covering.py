"""What imported rows would do to the work that a project holds."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

from egoview.frames import FrameTimes
from egoview.labels import Segment
from egoview.labels.lanes import Lane, erase, overlapping
from egoview.project.snapshot import Snapshot

_SAME_SECONDS = 0.0051
"""A spreadsheet may round times to hundredths, so an edge comes back up to this far from where it is stored."""


class Covering:
    """Compares rows with the checked actions and point events, as an export would show them.

    `frames` is given for a format that counts whole frames. Without `details`, the format has no notes or modifiers.
    """

    def __init__(self, state: Snapshot, frames: Callable[[str], FrameTimes] | None, *, details: bool) -> None:
        self._state, self._frames, self._details = state, frames, details
        self._checked = cache(self._shown)

    def sorted_out(self, rows: Iterable[Segment]) -> tuple[list[Segment], int]:
        """The checked rows that say something new, and how many stored actions they would replace or change."""
        new: list[Segment] = []
        covered: set[str] = set()
        coded = {(video, track) for video, track, _ in self._state.lanes}
        for row in rows:
            if (row.video, row.track) not in coded:
                new.append(row)
                continue
            if (old := self._repeated(row)) is None:
                new.append(row)
                if not row.is_point:
                    covered |= {s.id for s in overlapping(self._checked(row.video, row.track), row.start, row.end)}
                continue
            # BORIS gives the video's fields back as each action's attributes.
            fields = self._state.video(row.video).fields
            attributes = {
                **old.attributes,
                **{key: own for key, own in row.attributes.items() if fields.get(key) != own},
            }
            if self._details and (_details(old) != _details(row) or attributes != old.attributes):
                new.append(replace(old, note=row.note, modifiers=row.modifiers, attributes=attributes))
                if not (_details(old) <= _details(row) and old.attributes.items() <= attributes.items()):
                    covered.add(old.id)
        return new, len(covered)

    def _shown(self, video: str, track: str) -> Lane:
        holes = list(self._state.video(video).excluded)
        if self._frames and holes:
            table = self._frames(video)
            touched = filter(None, (table.frames_touching(*hole) for hole in holes))
            holes += [(table.edges.item(run.start), table.edges.item(run.stop)) for run in touched]
        return erase(self._state.lane(video, track, "checked"), holes, same_id=True)

    def _repeated(self, row: Segment) -> Segment | None:
        """The stored action that has this row's label and times."""
        table = self._frames(row.video) if self._frames else None
        if row.is_point:
            low, high = row.start - _SAME_SECONDS, row.start + _SAME_SECONDS
            if table:
                low, high = table.edges[table.index_at(row.start) :][:2].tolist()
            points = self._state.lane(row.video, row.track, "points")
            first, stop = (bisect_left(points, time, key=lambda point: point.start) for time in (low - 1e-6, high))
            near = (point for point in points[first:stop] if point.label == row.label)
            return min(near, key=lambda point: abs(point.start - row.start), default=None)
        for old in overlapping(self._checked(row.video, row.track), row.start, row.end):
            same_frames = table and table.frames_in(old.start, old.end) == table.frames_in(row.start, row.end)
            same_times = max(abs(old.start - row.start), abs(old.end - row.end)) <= _SAME_SECONDS
            if old.label == row.label and (same_times or same_frames):
                return old
        return None


def _details(segment: Segment) -> set[tuple[str, str]]:
    """Blind to spacing, which other tools change unasked."""
    return {
        (name, " ".join(text.split()))
        for name, text in (("", segment.note), *segment.modifiers.items())
        if text.strip()
    }
