"""The 2D map: t-SNE lays out the leaves, and each moment lies around its leaf by the PCA of its residual."""

import numpy as np
from numpy.typing import NDArray

from egoview.cluster.clusters import Clusters
from egoview.cluster.flat import one_thread
from egoview.cluster.points import Points, chunks, group_means
from egoview.numerics import principal_axes, stratified
from egoview.progress import Tick

_STAGE = "Drawing the map"
# All set by hand.
_SAMPLE = 16_000
_PULL = 0.25
"""The share of the way that each leaf moves to its cluster's mean, which widens the gaps between clusters."""
_NEIGHBOURS = 3
"""A leaf's radius is half the median distance from a leaf to its neighbour of this rank."""
_FARTHEST = 3
"""The most standard deviations that a moment lies from its leaf, so that no outlier shrinks the rest of the map."""


def fit_map(clusters: Clusters, seed: int, tick: Tick) -> NDArray[np.float32]:
    """A place for each moment, (moments, 2), from 0 to 1."""
    tick(_STAGE, 0, 1)
    points, leaves = clusters.points, clusters.leaves
    rows = stratified(len(points), _SAMPLE, seed)
    centres, _ = group_means(points, leaves)
    anchors = _lay_out(centres + _PULL * (_cluster_means(clusters) - centres), seed)
    offsets = points[rows] - centres[leaves[rows]]
    axes = principal_axes(offsets, 2)[1]
    axes = axes / ((offsets @ axes).std(axis=0) + 1e-6)
    gaps = np.sort(np.linalg.norm(anchors[:, None] - anchors, axis=2), axis=1)
    radius = float(np.median(gaps[:, min(_NEIGHBOURS, len(anchors) - 1)])) / 2
    places = np.empty((len(points), 2), np.float32)
    for part in chunks(len(points)):
        deviations = (points[part] - centres[leaves[part]]) @ axes
        places[part] = anchors[leaves[part]] + radius * _FARTHEST * np.tanh(deviations / _FARTHEST)
        tick(_STAGE, part.stop, len(points))
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    return places / (2 * np.abs(places).max() or np.float32(1)) + np.float32(0.5)


def _cluster_means(clusters: Clusters) -> Points:
    """For each leaf, the mean of its moments' cluster means."""
    coarse = clusters.labels(clusters.suggested_count)
    means, _ = group_means(clusters.points, coarse)
    shared = np.zeros((clusters.leaves.max() + 1, len(means)))
    np.add.at(shared, (clusters.leaves, coarse), 1)
    return np.asarray(shared / shared.sum(axis=1, keepdims=True) @ means)


def _lay_out(centres: Points, seed: int) -> Points:
    if len(centres) < 8:
        return centres @ principal_axes(centres, 2)[1]
    from sklearn.manifold import TSNE

    with one_thread():
        tsne = TSNE(perplexity=min(20, len(centres) / 4), max_iter=500, random_state=seed)
        return np.asarray(tsne.fit_transform(centres))
