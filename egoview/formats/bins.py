"""A row per time bin, for R and SPSS."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from egoview.errors import InputError
from egoview.formats.model import LabelSet, VideoInfo
from egoview.formats.names import identifier, unique_names
from egoview.formats.schemes import has_points
from egoview.formats.table import dump_table
from egoview.formats.values import dump_fingerprint
from egoview.labels import Segment, Track
from egoview.labels.spans import subtract, union

MAX_BINS = 2_000_000
_COLUMNS = ("video", "bin", "bin_start", "bin_end")

Parts = list[tuple[Segment, float]]
"""The segments in one bin, with the seconds of it that they fill."""


def render(labels: LabelSet, path: Path, bin_seconds: float) -> dict[Path, str]:
    """For each track: the label that fills most of the bin, with its source, share, status and modifiers."""
    if not 0 < bin_seconds < math.inf:
        raise InputError(f"A time bin must be longer than 0 seconds, not {bin_seconds}.")
    if sum(video.duration for video in labels.videos) / bin_seconds > MAX_BINS:
        raise InputError(f"Bins of {bin_seconds:g} s would make more than {MAX_BINS:,} rows. Choose longer ones.")
    fields = list(dict.fromkeys(name for video in labels.videos for name in video.fields))
    wanted = [*_COLUMNS, *(t.name + part for t in labels.tracks for part in ("", "_source", "_share")), *fields]
    with_points = {track.name for track in labels.tracks if has_points(track)}
    for track in labels.tracks:
        details = ["status", *(modifier.name for modifier in track.modifiers), *["points"] * has_points(track)]
        wanted += [f"{track.name}_{part}" for part in details]
    places = map(str, range(len(wanted)))
    header = unique_names(places, lambda place: identifier(wanted[int(place)]), reserved=["fingerprint"])
    rows = (row for video in labels.videos for row in _rows(labels, video, bin_seconds, fields, with_points))
    return {path: dump_table([*header.values(), "fingerprint"], rows)}


def _rows(
    labels: LabelSet, video: VideoInfo, width: float, fields: list[str], with_points: set[str]
) -> Iterator[list[object]]:
    count = math.ceil(video.duration / width - 1e-6)
    bins = _binned(labels.of(video), width, count)
    excluded = union(video.excluded)
    for index in range(count):
        start, end = round(index * width, 6), round(min((index + 1) * width, video.duration), 6)
        if subtract((start, end), excluded):
            cells = [
                _cells(t, bins.get((t.name, index), []), end - start, t.name in with_points) for t in labels.tracks
            ]
            yield [
                *(video.name, index + 1, start, end),
                *(cell for main, _ in cells for cell in main),
                *map(video.fields.get, fields),
                *(cell for _, details in cells for cell in details),
                dump_fingerprint(video.fingerprint),
            ]


def _binned(segments: list[Segment], width: float, count: int) -> dict[tuple[str, int], Parts]:
    """By track and bin."""
    bins = defaultdict(list)
    for segment in segments:
        if segment.is_point:
            bins[segment.track, min(int(segment.start / width + 1e-6), count - 1)].append((segment, 0.0))
        for index in range(int(segment.start / width), math.ceil(segment.end / width)):
            seconds = min(segment.end, (index + 1) * width) - max(segment.start, index * width)
            if seconds > 1e-6:
                bins[segment.track, index].append((segment, seconds))
    return bins


def _cells(track: Track, parts: Parts, length: float, with_points: bool) -> tuple[list[object], list[object]]:
    """The commonest label with its source and share; then its status and modifiers, and the point events."""
    points = ["|".join(segment.label for segment, _ in parts if segment.is_point)] * with_points
    seconds: defaultdict[str, float] = defaultdict(float)
    for segment, filled in parts:
        if filled:
            seconds[segment.label] += filled
    if not seconds:
        return ["", "", ""], ["", *[""] * len(track.modifiers), *points]
    label = max(seconds, key=seconds.__getitem__)
    own = [segment for segment, _ in sorted(parts, key=lambda part: -part[1]) if segment.label == label]
    status = "checked" if all(segment.checked for segment in own) else "draft"
    return (
        [label, " ".join(sorted({segment.source for segment in own})), round(seconds[label] / length, 3)],
        [status, *(own[0].modifiers.get(modifier.name) for modifier in track.modifiers), *points],
    )
