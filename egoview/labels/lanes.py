"""Edits to a lane: the ordered, disjoint segments of one video, track and layer."""

import uuid
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Literal

from egoview.labels.segment import Segment, Source, Span
from egoview.labels.spans import subtract, union

Lane = tuple[Segment, ...]
Layer = Literal["user", "cluster", "suggested"]
LAYERS: tuple[Layer, ...] = ("user", "cluster", "suggested")

_start = attrgetter("start")
_end = attrgetter("end")


def layer_of(source: Source) -> Layer:
    return source if source in ("cluster", "suggested") else "user"


def new_id() -> str:
    return str(uuid.uuid4())


def spans_of(segments: Iterable[Segment]) -> list[Span]:
    return [(segment.start, segment.end) for segment in segments]


def at_least(confidence: float, segments: Iterable[Segment]) -> list[Segment]:
    return [segment for segment in segments if (segment.confidence or 0) >= confidence]


def segment_at(lane: Sequence[Segment], time: float) -> Segment | None:
    index = bisect_right(lane, time, key=_end)
    return lane[index] if index < len(lane) and lane[index].start <= time else None


def overlapping(lane: Lane, start: float, end: float) -> Lane:
    return lane[bisect_right(lane, start, key=_end) : bisect_left(lane, end, key=_start)]


def erase(lane: Lane, spans: Iterable[Span]) -> Lane:
    """Cut `spans` out. A segment's first piece keeps its id."""
    return _cut(lane, spans, lambda segment, start: new_id())


def paint(lane: Lane, segments: Sequence[Segment]) -> Lane:
    """Lay `segments`, which are disjoint, over whatever was there."""
    return tuple(sorted([*erase(lane, spans_of(segments)), *segments], key=_start))


def coalesce(lane: Lane) -> Lane:
    """Join neighbours that touch and say the same."""
    said = attrgetter("label", "source", "note", "attributes")
    joined: list[Segment] = []
    for segment in lane:
        if joined and joined[-1].end == segment.start and said(joined[-1]) == said(segment):
            joined[-1] = replace(joined[-1], end=segment.end, edited=max(joined[-1].edited, segment.edited))
        else:
            joined.append(segment)
    return tuple(joined)


def hide(lane: Lane, spans: Iterable[Span]) -> Lane:
    """Like `erase`, for reading: the pieces' ids are the same each time."""
    return _cut(lane, spans, _derived_id)


def resolve(user: Lane, cluster: Lane, suggested: Lane, excluded: Sequence[Span]) -> Lane:
    """What shows when the layers are stacked. A suggestion covers a cluster's name only where the two disagree."""
    covered = [*excluded, *spans_of(user)]
    named: defaultdict[str, list[Span]] = defaultdict(list)
    for segment in cluster if suggested else ():
        named[segment.label].append((segment.start, segment.end))
    novel = [
        piece for segment in hide(suggested, covered) for piece in _pieces(segment, named[segment.label], _derived_id)
    ]
    return tuple(sorted([*hide(user, excluded), *novel, *hide(cluster, covered + spans_of(novel))], key=_start))


def _derived_id(segment: Segment, start: float) -> str:
    return segment.id and str(uuid.uuid5(uuid.NAMESPACE_OID, f"{segment.id} {start}"))


def _cut(lane: Lane, spans: Iterable[Span], name_piece: Callable[[Segment, float], str]) -> Lane:
    holes = union(spans) if lane else []
    if not holes:
        return lane
    first, stop = bisect_right(lane, holes[0][0], key=_end), bisect_left(lane, holes[-1][1], key=_start)
    kept = [piece for segment in lane[first:stop] for piece in _pieces(segment, holes, name_piece)]
    return (*lane[:first], *kept, *lane[stop:])


def _pieces(segment: Segment, holes: Sequence[Span], name_piece: Callable[[Segment, float], str]) -> list[Segment]:
    spans = subtract((segment.start, segment.end), holes)
    if spans == [(segment.start, segment.end)]:
        return [segment]
    return [
        replace(segment, start=start, end=end, id=name_piece(segment, start) if index else segment.id)
        for index, (start, end) in enumerate(spans)
    ]
