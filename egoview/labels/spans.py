"""Arithmetic on spans of time."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

from egoview.labels.segment import Span


def union(spans: Iterable[Span]) -> list[Span]:
    """The same time as ordered spans that neither overlap nor touch."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(joined[-1][1], end))
        elif start < end:
            joined.append((start, end))
    return joined


def intersect(spans: Iterable[Span], others: Sequence[Span]) -> list[Span]:
    """The time of `spans` that is also in `others`, which are ordered and disjoint."""
    return [piece for span in spans for piece in subtract(span, subtract(span, others))]


def total_seconds(spans: Iterable[Span]) -> float:
    return float(sum(end - start for start, end in spans))


def subtract(span: Span, holes: Sequence[Span]) -> list[Span]:
    """What is left of `span` outside `holes`, which are ordered and disjoint."""
    start, end = span
    pieces = []
    for index in range(bisect_right(holes, start, key=itemgetter(1)), len(holes)):
        hole_start, hole_end = holes[index]
        if hole_start >= end:
            break
        if hole_start > start:
            pieces.append((start, hole_start))
        start = hole_end
    if start < end:
        pieces.append((start, end))
    return pieces
