"""The array types of this package, and two helpers on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Classes = NDArray[np.int32]


def evenly(values: NDArray[Any], most: int) -> NDArray[Any]:
    """At most that many of the values, evenly spaced."""
    if len(values) <= most:
        return values
    return values[((np.arange(most) + 0.5) * len(values) / most).astype(np.intp)]


def normalised(weights: Floats) -> Floats:
    """Scaled in place, so that the last axis sums to one."""
    # A product is several times faster than `sum` over a short axis.
    weights /= weights @ np.ones((weights.shape[-1], 1), np.float32)
    return weights
