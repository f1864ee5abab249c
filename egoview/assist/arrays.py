"""The array types of this package, and normalising probabilities."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Classes = NDArray[np.int32]


def normalised(weights: Floats) -> Floats:
    """Scaled in place, so that the last axis sums to one."""
    # A product is several times faster than `sum` over a short axis.
    weights /= weights @ np.ones((weights.shape[-1], 1), np.float32)
    return weights
