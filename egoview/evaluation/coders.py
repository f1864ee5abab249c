"""How far two coders of the same footage agree, over time and on events."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from egoview.errors import InputError
from egoview.evaluation.steps import UNLABELLED, labels_at
from egoview.labels import Segment, Span
from egoview.labels.selecting import by_video, within

TOLERANCE = 1.0
"""Seconds by which two onsets may differ and still be one event, unless the user says otherwise."""
_ROUNDING = 0.001
"""Seconds. Label files round to this, so a shorter difference is none."""

Confusion = Mapping[tuple[str, str], float]
"""Seconds, by the first coder's label and the second's."""


class NothingInCommon(InputError):
    """Two codings share no time to compare."""


@dataclass(frozen=True)
class Disagreement:
    """A span that the coders labelled differently. An empty label means that the coder gave none."""

    video: str
    start: float
    end: float
    first: str
    second: str
    settled: str | None = None
    """The label on which it was settled, if it has been."""


@dataclass(frozen=True)
class VideoAgreement:
    video: str
    kappa: float | None
    agreement: float
    seconds: float


@dataclass(frozen=True)
class Events:
    """How many onsets each coder has, and how many pairs of them have one label and lie within the tolerance."""

    first: int
    second: int
    matched: int

    @property
    def agreement(self) -> float | None:
        """The share of both coders' onsets that are matched."""
        return 2 * self.matched / (self.first + self.second) if self.first or self.second else None


@dataclass(frozen=True)
class LabelAgreement:
    label: str
    kappa: float | None
    """Of this label against all else. None for a point event, which takes no time."""
    events: Events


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
    by_video: tuple[VideoAgreement, ...]
    by_label: tuple[LabelAgreement, ...]
    confusion: Mapping[str, Mapping[str, float]]
    """Seconds, by the first coder's label and then the second's. Pairs that never occur are left out."""
    events: Events
    tolerance: float
    draft_shares: tuple[float, float]
    """How much of the compared time is draft, in the first coding and in the second."""


def compare_coders(
    first: Iterable[Segment],
    second: Iterable[Segment],
    coded: Mapping[str, Sequence[Span]] | None = None,
    *,
    videos: Sequence[str] | None = None,
    tolerance: float = TOLERANCE,
) -> Agreement:
    """Compare one track of each coder, with "no label" as one more category. `videos` default to those both coded.

    `coded` gives the time to compare in each video. Without it, that is from 0 to the end of the last segment.
    An action that is under way where a stretch of that time begins has its onset there.
    """
    if not 0 <= tolerance < math.inf:
        raise InputError(f"A tolerance is 0 or more seconds, not {tolerance}.")
    ones, others = by_video(first), by_video(second)
    by_first, by_second = (by_video(_lasting([s for own in side.values() for s in own])) for side in (ones, others))
    left_out = tuple(sorted(by_first.keys() ^ by_second.keys())) if videos is None else ()
    pieces: dict[str, list[Disagreement]] = {}
    sides: tuple[list[Segment], list[Segment]] = [], []
    for video in [video for video in by_first if video in by_second] if videos is None else videos:
        both = ones.get(video, []), others.get(video, [])
        spans = (coded or {}).get(video, coded_time([*both[0], *both[1]]))
        if own := _pieces(video, *both, spans):
            pieces[video] = own
            for side, segments in zip(sides, both, strict=True):
                side.extend(within(segments, spans) if video in (coded or {}) else segments)
    if not pieces:
        raise NothingInCommon("The two coders have no video in common, so there is nothing to compare.")

    every = [piece for own in pieces.values() for piece in own]
    table, events = _confusion(every), _events(*sides, tolerance)
    kappa, agreement, seconds = _kappa(table)
    nested: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (one, other), time in sorted(table.items()):
        nested[one][other] = time
    rows, columns = _margins(table)
    alone = {label: _alone(table.get((label, label), 0), rows[label], columns[label], seconds) for label in events}
    drafts = [sum(s.end - s.start for s in own if not s.checked) for own in sides]
    return Agreement(
        *(kappa, agreement, seconds, tuple(piece for piece in every if piece.first != piece.second)),
        videos=tuple(pieces),
        left_out=left_out,
        by_video=tuple(VideoAgreement(video, *_kappa(_confusion(own))) for video, own in pieces.items()),
        by_label=tuple(LabelAgreement(label, _kappa(alone[label])[0], own) for label, own in events.items()),
        confusion=dict(nested),
        events=Events(len(sides[0]), len(sides[1]), sum(own.matched for own in events.values())),
        tolerance=tolerance,
        draft_shares=(round(drafts[0] / seconds, 6), round(drafts[1] / seconds, 6)),
    )


