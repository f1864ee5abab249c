"""Sliding windows and Gaussian smoothing in time, over runs of rows whose ends they never cross."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from egoview.numerics import evenly_spaced


@dataclass(frozen=True)
class Runs:
    """Runs laid end to end. Past either end of a run, its end is repeated."""

    rows: Tensor
    first: Tensor
    """For each row, the first of its run."""
    last: Tensor

    @classmethod
    def of(cls, runs: Sequence[Tensor]) -> "Runs":
        lengths = torch.tensor([len(run) for run in runs])
        ends = lengths.cumsum(0).repeat_interleave(lengths)
        return cls(torch.cat(list(runs)), ends - lengths.repeat_interleave(lengths), ends - 1)

    def __len__(self) -> int:
        return len(self.rows)

    def around(self, centres: Tensor, offsets: Tensor) -> Tensor:
        """The row numbers (*centres.shape, len(offsets))."""
        centres = centres[..., None]
        return (centres + offsets).clamp(self.first[centres], self.last[centres])

    def blocks(self, length: int) -> Tensor:
        """A number for each row that it shares with the rest of its block of at most `length` rows."""
        return self.first + (torch.arange(len(self)) - self.first) // length

    def smoothed(self, sigma: float, clock: Tensor | None = None) -> "Runs":
        """Blurred by a Gaussian of `sigma` rows, or of `sigma` on a clock that gives each row a time."""
        offsets = window(2 * round(4 * sigma) + 1)
        neighbours = self.around(torch.arange(len(self)), offsets)
        gaps = offsets.expand(len(self), -1) if clock is None else (clock[neighbours] - clock[:, None]).float()
        weights = (-0.5 * (gaps / sigma) ** 2).softmax(1)
        blurred = functional.embedding_bag(neighbours, self.rows.flatten(1), mode="sum", per_sample_weights=weights)
        return replace(self, rows=blurred.view(self.rows.shape))

    def clock(self) -> Tensor:
        """Arc length along the rows, scaled to one a row on average. Smoothing over it preserves edges."""
        before = self.around(torch.arange(len(self)), torch.tensor([-1]))[:, 0]
        change = (self.rows - self.rows[before]).norm(dim=1).double()
        return torch.cumsum(change / change.mean().clamp(min=1e-6), 0)

    def with_context(self, reach: int) -> Tensor:
        """(rows, 3 * width): each row, joined with the rows `reach` before and after it."""
        return self.rows[self.around(torch.arange(len(self)), reach * window(3))].flatten(1)


def window(length: int) -> Tensor:
    """The offsets of a centred window."""
    return torch.arange(length) - length // 2


def unit_rows(rows: Tensor) -> Tensor:
    """L2-normalise the rows. One that is near zero stays so, to avoid amplifying its noise."""
    return functional.normalize(rows, dim=-1, eps=1e-2)


def sample_runs(stretches: Sequence[NDArray[np.float16]], length: int, most: int) -> list[NDArray[np.float16]]:
    """The stretches if they have at most `most` rows in all, and else evenly spread runs of up to `length` rows."""
    edges = np.cumsum([0, *map(len, stretches)])
    if edges[-1] <= most:
        return list(stretches)
    # Short stretches give short runs, so more of them are needed.
    length = min(length, int(np.average(np.diff(edges), weights=np.diff(edges))))
    middles = evenly_spaced(edges[-1], most // length)
    owners = np.searchsorted(edges, middles, side="right") - 1
    starts = (np.minimum(middles - length // 2, edges[owners + 1] - length) - edges[owners]).clip(0)
    return [stretches[owner][start : start + length] for owner, start in zip(owners, starts, strict=True)]


def as_tensor(codes: NDArray[np.float16]) -> Tensor:
    return torch.from_numpy(np.array(codes, np.float32))
