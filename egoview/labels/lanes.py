"""Edits to a lane: the ordered, disjoint segments of one video, track and layer."""

import uuid
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Literal

from egoview.labels.segment import Segment, Span
from egoview.labels.spans import subtract, union

Lane = tuple[Segment, ...]
Layer = Literal["checked", "pinned", "named", "points"]
"""What is stored: checked actions and blanks, pinned drafts, time named in bulk, and point events."""

_start = attrgetter("start")
_end = attrgetter("end")


def layer_of(segment: Segment) -> Layer:
    return "points" if segment.is_point else "checked" if segment.checked else "pinned" if segment.pinned else "named"


def new_id() -> str:
    return str(uuid.uuid4())


def spans_of(segments: Iterable[Segment]) -> list[Span]:
    return [(segment.start, segment.end) for segment in segments]


def in_order(*lanes: Iterable[Segment]) -> Lane:
    return tuple(sorted((segment for lane in lanes for segment in lane), key=_start))


def at_least(confidence: float, segments: Iterable[Segment]) -> list[Segment]:
    return [segment for segment in segments if (segment.confidence or 0) >= confidence]


def segment_at(lane: Sequence[Segment], time: float) -> Segment | None:
    index = bisect_right(lane, time, key=_end)
    return lane[index] if index < len(lane) and lane[index].start <= time else None


def overlapping(lane: Lane, start: float, end: float) -> Lane:
    return lane[bisect_right(lane, start, key=_end) : bisect_left(lane, end, key=_start)]


def erase(lane: Lane, spans: Iterable[Span], *, same_id: bool = False) -> Lane:
    """Cut `spans` out. A segment's first piece keeps its id, and with `same_id` the others do too."""
    holes = union(spans) if lane else []
    if not holes:
        return lane
    first, stop = bisect_left(lane, holes[0][0], key=_end), bisect_left(lane, holes[-1][1], key=_start)
    kept = [piece for segment in lane[first:stop] for piece in _pieces(segment, holes, same_id)]
    return lane if tuple(kept) == lane[first:stop] else (*lane[:first], *kept, *lane[stop:])


def paint(lane: Lane, segments: Sequence[Segment]) -> Lane:
    """Lay `segments`, which are disjoint, over whatever was there."""
    return in_order(erase(lane, spans_of(segments)), segments)


def holds(spans: Sequence[Span], time: float) -> bool:
    """Whether any of these ordered, disjoint spans includes that time."""
    index = bisect_right(spans, time, key=lambda span: span[1])
    return index < len(spans) and spans[index][0] <= time


def _pieces(segment: Segment, holes: Sequence[Span], same_id: bool) -> list[Segment]:
    if segment.is_point:
        return [] if holds(holes, segment.start) else [segment]
    spans = subtract((segment.start, segment.end), holes)
    if spans == [(segment.start, segment.end)]:
        return [segment]
    return [
        replace(segment, start=start, end=end, id=segment.id if same_id or not index else new_id())
        for index, (start, end) in enumerate(spans)
    ]
