"""Makes frame codes comparable between videos, and weighs appearance against motion, all without labels.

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

_SET_UP_ROWS = 1200
"""A long video's set-up may drift, so its mean is taken over pieces of at most this many rows."""


def motion_variety(rows: Tensor) -> Tensor:
    """How much the last stream varies from one second to another."""
    return Runs.of([rows[:, -1]]).smoothed(5).rows.var(0, correction=0).sum()


def without_set_up(video: Runs, usual_variety: Tensor) -> Runs:
    """Takes out a video's mean, which holds its wearer, its place and how its camera sits.

    That is true only of a video that shows many actions. The mean of one with under a third of the footage's
    variety is the action itself, and stays; from two thirds, all of it goes.
    """
    means = [
        piece.mean(0) * (3 * motion_variety(piece) / (usual_variety + TINY) - 1).clamp(0, 1)
        for piece in video.rows.tensor_split(math.ceil(len(video) / _SET_UP_ROWS))
    ]
    set_up = functional.interpolate(torch.stack(means, dim=2), len(video), mode="linear")
    return replace(video, rows=video.rows - set_up.permute(2, 0, 1))


def weigh_streams(runs: Runs) -> Tensor:
    """A weight for each stream. Motion has 1, and appearance has what it knows of motion.

    Where moments that look alike also move alike, looks show the action. Where they do not, they show the scenery.
    Where nothing moves, they are all there is.
    """
    if runs.rows.shape[1] == 1:
        return torch.ones(1)
    appearance, motion = (describe_windows(fuse(runs, 3, only), 5) for only in torch.eye(2))
    by_looks, by_motion = ((motion * motion[find_matches(rows)].mean(1)).sum() for rows in (appearance, motion))
    return torch.stack([((by_looks + TINY) / (by_motion + TINY)).clamp(0, 1), torch.tensor(1.0)])


def fuse(runs: Runs, sigma: float, weights: Tensor) -> Runs:
    """Smoothed rows (count, streams * width) of length 1, which the streams share by their weights."""
    return replace(runs, rows=(unit_rows(runs.smoothed(sigma).rows) * unit_rows(weights)[:, None]).flatten(1))
