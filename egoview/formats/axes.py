"""A label file's own time axis, laid along the project's videos."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from egoview.errors import VideoError
from egoview.formats.model import Played, Row, VideoInfo
from egoview.formats.videos import Place

_SPARE_SECONDS = 1.0
"""Tools disagree by up to this on a file's length, as some count its sound."""


class UnknownStart(Exception):
    """Why it is not known when a video begins, in words that follow the label file's name."""


@dataclass(frozen=True)
class Stretch:
    """From `first` to `last`, a time in the label file is that time plus `shift` in the video."""

    video: VideoInfo
    first: float
    last: float
    shift: float


def axis_of(
    queue: tuple[Played, ...],
    anchor: int,
    locate: Callable[[int], Place | None],
    *,
    total: float | None,
    begins: float | None,
    delayed: bool,
) -> list[Stretch]:
    """The stretches of the queue's files that `locate` finds, from the `anchor` on, which it must find.

    `begins` is the user's word on when the anchor does. `total` is as in `Playback`. With `delayed`, times count from
    the start of each file, and not from its first picture.
    """
    places = [locate(number) if number >= anchor else None for number in range(len(queue))]
    lengths = [played.length or _length(place, delayed) for played, place in zip(queue, places, strict=True)]
    starts: list[float | None] = []
    for played, before in zip(queue, [None, *lengths], strict=False):
        follows = starts[-1] + before if before and starts[-1] is not None else None
        starts.append(
            begins
            if len(starts) == anchor and begins is not None
            else follows
            if played.start is None
            else played.start
        )
    if not (place := places[anchor]) or not isinstance(video := place.video, VideoInfo):
        name, file = (place.video.name, place.video.files[0]) if place else ("The video", "its place")
        raise VideoError(f"{name} cannot be read at {file}. Connect its drive, or relink it.")
    if starts[anchor] is None:
        raise UnknownStart(f"plays {video.name} after or beside another file, and does not say when it begins")
    named = sum(filter(None, lengths))
    if total and begins is None and all(lengths) and total > max(named, video.duration) + _SPARE_SECONDS:
        raise UnknownStart(
            f"counts time through {total:g} s of video, and names only {named:g} s of it, so {video.name} may not "
            "have been played first"
        )
    axis = []
    for number, (place, start, length) in enumerate(zip(places, starts, lengths, strict=True)):
        if place and start is not None and isinstance(own := place.video, VideoInfo):
            shift = own.file_starts[place.chapter] - delayed * own.picture_delay(place.chapter) - start
            # The ends of a queue stay open, as a recording in chapters may be named by one of them.
            last = start + length if length and number < len(queue) - 1 else math.inf
            axis.append(Stretch(own, start if number else -math.inf, last, shift))
    return axis


def pieces_of(row: Row, axis: list[Stretch]) -> tuple[list[tuple[VideoInfo, float, float]], bool]:
    """The parts of a row that lie in videos, on their frames, and whether they are all of it."""
    pieces: list[tuple[VideoInfo, float, float]] = []
    kept = 0.0
    for stretch in axis:
        video, shift = stretch.video, stretch.shift
        times = max(row.start, stretch.first), min(row.end, stretch.last)
        start, end = (_snapped(round(time + shift, 9) if shift else time, video, row.rounding) for time in times)
        if row.start == row.end and stretch.first <= row.start < stretch.last and 0 <= start <= video.duration:
            return [(video, start, start)], True
        if start == end and not pieces and times == (row.start, row.end) and 0 <= start <= video.duration:
            return [(video, start, start)], True
        start, end = max(start, 0.0), min(end, video.duration)
        if start < end:
            kept += min(times[1] + shift, video.duration) - max(times[0] + shift, 0.0)
            pieces.append((video, pieces.pop()[1] if pieces and pieces[-1][0] is video else start, end))
    slack = row.rounding + 1e-6 + _SPARE_SECONDS * (len(axis) > 1 and len(pieces) != 1)
    return pieces, bool(pieces) and (math.isinf(row.end) or kept >= row.end - row.start - slack)


def _length(place: Place | None, delayed: bool) -> float | None:
    if place is None or not isinstance(video := place.video, VideoInfo):
        return None
    edges = [*video.file_starts, video.duration]
    return edges[place.chapter + 1] - edges[place.chapter] + delayed * video.picture_delay(place.chapter)


def _snapped(time: float, video: VideoInfo, rounding: float) -> float:
    """The nearest frame boundary, if rounding can explain the distance to it."""
    nearest = video.nearest_edge(time)
    return nearest if abs(nearest - time) <= rounding + 1e-9 else time
