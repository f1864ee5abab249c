"""Picking segments out of a coding."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from egoview.labels.lanes import holds
from egoview.labels.segment import Segment, Span
from egoview.labels.spans import intersect


def by_video(segments: Iterable[Segment]) -> dict[str, list[Segment]]:
    groups = defaultdict(list)
    for segment in segments:
        groups[segment.video].append(segment)
    return dict(groups)


def within(segments: Iterable[Segment], spans: Sequence[Span]) -> list[Segment]:
    """The parts of one video's segments that lie in these ordered, disjoint spans."""
    kept = []
    for segment in segments:
        own = (segment.start, segment.end)
        pieces = [own] * holds(spans, segment.start) if segment.is_point else intersect([own], spans)
        kept += [segment if piece == own else replace(segment, start=piece[0], end=piece[1]) for piece in pieces]
    return kept
