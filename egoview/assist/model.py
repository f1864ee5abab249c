"""Class scores joined over time: a probability for every class at every moment."""

from dataclasses import dataclass

import numpy as np

from egoview.assist.arrays import Classes, Floats, Rows, normalised
from egoview.assist.chain import Chain
from egoview.assist.corpus import BLOCK, Corpus
from egoview.assist.evidence import NONE, Evidence
from egoview.assist.pace import action_lengths
from egoview.assist.regression import Regression, WeakLabels
from egoview.numerics import evenly_spaced

_SCORE_WEIGHT = 11.0
"""The log odds that a score of 1 gives its class, summed over an action, with a single state."""
_SLIP = 1e-3
"""The odds that what the user said of a moment is wrong."""
_PRIOR_CHANGES = 2.0
_SURPRISE = 0.1
"""The share of changes that ignore which class usually follows which."""
_SHORTENING = 0.7
"""Smoothing over less than an action's mean length keeps the many that are shorter."""
_SHORTEST, _LONGEST = 10, 200


@dataclass(frozen=True, eq=False)
class Predictions:
    labels: Classes
    """(moments,), with NONE where hidden, or if there is no evidence at all."""
    confidence: Floats
    """(moments,): the chance that the label is right."""


class SuggestionModel:
    """Immutable, and the same for the same evidence in whatever order it was given.

    The chain's states are the classes that have evidence, and last, one for all that the user has not named yet.
    """

    def __init__(self, corpus: Corpus, said: Evidence, weak_labels: WeakLabels) -> None:
        self.corpus = corpus
        self.said = said
        self.weak_labels = weak_labels
        # Names given in bulk stand as they are until there is something to overrule them with.
        self._settled = said.labels if len(said.rows) else weak_labels.named
        self.regression = Regression(corpus, said, weak_labels)
        self.classes = self.regression.classes
        self._lengths = np.clip(_SHORTENING * action_lengths(corpus, said, self.classes), _SHORTEST, _LONGEST)
        self.action = round(float(self._lengths[-1]))
        """The moments that an action typically lasts."""
        self.reach = 3 * self.action
        """How far in time the evidence carries."""
        states = len(self.classes) + 1
        self._transitions = self._with_changes(np.ones((states, states), np.float32))
        if len(self.classes) > 1 and len(said.rows):
            rows = self.neighbourhood(said.rows[evenly_spaced(len(said.rows), self.windows)])
            counts = self.chain(rows, self.scores(rows)).transition_counts()
            self._transitions = self._with_changes(counts + _PRIOR_CHANGES / states)

    @property
    def windows(self) -> int:
        """How many moments' surroundings make a block."""
        return max(6, BLOCK // (4 * self.reach + 1))

    def neighbourhood(self, centres: Rows) -> Rows:
        """All the footage if it fits in a block, and otherwise the surroundings of these moments."""
        corpus = self.corpus
        return corpus.rows if len(corpus.rows) <= BLOCK else corpus.around(centres, 2 * self.reach)

    def scores(self, rows: Rows) -> Floats:
        return self.regression.scores(rows, self.corpus.likeness(rows))

    def chain(self, rows: Rows, scores: Floats) -> Chain:
        """Over these ascending, visible rows."""
        emissions = np.ones((len(rows), len(self.classes) + 1), np.float32)
        if len(self.classes):
            # Among more classes, scores lie closer together and a change to any one is less likely.
            weight = _SCORE_WEIGHT * len(self._lengths) ** (1 / 3)
            scores = scores * (weight / self._lengths[scores.argmax(axis=1), None])
        np.exp(np.clip(scores, -10, 10, out=scores), out=emissions[:, :-1])
        labels = self._settled[rows]
        known = np.flatnonzero(labels != NONE)
        emissions[known] = _SLIP / len(self._transitions)
        emissions[known, np.searchsorted(self.classes, labels[known])] = 1
        return Chain(emissions, self.corpus.breaks(rows), self._transitions, self.reach)

    def suggest(self) -> Predictions:
        """For every moment."""
        corpus = self.corpus
        labels, confidence = np.full(len(corpus), NONE, np.int32), np.zeros(len(corpus), np.float32)
        for first in range(0, len(corpus.rows), BLOCK):
            margin = min(first, self.reach)
            rows = corpus.rows[first - margin : first + BLOCK + self.reach]
            own = slice(margin, margin + BLOCK)
            labels[rows[own]], confidence[rows[own]] = self._best(self._chances(rows)[own])
        return Predictions(labels, confidence)

    def suggest_at(self, rows: Rows) -> Predictions:
        """For a few visible moments."""
        return Predictions(*self._best(self._chances_at(rows)))

    def without(self, rows: Rows) -> "SuggestionModel":
        """The model as it would be had nothing been said of these rows, nor drawn over them."""
        said, labels = self.said, self.said.labels.copy()
        runs = np.searchsorted(said.last, rows[labels[rows] != NONE])
        labels[rows] = NONE
        for run in runs[said.drawn[runs]]:
            labels[said.first[run] : said.last[run] + 1] = NONE
        return SuggestionModel(self.corpus, Evidence.of(labels, self.corpus), self.weak_labels)

    def ranking(self, row: int) -> list[tuple[int, float]]:
        """Each class that has evidence, with its probability at a visible moment, likeliest first."""
        chances = self._chances_at(np.array([row]))[0]
        return [(int(self.classes[state]), float(chances[state])) for state in np.argsort(-chances, kind="stable")]

    def _best(self, chances: Floats) -> tuple[Classes, Floats]:
        if not len(self.classes):
            return np.full(len(chances), NONE, np.int32), np.zeros(len(chances), np.float32)
        best = chances.argmax(axis=1)
        return self.classes[best], chances[np.arange(len(best)), best]

    def _chances_at(self, rows: Rows) -> Floats:
        around = self.corpus.around(rows, 2 * self.reach)
        return self._chances(around)[np.searchsorted(around, rows)]

    def _chances(self, rows: Rows) -> Floats:
        """(rows, classes)."""
        # The chain takes neighbouring moments for independent witnesses, and is too sure by about a square.
        chances = normalised(np.sqrt(self.chain(rows, self.scores(rows)).posterior))[:, :-1]
        unseen = -np.expm1(-self.said.distance(rows) / self.action)
        chances *= (1 - unseen * self.said.chance_of_new_class()).astype(np.float32)[:, None]
        return chances

    def _with_changes(self, changes: Floats) -> Floats:
        """Transitions under which actions have the typical length, and follow each other in these proportions."""
        states = len(changes)
        if states == 1:
            return np.ones((1, 1), np.float32)
        leaving = (1 - 1 / states) / self._lengths[:, None]
        same = np.eye(states, dtype=np.float32)
        following = (1 - _SURPRISE) * normalised(changes * (1 - same)) + _SURPRISE * (1 - same) / (states - 1)
        transitions: Floats = (1 - leaving) * same + leaving * following
        return transitions
