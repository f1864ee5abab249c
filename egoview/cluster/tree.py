"""Divisive hierarchical clustering of the leaves, by bisecting k-means. Each count on the slider is a cut of it."""

import heapq
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egoview.cluster.points import Indices, Points
from egoview.numerics import principal_axes

# Each 2-means starts from this many principal axes, and takes at most this many rounds. Set by hand.
_STARTS = 4
_ROUNDS = 10


@dataclass(frozen=True)
class Tree:
    """The leaves stand in a row, so that each cluster is a span of it and each split is a gap in it."""

    order: Indices
    """The leaves, from left to right. The larger half of every split is on the left."""
    turns: Indices
    """For each gap between neighbouring leaves, the number of the split that opens it, from 0."""
    gains: Points
    """For each split, how much it lowers the sum of squared distances."""


def grow_tree(centres: Points, sizes: Indices) -> Tree:
    """Split the leaves again and again, always taking the split that gains most."""
    order = np.arange(len(centres))
    turns = np.zeros(len(centres) - 1, int)
    gains: list[float] = []
    waiting: list[tuple[float, int, int, int]] = []

    def propose(start: int, stop: int) -> None:
        if stop - start > 1:
            leaves = order[start:stop]
            gain, left = _best_split(centres[leaves], sizes[leaves])
            order[start:stop] = np.concatenate([leaves[left], leaves[~left]])
            heapq.heappush(waiting, (-gain, start, start + int(left.sum()), stop))

    propose(0, len(centres))
    while waiting:
        loss, start, middle, stop = heapq.heappop(waiting)
        turns[middle - 1] = len(gains)
        gains.append(-loss)
        propose(start, middle)
        propose(middle, stop)
    return Tree(order, turns, np.array(gains))


def _best_split(centres: Points, sizes: Indices) -> tuple[float, NDArray[np.bool_]]:
    """Weighted 2-means from several starts. Returns the gain, and which leaves form the larger half."""
    centred = centres - np.average(centres, axis=0, weights=sizes)
    splits = []
    for direction in principal_axes(centred, _STARTS)[1].T:
        best = (-1.0, np.zeros(0, bool))
        for _ in range(_ROUNDS):
            gain, side = _best_cut(centred, sizes, direction)
            if gain <= best[0]:
                break
            best, direction = (gain, side), sizes[side] @ centred[side]
        splits.append(best)
    gain, side = max(splits, key=lambda split: split[0])
    return gain, side if 2 * sizes[side].sum() >= sizes.sum() else ~side


def _best_cut(centred: Points, sizes: Indices, direction: Points) -> tuple[float, NDArray[np.bool_]]:
    """The threshold along a direction that explains most variance. Returns that gain, and the leaves below it."""
    order = np.argsort(centred @ direction, kind="stable")
    sums = np.cumsum(centred[order] * sizes[order, None], axis=0)[:-1]
    below = np.cumsum(sizes[order])[:-1]
    gains = np.square(sums).sum(axis=1) * (1 / below + 1 / (sizes.sum() - below))
    side = np.zeros(len(centred), bool)
    side[order[: gains.argmax() + 1]] = True
    return float(gains.max()), side
