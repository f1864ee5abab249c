"""Nearest-neighbour mining: where the footage repeats itself. The matches are the contrastive LSTMs' positives."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from egoview.learn.projection import fit_projection, project
from egoview.learn.runs import Runs, unit_rows

# Set by hand, guided by scores on the gtea, suturing and kth sets.
_MATCHES = 4
_BLOCK = 25
"""Rows in a block. A row has at most one match in each."""
_SAME_BOUT = 0.6
"""The mean cosine similarity from which a neighbouring block counts as the same occurrence of an action."""
_ROWS_AT_ONCE = 500


def describe_windows(runs: Runs, reach: int) -> Tensor:
    """A unit vector for each row: the PCA of that row joined with those `reach` rows before and after it."""
    context = runs.with_context(reach)
    return unit_rows(project(fit_projection(context, 32, whitening=0.5), context))


def find_matches(rows: Tensor) -> Tensor:
    """(rows, matches): for each unit row, its nearest neighbour in each of a few other blocks.

    A row's own bout is left out: the blocks beside it, and further ones for as long as they stay similar.
    A row with no similar row matches itself. The work is quadratic, so give a bounded sample.
    """
    blocks = math.ceil(len(rows) / _BLOCK)
    padded = rows[torch.arange(blocks * _BLOCK).clamp(max=len(rows) - 1)]
    block_means = padded.view(blocks, _BLOCK, -1).mean(1)
    matches = []
    for own in torch.split(torch.arange(len(rows)), _ROWS_AT_ONCE):
        home = own[:, None] // _BLOCK
        unlike = (rows[own] @ block_means.T < _SAME_BOUT) & ((torch.arange(blocks) - home).abs() > 1)
        breaks = unlike.cumsum(1)
        bout = ~unlike & (breaks == breaks.gather(1, home))
        similarity, place = functional.max_pool1d(rows[own] @ padded.T, _BLOCK, return_indices=True)
        best = similarity.masked_fill(bout, -1).topk(min(_MATCHES, blocks), dim=1)
        found = place.gather(1, best.indices).clamp(max=len(rows) - 1)
        matches.append(torch.where(best.values > 0, found, own[:, None]))
    return torch.cat(matches)
