"""Viterbi decoding of each moment's centre, with a fixed penalty for every change (a Potts model)."""

from itertools import pairwise

import numpy as np

from egoview.cluster.points import Indices, Labels, Points, distances
from egoview.progress import Report

# Bounds on time and memory, set by hand. Lengths are in moments.
_PIECE = 1000
_MARGIN = 100
"""Moments on either side of a piece that are decoded with it and then dropped."""
_PIECES_AT_ONCE = 24


def smooth_labels(points: Points, bounds: Indices, centres: Points, penalty: float, report: Report) -> Labels:
    """The labels with the least sum of squared distances and penalties. A change between stretches is free.

    Stretches are decoded in overlapping pieces, many at once, so that NumPy does the looping.
    """
    labels = np.empty(len(points), np.int16)
    pieces = [
        (max(start - _MARGIN, first), start, min(start + _PIECE, stop), min(start + _PIECE + _MARGIN, stop))
        for first, stop in pairwise(bounds.tolist())
        for start in range(first, stop, _PIECE)
    ]
    for done in range(0, len(pieces), _PIECES_AT_ONCE):
        batch = pieces[done : done + _PIECES_AT_ONCE]
        costs = np.zeros((max(end - begin for begin, _, _, end in batch), len(batch), len(centres)), np.float32)
        for index, (begin, _, _, end) in enumerate(batch):
            costs[: end - begin, index] = distances(points[begin:end], centres)
        for path, (begin, start, stop, _) in zip(_viterbi(costs, penalty).T, batch, strict=True):
            labels[start:stop] = path[start - begin : stop - begin]
        report((done + len(batch)) / len(pieces))
    return labels


def _viterbi(costs: Points, penalty: float) -> Indices:
    """The cheapest paths (time, pieces) through costs (time, pieces, centres), which are overwritten."""
    for time, current in enumerate(costs):
        if time:
            current += np.minimum(costs[time - 1], penalty)
        current -= current.min(axis=1, keepdims=True)
    paths: Indices = costs.argmin(axis=2)
    pieces = np.arange(costs.shape[1])
    for time in range(len(costs) - 2, -1, -1):
        later = paths[time + 1]
        paths[time] = np.where(costs[time, pieces, later] <= penalty, later, paths[time])
    return paths
