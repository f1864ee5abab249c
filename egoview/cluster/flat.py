"""Flat clustering, by k-means (scikit-learn) or by a self-organising map (MiniSom)."""

import math
import warnings
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np

from egoview.cluster.points import Labels, Points, compact, nearest
from egoview.options import Clusterer

_SOM_STEPS = 5000
"""Set by hand."""


def kmeans_labels(vectors: Points, count: int, seed: int) -> Labels:
    """One run of k-means. Labels are 0..count-1, or fewer if there are fewer distinct vectors."""
    return compact(nearest(vectors, find_centres(vectors, count, "kmeans", seed)))


def find_centres(vectors: Points, count: int, clusterer: Clusterer, seed: int, runs: int = 1) -> Points:
    """At most `count` centres. Of several k-means runs, the one with the least inertia is kept."""
    vectors = np.ascontiguousarray(vectors, np.float32)
    distinct = list({row.tobytes(): row for row in vectors}.values())
    if len(distinct) <= count:
        return np.stack(distinct)
    return _kmeans(vectors, count, seed, runs) if clusterer == "kmeans" else _som(vectors, count, seed)


def _kmeans(vectors: Points, count: int, seed: int, runs: int) -> Points:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), one_thread():
        return np.asarray(KMeans(count, n_init=runs, max_iter=50, random_state=seed).fit(vectors).cluster_centers_)


def _som(vectors: Points, count: int, seed: int) -> Points:
    from minisom import MiniSom

    rows = max(rows for rows in range(1, math.isqrt(count) + 1) if count % rows == 0)
    shape = rows, count // rows, vectors.shape[1]
    som = MiniSom(*shape, sigma=min(1.0, count / 2), decay_function="linear_decay_to_zero", random_seed=seed)
    som.random_weights_init(vectors)
    som.train(vectors, _SOM_STEPS, random_order=True)
    return np.asarray(som.get_weights()).reshape(count, -1)


def one_thread() -> AbstractContextManager[object]:
    """Holds scikit-learn to one thread: its sums then repeat exactly, and its OpenMP cannot clash with torch's."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="openmp")
    return limit


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
