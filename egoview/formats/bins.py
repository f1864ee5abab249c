"""A row per time bin, for R and SPSS."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from egoview.errors import InputError
from egoview.formats.model import LabelSet, VideoInfo
from egoview.formats.names import identifier, unique_names
from egoview.formats.table import dump_table
from egoview.formats.values import dump_fingerprint
from egoview.labels import Segment
from egoview.labels.spans import subtract, union

MAX_BINS = 2_000_000
_COLUMNS = ("video", "bin", "bin_start", "bin_end")
_EMPTY = ("", "", "")


def render(labels: LabelSet, path: Path, bin_seconds: float) -> dict[Path, str]:
    """For each track: the label that fills most of the bin, its source, and the share of the bin that it fills."""
    if not 0 < bin_seconds < math.inf:
        raise InputError(f"A time bin must be longer than 0 seconds, not {bin_seconds}.")
    if sum(video.duration for video in labels.videos) / bin_seconds > MAX_BINS:
        raise InputError(f"Bins of {bin_seconds:g} s would make more than {MAX_BINS:,} rows. Choose longer ones.")
    fields = list(dict.fromkeys(name for video in labels.videos for name in video.fields))
    wanted = [*_COLUMNS, *(t.name + part for t in labels.tracks for part in ("", "_source", "_share")), *fields]
    places = map(str, range(len(wanted)))
    header = unique_names(places, lambda place: identifier(wanted[int(place)]), reserved=["fingerprint"])
    rows = (
        [*row, *(video.fields.get(name) for name in fields), dump_fingerprint(video.fingerprint)]
        for video in labels.videos
        for row in _rows(labels, video, bin_seconds)
    )
    return {path: dump_table([*header.values(), "fingerprint"], rows)}


def _rows(labels: LabelSet, video: VideoInfo, width: float) -> Iterator[list[object]]:
    tracks = [_shares([s for s in labels.of(video) if s.track == track.name], width) for track in labels.tracks]
    excluded = union(video.excluded)
    for index in range(math.ceil(video.duration / width - 1e-6)):
        start, end = round(index * width, 6), round(min((index + 1) * width, video.duration), 6)
        if subtract((start, end), excluded):
            cells = (cell for track in tracks for cell in _commonest(track.get(index), end - start))
            yield [video.name, index + 1, start, end, *cells]


def _shares(segments: list[Segment], width: float) -> dict[int, list[tuple[Segment, float]]]:
    """The segments in each bin, with the seconds that they fill."""
    bins = defaultdict(list)
    for segment in segments:
        for index in range(int(segment.start / width), math.ceil(segment.end / width)):
            seconds = min(segment.end, (index + 1) * width) - max(segment.start, index * width)
            if seconds > 1e-6:
                bins[index].append((segment, seconds))
    return bins


def _commonest(parts: list[tuple[Segment, float]] | None, length: float) -> tuple[object, ...]:
    if not parts:
        return _EMPTY
    sources: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for segment, seconds in parts:
        sources[segment.label][segment.source] += seconds
    label = max(sources, key=lambda name: sum(sources[name].values()))
    return label, " ".join(sorted(sources[label])), round(sum(sources[label].values()) / length, 3)
