"""Which views the clusters are drawn from: the one that the user asks for, or a mix that is weighed without labels."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from egoview.clip import MOMENT_RATE
from egoview.cluster.clusters import Clusters
from egoview.cluster.fitting import fit_clusters
from egoview.cluster.points import Indices, Points
from egoview.numerics import evenly_spaced
from egoview.options import ACTION, CAMERA, CLUSTERED_VIEW, ClusterBy, Options
from egoview.progress import Tick

# Set by hand, guided by scores on the five sets in docs/measured.md.
_SAMPLE = 16_000
_LASTING_RANGE = 2.0, 8.0
"""The camera counts for nothing up to the first lasting variance, and as much as the embedding from the second."""


def cluster_views(
    views: Mapping[str, Points], by: ClusterBy, bounds: Indices, options: Options, tick: Tick
) -> Clusters:
    """A view that was asked for but is missing gives way to the mix. The paper's method is for its embedding alone."""
    asked, splice = CLUSTERED_VIEW.get(by, ""), round(options.splice_seconds * MOMENT_RATE)
    if asked in views and asked != ACTION:
        rows = _smoothed(views[asked], bounds, splice) if asked == CAMERA else views[asked]
        return fit_clusters(rows, bounds, replace(options, method="default"), tick)
    if asked == ACTION or options.method == "paper" or CAMERA not in views:
        return fit_clusters(views[ACTION], bounds, options, tick)
    return fit_clusters(_mixed(views, bounds, splice), bounds, options, tick)


def _mixed(views: Mapping[str, Points], bounds: Indices, splice: int) -> Points:
    """The scene has no part in it: the embedding already holds as much of appearance as goes with motion."""
    embedding = views[ACTION]
    weight = np.interp(_lasting_variance(views[CAMERA], splice // 2), _LASTING_RANGE, (0, 1))
    if not weight:
        return embedding
    camera = _smoothed(views[CAMERA], bounds, splice)
    camera *= np.sqrt(weight * _lasting_variance(embedding, 0) / _lasting_variance(camera, 0))
    return np.concatenate([embedding, camera], axis=1)


def _lasting_variance(view: Points, lag: int) -> float:
    """The autocovariance summed over the columns. A turn or a walk adds to it, and a head's jitter does not."""
    if len(view) <= lag:
        return 0.0
    rows = evenly_spaced(len(view) - lag, _SAMPLE)
    early, late = (view[rows + shift].astype(np.float32) for shift in (0, lag))
    return float(np.einsum("ij,ij->i", early - early.mean(axis=0), late - late.mean(axis=0)).mean())


def _smoothed(view: Points, bounds: Indices, splice: int) -> Points:
    """A moving average over a third of a splice."""
    from scipy.ndimage import uniform_filter1d

    smooth = np.empty_like(view)
    for first, stop in pairwise(bounds):
        smooth[first:stop] = uniform_filter1d(view[first:stop].astype(np.float32), splice // 3 | 1, axis=0)
    return smooth
