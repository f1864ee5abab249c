"""Suggestions from a hidden Markov model whose emissions are a Gaussian process's class scores."""

from dataclasses import dataclass

import numpy as np

from egoview.assist.arrays import Classes, Floats, Rows, normalised
from egoview.assist.corpus import BLOCK, Corpus
from egoview.assist.durations import action_lengths
from egoview.assist.evidence import NONE, Evidence
from egoview.assist.hmm import HiddenMarkovModel
from egoview.assist.regression import GaussianProcess, WeakLabels
from egoview.numerics import evenly_spaced

# Set by hand, guided by scores on the gtea, suturing and kth sets.
_SCORE_WEIGHT = 11.0
"""The log odds that a score of 1 gives its class over a whole action, before scaling for the number of states."""
_SLIP = 1e-3
"""The odds that the user's label of a moment is wrong."""
_PRIOR_CHANGES = 2.0
"""Pseudo-counts of transitions out of each state."""
_SURPRISE = 0.1
"""The weight of the uniform distribution that is mixed into the learned transitions."""
_SHORTENING = 0.7
"""Scales the mean action lengths, so that the many shorter actions are not smoothed away."""
_SHORTEST, _LONGEST = 10, 200
"""The limits of those lengths, in moments."""


@dataclass(frozen=True, eq=False)
class Predictions:
    labels: Classes
    """(moments,), with NONE where hidden, or if there is no evidence at all."""
    confidence: Floats
    """(moments,): the chance that the label is right."""


class SuggestionModel:
    """Immutable, and the same for the same evidence in whatever order it was given.

    The HMM has a state for each class with evidence, and a last one for all classes not yet seen.
    """

    def __init__(self, corpus: Corpus, evidence: Evidence, weak_labels: WeakLabels) -> None:
        self.corpus = corpus
        self.evidence = evidence
        self.weak_labels = weak_labels
        # Until the user gives a label, the weak labels are taken as certain.
        self._settled = evidence.labels if len(evidence.rows) else weak_labels.named
        self.regression = GaussianProcess(corpus, evidence, weak_labels)
        self.classes = self.regression.classes
        self._lengths = np.clip(_SHORTENING * action_lengths(corpus, evidence, self.classes), _SHORTEST, _LONGEST)
        self.action_length = round(float(self._lengths[-1]))
        """The moments that an action typically lasts."""
        self.reach = 3 * self.action_length
        """The moments over which a label affects the posterior."""
        states = len(self.classes) + 1
        self._transitions = self._with_changes(np.ones((states, states), np.float32))
        if len(self.classes) > 1 and len(evidence.rows):
            rows = self.neighbourhood(evidence.rows[evenly_spaced(len(evidence.rows), self.windows)])
            counts = self.hmm(rows, self.scores(rows)).transition_counts()
            self._transitions = self._with_changes(counts + _PRIOR_CHANGES / states)

    @property
    def windows(self) -> int:
        """How many neighbourhoods of single moments fit in a block."""
        return max(6, BLOCK // (4 * self.reach + 1))

    def neighbourhood(self, centres: Rows) -> Rows:
        """All the footage if it fits in a block, and otherwise the surroundings of these moments."""
        corpus = self.corpus
        return corpus.rows if len(corpus.rows) <= BLOCK else corpus.around(centres, 2 * self.reach)

    def scores(self, rows: Rows) -> Floats:
        return self.regression.scores(rows, self.corpus.kernel(rows))

    def hmm(self, rows: Rows, scores: Floats) -> HiddenMarkovModel:
        """The HMM over these ascending, visible rows, clamped to the user's labels."""
        emissions = np.ones((len(rows), len(self.classes) + 1), np.float32)
        if len(self.classes):
            # With more classes, scores lie closer together and each transition is less likely, so scores weigh more.
            weight = _SCORE_WEIGHT * len(self._lengths) ** (1 / 3)
            scores = scores * (weight / self._lengths[scores.argmax(axis=1), None])
        np.exp(np.clip(scores, -10, 10, out=scores), out=emissions[:, :-1])
        labels = self._settled[rows]
        known = np.flatnonzero(labels != NONE)
        emissions[known] = _SLIP / len(self._transitions)
        emissions[known, np.searchsorted(self.classes, labels[known])] = 1
        return HiddenMarkovModel(emissions, self.corpus.breaks(rows), self._transitions, self.reach)

    def suggest(self) -> Predictions:
        """The likeliest class at every moment."""
        corpus = self.corpus
        labels, confidence = np.full(len(corpus), NONE, np.int32), np.zeros(len(corpus), np.float32)
        for first in range(0, len(corpus.rows), BLOCK):
            margin = min(first, self.reach)
            rows = corpus.rows[first - margin : first + BLOCK + self.reach]
            own = slice(margin, margin + BLOCK)
            labels[rows[own]], confidence[rows[own]] = self._best(self._chances(rows)[own])
        return Predictions(labels, confidence)

    def suggest_at(self, rows: Rows) -> Predictions:
        """The likeliest class at a few visible moments."""
        return Predictions(*self._best(self.chances_at(rows)))

    def without(self, rows: Rows) -> "SuggestionModel":
        """The model fitted without the labels of these rows, and without any span drawn over them."""
        evidence, labels = self.evidence, self.evidence.labels.copy()
        runs = np.searchsorted(evidence.last, rows[labels[rows] != NONE])
        labels[rows] = NONE
        for run in runs[evidence.drawn[runs]]:
            labels[evidence.first[run] : evidence.last[run] + 1] = NONE
        return SuggestionModel(self.corpus, Evidence.of(labels, self.corpus), self.weak_labels)

    def ranking(self, row: int) -> list[tuple[int, float]]:
        """Each class that has evidence, with its probability at a visible moment, likeliest first."""
        chances = self.chances_at(np.array([row]))[0]
        return [(int(self.classes[state]), float(chances[state])) for state in np.argsort(-chances, kind="stable")]

    def _best(self, chances: Floats) -> tuple[Classes, Floats]:
        if not len(self.classes):
            return np.full(len(chances), NONE, np.int32), np.zeros(len(chances), np.float32)
        best = chances.argmax(axis=1)
        return self.classes[best], chances[np.arange(len(best)), best]

    def chances_at(self, rows: Rows) -> Floats:
        """(rows, classes): the probability of each class that has evidence, at visible moments."""
        around = self.corpus.around(rows, 2 * self.reach)
        return self._chances(around)[np.searchsorted(around, rows)]

    def _chances(self, rows: Rows) -> Floats:
        """(rows, classes): the posterior, less the chance of an unseen class, which grows with distance from labels."""
        # Neighbouring moments are correlated, so the HMM posterior is overconfident. Soften it with temperature 2.
        chances = normalised(np.sqrt(self.hmm(rows, self.scores(rows)).posterior))[:, :-1]
        unseen = -np.expm1(-self.evidence.distance(rows) / self.action_length)
        chances *= (1 - unseen * self.evidence.chance_of_new_class()).astype(np.float32)[:, None]
        return chances

    def _with_changes(self, changes: Floats) -> Floats:
        """The transition matrix that gives actions their mean lengths, and successors in the ratios of `changes`."""
        states = len(changes)
        if states == 1:
            return np.ones((1, 1), np.float32)
        leaving = (1 - 1 / states) / self._lengths[:, None]
        same = np.eye(states, dtype=np.float32)
        following = (1 - _SURPRISE) * normalised(changes * (1 - same)) + _SURPRISE * (1 - same) / (states - 1)
        return np.asarray((1 - leaving) * same + leaving * following)
