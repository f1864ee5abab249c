"""The chance that a suggestion is right: Platt scaling, fitted to the project's own held-out labels under a prior."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Floats, Mask, Rows, normalised

# The prior: logistic regressions on the terms of `Signs.terms`, fitted by tests/benchmarks/confidence.py.
_ANYWHERE = np.array([-1.96, 0.19, 4.2, 1.12], np.float32)
_AT_QUESTIONS = np.array([-1.27, 0.3, 2.67, 1.25], np.float32)
"""The same for held-out answers to the model's own questions, which go where it errs."""
# Set by hand, guided by that benchmark.
_PRIOR_SPREAD = np.array([0.3, 0.2])
"""The standard deviations of a project's shift and change of slope in the log odds."""
_LEAST_NOVELTY_SPREAD = 0.02
_NOVELTY_REACH, _UNTESTED_NOVELTY_REACH = 2.0, 6.0
"""Confidence falls to 1/e this many spreads beyond the usual novelty. Trials within one video understate the usual."""
_UNTESTED = 0.75
"""Scales the confidence in a video without labels, until a labelled video has been held out to test that."""
_NEWTON_STEPS = 12


@dataclass(frozen=True, eq=False)
class Signs:
    """What tells whether each of some moments has the right suggestion."""

    posterior: Floats
    """The HMM's tempered probability of that class."""
    score: Floats
    """That class's score at the moment itself, which is low where the HMM has smoothed over another action."""
    nearness: Floats
    """1 at a label, falling to 0 with the time from the nearest answer."""
    novelty: Floats
    """The cosine distance to the most similar labelled moment."""
    untouched: Mask
    """Whether the moment's video has no label."""

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def terms(self) -> Floats:
        posterior = self.posterior.clip(0.02, 0.995)
        odds = np.log(posterior / (1 - posterior))
        return np.column_stack([np.ones_like(odds), odds, self.score.clip(0, 1), odds * self.nearness])


@dataclass(frozen=True, eq=False)
class Trials:
    """Labelled moments, as models that were fitted without them saw them."""

    signs: Signs
    right: Mask
    weights: Floats
    """How many independent trials each is worth."""
    asked: Mask
    """Whether the model chose the moment as a question."""


@dataclass(frozen=True)
class Calibration:
    """The defaults are the prior, for a model without trials."""

    shift: float = 0.0
    slope: float = 0.0
    usual_novelty: float = 2.0
    """Nine in ten trials were no more novel than this."""
    novelty_spread: float = 1.0
    """How far that lies above their median."""
    tested_on_videos: bool = False

    @classmethod
    def of(cls, trials: Trials) -> Self:
        """The mode of the posterior, by Newton's method."""
        signs, precision = trials.signs, np.diag(_PRIOR_SPREAD**-2)
        terms = signs.terms()
        expected = np.where(trials.asked, terms @ _AT_QUESTIONS, terms @ _ANYWHERE)
        design, fit = _design(signs, terms @ _ANYWHERE), np.zeros(2)
        for _ in range(_NEWTON_STEPS):
            chance = _logistic(expected + design @ fit)
            curvature = (design.T * (trials.weights * chance * (1 - chance))) @ design + precision
            step = np.linalg.solve(curvature, design.T @ (trials.weights * (trials.right - chance)) - precision @ fit)
            fit += step / max(1, np.abs(step).max())
        middle, usual = map(float, np.quantile(signs.novelty, [0.5, 0.9]))
        spread = max(usual - middle, _LEAST_NOVELTY_SPREAD)
        return cls(float(fit[0]), float(fit[1]), usual, spread, bool(signs.untouched.mean() > 0.5))

    def confidence(self, signs: Signs) -> Floats:
        odds = signs.terms() @ _ANYWHERE
        odds += _design(signs, odds) @ np.array([self.shift, self.slope], np.float32)
        # The trials say nothing of footage that is more novel than they were.
        beyond = (1 - signs.nearness) * np.maximum(signs.novelty - self.usual_novelty, 0) / self.novelty_spread
        untested = signs.untouched & (not self.tested_on_videos)
        familiar = np.exp(-np.square(beyond / np.where(untested, _UNTESTED_NOVELTY_REACH, _NOVELTY_REACH)))
        return np.asarray(_logistic(odds) * familiar * np.where(untested, _UNTESTED, 1), np.float32)


def with_confidence(posterior: Floats, best: Rows, confidence: Floats) -> Floats:
    """The `best` state of each row gets that probability. The others share the rest, but none passes the best."""
    at, others = np.arange(len(best)), posterior + 1e-12
    others[at, best] = 0
    chances = np.minimum(normalised(others) * (1 - confidence[:, None]), 0.999 * confidence[:, None])
    chances[at, best] = confidence
    return np.asarray(chances)


def _design(signs: Signs, odds: Floats) -> Floats:
    """Next to an answer, a suggestion rests on that answer, however well the footage is recognised."""
    return np.asarray(np.column_stack([np.ones_like(odds), odds]) * (1 - signs.nearness[:, None]))


def _logistic(odds: NDArray[np.floating]) -> Floats:
    return np.asarray(1 / (1 + np.exp(-odds.clip(-20, 20))), np.float32)
