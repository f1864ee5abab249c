"""The shares of labels in draft time, corrected by spot checks: cross-prediction-powered inference.

The model's mean probability of a label over all the time is a biased estimate of its share. The mean of its errors at
moments drawn at random measures that bias, whatever the model is. The better the model, the narrower the interval.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from egoview.assist.estimate import Z_90

FEWEST_CHECKS = 30
"""With fewer, the normal approximation behind the interval does not hold."""
SKIPPED = -1

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class SpotChecks:
    """A track's spot checks on time that is not checked, and what the model makes of that time.

    Each probability is from a model that did not learn from the check concerned.
    """

    labels: Sequence[str]
    """The columns of the arrays. The first stands for no label."""
    expected: Mapping[str, Floats]
    """By analysed video, the mean probability of each label over its unchecked time."""
    videos: Sequence[str]
    """The video of each check."""
    answers: NDArray[np.intp]
    """(checks,): each one's column, or SKIPPED."""
    probabilities: Floats
    """(checks, labels)."""
    unreached: float = 0.0
    """The share of the unchecked time on which no check could fall, as when it was added afterwards."""

    def among(self, videos: Collection[str]) -> NDArray[np.bool_]:
        return np.array([video in videos for video in self.videos], bool)

    def judged(self, videos: Collection[str]) -> int:
        """How many checks in these videos were not skipped."""
        return int((self.answers[self.among(videos)] != SKIPPED).sum())


class Interval(NamedTuple):
    """`low` to `high` is a 90% interval."""

    share: float
    low: float
    high: float


def corrected_shares(checks: SpotChecks, seconds: Mapping[str, float]) -> dict[str, Interval]:
    """Each label's share of the unchecked time of some videos. `seconds` is how long that time is in each."""
    own = checks.among(seconds)
    answers, predicted, count = checks.answers[own], checks.probabilities[own], int(own.sum())
    expected = np.average([checks.expected[video] for video in seconds], axis=0, weights=list(seconds.values()))
    # Time that the coder could not judge gets no label.
    true = (np.maximum(answers, 0)[:, None] == np.arange(len(checks.labels))).astype(float)

    # Power tuning: the model counts for as much as it explains, so a poor one does no harm. One weight for all the
    # labels keeps the sum of their shares at 1.
    centred = predicted - predicted.mean(axis=0)
    weight = np.clip((centred * true).sum() / max((centred**2).sum(), 1e-9), 0, 1)
    errors = true - weight * predicted
    shares = (weight * expected + errors.mean(axis=0)).clip(0)
    shares /= shares.sum()
    # One error is added, as in Agresti and Min's interval for paired proportions, since a rare label may show none.
    reach = Z_90 * np.sqrt((errors.var(axis=0) * count + 1) / (count * (count - 1)))

    lows = (shares - reach).clip(0) * (1 - checks.unreached)
    # The interval also allows that the skipped time is like the rest.
    highs = np.minimum((shares + reach) / np.mean(answers != SKIPPED), 1)
    highs += checks.unreached * (1 - highs)
    return dict(zip(checks.labels, map(Interval, shares.tolist(), lows.tolist(), highs.tolist()), strict=True))