def coded_time(segments: Sequence[Segment]) -> list[Span]:
    """For a video of unknown length: from 0 to the end of its last action."""
    return [(0.0, max((s.end + 2 * _ROUNDING * s.is_point for s in _lasting(segments)), default=0.0))]


def _lasting(segments: Sequence[Segment]) -> Sequence[Segment]:
    """A point event does not show that the time around it was coded, unless there is nothing else to go by."""
    return [segment for segment in segments if not segment.is_point] or segments


def _pieces(video: str, one: list[Segment], other: list[Segment], coded: Sequence[Span]) -> list[Disagreement]:
    """The coded time, cut wherever either coder's label changes."""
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


def _confusion(pieces: Iterable[Disagreement]) -> Confusion:
    table: defaultdict[tuple[str, str], float] = defaultdict(float)
    for piece in pieces:
        table[piece.first, piece.second] += piece.end - piece.start
    return dict(table)


def _margins(table: Confusion) -> tuple[Mapping[str, float], Mapping[str, float]]:
    """Each coder's seconds of each label."""
    rows, columns = defaultdict[str, float](float), defaultdict[str, float](float)
    for (one, other), time in table.items():
        rows[one] += time
        columns[other] += time
    return rows, columns


def _alone(both: float, first: float, second: float, total: float) -> Confusion:
    """The two-by-two table of one label against all else."""
    cells = {("yes", "yes"): both, ("yes", "no"): first - both, ("no", "yes"): second - both}
    cells["no", "no"] = total - sum(cells.values())
    return {pair: time for pair, time in cells.items() if time > 1e-9 * total}


def _kappa(table: Confusion) -> tuple[float | None, float, float]:
    """Cohen's kappa, the share of agreement, and the seconds."""
    (rows, columns), seconds = _margins(table), sum(table.values())
    observed = 1 - sum(time for (one, other), time in table.items() if one != other) / seconds
    chance = sum(time * columns.get(label, 0) for label, time in rows.items()) / seconds**2
    # Rounded, so that a kappa of nothing is not written as -0.00.
    kappa = round((observed - chance) / (1 - chance), 10) + 0.0 if len({*rows, *columns}) > 1 else None
    return kappa, observed, seconds


def _events(first: Sequence[Segment], second: Sequence[Segment], tolerance: float) -> dict[str, Events]:
    """By label. Pairing onsets in order of time gives the most pairs that there can be."""
    onsets: defaultdict[tuple[str, str], tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    for side, segments in enumerate((first, second)):
        for segment in sorted(segments, key=lambda segment: segment.start):
            onsets[segment.label, segment.video][side].append(segment.start)
    matched = Counter[str]()
    for (label, _), (ones, others) in onsets.items():
        while ones and others:
            if abs(ones[-1] - others[-1]) <= tolerance + _ROUNDING:
                matched[label] += 1
                del ones[-1], others[-1]
            else:
                max(ones, others, key=lambda times: times[-1]).pop()
    counts = [Counter(segment.label for segment in segments) for segments in (first, second)]
    labels = sorted({*counts[0], *counts[1]})
    return {label: Events(counts[0][label], counts[1][label], matched[label]) for label in labels}
