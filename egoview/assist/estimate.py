"""The accuracy of the labels, from random spot checks: a cross-validated error rate with a Wilson interval."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Classes, Floats, Mask, Rows
from egoview.assist.evidence import NONE
from egoview.assist.model import Predictions, SuggestionModel

Z_90 = 1.645
"""The normal quantile of a two-sided 90% interval."""
_CHANCE_UNEVENNESS = 1.95
"""The critical value of the Kolmogorov-Smirnov statistic, times the root of the sample size, at p = 0.001."""
FOLDS = 5


@dataclass(frozen=True)
class Estimate:
    """Shares of the footage, from 0 to 1. `low` to `high` is a 90% interval."""

    right: float
    low: float
    high: float
    checks: int
    """The spot checks that were judged right or wrong."""
    unjudged: int = 0
    """The others, such as skipped ones. They count as wrong for `right` and `low`, and as right for `high`."""
    missed: int = 0
    """The checks that are due on time which the others could not reach. They widen the interval."""
    unanalysed: float = 0.0
    """The share of the project's footage that is not analysed, and of which the other figures say nothing."""


def blind_suggestions(model: SuggestionModel, rows: Rows) -> Predictions:
    """Cross-validated predictions: each checked row's, from a model fitted to the evidence outside its fold.

    The prediction stored at the time of the check would describe an older and worse model.
    """
    labels, confidence = np.full(len(rows), NONE, np.int32), np.zeros(len(rows), np.float32)
    folds = np.argsort(np.argsort(rows)) % FOLDS
    for fold in np.unique(folds):
        own = folds == fold
        blind = model.without(rows[own]).suggest_at(rows[own])
        labels[own], confidence[own] = blind.labels, blind.confidence
    return Predictions(labels, confidence)


def doubt_in(suggested: Predictions, accepted: Classes) -> Floats:
    """The model's chance that the label which shows is wrong. An accepted label shows in place of the suggestion."""
    disputed = (accepted != NONE) & (accepted != suggested.labels)
    return np.where(disputed, suggested.confidence, 1 - suggested.confidence)


def estimate_accuracy(
    rows: Rows,
    wrong: Mask,
    checked_doubt: Floats,
    doubt: Floats,
    guessed: Floats,
    *,
    unjudged: Mask | None = None,
    missed: int = 0,
    other_evidence: float = 0,
) -> Estimate:
    """`rows`, `wrong`, `checked_doubt` and `unjudged` are (checks,). `doubt` and `guessed` are (moments,).

    `guessed` is the moment's share of the footage, or 0 where its label is the user's own word, which counts as right.
    `missed` is how many more checks would have fallen on time that was not open to checks when these were drawn.
    `other_evidence` is how many answers the model's evidence is worth, less the checks.
    """
    count, share = len(rows), float(guessed.sum())
    judged = np.ones(count, bool) if unjudged is None else ~unjudged
    checks = int(judged.sum())
    weights = guessed / max(share, 1e-12)
    # A ratio estimator: the doubt over all guessed time, against that at the checks, corrects for an easy or hard
    # sample and for the evidence that the folds' models lacked.
    change = float((doubt @ weights + 0.01) / (checked_doubt.mean() + 0.01))
    fewest = min(float(wrong[judged].sum()) * change, checks) / count
    rate = fewest + (count - checks) / count
    # Each check trains the models that judge the others, so their errors are correlated. Nadeau and Bengio's
    # correction multiplies the variance by 1 + checks / (examples that a fold's model learns from).
    independent = count / (1 + count / (other_evidence + count * (1 - 1 / FOLDS)))
    least, most = min(_wilson(fewest, independent, -Z_90), fewest), max(_wilson(rate, independent, Z_90), rate)
    unchecked = unreached_share(rows, guessed, missed)
    errors = rate, most + unchecked * (1 - most), least * (1 - unchecked)
    right, low, high = (min(max(1 - share * error, 0.0), 1.0) for error in errors)
    return Estimate(right, low, high, checks, count - checks, missed)


def unreached_share(rows: Rows, time: NDArray[np.floating], missed: int) -> float:
    """The share of `time`, which is (moments,), that the checks at `rows` say nothing of."""
    count, before = len(rows), np.cumsum(time, dtype=np.float64) / max(float(time.sum()), 1e-12)
    # Footage added after the checks has none. A Kolmogorov-Smirnov test of their uniformity detects that.
    unevenness = np.abs(before[np.sort(rows)] - (np.arange(count) + 0.5) / count).max()
    # Checked moments have left the guessed time, which makes the unreached time a larger share of the rest.
    passed_over = min(missed / (count + missed) * (1 + count / max(int(np.count_nonzero(time)), 1)), 1)
    return max(float(unevenness) - _CHANCE_UNEVENNESS / math.sqrt(count), passed_over)


def _wilson(rate: float, count: float, z: float) -> float:
    return (rate * count + z * z / 2 + z * math.sqrt(max(count * rate * (1 - rate), 0) + z * z / 4)) / (count + z * z)
