"""Finds where the footage repeats itself."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from egoview.learn.projection import fit_projection, project
from egoview.learn.runs import Runs, unit_rows

_MATCHES = 4
_BLOCK = 25
"""Rows that count as one occurrence."""
_SAME_BOUT = 0.6
_ROWS_AT_ONCE = 500


def describe_windows(runs: Runs, reach: int) -> Tensor:
    """A short vector of length 1 for each row, with what comes `reach` rows before and after it."""
    context = runs.with_context(reach)
    return unit_rows(project(fit_projection(context, 32, whitening=0.5), context))


def find_matches(rows: Tensor) -> Tensor:
    """For each row of length 1, the row most like it in each of a few other blocks: (rows, few).

    A row's own bout is left out: the blocks beside it, and beyond for as long as they go on looking like it.
    A row with nothing like it matches itself. The work is quadratic, so give a bounded sample.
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
        likeness, place = functional.max_pool1d(rows[own] @ padded.T, _BLOCK, return_indices=True)
        best = likeness.masked_fill(bout, -1).topk(min(_MATCHES, blocks), dim=1)
        found = place.gather(1, best.indices).clamp(max=len(rows) - 1)
        matches.append(torch.where(best.values > 0, found, own[:, None]))
    return torch.cat(matches)
