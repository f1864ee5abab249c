"""The time budget: how often, how long and for what share of the time each label occurs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from egoview.labels import Segment, Track
from egoview.labels.spans import intersect, total_seconds
from egoview.reports.correction import FEWEST_CHECKS, Interval, SpotChecks, corrected_shares
from egoview.reports.observed import Observed, ObservedVideo

ALL = "all"
BY_VIDEO = "video"
Basis = Literal["checked", "corrected", "too few spot checks", "uncorrected"]


@dataclass(frozen=True)
class BudgetRow:
    """One label in one group of videos. Where `draft_seconds` is above 0, only the share can be corrected."""

    group: str | None
    """A video's name or a field's value, or None for all the videos together."""
    track: str
    label: str
    value: str | None
    """Of the modifier by which the budget is split: "" for the actions without one. None if it is not split."""
    count: int
    seconds: float
    share: float
    """Of the observed time, from 0 to 1."""
    low: float | None
    high: float | None
    """With `low`, a 90% interval of the share. Both are None for a draft that is not corrected."""
    basis: Basis
    """What the share rests on. All but "checked" involve draft time."""
    mean_seconds: float | None
    sd_seconds: float | None
    """The sample standard deviation of the lengths."""
    per_minute: float
    latency: float | None
    """The observed seconds before the label first occurs, as a mean over the videos in which it does."""
    observed_seconds: float
    uncoded_seconds: float
    draft_seconds: float
    """Like the two before it, this is of the whole group, and the same for every label."""
    spot_checks: int
    """Those that were answered in the group's unchecked time."""


@dataclass
class _Occurrences:
    lengths: list[float] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)
    checked_seconds: float = 0.0


def time_budget(
    observed: Observed, by: str | None = None, modifier: str | None = None, checks: SpotChecks | None = None
) -> list[BudgetRow]:
    """A row for each label in each group. `by` is None for one group, BY_VIDEO, or the name of a field.

    `checks` correct the shares. They are of the coding with suggestions, and tell nothing of modifiers.
    """
    groups: defaultdict[str | None, list[ObservedVideo]] = defaultdict(list)
    for video in observed.videos:
        groups[None if by is None else video.name if by == BY_VIDEO else video.fields.get(by, "")].append(video)
    names = list(groups) if by in (None, BY_VIDEO) else sorted(groups, key=lambda value: (not value, value))
    used = checks if modifier is None else None
    return [row for name in names for row in _group_rows(name, groups[name], observed.track, modifier, used)]


def caveat(rows: Iterable[BudgetRow]) -> str:
    """What a reader must know of the draft time behind these rows. Empty if there is none."""
    bases = {row.basis for row in rows}
    sentences = {
        "corrected": "Shares are corrected by spot checks, and have 90% intervals.",
        "too few spot checks": f"A share marked * is an uncorrected draft: it has under {FEWEST_CHECKS} spot checks.",
        "uncorrected": "A share marked * holds uncorrected draft time.",
    }
    return " ".join(sentence for basis, sentence in sentences.items() if basis in bases)


def _group_rows(
    group: str | None, videos: Sequence[ObservedVideo], track: Track, modifier: str | None, checks: SpotChecks | None
) -> Iterator[BudgetRow]:
    found = _occurrences(videos, track, modifier)
    observed = sum(video.seconds for video in videos)
    uncoded = max(observed - sum(sum(own.lengths) for own in found.values()), 0)
    draft = float(sum(s.end - s.start for video in videos for s in video.actions if not s.checked))
    unchecked = {v.name: v.seconds - v.checked_seconds for v in videos if checks and v.name in checks.expected}
    judged = checks.judged(unchecked) if checks else 0
    corrected: dict[str, Interval] = {}
    if checks and judged >= FEWEST_CHECKS:
        corrected = corrected_shares(checks, unchecked)
    basis: Basis = (
        "corrected" if corrected else "checked" if not draft else "too few spot checks" if checks else "uncorrected"
    )
    points = {label.name for label in track.classes if label.kind == "point"}
    for (label, value), own in found.items():
        count, seconds = len(own.lengths), float(sum(own.lengths))
        share = seconds / observed
        low, high = (share, share) if basis == "checked" or label in points else (None, None)
        if corrected and label not in points:
            part = sum(unchecked.values())
            share, low, high = ((own.checked_seconds + part * of) / observed for of in corrected[label])
        yield BudgetRow(
            *(group, track.name, label, value, count, seconds, share, low, high),
            basis="checked" if label in points else basis,
            mean_seconds=seconds / count if count and label not in points else None,
            sd_seconds=float(np.std(own.lengths, ddof=1)) if count > 1 and label not in points else None,
            per_minute=60 * count / observed,
            latency=sum(own.latencies) / len(own.latencies) if count else None,
            observed_seconds=observed,
            uncoded_seconds=uncoded,
            draft_seconds=draft,
            spot_checks=judged,
        )


def _occurrences(
    videos: Sequence[ObservedVideo], track: Track, modifier: str | None
) -> dict[tuple[str, str | None], _Occurrences]:
    """By label and modifier's value, in the scheme's order. An action that excluded time interrupts counts once."""
    asked = next((own for own in track.modifiers if own.name == modifier), None)
    found: dict[tuple[str, str | None], _Occurrences] = {}
    for label in track.classes:
        values = (None,) if asked is None else (*asked.values, "") if asked.applies_to(label.name) else ("",)
        found |= {(label.name, value): _Occurrences() for value in values}
    for video in videos:
        actions: defaultdict[object, list[Segment]] = defaultdict(list)
        for piece in video.actions:
            actions[piece.id or piece].append(piece)
        seen = set()
        for first, *rest in actions.values():
            key = first.label, None if asked is None else first.modifiers.get(asked.name, "")
            own, length = found.setdefault(key, _Occurrences()), sum(s.end - s.start for s in (first, *rest))
            own.lengths.append(length)
            own.checked_seconds += length * first.checked
            if key not in seen:
                seen.add(key)
                own.latencies.append(total_seconds(intersect([(0.0, first.start)], video.spans)))
    return found
