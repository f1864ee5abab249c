"""The coding of one video and track: its checked and its draft actions, as every view and file shows them."""

from collections.abc import Sequence
from dataclasses import replace

from egoview.labels.draft import Draft, Evidence, Prediction
from egoview.labels.lanes import Lane, erase, in_order
from egoview.labels.scheme import NOTHING, Track
from egoview.labels.segment import Segment, Span

_ROUNDING_SECONDS = 0.5
"""The model leaves out whole moments and frames around excluded time, so its drafts stop up to this short of it."""


def actions_of(video: str, key: str, track: Track, evidence: Evidence, prediction: Prediction, suggested: bool) -> Lane:
    """Ordered and disjoint, without excluded time. `key` goes into the ids of drafts, to make them unique."""
    checked = erase(tuple(s for s in evidence.checked if s.label != NOTHING), evidence.excluded, same_id=True)
    if not (evidence.pinned or evidence.named or evidence.answers or (suggested and len(prediction.starts))):
        return checked
    actions = list(in_order(checked, Draft(evidence, prediction, track).actions(video, key, suggested)))
    for index in range(1, len(actions)) if evidence.excluded else ():
        if _interrupted(actions[index - 1], actions[index], evidence.excluded):
            actions[index] = replace(actions[index], id=actions[index - 1].id)
    return tuple(actions)


def _interrupted(before: Segment, after: Segment, excluded: Sequence[Span]) -> bool:
    return (
        before.label == after.label
        and not (before.checked or after.checked)
        and any(
            0 <= start - before.end < _ROUNDING_SECONDS and 0 <= after.start - end < _ROUNDING_SECONDS
            for start, end in excluded
        )
    )
