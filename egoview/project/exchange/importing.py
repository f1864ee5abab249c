"""Importing labels, from files or from another project."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from egoview.errors import InputError
from egoview.files import StrPath
from egoview.labels import Segment
from egoview.labels.lanes import overlapping
from egoview.project.coding import Coding
from egoview.project.edits import unchecked_parts
from egoview.project.exchange.colleagues import read_project
from egoview.project.exchange.covering import Covering
from egoview.project.exchange.video_infos import identity_of, video_infos
from egoview.project.footage.library import Footage
from egoview.project.history import History
from egoview.project.schemes import Schemes
from egoview.project.snapshot import Snapshot
from egoview.project.storage.folder import is_project
from egoview.project.transaction import Transaction, clean_name
from egoview.wording import counted

if TYPE_CHECKING:
    from egoview.formats import ImportPlan, MappingSource


class ImportOptions(TypedDict, total=False):
    video: str | None
    tracks: Iterable[str] | None
    frame_rate: float | None
    mapping: "MappingSource"
    video_start: float | str | None
    into: str | None
    coder: str | None
    merge_case: bool


class WouldReplace(InputError):
    """An import would replace checked work, and nobody has said that it may."""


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
        mapping: "MappingSource" = None,
        video_start: float | str | None = None,
        into: str | None = None,
        coder: str | None = None,
        merge_case: bool = False,
    ) -> "ImportPlan":
        """What importing a label file, a folder of them or another project would do.

        `tracks` picks among the source's own, and a single one can go `into` any track, old or new. With a `coder`,
        they become that coder's second codings. `mapping` says what a table's columns mean, as a dictionary or a saved
        file. `video_start` is the time in the file at which the video starts. `merge_case` makes Stir and stir one.
        """
        from egoview import formats
        from egoview.formats.player_time import unknown_delays

        state = self._history.snapshot
        footage = {video.name: video for video in video_infos(state, self._footage)}
        content, theirs = read_project(Path(path)) if is_project(path) else (None, {})
        plan = formats.plan_import(
            Path(path),
            # A video that cannot be read still counts, or a namesake would be given its labels.
            [footage.get(video.name) or identity_of(video) for video in state.videos],
            video=None if video is None else state.video(video).name,
            tracks=None if tracks is None else [tracks] if isinstance(tracks, str) else list(tracks),
            default_track=state.track().name,
            frame_rate=frame_rate,
            mapping=mapping,
            video_start=video_start,
            into=None if into is None else clean_name(into, "track"),
            second=coder is not None,
            merge_case=merge_case,
            schemes=state.tracks,
            content=content,
        )
        labelled = map(footage.__getitem__, dict.fromkeys(row.video for row in plan.segments))
        problems = (*plan.problems, *unknown_delays(plan.format, labelled))
        plan = replace(plan, problems=problems, second_codings=_second_codings(plan, state, theirs, coder))
        rows = _routed(plan, state)
        return replace(
            plan, covered=self._sorted_out(plan, rows, state)[1], covered_drafts=self._covered_drafts(rows, state)
        )

    def apply_import(self, plan: "ImportPlan", *, replace: bool = False) -> None:
        """Store a plan as one step. It may change the project's checked actions only with `replace`.

        Rows that repeat what the project has change nothing, and drafts cover nothing checked.
        """
        with self._history.step("Import labels") as edit:
            before = edit.state
            self._add_schemes(edit, plan)
            rows = _routed(plan, edit.state)
            checked, covered = self._sorted_out(plan, rows, before)
            if covered and not replace:
                raise WouldReplace(
                    f"The import would change {counted(covered, 'checked action')}. Keep both as a second coding "
                    "(--coder NAME, coder=), put it in another track (--into TRACK, into=), or replace them "
                    "(--replace, replace=True)."
                )
            known = {s.track for s in rows if not s.checked} & {track.name for track in before.tracks}
            shown = {
                _action(s)
                for track in known
                for switch in (False, True)
                for s in self._coding.of(before, track, switch)
            }
            # A draft that the project shows already is left as it is, so that it goes on following the model.
            _store(edit, checked, [row for row in rows if not row.checked and _action(row) not in shown])

    def import_labels(self, path: StrPath, *, replace: bool = False, **options: Unpack[ImportOptions]) -> "ImportPlan":
        """Plan an import with the options of `plan_import`, and apply it. Its `problems` name what was left out."""
        plan = self.plan_import(path, **options)
        self.apply_import(plan, replace=replace)
        return plan

    def _sorted_out(self, plan: "ImportPlan", rows: list[Segment], state: Snapshot) -> tuple[list[Segment], int]:
        from egoview.formats import FORMATS

        by_frame = plan.format in FORMATS and FORMATS[plan.format].by_frame
        frames = cache(self._footage.frame_table) if by_frame else None
        return Covering(state, frames, details=plan.format != "srt").sorted_out(row for row in rows if row.checked)

    def _covered_drafts(self, rows: list[Segment], state: Snapshot) -> int:
        drafts: dict[tuple[str, str], list[Segment]] = {}
        for track in {row.track for row in rows} & {track.name for track in state.tracks}:
            for own in (s for s in self._coding.of(state, track, False) if not s.checked and not s.is_point):
                drafts.setdefault((own.video, track), []).append(own)
        lanes = {key: tuple(own) for key, own in drafts.items()}
        pairs = (
            (row, old) for row in rows for old in overlapping(lanes.get((row.video, row.track), ()), row.start, row.end)
        )
        return len({old.id for row, old in pairs if not row.is_point and _action(row) != _action(old)})

    def _add_schemes(self, edit: Transaction, plan: "ImportPlan") -> None:
        from egoview.formats.schemes import merged_modifiers

        for track in plan.tracks:
            first, coder = plan.second_codings.get(track.name, (track.name, ""))
            name = edit.ensure_track(first)
            if coder and all(coding.coder != coder for coding in edit.state.codings(name)):
                Schemes(self._history).add_second_coding(coder, name)
            edit.ensure_classes(track.classes, name)
            for modifier in merged_modifiers([*edit.state.track(name).modifiers, *track.modifiers]):
                edit.put_modifier(modifier, name)


def _second_codings(
    plan: "ImportPlan", state: Snapshot, theirs: Mapping[str, tuple[str, str]], coder: str | None
) -> dict[str, tuple[str, str]]:
    """Those of another project stay what they are. With a `coder`, the other tracks become that coder's."""
    ours = {track.name: (state.codings(track.name)[0].name, track.coder) for track in state.tracks}
    codings = {track.name: theirs[track.name] for track in plan.tracks if track.name in theirs}
    if coder is not None:
        free = [track.name for track in plan.tracks if track.name not in codings]
        # Beside its first coding, a second one keeps its coder. Alone, it is what the user calls the coder's.
        firsts = {name: ours.get(name, (name, "")) for name in free}
        codings |= {
            name: (first, own if own and first in free else clean_name(coder, "coder"))
            for name, (first, own) in firsts.items()
        }
    if len(set(codings.values())) < len(codings):
        raise InputError(f"Two of the tracks would be the same coder's second coding. Pick among {', '.join(codings)}.")
    return codings


