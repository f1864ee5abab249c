"""Labels in and out."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from egoview.errors import InputError, VideoError, explained
from egoview.files import StrPath
from egoview.labels import LabelClass, Modifier, Segment, Track
from egoview.labels.colours import colour_at
from egoview.labels.lanes import overlapping
from egoview.progress import Tick, ignore_tick
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.clustering import ClusterQueries
from egoview.project.coding import Coding
from egoview.project.edits import unchecked_parts
from egoview.project.exchange.outputs import checked_output
from egoview.project.footage.library import Footage
from egoview.project.footage.places import current_name
from egoview.project.history import History
from egoview.project.snapshot import Snapshot, VideoEntry
from egoview.project.storage.folder import OWN_NAMES

if TYPE_CHECKING:
    from egoview.formats import Exported, ImportPlan, VideoIdentity, VideoInfo

MEDIA_FORMATS = {"clips": "A clip per action, in a folder per label", "npy": "Features and timestamps for NumPy"}
_SAME_POINT_SECONDS = 0.001
"""Exports round times to milliseconds, so a point event comes back up to this far from where it is stored."""


class LabelFiles:
    def __init__(
        self, history: History, footage: Footage, runner: AnalysisRunner, clusters: ClusterQueries, coding: Coding
    ) -> None:
        self._history = history
        self._footage = footage
        self._runner = runner
        self._clusters = clusters
        self._coding = coding

    def export(
        self,
        path: StrPath,
        format: str | None = None,
        *,
        clusters: int | None = None,
        splits: Sequence[int] = (),
        suggested: bool | None = False,
        checked_only: bool = False,
        tracks: Iterable[str] | None = None,
        bin_seconds: float = 1.0,
        overwrite: bool = False,
        tick: Tick = ignore_tick,
    ) -> "Exported":
        """Write the labels of all tracks, or of those given, or that many `clusters`. Returns the files written.

        `suggested` adds the suggestions, and None follows each track's switch. `checked_only` leaves out all drafts.
        Without a `format`, the path's suffix names it. This project's last export there in that format is replaced
        as a whole. A file that was edited since, or is not from that export, is lost only with `overwrite`.
        The list's `problems` name what was left out, and its `removed` the files that were deleted.
        """
        from egoview import formats
        from egoview.project.exchange import media

        state, path = self._history.snapshot, self.checked_output(path)
        format = format or path.suffix.lower().removeprefix(".")
        if format not in (*formats.FORMATS, *MEDIA_FORMATS):
            raise InputError(
                f"The format must be one of {', '.join([*formats.FORMATS, *MEDIA_FORMATS])}, not {format!r}."
            )
        if clusters is not None and (suggested or checked_only or tracks):
            raise InputError("Clusters have neither tracks nor suggestions. Export either clusters or labels.")
        # A project that was never opened for writing has no id yet, and is known by where it lies.
        owners = list(filter(None, (self._history.setting("id"), ascii(str(self._history.folder.path)))))
        protected = [
            *(self._history.folder.path / name for name in OWN_NAMES),
            *(file for v in state.videos for file in v.files),
        ]
        exporter = formats.Exporter(owners, protected, overwrite)
        with explained(f"write {path}"):
            if format == "npy":
                return media.write_features(self._runner.finished_analysis(), self._video_infos(), path, exporter)
            if clusters is None:
                chosen = state.tracks if tracks is None else tuple(map(state.track, dict.fromkeys(_names(tracks))))
                codings = (self._coding.of(state, track.name, False if checked_only else suggested) for track in chosen)
                segments = [s for coding in codings for s in coding if s.checked or not checked_only]
            else:
                segments = self._clusters.clusters(clusters, splits=splits)
                numbers = sorted({int(segment.label) for segment in segments})
                classes = tuple(LabelClass(str(number), colour_at(number - 1)) for number in numbers)
                chosen = (Track(state.track().name, classes),)
            footage = [self._with_sound(video) if format == "boris" else video for video in self._video_infos()]
            title = current_name(self._history.folder.path, state.videos, self._history.folder.store)
            labels = formats.LabelSet(title, footage, chosen, segments)
            if format == "clips":
                exported = media.write_clips(labels, self._footage.open_video, path, exporter, tick)
            else:
                exported = formats.write(format, labels, path, bin_seconds=bin_seconds, exporter=exporter)
        exported.problems += self._footage_problems(format, {info.name for info in footage}, segments)
        return exported

    def _footage_problems(self, format: str, written: set[str], segments: Sequence[Segment]) -> Iterator[str]:
        from egoview.formats import FORMATS

        links = format in FORMATS and FORMATS[format].links
        for video in self._history.snapshot.videos:
            if video.name not in written:
                yield f"{video.name} is left out: it cannot be read, and has no labels."
            elif links and (status := self._footage.footage_status(video.name)) != "ready":
                yield f"The export points to {video.files[0]}, where the footage of {video.name} is {status}."
            for start, end in self._runner.damage.of(video) if format == "clips" else ():
                if any(s.video == video.name and s.start < end and start < s.end for s in segments):
                    yield f"{video.name} is damaged from {start:.1f} to {end:.1f} s, so its clips lack pictures there."

    def checked_output(self, path: StrPath) -> Path:
        """The path, unless writing there would replace any video, or a part of the project."""
        return checked_output(path, self._history)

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

        state, footage = self._history.snapshot, {video.name: video for video in self._video_infos()}
        plan = formats.plan_import(
            Path(path),
            # A video that cannot be read still counts, or a namesake would be given its labels.
            [footage.get(video.name) or identity_of(video) for video in state.videos],
            video=None if video is None else state.video(video).name,
            tracks=None if tracks is None else _names(tracks),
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

    def save_summary(self, path: StrPath, *, suggested: bool | None = False, track: str | None = None) -> None:
        """Write `summary` as a CSV, whose video is empty in the rows over all videos."""
        from egoview.formats import write_table

        rows = [
            (
                tally.video or "",
                tally.track,
                tally.label,
                round(tally.seconds, 3),
                tally.count,
                round(tally.mean_seconds, 3),
            )
            for tally in self._coding.summary(suggested=suggested, track=track)
        ]
        write_table(self.checked_output(path), ("video", "track", "label", "seconds", "count", "mean_seconds"), rows)

    def _video_infos(self) -> list["VideoInfo"]:
        from egoview.formats import VideoInfo

        footage = []
        state = self._history.snapshot
        for video in state.videos:
            try:
                table = self._footage.frame_table(video.name)
            except VideoError:
                # Labelling builds the table, so a video that vanished before that has no labels to write.
                if any(key[0] == video.name for key in state.lanes):
                    raise
                continue
            starts = table.edges[table.chapters[:, 0]].tolist()
            footage.append(
                VideoInfo(
                    video.name,
                    video.files,
                    table.edges,
                    video.size,
                    video.fields,
                    video.excluded,
                    starts,
                    fingerprint=video.content,
                    former_fingerprints=video.former_contents,
                )
            )
        return footage

    def _with_sound(self, footage: "VideoInfo") -> "VideoInfo":
        """Only the files tell whether there is sound, and an export does without them if they are away."""
        with suppress(VideoError), self._footage.open_video(footage.name) as video:
            return replace(footage, has_audio=video.facts.has_audio)
        return footage


def identity_of(video: VideoEntry) -> "VideoIdentity":
    from egoview.formats import VideoIdentity

    return VideoIdentity(video.name, video.files, fingerprint=video.content, former_fingerprints=video.former_contents)


def _names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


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
