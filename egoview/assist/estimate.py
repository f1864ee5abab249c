"""How much of the footage is labelled right, from spot checks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_Z = 1.6449
"""Of a two-sided 90% interval."""
_DRIFT = 0.25


@dataclass(frozen=True)
class Estimate:
    """Shares of the footage, from 0 to 1. `low` to `high` is a 90% interval."""

    right: float
    low: float
    high: float
    checks: int


def estimate_accuracy(checks: Sequence[tuple[bool, float]], doubt: float, guessed: float) -> Estimate:
    """Each check is whether the guess was right, and the confidence that it had, before the answer was learned.

    `guessed` is the share of the footage that the user has not labelled, and `doubt` is one minus the mean confidence
    of the present guesses in it. The checks' error rate describes earlier models, so it is scaled by how far the doubt
    has fallen since, and the further that is, the wider the interval gets.
    """
    count = len(checks)
    errors = sum(not right for right, _ in checks)
    doubt_then = sum(1 - confidence for _, confidence in checks) / count
    change = (doubt + 0.01) / (doubt_then + 0.01)
    rate = errors / count
    least, most = _wilson(max(errors - 0.5, 0), count, -_Z), _wilson(min(errors + 0.5, count), count, _Z)
    drift = math.exp(_DRIFT * abs(math.log(change)))
    least = rate - math.hypot(rate - least, rate - rate / drift)
    most = rate + math.hypot(most - rate, rate * drift - rate)
    right, low, high = (1 - guessed * min(max(error * change, 0), 1) for error in (rate, most, least))
    return Estimate(right, low, high, count)


def _wilson(errors: float, count: int, z: float) -> float:
    return (errors + z * z / 2 + z * math.sqrt(errors * (1 - errors / count) + z * z / 4)) / (count + z * z)