def _routed(plan: "ImportPlan", state: Snapshot) -> list[Segment]:
    """The plan's rows under their tracks' names in the project. A second coding that is still to be made has none."""
    existing = {(state.codings(track.name)[0].name, track.coder): track.name for track in state.tracks}
    rows = []
    for row in plan.segments:
        if coding := plan.second_codings.get(row.track):
            row = replace(row, track=existing.get(coding, ""), coder=coding[1])
        rows.append(replace(row, confirmed=True) if not row.checked and (row.note or row.modifiers) else row)
    return rows


def _store(edit: Transaction, checked: list[Segment], drafts: list[Segment]) -> None:
    # The file's word on who labelled it and when stands: importing is not coding.
    checked, drafts = ([replace(s, id="", edited=s.edited or edit.now) for s in own] for own in (checked, drafts))
    for track, label, point in dict.fromkeys((s.track, s.label, s.is_point) for s in (*checked, *drafts)):
        edit.ensure_class(label, track, "point" if point else "state")
    for row in (row for row in checked if row.modifiers):
        edit.ensure_values(row.modifiers, row.label, row.track)
    edit.store(checked, stamp=False)
    drafts = [replace(s, pinned=s.source != "cluster") for s in drafts]
    for label in dict.fromkeys(draft.label for draft in drafts):
        edit.store(unchecked_parts(edit, (draft for draft in drafts if draft.label == label)), stamp=False)


def _action(segment: Segment) -> tuple[object, ...]:
    """Equal for an action and its row in any export, where times are rounded."""
    from egoview.formats.values import milliseconds

    return segment.video, segment.track, segment.label, milliseconds(segment.start), milliseconds(segment.end)
