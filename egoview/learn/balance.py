"""Per-video mean normalisation of frame codes, and late fusion of the streams, both without labels.

Rows are (count, streams, width). Where there are two streams, appearance comes first.
"""

import math
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional

from egoview.learn.matches import describe_windows, find_matches
from egoview.learn.projection import TINY
from egoview.learn.runs import Runs, unit_rows

_MEAN_ROWS = 1200
"""A long video's mean may drift, so it is taken over pieces of at most this many rows (4 minutes). Set by hand."""


def motion_variance(rows: Tensor) -> Tensor:
    """The total variance of the last stream, after smoothing over about a second."""
    return Runs.of([rows[:, -1]]).smoothed(5).rows.var(0, correction=0).sum()


def subtract_video_mean(video: Runs, usual_variance: Tensor) -> Runs:
    """Subtract a video's mean code, which reflects the wearer, the place and the camera's mounting.

    In a video of a single action, the mean is the action itself. So none of it is subtracted where the motion has
    under a third of the usual variance, and all of it from two thirds up. Those limits are set by hand.
    """
    means = [
        piece.mean(0) * (3 * motion_variance(piece) / (usual_variance + TINY) - 1).clamp(0, 1)
        for piece in video.rows.tensor_split(math.ceil(len(video) / _MEAN_ROWS))
    ]
    mean = functional.interpolate(torch.stack(means, dim=2), len(video), mode="linear")
    return replace(video, rows=video.rows - mean.permute(2, 0, 1))


def weigh_streams(runs: Runs) -> Tensor:
    """(streams,) weights. Motion has 1, and appearance from 0 to 1, by how well it predicts motion.

    That is the similarity in motion of nearest neighbours by appearance, over that of nearest neighbours by motion.
    It is near 0 where appearance only tells the scenery, and 1 where nothing moves.
    """
    if runs.rows.shape[1] == 1:
        return torch.ones(1)
    appearance, motion = (describe_windows(fuse(runs, 3, only), 5) for only in torch.eye(2))
    by_looks, by_motion = ((motion * motion[find_matches(rows)].mean(1)).sum() for rows in (appearance, motion))
    return torch.stack([((by_looks + TINY) / (by_motion + TINY)).clamp(0, 1), torch.tensor(1.0)])


def fuse(runs: Runs, sigma: float, weights: Tensor) -> Runs:
    """Smooth by `sigma` rows, and join the weighted streams into rows (count, streams * width) of unit length."""
    return replace(runs, rows=(unit_rows(runs.smoothed(sigma).rows) * unit_rows(weights)[:, None]).flatten(1))
