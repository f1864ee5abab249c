"""Ranking a modifier's values for an action.

Method: a mixture of repeating the value of the action before, and a vote of the actions that have a value, weighted
by their likeness to this one. The mixture's weight is how often this label has repeated a value so far.
"""

from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from egoview.labels import NOTHING, Segment
from egoview.project.analysis.result import Analysis
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.history import History

# Set by judgement, not tuned: none of the labelled sets has modifiers.
_SAME_LABEL_WEIGHT = 4
_TEMPERATURE = 0.2
_MOST_VOTERS = 500


class ValueSuggester:
    def __init__(self, history: History, runner: AnalysisRunner) -> None:
        self._history = history
        self._runner = runner

    def likely_values(self, action: Segment) -> dict[str, list[str]]:
        """For each modifier that is asked of the action's label, its values, the likeliest first."""
        state, ranked = self._history.snapshot, {}
        asked = [own for own in state.track(action.track).modifiers if own.applies_to(action.label)]
        for modifier in asked if action.label != NOTHING else ():
            lanes = (state.lane(video.name, action.track, "checked") for video in state.videos)
            known = [other for lane in lanes for other in lane if modifier.name in other.modifiers]
            scores = _scores(action, modifier.name, known, self._runner.analysis)
            own = action.modifiers.get(modifier.name)
            ranked[modifier.name] = sorted(modifier.values, key=lambda value: (value != own, -scores.get(value, 0)))
        return ranked


def _scores(action: Segment, name: str, known: list[Segment], analysis: Analysis | None) -> dict[str, float]:
    repeats = [
        first.modifiers[name] == second.modifiers[name]
        for first, second in pairwise(known)
        if first.video == second.video and second.label == action.label
    ]
    earlier = [other for other in known if other.video == action.video and other.start < action.start]
    # Until the label's own record says otherwise, a value is taken to repeat more often than not.
    repeating = (sum(repeats) + 0.6) / (len(repeats) + 1) if earlier else 0
    voters = sorted(known, key=lambda other: other.turn)[-_MOST_VOTERS:]
    look, votes = _look(action, analysis), Counter[str]()
    for voter in voters:
        likeness = 0 if look is None or (other := _look(voter, analysis)) is None else look @ other
        weight = np.exp(likeness / _TEMPERATURE) * (_SAME_LABEL_WEIGHT if voter.label == action.label else 1)
        votes.update({voter.modifiers[name]: weight})
    last = earlier[-1].modifiers[name] if earlier else ""
    others = sum(vote for value, vote in votes.items() if value != last) or 1
    return {value: (1 - repeating) * vote / others for value, vote in votes.items()} | {last: repeating}


def _look(action: Segment, analysis: Analysis | None) -> NDArray[np.float32] | None:
    """The unit-length embedding at the action's middle."""
    row = analysis.moment_at(action.video, (action.start + action.end) / 2) if analysis else None
    if analysis is None or row is None:
        return None
    code: NDArray[np.float32] = analysis.embedding[row].astype(np.float32)
    return code / (float(np.linalg.norm(code)) or 1)
