"""The Nyström approximation of a Gaussian (RBF) kernel over the embedding of all the footage."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Floats, Mask, Rows
from egoview.numerics import evenly_spaced, principal_axes

# Set by hand, guided by scores on the gtea, suturing and kth sets.
DIMENSIONS = 96
LANDMARKS = 512
_SHARPNESS = 1.3
"""The kernel is exp(_SHARPNESS * (cosine similarity - 1))."""
_JITTER = 1e-3
"""Added to the kernel matrix's diagonal, so that its Cholesky factor exists."""
# Bounds on time and memory, set by hand.
BLOCK = 8192
"""Rows worked on at once, which also bounds the cost of a question."""
_MOST_KEPT_POINTS = 250_000


class Corpus:
    """Moments in time order. Hidden ones take no part in anything, and at least one must be visible.

    A moment's *point* is its embedding, reduced by PCA and scaled to unit length. Its *kernel* row holds the kernel
    between that point and each landmark. Its *features* are that row times `whitening`, and their dot products
    approximate the kernel between any two moments. None of these depends on a label.
    """

    def __init__(self, embedding: NDArray[Any], bounds: Rows, videos: NDArray[Any], visible: Mask, splice: int) -> None:
        """`bounds` are the edges of the stretches, `videos` has one number a stretch, and `splice` is in moments."""
        self.embedding = embedding
        self.visible = visible
        self.splice = splice
        self.rows: Rows = np.flatnonzero(visible)
        self._bounds = bounds
        self._videos = videos
        sample = embedding[self.rows[evenly_spaced(len(self.rows), BLOCK)]]
        self._mean, self._axes = principal_axes(sample, DIMENSIONS)
        self._landmarks = _landmarks(self.points_of(sample), LANDMARKS)
        among = self.kernel_of(self._landmarks).astype(np.float64)
        among[np.diag_indices_from(among)] = 1 + _JITTER
        self.whitening: Floats = np.linalg.inv(np.linalg.cholesky(among)).T.astype(np.float32)

    def __len__(self) -> int:
        return len(self.embedding)

    def points_of(self, vectors: NDArray[Any]) -> Floats:
        """The points of (n, d) embedding vectors."""
        points: Floats = (vectors.astype(np.float32) - self._mean) @ self._axes
        points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-20)
        return points

    def kernel_of(self, points: Floats) -> Floats:
        """(n, landmarks): the kernel between each point and each landmark."""
        kernel: Floats = points @ (_SHARPNESS * self._landmarks.T)
        kernel -= _SHARPNESS
        return np.exp(kernel, out=kernel)

    def points(self, rows: Rows) -> Floats:
        return self._points[rows] if len(self) <= _MOST_KEPT_POINTS else self.points_of(self.embedding[rows])

    def kernel(self, rows: Rows) -> Floats:
        """The same for ascending, distinct rows. The result may be cached, and must not be changed."""
        if len(self) > BLOCK:
            return self.kernel_of(self.points(rows))
        return self._kernel if len(rows) == len(self) else self._kernel[rows]

    def video_of(self, rows: Rows) -> NDArray[Any]:
        return self._videos[self.stretch_of(rows)]

    def breaks(self, rows: Rows) -> Mask:
        """Which of these ascending rows do not follow the one before them in the footage."""
        return np.concatenate([[True], (np.diff(rows) != 1) | (np.diff(self.stretch_of(rows)) != 0)])

    def around(self, centres: Rows, reach: int) -> Rows:
        """The visible rows within `reach` of any of the centres, ascending."""
        rows: Rows = np.unique(np.clip(centres[:, None] + np.arange(-reach, reach + 1), 0, len(self) - 1))
        return rows[self.visible[rows]]

    def stretch_of(self, rows: Rows) -> Rows:
        return np.searchsorted(self._bounds, rows, side="right") - 1

    @cached_property
    def _points(self) -> Floats:
        points = np.empty((len(self), self._axes.shape[1]), np.float32)
        for first in range(0, len(self), BLOCK):
            points[first : first + BLOCK] = self.points_of(self.embedding[first : first + BLOCK])
        return points

    @cached_property
    def _kernel(self) -> Floats:
        return self.kernel_of(self._points)


def _landmarks(points: Floats, count: int) -> Floats:
    """Two rounds of spherical k-means, seeded as in k-means++ but 16 at a time, so that outliers get centres too."""
    if len(points) <= count:
        return points
    random = np.random.default_rng(0)
    gaps = np.ones(len(points), np.float32)
    batches = []
    for _ in range(count // 16):
        batches.append(points[np.argpartition(random.exponential(size=len(points)) / (gaps**3 + 1e-12), 16)[:16]])
        gaps = np.minimum(gaps, (1 - (batches[-1] @ points.T).max(axis=0)).clip(0))
    centres = np.concatenate(batches)
    for _ in range(2):
        sums = 1e-3 * centres
        np.add.at(sums, (points @ centres.T).argmax(axis=1), points)
        centres = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-20)
    return centres
