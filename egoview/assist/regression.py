"""A Gaussian process that scores each class from the look of a moment alone."""

import numpy as np

from egoview.assist.arrays import Classes, Floats, Rows
from egoview.assist.corpus import Corpus
from egoview.assist.evidence import NONE, Evidence, Exemplars

_NOISE = 0.1
_FIRST_TRUST = 0.8
_FIRST_TRUST_WEIGHT = 2.0
_COUNTERWEIGHT = 5
_EVENING = 0.2


class WeakLabels:
    """Evidence that the user did not give for this very time: names given in bulk, and a saved classifier.

    It is where the scores start from, and the user's own word corrects it.
    """

    def __init__(self, corpus: Corpus, named: Classes, carried: Exemplars | None = None) -> None:
        self.named = named
        """(moments,): the class given in bulk, or NONE."""
        self.exemplars = Exemplars.joined([Evidence.of(named, corpus).exemplars(corpus), *filter(None, [carried])])
        self.classes: Classes = np.unique(self.exemplars.classes)
        fit = _Fit(corpus, corpus.likeness_of(corpus.place(self.exemplars.vectors)), self.exemplars.weights)
        self.coefficients = fit.coefficients(_one_hot(self.exemplars.classes, self.classes))
        self.information = fit.information


class Regression:
    """Scores are near 1 for the class of like examples, and all near 0 where no example is alike."""

    def __init__(self, corpus: Corpus, said: Evidence, weak_labels: WeakLabels) -> None:
        self.classes: Classes = np.union1d(said.classes, weak_labels.classes)
        self._corpus, self._named = corpus, weak_labels.named
        self._heard = np.zeros((len(corpus.whitening), len(self.classes)), np.float32)
        self._heard[:, np.searchsorted(self.classes, weak_labels.classes)] = weak_labels.coefficients
        likeness = corpus.likeness(said.rows)
        targets = _one_hot(said.classes, self.classes)
        self.trust = 0.0
        """How far the weak_labels has held, from 0 to 1."""
        counterweight: Floats | float = 0.0
        if len(weak_labels.classes):
            heard, fair = self._hearsay_at(said.rows, likeness), said.impartial_rows
            self.trust = _trust(_Fit(corpus, likeness[fair], said.weights[fair]), heard[fair], targets[fair])
            targets = targets - self.trust * heard
            # Spans are drawn where the names are wrong. Alone, they would teach that the names are wrong everywhere.
            picked = _COUNTERWEIGHT * said.weights[~fair].sum()
            counterweight = weak_labels.information * min(picked / weak_labels.exemplars.weights.sum(), 1)
        self._fit = _Fit(corpus, likeness, said.weights, counterweight)
        self._coefficients = self._fit.coefficients(targets)
        # Regression shrinks a class with few examples most, which would hand its time to the common ones.
        counts = np.bincount(np.searchsorted(self.classes, said.classes), said.weights, len(self.classes))
        counts = np.maximum(counts, 1)
        gains = counts**-_EVENING
        self._gains = (gains * counts.sum() / max(gains @ counts, 1e-9)).astype(np.float32)

    def scores(self, rows: Rows, likeness: Floats) -> Floats:
        """(rows, classes), given the rows' likeness."""
        scores: Floats = likeness @ self._coefficients
        if self.trust:
            scores += self.trust * self._hearsay_at(rows, likeness)
        scores *= self._gains
        return scores

    def influence(self, asked: Floats, others: Floats) -> Floats:
        """(others, asked): the variance that an answer at each asked moment would remove. Both are likenesses."""
        features = asked @ self._corpus.whitening
        spread = (self._fit.covariance @ features.T).astype(np.float32)
        variance = (features * spread.T).sum(axis=1) + _noise(features)
        influence: Floats = (others @ (self._corpus.whitening @ spread)) ** 2 / variance
        return influence

    def _hearsay_at(self, rows: Rows, likeness: Floats) -> Floats:
        heard: Floats = likeness @ self._heard
        named = np.flatnonzero(self._named[rows] != NONE)
        heard[named] = _one_hot(self._named[rows[named]], self.classes)
        return heard


class _Fit:
    """Bayesian linear regression on the corpus's features."""

    def __init__(self, corpus: Corpus, likeness: Floats, weights: Floats, prior: Floats | float = 0.0) -> None:
        self._whitening = corpus.whitening
        features = likeness @ corpus.whitening
        self._scale = np.sqrt(weights / _noise(features))[:, None]
        self._features = features * self._scale
        self.information: Floats = self._features.T @ self._features
        precision = (self.information + prior).astype(np.float64)
        precision[np.diag_indices_from(precision)] += 1
        self.covariance = np.linalg.inv(precision)

    def coefficients(self, targets: Floats) -> Floats:
        """(landmarks, columns): what turns a likeness into predicted targets."""
        return self._whitening @ self._solved(targets)

    def unexplained(self, targets: Floats) -> Floats:
        """The targets times the inverse of their covariance."""
        unexplained: Floats = self._scale * (self._scale * targets - self._features @ self._solved(targets))
        return unexplained

    def _solved(self, targets: Floats) -> Floats:
        return np.asarray(self.covariance @ (self._features.T @ (self._scale * targets)), np.float32)


def _trust(fit: _Fit, heard: Floats, targets: Floats) -> float:
    """The generalised least-squares slope of the answers on the weak_labels."""
    unexplained = fit.unexplained(heard)
    agreement = (unexplained * targets).sum() + _FIRST_TRUST_WEIGHT * _FIRST_TRUST
    return float(np.clip(agreement / ((unexplained * heard).sum() + _FIRST_TRUST_WEIGHT), 0, 1))


def _noise(features: Floats) -> Floats:
    """What the landmarks miss of a moment counts as noise."""
    noise: Floats = _NOISE + np.maximum(1 - np.einsum("ij,ij->i", features, features), 0)
    return noise


def _one_hot(labels: Classes, classes: Classes) -> Floats:
    targets: Floats = (labels[:, None] == classes).astype(np.float32)
    return targets
