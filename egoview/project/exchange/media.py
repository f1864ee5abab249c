"""Exports that hold footage or features rather than labels."""

import csv
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from egoview.formats import Exported, Exporter, LabelSet, VideoInfo, safe_names
from egoview.formats.folders import Content, file_hash
from egoview.formats.plain_csv import tabulate
from egoview.formats.table import dump_table
from egoview.formats.writing import prepared
from egoview.labels import Segment
from egoview.labels.sampling import covering
from egoview.progress import Tick
from egoview.project.analysis.result import Analysis
from egoview.video import Video, write_clip

_TABLE = "clips.csv"
_OLD_COLUMNS = ("video", "start", "end", "label", "source", "track", "file")
_CLIPS = "* [0-9]*.[0-9][0-9][0-9]-[0-9]*.[0-9][0-9][0-9] *.mp4"


def write_features(analysis: Analysis, videos: Sequence[VideoInfo], folder: Path, exporter: Exporter) -> Exported:
    """For each video, NAME.features.npy (moments, features) and NAME.times.npy (moments, 2): start and end."""
    moments, stems = analysis.moments, safe_names(video.name for video in videos)

    def save_features(rows: NDArray[np.intp], path: Path) -> None:
        np.save(path, analysis.embedding[rows].astype(np.float32))

    def save_times(rows: NDArray[np.intp], path: Path) -> None:
        np.save(path, np.stack([moments.start[rows], moments.end[rows]], axis=1))

    files: dict[Path, Content] = {}
    for video in videos:
        if len(rows := _kept_rows(analysis, video)):
            files[folder / f"{stems[video.name]}.features.npy"] = partial(save_features, rows)
            files[folder / f"{stems[video.name]}.times.npy"] = partial(save_times, rows)
    return exporter.replace_export("npy", folder, files, lookalikes=("*.features.npy", "*.times.npy"))


def frame_features(analysis: Analysis, videos: Sequence[VideoInfo]) -> dict[str, Content]:
    """For each analysed video, an array (features, frames). A frame has those of the moment that it starts in.

    Frames in time that is excluded or damaged have zeros.
    """

    def save(video: VideoInfo, rows: NDArray[np.intp], path: Path) -> None:
        at = covering(analysis.moments.start[rows], analysis.moments.end[rows], video.edges[:-1])
        header = {"descr": "<f4", "fortran_order": False, "shape": (analysis.embedding.shape[1], video.frames)}
        # Feature by feature, since the whole array for a day's video would take a gigabyte.
        with path.open("wb") as file:
            np.lib.format.write_array_header_1_0(file, header)
            for feature in analysis.embedding[rows].T:
                file.write(np.append(feature, 0).astype("<f4")[at].tobytes())

    return {video.name: partial(save, video, rows) for video in videos if len(rows := _kept_rows(analysis, video))}


def _kept_rows(analysis: Analysis, video: VideoInfo) -> NDArray[np.intp]:
    """The video's moments that hold no frame of excluded time."""
    moments, own = analysis.moments, analysis.moments.rows(video.name)
    first, last = (times[own] for times in moments.reach)
    kept = analysis.visible[own].copy()
    for start, end in video.excluded_frames:
        kept &= (last <= start + 1e-6) | (first >= end - 1e-6)
    rows: NDArray[np.intp] = own.start + np.flatnonzero(kept)
    return rows


def write_clips(
    labels: LabelSet, open_video: Callable[[str], Video], folder: Path, exporter: Exporter, tick: Tick
) -> Exported:
    """A clip per action in a folder per label, and clips.csv, which lists them."""
    actions = [segment for segment in labels.segments if not segment.is_point]
    kept, problems = prepared(replace(labels, segments=actions), whole_frames=True)
    names = safe_names((segment.label for segment in kept.segments), reserved=[_TABLE])
    tracks = safe_names((segment.track for segment in kept.segments), reserved=[_TABLE])
    stems = safe_names(segment.video for segment in kept.segments)
    in_use = ExitStack()

    @lru_cache(maxsize=1)
    def opened(name: str) -> Video:
        in_use.close()
        return in_use.enter_context(open_video(name))

    def write(number: int, video: VideoInfo, segment: Segment, path: Path) -> None:
        def report(*_: object) -> None:
            tick("Writing clips", number, len(kept.segments))

        write_clip(opened(video.name), segment.start, segment.end, path, report, excluded=video.excluded)

    files: dict[Path, Content] = {}
    places = []
    for video in kept.videos:
        for s in kept.of(video):
            place = Path(tracks[s.track] if len(tracks) > 1 else "", names[s.label])
            place /= f"{stems[s.video]} {s.start:09.3f}-{s.end:09.3f} {s.source}.mp4"
            files[folder / place] = partial(write, len(files), video, s)
            places.append(place.as_posix())
    files[folder / _TABLE] = dump_table(*tabulate(kept, {"file": places})).encode(errors="replace")
    with in_use:
        unlisted = _clips_without_manifest(folder, labels.segments)
        lookalikes = (f"*/{_CLIPS}", f"*/*/{_CLIPS}")
        exported = exporter.replace_export("clips", folder, files, lookalikes=lookalikes, unlisted=unlisted)
    exported.problems += problems
    return exported


def _clips_without_manifest(folder: Path, segments: Sequence[Segment]) -> dict[str, str]:
    """The files of an export by version 0.1.0, from its table, with the hashes of those that are safe to delete.

    The export is this project's if they share a segment. A clip that is newer than the table was edited.
    """
    table = folder / _TABLE
    try:
        with table.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        if tuple(header) != _OLD_COLUMNS:
            return {}
        spans = {(str(s.start), str(s.end), s.label) for s in segments}
        ours, written = any(tuple(row[1:4]) in spans for row in rows), table.stat().st_mtime
        paths = {
            name: folder / name for name in (_TABLE, *(row[-1] for row in rows if row and row[-1].endswith(".mp4")))
        }
        return {
            name: file_hash(path) if ours and path.stat().st_mtime <= written else ""
            for name, path in paths.items()
            if path.is_file()
        }
    except (OSError, ValueError, csv.Error):
        return {}
