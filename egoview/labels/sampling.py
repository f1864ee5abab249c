"""Spans of time, read off at given times."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def covering(starts: ArrayLike, ends: ArrayLike, times: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each of the ascending times, the index of the span that holds it, or -1.

    A span includes its start and excludes its end. Where spans overlap, the later in the list wins.
    To look up a value for each time, index the spans' values with the default appended: -1 picks that.
    """
    first, stop = times.searchsorted(starts), times.searchsorted(ends)
    found = np.full(len(times), -1, np.intp)
    for index in np.flatnonzero(first < stop).tolist():
        found[first[index] : stop[index]] = index
    return found


def nearest(edges: NDArray[np.float64], times: NDArray[np.float64]) -> NDArray[np.float64]:
    """The nearest of the ascending edges to each time."""
    return edges[np.searchsorted((edges[1:] + edges[:-1]) / 2, times)]
