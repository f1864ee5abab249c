"""Importing label files."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from egoview.files import StrPath
from egoview.labels import Modifier, Segment
from egoview.labels.lanes import overlapping
from egoview.project.coding import Coding
from egoview.project.edits import unchecked_parts
from egoview.project.exchange.video_infos import identity_of, video_infos
from egoview.project.footage.library import Footage
from egoview.project.history import History
from egoview.project.snapshot import Snapshot

if TYPE_CHECKING:
    from egoview.formats import ImportPlan

_SAME_POINT_SECONDS = 0.001
"""Exports round times to milliseconds, so a point event comes back up to this far from where it is stored."""


class LabelImport:
    def __init__(self, history: History, footage: Footage, coding: Coding) -> None:
        self._history = history
        self._footage = footage
        self._coding = coding

    def plan_import(
        self,
        path: StrPath,
        *,
        video: str | None = None,
        tracks: Iterable[str] | None = None,
        frame_rate: float | None = None,
    ) -> "ImportPlan":
        """What importing a label file of any known format would do. `tracks` picks among the file's own."""
        from egoview import formats

        state, footage = (
            self._history.snapshot,
            {video.name: video for video in video_infos(self._history.snapshot, self._footage)},
        )
        plan = formats.plan_import(
            Path(path),
            # A video that cannot be read still counts, or a namesake would be given its labels.
            [footage.get(video.name) or identity_of(video) for video in state.videos],
            video=None if video is None else state.video(video).name,
            tracks=None if tracks is None else [tracks] if isinstance(tracks, str) else list(tracks),
            default_track=state.track().name,
            frame_rate=frame_rate,
            point_labels={(t.name, label.name) for t in state.tracks for label in t.classes if label.kind == "point"},
        )
        covered = {
            old.id
            for new in plan.segments
            if new.checked and not new.is_point
            for old in overlapping(state.lane(new.video, new.track, "checked"), new.start, new.end)
        }
        return replace(plan, covered=len(covered))

    def apply_import(self, plan: "ImportPlan") -> None:
        """Store a plan as one step. Checked rows replace what their time held, and drafts cover nothing checked.

        A draft that the project shows already is left as it is, so that it goes on following the model.
        """
        state = self._history.snapshot
        known = {s.track for s in plan.segments if not s.checked} & {track.name for track in state.tracks}
        shown = {
            _action(s) for track in known for switch in (False, True) for s in self._coding.of(state, track, switch)
        }
        with self._history.step("Import labels") as edit:
            for track in plan.tracks:
                edit.ensure_classes(track.classes, name := edit.ensure_track(track.name))
                for modifier in track.modifiers:
                    own = next((own for own in edit.state.track(name).modifiers if own.name == modifier.name), modifier)
                    asked = None if None in (own.labels, modifier.labels) else _merged(own.labels, modifier.labels)
                    edit.put_modifier(Modifier(own.name, _merged(own.values, modifier.values), asked), name)
            # The file's word on who labelled it and when stands: importing is not coding.
            rows = [replace(s, id="", track=s.track.strip(), edited=s.edited or edit.now) for s in plan.segments]
            rows = [replace(s, confirmed=True) if not s.checked and (s.note or s.modifiers) else s for s in rows]
            for name, label, point in dict.fromkeys((s.track, s.label, s.is_point) for s in rows):
                edit.ensure_class(label, edit.ensure_track(name), "point" if point else "state")
            for row in (row for row in rows if row.modifiers):
                edit.ensure_values(row.modifiers, row.label, row.track)
            edit.store((_snapped(row, state) for row in rows if row.checked), stamp=False)
            drafts = [
                replace(s, pinned=s.source != "cluster") for s in rows if not s.checked and _action(s) not in shown
            ]
            for label in dict.fromkeys(draft.label for draft in drafts):
                edit.store(unchecked_parts(edit, (draft for draft in drafts if draft.label == label)), stamp=False)

    def import_labels(
        self,
        path: StrPath,
        *,
        video: str | None = None,
        tracks: Iterable[str] | None = None,
        frame_rate: float | None = None,
    ) -> "ImportPlan":
        """Plan and apply an import. The plan's `problems` name the rows that were left out."""
        plan = self.plan_import(path, video=video, tracks=tracks, frame_rate=frame_rate)
        self.apply_import(plan)
        return plan


def _action(segment: Segment) -> tuple[object, ...]:
    """Equal for an action and its row in any export, where times are rounded."""
    from egoview.formats.values import milliseconds

    return segment.video, segment.track, segment.label, milliseconds(segment.start), milliseconds(segment.end)


def _snapped(row: Segment, state: Snapshot) -> Segment:
    """A point event takes the time of the stored one that it repeats, and so replaces it."""
    if not row.is_point:
        return row
    points, reach = state.lane(row.video, row.track, "points"), _SAME_POINT_SECONDS + 1e-9
    first, stop = (bisect_left(points, row.start + side, key=lambda point: point.start) for side in (-reach, reach))
    times = [point.start for point in points[first:stop] if point.label == row.label]
    time = min(times, key=lambda time: abs(time - row.start), default=row.start)
    return replace(row, start=time, end=time)


def _merged(*lists: Iterable[str] | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for own in lists for item in own or ()))
