"""How much of the footage is labelled right, from spot checks."""

import math
from dataclasses import dataclass

import numpy as np

from egoview.assist.arrays import Classes, Floats, Mask, Rows
from egoview.assist.evidence import NONE
from egoview.assist.model import Model, Suggestions

_FOLDS = 5
_Z = 1.645
"""Of a two-sided 90% interval."""
_MODEL_SPREAD = 0.46
"""Over the root of the number of checks: an allowance for the blind models not being the one that suggests."""
_STEEPNESS = 1.3
"""Errors fall faster than the model's doubt does."""
_CHANCE_UNEVENNESS = 1.95
"""Kolmogorov's statistic exceeds this once in a thousand draws."""


@dataclass(frozen=True)
class Estimate:
    """Shares of the footage, from 0 to 1. `low` to `high` is a 90% interval."""

    right: float
    low: float
    high: float
    checks: int


def blind_suggestions(model: Model, rows: Rows) -> Suggestions:
    """For each checked row, what a model suggests that knows the present evidence but has not learned from the check.

    The guess from the day of the check would describe an older and worse model.
    """
    labels, confidence = np.full(len(rows), NONE, np.int32), np.zeros(len(rows), np.float32)
    folds = np.argsort(np.argsort(rows)) % _FOLDS
    for fold in np.unique(folds):
        own = folds == fold
        blind = model.without(rows[own]).suggest_at(rows[own])
        labels[own], confidence[own] = blind.labels, blind.confidence
    return Suggestions(labels, confidence)


def doubt_in(suggested: Suggestions, accepted: Classes) -> Floats:
    """The model's chance that the label which shows is wrong. An accepted label shows in place of the suggestion."""
    disputed = (accepted != NONE) & (accepted != suggested.labels)
    return np.where(disputed, suggested.confidence, 1 - suggested.confidence)


def estimate_accuracy(rows: Rows, wrong: Mask, checked_doubt: Floats, doubt: Floats, guessed: Floats) -> Estimate:
    """The first three have a value for each check, and the others for each moment.

    `guessed` is the moment's share of the footage, or 0 where its label is the user's own word, which counts as right.
    """
    count, share = len(rows), float(guessed.sum())
    weights = guessed / max(share, 1e-12)
    # Scaling by the doubt makes up for a lucky or unlucky draw, and for what the blind models lacked.
    change = float((doubt @ weights + 0.01) / (checked_doubt.mean() + 0.01))
    rate = min(float(wrong.mean()) * change**_STEEPNESS, 1)
    allowance = _MODEL_SPREAD / math.sqrt(count)
    least = max(rate - math.hypot(rate - _wilson(max(rate * count - 0.5, 0), count, -_Z), allowance), 0)
    most = min(rate + math.hypot(_wilson(min(rate * count + 0.5, count), count, _Z) - rate, allowance), 1)
    # Checks say nothing of footage that was added since, which shows as more unevenness than chance explains.
    unevenness = np.abs(np.cumsum(weights, dtype=np.float64)[np.sort(rows)] - (np.arange(count) + 0.5) / count).max()
    unchecked = max(float(unevenness) - _CHANCE_UNEVENNESS / math.sqrt(count), 0)
    errors = rate, most + unchecked * (1 - most), least * (1 - unchecked)
    right, low, high = (min(max(1 - share * error, 0.0), 1.0) for error in errors)
    return Estimate(right, low, high, count)


def _wilson(errors: float, count: int, z: float) -> float:
    return (errors + z * z / 2 + z * math.sqrt(errors * (1 - errors / count) + z * z / 4)) / (count + z * z)
