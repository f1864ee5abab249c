"""Fitting clusters: PCA, vector quantisation of a sample into leaves, Viterbi smoothing, then a tree of leaves."""

import numpy as np

from egoview.cluster.clusters import Clusters, NestedClusters, SpliceClusters, splice_starts
from egoview.cluster.flat import find_centres
from egoview.cluster.points import Indices, Points, chunks, compact, group_means
from egoview.cluster.smoothing import smooth_labels
from egoview.cluster.tree import grow_tree
from egoview.numerics import principal_axes, stratified
from egoview.options import Options
from egoview.progress import Report, Tick, share, stage_report

_SAMPLE = 16_000
"""Moments to fit on. It bounds the time, and is set by hand."""
_LEAST_SPREAD = 1e-3
"""A standard deviation below this is float16 rounding, and must not be scaled up into clusters."""
# Set by hand, guided by scores on the gtea, suturing and kth sets.
_AXES = 32
_LEAVES = 256
_SWITCH_PENALTY = 0.3
"""The cost of a change of leaf, for each second of a splice, in units of the points' total variance."""
_LEAST_GAIN = 0.02
"""The share of the variance that one more cluster must explain to be suggested."""


def fit_clusters(embedding: Points, bounds: Indices, options: Options, tick: Tick) -> Clusters:
    """Cluster an embedding (moments, width). `bounds` holds the edges of its stretches, from 0 to its length."""
    report = stage_report(tick, "Finding clusters")
    rows = stratified(len(embedding), _SAMPLE, options.seed)
    points = _principal_components(embedding, rows, share(report, 0, 3))
    centres = find_centres(points[rows], _LEAVES, options.clusterer, options.seed)
    penalty = 0 if options.method == "paper" else _SWITCH_PENALTY * options.splice_seconds
    leaves = compact(smooth_labels(points, bounds, centres, penalty, share(report, 2, 3)))
    tree = grow_tree(*group_means(points, leaves))
    leaves = np.argsort(tree.order).astype(np.int16)[leaves]
    suggested = min(max(2, 1 + int(np.sum(tree.gains > _LEAST_GAIN * len(points)))), len(tree.order))
    if options.method == "paper":
        return SpliceClusters(points, leaves, suggested, embedding, splice_starts(bounds, options), options)
    return NestedClusters(points, leaves, suggested, tree.turns)


def _principal_components(embedding: Points, rows: Indices, report: Report) -> Points:
    """The embedding on the principal axes of these rows, scaled to a total variance of 1."""
    chosen = np.asarray(embedding[rows], np.float32)
    mean, axes = principal_axes(chosen, _AXES)
    axes = axes / max(np.sqrt(((chosen - mean) @ axes).var(axis=0).sum()), _LEAST_SPREAD)
    points = np.empty((len(embedding), axes.shape[1]), np.float16)
    for part in chunks(len(embedding)):
        points[part] = (embedding[part] - mean) @ axes
        report(part.stop / len(embedding))
    return points
