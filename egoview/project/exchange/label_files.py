"""Exporting labels."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from egoview.errors import InputError, VideoError, explained
from egoview.files import StrPath
from egoview.labels import LabelClass, Segment, Track
from egoview.labels.colours import muted_colour_at
from egoview.progress import Tick, ignore_tick
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.clustering import ClusterQueries
from egoview.project.coding import Coding
from egoview.project.exchange.outputs import checked_output
from egoview.project.exchange.video_infos import video_infos
from egoview.project.footage.library import Footage
from egoview.project.footage.places import current_name
from egoview.project.history import History
from egoview.project.storage.folder import OWN_NAMES

if TYPE_CHECKING:
    from egoview.formats import Exported, VideoInfo

MEDIA_FORMATS = {"clips": "A clip per action, in a folder per label", "npy": "Features and timestamps for NumPy"}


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
        features: bool = False,
        overwrite: bool = False,
        tick: Tick = ignore_tick,
    ) -> "Exported":
        """Write the labels of all tracks, or of those given, or that many `clusters`. Returns the files written.

        `suggested` adds the suggestions, and None follows each track's switch. `checked_only` leaves out all drafts.
        `features` adds each frame's features and the splits to an `mstcn` export, so that MS-TCN can train on it.
        Without a `format`, the path's suffix names it. This project's last export there in that format is replaced
        as a whole. A file that was edited since, or is not from that export, is lost only with `overwrite`.
        The list's `problems` name what was left out, and its `removed` the files that were deleted.
        """
        from egoview import formats
        from egoview.formats.player_time import unknown_delays
        from egoview.project.exchange import media

        state, path = self._history.snapshot, self.checked_output(path)
        format = format or path.suffix.lower().removeprefix(".")
        if format not in (*formats.FORMATS, *MEDIA_FORMATS):
            raise InputError(
                f"The format must be one of {', '.join([*formats.FORMATS, *MEDIA_FORMATS])}, not {format!r}."
            )
        if clusters is not None and (suggested or checked_only or tracks):
            raise InputError("Clusters have neither tracks nor suggestions. Export either clusters or labels.")
        if features and not (format in formats.FORMATS and formats.FORMATS[format].with_features):
            raise InputError(f"Features go with the mstcn format, not with {format}. The npy format has them alone.")
        # A project that was never opened for writing has no id yet, and is known by where it lies.
        owners = list(filter(None, (self._history.setting("id"), ascii(str(self._history.folder.path)))))
        protected = [
            *(self._history.folder.path / name for name in OWN_NAMES),
            *(file for v in state.videos for file in v.files),
        ]
        exporter = formats.Exporter(owners, protected, overwrite)
        with explained(f"write {path}"):
            if format == "npy":
                return media.write_features(
                    self._runner.finished_analysis(), video_infos(state, self._footage), path, exporter
                )
            if clusters is None:
                chosen = state.tracks if tracks is None else tuple(map(state.track, dict.fromkeys(_names(tracks))))
                codings = (self._coding.of(state, track.name, False if checked_only else suggested) for track in chosen)
                segments = [s for coding in codings for s in coding if s.checked or not checked_only]
            else:
                segments = self._clusters.clusters(clusters, splits=splits)
                numbers = sorted({int(segment.label) for segment in segments})
                classes = tuple(LabelClass(str(number), muted_colour_at(number - 1)) for number in numbers)
                chosen = (Track(state.track().name, classes),)
            footage = [
                self._with_sound(video) if format == "boris" else video for video in video_infos(state, self._footage)
            ]
            title = current_name(self._history.folder.path, state.videos, self._history.folder.store)
            labels = formats.LabelSet(title, footage, chosen, segments)
            if format == "clips":
                exported = media.write_clips(labels, self._footage.open_video, path, exporter, tick)
            else:
                arrays = media.frame_features(self._runner.finished_analysis(), footage) if features else None
                exported = formats.write(
                    format, labels, path, bin_seconds=bin_seconds, exporter=exporter, features=arrays
                )
                if arrays is not None:
                    lacking = (video.name for video in footage if video.name not in arrays)
                    exported.problems += [f"{name} is not analysed, so it has no features." for name in lacking]
        exported.problems += unknown_delays(format, (video for video in footage if labels.of(video)))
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

    def _with_sound(self, footage: "VideoInfo") -> "VideoInfo":
        """Only the files tell whether there is sound, and an export does without them if they are away."""
        with suppress(VideoError), self._footage.open_video(footage.name) as video:
            return replace(footage, has_audio=video.facts.has_audio)
        return footage


def _names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
