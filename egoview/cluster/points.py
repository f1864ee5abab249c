"""Nearest centres and group means, computed in chunks so that memory stays bounded."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Labels = NDArray[np.int16]
_ROWS_AT_ONCE = 16_384


def chunks(count: int) -> Iterator[slice]:
    return (slice(start, min(start + _ROWS_AT_ONCE, count)) for start in range(0, count, _ROWS_AT_ONCE))


def distances(points: Points, centres: Points) -> Points:
    """Squared distances (points, centres), less a constant for each point."""
    found: Points = np.asarray(points, np.float32) @ (-2 * centres.T).astype(np.float32)
    found += np.square(centres).sum(axis=1)
    return found


def nearest(points: Points, centres: Points) -> Indices:
    return np.concatenate([distances(points[rows], centres).argmin(axis=1) for rows in chunks(len(points))])


def group_means(points: Points, labels: Indices) -> tuple[Points, Indices]:
    """The mean and the size of each group 0..max(labels). An empty group's mean is zero."""
    sizes = np.bincount(labels)
    sums = np.zeros((len(sizes), points.shape[1]))
    for rows in chunks(len(points)):
        members = np.arange(len(sizes))[:, None] == labels[rows]
        sums += members.astype(np.float32) @ np.asarray(points[rows], np.float32)
    return sums / sizes.clip(1)[:, None], sizes


def compact(labels: Indices) -> Labels:
    """The same groups, numbered without gaps."""
    numbers: Labels = (np.cumsum(np.bincount(labels) > 0) - 1).astype(np.int16)
    return numbers[labels]
