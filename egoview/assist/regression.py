"""Gaussian process regression on one-hot targets, which scores each class from a moment's views."""

from copy import copy

import numpy as np

from egoview.assist.arrays import Classes, Floats, Mask, Rows
from egoview.assist.corpus import Corpus
from egoview.assist.evidence import NONE, Evidence, Exemplars
from egoview.assist.weighing import NOISE, weigh_time

# Set by hand, guided by scores on the gtea, suturing and kth sets.
_PRIOR_TRUST, _PRIOR_TRUST_WEIGHT = 0.8, 2.0
"""The mean and the precision of the prior on `trust`."""
_COUNTERWEIGHT = 5
"""The weight of weak labels that is kept for each unit of weight in spans that the user picked out."""
_BALANCING = 0.2
"""A class's scores are scaled by its number of examples to minus this power."""
_LEAST_TIME_WEIGHT = 0.1
"""Below this, time's weight is little more than its prior, and would only blur the scores."""
_NEAREST_SCORE = 0.5
"""The score that the nearest label in time gives its class, where time alone counts."""


class WeakLabels:
    """Labels that nobody checked at this very time: names given to whole clusters, and a saved classifier.

    Their fit is the Gaussian process's prior mean, which the user's own labels correct.
    """

    def __init__(self, corpus: Corpus, named: Classes, carried: Exemplars | None = None) -> None:
        self.named = named
        """(moments,): the class given in bulk, or NONE."""
        self.exemplars = Exemplars.joined([Evidence.of(named, corpus).exemplars(corpus), *filter(None, [carried])])
        self.classes: Classes = np.unique(self.exemplars.classes)
        self._fits: dict[Corpus, tuple[Floats, Floats]] = {}

    def fit(self, corpus: Corpus) -> tuple[Floats, Floats]:
        """The coefficients and the information matrix under a weighing of the views. Each is kept."""
        if corpus not in self._fits:
            fit = _BayesianRegression(
                corpus, corpus.kernel_of(corpus.points_of(self.exemplars.vectors)), self.exemplars.weights
            )
            self._fits[corpus] = fit.coefficients(_one_hot(self.exemplars.classes, self.classes)), fit.information
        return self._fits[corpus]


class GaussianProcess:
    """Scores are near 1 for the class of similar examples, and all near 0 far from every example."""

    def __init__(self, corpus: Corpus, evidence: Evidence, weak_labels: WeakLabels) -> None:
        self.classes: Classes = np.union1d(evidence.classes, weak_labels.classes)
        self._corpus, self._evidence, self._named = corpus, evidence, weak_labels.named
        self.time_weight = weigh_time(corpus, evidence)
        """From 0 to 1: how far the scores are those of the nearest label in time, since the views tell little."""
        weak_coefficients, weak_information = weak_labels.fit(corpus)
        self._weak_coefficients = np.zeros((len(corpus.whitening), len(self.classes)), np.float32)
        self._weak_coefficients[:, np.searchsorted(self.classes, weak_labels.classes)] = weak_coefficients
        kernel = corpus.kernel(evidence.rows)
        targets = _one_hot(evidence.classes, self.classes)
        self.trust = 0.0
        """How well the weak labels agree with the user's, from 0 to 1."""
        counterweight: Floats | float = 0.0
        if len(weak_labels.classes):
            weak, unbiased = self._weak_scores(evidence.rows, kernel), evidence.unbiased_rows
            self.trust = _trust(
                _BayesianRegression(corpus, kernel[unbiased], evidence.weights[unbiased]),
                weak[unbiased],
                targets[unbiased],
            )
            targets = targets - self.trust * weak
            # Users draw spans where the weak labels are wrong. Offset that selection bias with a prior that holds
            # the correction near zero on the weakly labelled time.
            picked = _COUNTERWEIGHT * evidence.weights[~unbiased].sum()
            counterweight = weak_information * min(picked / weak_labels.exemplars.weights.sum(), 1)
        self._fit = _BayesianRegression(corpus, kernel, evidence.weights, counterweight)
        self._targets = targets
        self._coefficients = self._fit.coefficients(targets)
        # Regression shrinks a class with few examples most, which would hand its time to the common ones.
        counts = np.bincount(np.searchsorted(self.classes, evidence.classes), evidence.weights, len(self.classes))
        counts = np.maximum(counts, 1)
        gains = counts**-_BALANCING
        self._gains = (gains * counts.sum() / max(gains @ counts, 1e-9)).astype(np.float32)

    def scores(self, rows: Rows, kernel: Floats) -> Floats:
        """(rows, classes), given the rows' kernel with the landmarks."""
        scores: Floats = kernel @ self._coefficients
        if self.trust:
            scores += self.trust * self._weak_scores(rows, kernel)
        scores *= self._gains
        if self.time_weight >= _LEAST_TIME_WEIGHT:
            nearest = _nearest_labels(self._corpus, self._evidence, rows)
            weight = np.float32(self.time_weight) * (nearest != NONE)[:, None]
            scores += weight * (_NEAREST_SCORE * _one_hot(nearest, self.classes) - scores)
        return scores

    def held_out(self, rest: Evidence) -> "GaussianProcess":
        """One that scores as if only the `rest` of the evidence were known, for much less than a new fit."""
        other, left_out = copy(self), rest.labels[self._evidence.rows] == NONE
        other._evidence, other._coefficients = rest, self._fit.coefficients_without(self._targets, left_out)
        return other

    def influence(self, asked: Floats, others: Floats) -> Floats:
        """(others, asked): the variance that an answer at each asked moment would remove. Both are kernel rows."""
        features = asked @ self._corpus.whitening
        spread = (self._fit.covariance @ features.T).astype(np.float32)
        variance = (features * spread.T).sum(axis=1) + _noise(features)
        return np.asarray((others @ (self._corpus.whitening @ spread)) ** 2 / variance)

    def _weak_scores(self, rows: Rows, kernel: Floats) -> Floats:
        weak: Floats = kernel @ self._weak_coefficients
        named = np.flatnonzero(self._named[rows] != NONE)
        weak[named] = _one_hot(self._named[rows[named]], self.classes)
        return weak


