"""PCA with partial whitening, which keeps codes small.

It stays in torch, apart from `egoview.numerics`: its results feed training, where a flipped sign or a sum that varies
with NumPy's threads would give other weights for the same seed.
"""

import torch
from torch import Tensor

from egoview.learn.networks import Weights

TINY = 1e-6
"""A variance below this is rounding, not signal."""


def fit_projection(rows: Tensor, size: int, whitening: float = 0) -> Weights:
    """A map from rows (count, width) to `size` columns of mean square 1.

    Whitening 0 keeps the components' relative sizes, and 1 makes them equal. Columns beyond the rank are zero.
    """
    mean = rows.mean(0)
    centred = rows - mean
    wide = len(rows) < rows.shape[1]
    energies, vectors = torch.linalg.eigh((centred @ centred.T if wide else centred.T @ centred).double())
    energies, vectors = energies.flip(0)[:size].float(), vectors.flip(1)[:, :size].float()
    real = energies > max(TINY * len(rows), TINY * float(energies[0]))
    energies, vectors = energies[real], vectors[:, real]
    axes = centred.T @ vectors / energies.sqrt() if wide else vectors
    variances = energies / len(rows)
    scales = variances ** (-whitening / 2) * (size / (variances ** (1 - whitening)).sum()).sqrt()
    return {"mean": mean, "axes": torch.nn.functional.pad(axes * scales, (0, size - len(scales)))}


def project(projection: Weights, rows: Tensor) -> Tensor:
    return (rows - projection["mean"]) @ projection["axes"]
