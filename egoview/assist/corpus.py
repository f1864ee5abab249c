"""The Nyström approximation of a Gaussian (RBF) kernel over the views of all the footage."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Floats, Mask, Rows
from egoview.numerics import evenly_spaced, principal_axes
from egoview.options import ACTION

# Set by hand, guided by scores on the gtea, suturing and kth sets.
DIMENSIONS, _OTHER_DIMENSIONS = 96, 24
LANDMARKS = 512
_SHARPNESS = 1.3
"""The kernel is exp(_SHARPNESS * (cosine similarity - 1))."""
_JITTER = 1e-3
"""Added to the kernel matrix's diagonal, so that its Cholesky factor exists."""
# Bounds on time and memory, set by hand.
BLOCK = 8192
"""Rows worked on at once, which also bounds the cost of a question."""
_MOST_KEPT_POINTS = 250_000


class View:
    """One view's rows as points: reduced by PCA, and scaled to unit length."""

    def __init__(self, codes: NDArray[Any], first_column: int, sample: Rows, dimensions: int) -> None:
        self.codes = codes
        self._columns = slice(first_column, first_column + codes.shape[1])
        self._mean, self._axes = principal_axes(codes[sample], dimensions)

    def points_of(self, vectors: NDArray[Any]) -> Floats:
        """From vectors that hold all the views side by side."""
        return self._reduced(vectors[:, self._columns])

    def points(self, rows: Rows) -> Floats:
        return self._points[rows] if len(self.codes) <= _MOST_KEPT_POINTS else self._reduced(self.codes[rows])

    def _reduced(self, codes: NDArray[Any]) -> Floats:
        points: Floats = (codes.astype(np.float32) - self._mean) @ self._axes
        points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-20)
        return points

    @cached_property
    def _points(self) -> Floats:
        points = np.empty((len(self.codes), self._axes.shape[1]), np.float32)
        for first in range(0, len(points), BLOCK):
            points[first : first + BLOCK] = self._reduced(self.codes[first : first + BLOCK])
        return points


class Corpus:
    """Moments in time order. Hidden ones take no part in anything, and at least one must be visible.

    A moment's *point* joins its points in the views, weighted, and has unit length. Its *kernel* row holds the kernel
    between that point and each landmark. Its *features* are that row times `whitening`, and their dot products
    approximate the kernel between any two moments. All the weight is the embedding's, unless `weighed` moves it.
    """

    def __init__(
        self,
        embedding: NDArray[Any],
        bounds: Rows,
        videos: NDArray[Any],
        visible: Mask,
        splice: int,
        views: Mapping[str, NDArray[Any]] | None = None,
    ) -> None:
        """`bounds` are the edges of the stretches, `videos` has one number a stretch, and `splice` is in moments."""
        self.embedding = embedding
        self.visible = visible
        self.splice = splice
        self.rows: Rows = np.flatnonzero(visible)
        self._bounds = bounds
        self._videos = videos
        self._sample = self.rows[evenly_spaced(len(self.rows), BLOCK)]
        self.views: dict[str, View] = {}
        column = 0
        for name, codes in {ACTION: embedding, **(views or {})}.items():
            self.views[name] = View(codes, column, self._sample, DIMENSIONS if name == ACTION else _OTHER_DIMENSIONS)
            column += codes.shape[1]
        self._siblings: dict[frozenset[tuple[str, float]], Corpus] = {}
        self._fit({ACTION: 1.0})

    def __len__(self) -> int:
        return len(self.embedding)

    def weighed(self, weights: Mapping[str, float]) -> "Corpus":
        """The same moments under another kernel. The weights sum to 1. Each result is kept, and shares the views."""
        if weights == self.weights:
            return self
        key = frozenset(weights.items())
        if key not in self._siblings:
            sibling = copy(self)
            sibling._siblings = {}
            sibling._fit(weights)
            self._siblings[key] = sibling
        return self._siblings[key]

    def vectors(self, rows: Rows) -> NDArray[Any]:
        """All the views of these moments, side by side, the embedding first."""
        return np.concatenate([view.codes[rows] for view in self.views.values()], axis=1)

    def points_of(self, vectors: NDArray[Any]) -> Floats:
        return self._joined(lambda view: view.points_of(vectors))

    def kernel_of(self, points: Floats) -> Floats:
        """(n, landmarks): the kernel between each point and each landmark."""
        return gaussian_kernel(points @ self._landmarks.T)

    def points(self, rows: Rows) -> Floats:
        return self._joined(lambda view: view.points(rows))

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

    def _fit(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self._landmarks = _landmarks(self._joined(lambda view: view.points(self._sample)), LANDMARKS)
        among = self.kernel_of(self._landmarks).astype(np.float64)
        among[np.diag_indices_from(among)] = 1 + _JITTER
        self.whitening: Floats = np.linalg.inv(np.linalg.cholesky(among)).T.astype(np.float32)
        self._kernel = self.kernel_of(self.points(np.arange(len(self) if len(self) <= BLOCK else 0)))

    def _joined(self, points: Callable[[View], Floats]) -> Floats:
        if len(self.weights) == 1:
            return points(self.views[next(iter(self.weights))])
        return np.concatenate([points(self.views[name]) * weight**0.5 for name, weight in self.weights.items()], axis=1)


def gaussian_kernel(cosines: Floats) -> Floats:
    """Overwrites the cosines."""
    cosines -= 1
    cosines *= _SHARPNESS
    return np.exp(cosines, out=cosines)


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