class _BayesianRegression:
    """Bayesian linear regression on the Nyström features: the Gaussian process in its weight-space form."""

    def __init__(self, corpus: Corpus, kernel: Floats, weights: Floats, prior: Floats | float = 0.0) -> None:
        self._whitening = corpus.whitening
        features = kernel @ corpus.whitening
        self._scale = np.sqrt(weights / _noise(features))[:, None]
        self._features = features * self._scale
        self.information: Floats = self._features.T @ self._features
        identity = np.eye(len(self.information))
        if np.any(prior) or 2 * len(features) > len(identity):
            self.covariance = np.linalg.inv(self.information + prior + identity)
        else:
            # The Woodbury identity is quicker while there are few examples.
            few = self._features.astype(np.float64)
            self.covariance = identity - few.T @ (np.linalg.inv(few @ few.T + np.eye(len(few))) @ few)

    def coefficients(self, targets: Floats) -> Floats:
        """(landmarks, columns): the weights that map a kernel row to predicted targets."""
        return self._whitening @ self._solved(targets)

    def coefficients_without(self, targets: Floats, left_out: Mask) -> Floats:
        """The same, had those examples been left out: a downdate, in whichever form has the smaller matrix."""
        out, solved = self._features[left_out], self._solved(targets)
        residuals = (self._scale * targets)[left_out] - out @ solved
        if len(out) < len(solved):
            spread = self.covariance @ out.T
            change = spread @ np.linalg.solve(np.eye(len(out)) - out @ spread, residuals)
        else:
            remaining = np.eye(len(solved)) - self.covariance @ (out.T @ out)
            change = np.linalg.solve(remaining, self.covariance @ (out.T @ residuals))
        return self._whitening @ np.asarray(solved - change, np.float32)

    def precision_times(self, targets: Floats) -> Floats:
        """The targets times the inverse of their covariance."""
        return np.asarray(self._scale * (self._scale * targets - self._features @ self._solved(targets)))

    def _solved(self, targets: Floats) -> Floats:
        return np.asarray(self.covariance @ (self._features.T @ (self._scale * targets)), np.float32)


def _nearest_labels(corpus: Corpus, evidence: Evidence, rows: Rows) -> Classes:
    """The class of the nearest labelled moment in each row's video, or NONE."""
    after = np.searchsorted(evidence.last, rows)
    sides = np.stack([evidence.last[(after - 1).clip(0)], evidence.first[after.clip(max=len(evidence.first) - 1)]])
    gaps = np.where(corpus.video_of(sides) == corpus.video_of(rows), np.abs(sides - rows), np.inf)
    nearest = np.where(gaps[0] <= gaps[1], sides[0], sides[1])
    own = evidence.labels[rows]
    return np.where(own != NONE, own, np.where(np.isfinite(gaps.min(axis=0)), evidence.labels[nearest], NONE))


def _trust(fit: _BayesianRegression, weak: Floats, targets: Floats) -> float:
    """The generalised least-squares slope of the answers on the weak labels' scores."""
    weighted = fit.precision_times(weak)
    agreement = (weighted * targets).sum() + _PRIOR_TRUST_WEIGHT * _PRIOR_TRUST
    return float(np.clip(agreement / ((weighted * weak).sum() + _PRIOR_TRUST_WEIGHT), 0, 1))


def _noise(features: Floats) -> Floats:
    """The variance that the Nyström features miss counts as noise, as in the FITC approximation."""
    return np.asarray(NOISE + np.maximum(1 - np.einsum("ij,ij->i", features, features), 0))


def _one_hot(labels: Classes, classes: Classes) -> Floats:
    return np.asarray(labels[:, None] == classes, np.float32)
