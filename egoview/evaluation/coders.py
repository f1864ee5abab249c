"""How far two coders of the same footage agree."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from egoview.errors import InputError
from egoview.evaluation.steps import UNLABELLED, by_video, labels_at
from egoview.labels import Segment, Span

_ROUNDING = 0.001
"""Seconds. Label files round to this, so a shorter difference is none."""


@dataclass(frozen=True)
class Disagreement:
    """A span that the coders labelled differently. An empty label means that the coder gave none."""

    video: str
    start: float
    end: float
    first: str
    second: str


@dataclass(frozen=True)
class Agreement:
    kappa: float | None
    """Cohen's kappa over time. None when both gave one and the same label throughout, where it is undefined."""
    agreement: float
    """The share of the compared time on which they agree."""
    seconds: float
    disagreements: tuple[Disagreement, ...]
    videos: tuple[str, ...]
    left_out: tuple[str, ...]
    """Videos that only one of them coded."""


def compare_coders(
    first: Iterable[Segment], second: Iterable[Segment], coded: Mapping[str, Sequence[Span]] | None = None
) -> Agreement:
    """Compare one track of each coder, on the videos that both coded, with "no label" as one more category.

    `coded` gives the time to compare in each video. Without it, that is from 0 to the end of the last segment.
    """
    ones, others = by_video(first), by_video(second)
    videos = [video for video in ones if video in others]
    pieces = [
        piece for video in videos for piece in _pieces(video, ones[video], others[video], (coded or {}).get(video))
    ]
    if not pieces:
        raise InputError("The two coders have no video in common, so there is nothing to compare.")
    totals: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    for piece in pieces:
        totals[0].update({piece.first: piece.end - piece.start})
        totals[1].update({piece.second: piece.end - piece.start})
    seconds = float(totals[0].total())
    disagreements = tuple(piece for piece in pieces if piece.first != piece.second)
    observed = 1 - sum(piece.end - piece.start for piece in disagreements) / seconds
    chance = sum(time * totals[1][label] for label, time in totals[0].items()) / seconds**2
    return Agreement(
        kappa=(observed - chance) / (1 - chance) if len(totals[0] | totals[1]) > 1 else None,
        agreement=observed,
        seconds=seconds,
        disagreements=disagreements,
        videos=tuple(videos),
        left_out=tuple(sorted(ones.keys() ^ others.keys())),
    )


def _pieces(video: str, one: list[Segment], other: list[Segment], coded: Sequence[Span] | None) -> list[Disagreement]:
    """The coded time, cut wherever either coder's label changes."""
    if coded is None:
        coded = [(0.0, max(segment.end for segment in one + other))]
    scope = [Segment(video, start, end, "coded") for start, end in coded]
    cuts = np.unique([time for segment in one + other + scope for time in (segment.start, segment.end)])
    starts, ends = cuts[:-1], cuts[1:]
    kept = labels_at(scope, starts) != UNLABELLED
    columns = starts, ends, labels_at(one, starts), labels_at(other, starts)
    pieces: list[Disagreement] = []
    for start, end, first, second in zip(*(column[kept].tolist() for column in columns), strict=True):
        last = pieces[-1] if pieces else None
        if last and last.end == start and ((last.first, last.second) == (first, second) or end - start < _ROUNDING):
            pieces[-1] = replace(last, end=end)
        elif end - start >= _ROUNDING:
            pieces.append(Disagreement(video, start, end, first, second))
    return pieces
