"""Which action follows which."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from egoview.labels.spans import intersect
from egoview.reports.observed import Observed


@dataclass(frozen=True)
class Transition:
    track: str
    before: str
    after: str
    count: int
    share: float
    """Of all the transitions from `before`, from 0 to 1."""
    draft_count: int
    """How many of them have a draft on either side. They are not corrected."""


def transitions(observed: Observed) -> list[Transition]:
    """Those that occur, in the scheme's order. Uncoded time may lie between two actions, but no unobserved time."""
    counts, drafts, leaving = Counter[tuple[str, str]](), Counter[tuple[str, str]](), Counter[str]()
    for video in observed.videos:
        for before, after in pairwise(video.states):
            both = before.start, after.end
            if intersect([both], video.spans) == [both]:
                counts[before.label, after.label] += 1
                drafts[before.label, after.label] += not (before.checked and after.checked)
                leaving[before.label] += 1
    place = {label.name: number for number, label in enumerate(observed.track.classes)}
    return [
        Transition(observed.track.name, *pair, counts[pair], counts[pair] / leaving[pair[0]], drafts[pair])
        for pair in sorted(counts, key=lambda pair: (place[pair[0]], place[pair[1]]))
    ]
