"""Suggestions from a hidden Markov model whose emissions are a Gaussian process's class scores."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Classes, Floats, Rows, normalised
from egoview.assist.confidence import Calibration, Signs, Trials, with_confidence
from egoview.assist.corpus import BLOCK, Corpus
from egoview.assist.durations import action_lengths
from egoview.assist.evidence import NONE, Evidence
from egoview.assist.folds import folds_of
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
_NETWORK_GAIN = 2.0
"""The network's scores are already smooth in time, so at full weight the emissions count this much more."""
_SPAN_TRIALS = 0.25
"""The independent trials in each answer's worth of a span: errors last for seconds."""
_MOST_COMPARED = 512
"""The labelled moments against which novelty is measured. Bounds time."""


@dataclass(frozen=True, eq=False)
class Predictions:
    labels: Classes
    """(moments,), with NONE where hidden, or if there is no evidence at all."""
    confidence: Floats
    """(moments,): the chance that the label is right."""


@dataclass(frozen=True, eq=False)
class NetworkOutput:
    """A temporal network's view of the footage. At a labelled moment, it is from a network that never saw the label."""

    classes: Classes
    probabilities: NDArray[np.float16]
    """(moments, classes)."""


class SuggestionModel:
    """Immutable, and the same for the same evidence in whatever order it was given.

    The HMM has a state for each class with evidence, and a last one for all classes not yet seen.
    """

    def __init__(self, corpus: Corpus, evidence: Evidence, weak_labels: WeakLabels) -> None:
        self.corpus = corpus
        self.evidence = evidence
        self.weak_labels = weak_labels
        self.network: NetworkOutput | None = None
        self.network_weight = 0.0
        """The network's share of the scores, from 0 to 1."""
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
        scores = self.regression.scores(rows, self.corpus.kernel(rows))
        if self.network and self.network_weight:
            scores += self.network_weight * self._towards(self.network, rows, scores)
        return scores

    def helped_by(self, network: NetworkOutput | None) -> "SuggestionModel":
        """With the network's scores mixed in, as far as they predict held-out labels better: stacked regression."""
        if network is None:
            return self
        # The 1 is a ridge, which leaves the network out unless the labels speak for it.
        agreement, size = 0.0, 1.0
        for blind, own in self._folds:
            own = own[evenly_spaced(len(own), _MOST_COMPARED)]
            rows, weights = self.evidence.rows[own], self.evidence.weights[own]
            scores = blind.scores(rows)
            towards, targets = self._towards(network, rows, scores), self.evidence.labels[rows, None] == self.classes
            agreement += float(weights @ (towards * (targets - scores)).sum(axis=1))
            size += float(weights @ np.square(towards).sum(axis=1))
        helped = self._copy()
        helped._folds = [(blind._copy(), own) for blind, own in self._folds]
        for model in helped, *(blind for blind, _ in helped._folds):
            model.network, model.network_weight = network, min(max(agreement / size, 0), 1)
        return helped

    @cached_property
    def calibration(self) -> Calibration:
        trials = self.trials()
        return Calibration.of(trials) if trials else Calibration()

    def trials(self) -> Trials | None:
        """A bounded sample of the labelled moments, each as seen without its fold. None with fewer than two folds."""
        corpus, evidence, reach = self.corpus, self.evidence, self.reach // 2
        signs, right, tried = [], [], []
        for blind, own in self._folds:
            centres = evidence.rows[own[evenly_spaced(len(own), max(6, BLOCK // (4 * reach)))]]
            rows = corpus.around(centres, reach)
            own = own[np.isin(evidence.rows[own], rows)]
            posterior, found = blind._judged(rows, np.searchsorted(rows, evidence.rows[own]), reach)
            right.append(self.classes[posterior[:, :-1].argmax(axis=1)] == evidence.classes[own])
            signs.append(found)
            tried.append(own)
        if not tried:
            return None
        own = np.concatenate(tried)
        rows = evidence.rows[own]
        weights = evidence.weights[own] * np.where(evidence.spans()[rows] == NONE, 1, _SPAN_TRIALS)
        return Trials(Signs.joined(signs), np.concatenate(right), weights, evidence.asked(rows))

    def hmm(self, rows: Rows, scores: Floats, reach: int | None = None) -> HiddenMarkovModel:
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
        return HiddenMarkovModel(emissions, self.corpus.breaks(rows), self._transitions, reach or self.reach)

    def suggest(self) -> Predictions:
        """The likeliest class at every moment."""
        corpus = self.corpus
        labels, confidence = np.full(len(corpus), NONE, np.int32), np.zeros(len(corpus), np.float32)
        for first in range(0, len(corpus.rows), BLOCK):
            margin = min(first, self.reach)
            rows = corpus.rows[first - margin : first + BLOCK + self.reach]
            own = np.arange(margin, min(margin + BLOCK, len(rows)))
            labels[rows[own]], confidence[rows[own]] = self._best(self._chances(rows, own, self.calibration))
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
        rest = Evidence.of(labels, self.corpus, evidence.random)
        return SuggestionModel(self.corpus, rest, self.weak_labels).helped_by(self.network)

    def ranking(self, row: int, calibration: Calibration | None = None) -> list[tuple[int, float]]:
        """Each class that has evidence, with its probability at a visible moment, likeliest first."""
        chances = self.chances_at(np.array([row]), calibration)[0]
        return [(int(self.classes[state]), float(chances[state])) for state in np.argsort(-chances, kind="stable")]

    def _best(self, chances: Floats) -> tuple[Classes, Floats]:
        if not len(self.classes):
            return np.full(len(chances), NONE, np.int32), np.zeros(len(chances), np.float32)
        best = chances.argmax(axis=1)
        return self.classes[best], chances[np.arange(len(best)), best]

    def chances_at(self, rows: Rows, calibration: Calibration | None = None) -> Floats:
        """(rows, classes): the probability of each class that has evidence, at visible moments."""
        around = self.corpus.around(rows, 2 * self.reach)
        return self._chances(around, np.searchsorted(around, rows), calibration or self.calibration)

    def _chances(self, rows: Rows, own: Rows, calibration: Calibration) -> Floats:
        """(own, classes): calibrated, less the chance of an unseen class, which grows with distance from labels."""
        if not len(self.classes):
            return np.zeros((len(own), 0), np.float32)
        posterior, signs = self._judged(rows, own, self.reach)
        chances = with_confidence(posterior, posterior[:, :-1].argmax(axis=1), calibration.confidence(signs))[:, :-1]
        unseen = -np.expm1(-self.evidence.distance(self.corpus, rows[own]) / self.action_length)
        chances *= (1 - unseen * self.evidence.chance_of_new_class()).astype(np.float32)[:, None]
        return chances

    def _judged(self, rows: Rows, own: Rows, reach: int) -> tuple[Floats, Signs]:
        """At the places `own` among the rows: the posterior over the states, and the signs of its best class."""
        corpus, evidence, scores = self.corpus, self.evidence, self.scores(rows)
        hmm = self.hmm(rows, scores * (1 + _NETWORK_GAIN * self.network_weight), reach)
        # Neighbouring moments are correlated, so the HMM posterior is overconfident. Soften it with temperature 2.
        posterior, rows = normalised(np.sqrt(hmm.posterior[own])), rows[own]
        best = posterior[:, :-1].argmax(axis=1)
        # A checked edge says that the action ends there, so only an answer vouches for the time beside it.
        nearness = np.exp(-2 * evidence.distance(corpus, rows, to_spans=False) / self.action_length)
        novelty = 1 - (corpus.points(rows) @ self._labelled_points.T).max(axis=1, initial=0)
        untouched = evidence.in_untouched_video(corpus, rows)
        chance = posterior[np.arange(len(own)), best]
        return posterior, Signs(chance, scores[own, best], nearness.astype(np.float32), novelty, untouched)

    @cached_property
    def _labelled_points(self) -> Floats:
        rows, weak = self.evidence.rows, self.weak_labels.exemplars.vectors
        own = self.corpus.points(rows[evenly_spaced(len(rows), _MOST_COMPARED)])
        return np.concatenate([own, self.corpus.points_of(weak[evenly_spaced(len(weak), _MOST_COMPARED - len(own))])])

    @cached_property
    def _folds(self) -> list[tuple["SuggestionModel", Rows]]:
        """For each fold, the model without its labels, and its places in the evidence's sample."""
        evidence, found = self.evidence, []
        if not len(evidence.rows) or not (folds := folds_of(self.corpus, evidence)).max():
            return []
        for fold in np.unique(folds[evidence.rows]):
            blind = self._copy()
            blind.evidence = Evidence.of(np.where(folds == fold, NONE, evidence.labels), self.corpus)
            blind._settled, blind.regression = blind.evidence.labels, self.regression.held_out(blind.evidence)
            found.append((blind, np.flatnonzero(folds[evidence.rows] == fold)))
        return found

    def _copy(self) -> "SuggestionModel":
        """Without what was derived from the evidence and the scores, which the caller is about to change."""
        other = copy(self)
        for name in ("calibration", "_labelled_points", "_folds"):
            vars(other).pop(name, None)
        return other

    def _towards(self, network: NetworkOutput, rows: Rows, scores: Floats) -> Floats:
        """From these scores to the network's. A class that only one of the two knows stays as it is."""
        towards, known = np.zeros_like(scores), np.isin(self.classes, network.classes)
        towards[:, known] = network.probabilities[rows][:, np.isin(network.classes, self.classes)] - scores[:, known]
        return towards

    def _with_changes(self, changes: Floats) -> Floats:
        """The transition matrix that gives actions their mean lengths, and successors in the ratios of `changes`."""
        states = len(changes)
        if states == 1:
            return np.ones((1, 1), np.float32)
        leaving = (1 - 1 / states) / self._lengths[:, None]
        same = np.eye(states, dtype=np.float32)
        following = (1 - _SURPRISE) * normalised(changes * (1 - same)) + _SURPRISE * (1 - same) / (states - 1)
        return np.asarray((1 - leaving) * same + leaving * following)
