"""Fits clusters on a bounded sample of the moments, and places the rest."""

import numpy as np

from egoview.cluster.clusters import Clusters, NestedClusters, SpliceClusters, splice_starts
from egoview.cluster.flat import find_centres
from egoview.cluster.points import Indices, Points, chunks, compact, group_means, principal_axes, sample
from egoview.cluster.smoothing import smooth_labels
from egoview.cluster.tree import grow_tree
from egoview.options import Options
from egoview.progress import Tick

_STAGE = "Finding clusters"
_SAMPLE = 16_000
_AXES = 32
_LEAVES = 256
_PRICE = 0.3


def fit_clusters(embedding: Points, bounds: Indices, videos: Indices, options: Options, tick: Tick) -> Clusters:
    """Cluster an embedding (moments, width). `bounds` holds the edges of its stretches, from 0 to its length."""
    rows = sample(len(embedding), _SAMPLE, options.seed)
    mean, axes = principal_axes(embedding[rows], _AXES)
    axes = axes / (np.sqrt(((embedding[rows] - mean) @ axes).var(axis=0).sum()) or 1)
    points = np.empty((len(embedding), axes.shape[1]), np.float16)
    for part in chunks(len(embedding)):
        points[part] = (embedding[part] - mean) @ axes
        tick(_STAGE, part.stop / len(embedding), 3)
    if options.method == "paper":
        return SpliceClusters(points, 10, embedding, splice_starts(bounds, options), options)
    centres = find_centres(points[rows], _LEAVES, options.clusterer, options.seed)
    leaves = compact(smooth_labels(points, bounds, centres, _PRICE, lambda done: tick(_STAGE, 2 + done, 3)))
    tree = grow_tree(*group_means(points, leaves))
    return NestedClusters(points, min(10, len(tree.order)), np.argsort(tree.order).astype(np.int16)[leaves], tree.turns)
