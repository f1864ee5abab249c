"""Sampling and principal component analysis, for the packages that may not import each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def evenly_spaced(count: int, most: int, offset: float = 0.5) -> NDArray[np.intp]:
    """Systematic sample of `range(count)`: all of it, or the index at `offset` within each of `most` equal spans."""
    if count <= most:
        return np.arange(count)
    return ((np.arange(most) + offset) * count / most).astype(np.intp)


def stratified(count: int, most: int, seed: int) -> NDArray[np.intp]:
    """Stratified sample of `range(count)`: all of it, or a random index from each of `most` equal spans.

    Unlike a fixed stride, it cannot keep missing a periodic action.
    """
    if count <= most:
        return np.arange(count)
    edges = np.linspace(0, count, most + 1).astype(np.intp)
    return np.random.default_rng(seed).integers(edges[:-1], edges[1:])


def principal_axes(rows: NDArray[Any], most: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """PCA of (count, width) rows: their mean, and at most `most` unit axes as columns, by falling variance.

    scikit-learn's PCA is not used, as importing it would add a second to a project's first question.
    """
    mean = rows.mean(axis=0, dtype=np.float64)
    centred = rows - mean
    return mean.astype(np.float32), np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :most].astype(np.float32)
