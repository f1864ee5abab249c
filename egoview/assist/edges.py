"""Where, between and around moments, each predicted action begins: template matching with whitened filters.

The HMM puts an edge where one class's score passes another's. That is on the grid of moments, and early or late
depending on how the footage was smoothed. The edges that the user has checked show what a change from one class to
another looks like. Their mean, whitened as in linear discriminant analysis, is a matched filter for such an edge.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from egoview.assist.arrays import Classes, Floats, Mask, Rows, normalised
from egoview.assist.corpus import BLOCK, Corpus
from egoview.assist.evidence import NONE, Evidence
from egoview.numerics import evenly_spaced, principal_axes

# Set by hand, guided by tests/benchmarks/edges.py on all five labelled sets. Times are in moments.
_DIMENSIONS = 48
_HALF_WINDOW = 3
_RIDGE = 0.5
"""Added to the windows' second moments, whose mean on the diagonal is 1."""
_ANY, _SAME_SIDE, _SAME_PAIR = 0.02, 0.3, 1.0
"""What another edge adds to a template: any edge, one that has the same class before or after, and one with both."""
_DRAFT_WEIGHT = 0.2
"""What a predicted edge counts for, beside a checked one. They are right on average, so they teach each other."""
_SHRINKAGE = 2.0
"""Edges' worth of an empty template, so that a few examples move little."""
_LOG_ODDS = 300.0
"""Scales a filter's response to log odds."""
_REACH, _SPREAD = 8, 3.0
"""The furthest that an edge moves, and the standard deviation of the prior on that."""
_TOLERANCE = 1.0
"""An edge goes where it is likeliest to be about this close to the true one."""
_STEPS = np.arange(-_REACH, _REACH + 1)
_FINE_STEPS = np.linspace(-_REACH, _REACH, 24 * _REACH + 1, dtype=np.float32)
_WINDOW = np.arange(-_HALF_WINDOW, _HALF_WINDOW)
_EDGES_AT_ONCE = 1024
_PRECISION = 1e-2
"""A window that varies by less than this share of the signal is not scaled up to unit length."""


class EdgeFinder:
    """Holds what does not depend on labels. Edge number r lies between the rows r - 1 and r."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        breaks = corpus.breaks(corpus.rows)
        self._starts: Mask = np.ones(len(corpus), bool)
        self._starts[corpus.rows] = breaks
        self._bounds = np.append(np.flatnonzero(self._starts), len(corpus))
        sample = corpus.rows[evenly_spaced(len(corpus.rows), BLOCK // 2)]
        # The directions in which the embedding changes from moment to moment, rather than those of most variance.
        before, after = corpus.embedding[self._around(sample, np.array([-1, 0])).T].astype(np.float32)
        axes = principal_axes(_unit(after - before), _DIMENSIONS)[1]
        blocks = np.array_split(corpus.embedding, -(-len(corpus) // BLOCK))
        self._signal: Floats = np.concatenate([block.astype(np.float32) @ axes for block in blocks])
        # Where the embedding stands still, as it does within the paper's splices, a window holds only rounding errors.
        self._least = _PRECISION * float(_length(self._signal[sample]).mean()) + 1e-20
        lengths = [_length(self._windows(rows)) for rows in np.array_split(np.arange(len(corpus)), len(blocks))]
        self._lengths: Floats = np.maximum(np.concatenate(lengths), self._least)
        windows = _unit(self._windows(sample), self._least)
        moments = windows.T @ windows * (windows.shape[1] / len(windows))
        self._whitening = np.linalg.inv(moments + _RIDGE * np.eye(len(moments))).astype(np.float32)

    def shifts(self, labels: Classes, evidence: Evidence, offsets: Floats) -> Floats:
        """(moments,): how far each edge of the predicted `labels` should move, in moments. Zero elsewhere.

        `offsets` say how far a checked edge lies from the edge of its row. No edge moves into a moment that the user
        has labelled, or as far as the middle of an action.
        """
        shifts = np.zeros(len(labels), np.float32)
        firsts = np.flatnonzero(self._starts | (np.diff(labels, prepend=NONE) != 0))
        inner = ~self._starts[firsts]
        if not len(edges := firsts[inner]):
            return shifts
        said = evidence.labels != NONE
        checked = np.isin(edges, [evidence.first[evidence.drawn], evidence.last[evidence.drawn] + 1])
        checked |= said[edges - 1] & said[edges]
        weights = np.where(checked, 1, _DRAFT_WEIGHT).astype(np.float32)
        examples = self._examples(edges, offsets[edges] * checked) * weights[:, None]
        templates = _pooled(np.column_stack([examples, weights]), labels[edges - 1], labels[edges])

        lengths = np.diff(firsts, prepend=0, append=len(labels))
        marked = np.concatenate([[-np.inf], np.flatnonzero(said), [np.inf]])
        following = marked.searchsorted(edges)
        earliest = np.maximum((1 - lengths[:-1][inner]) / 2, marked[following - 1] + 1 - edges)
        latest = np.minimum((lengths[1:][inner] - 1) / 2, marked[following] - edges)
        drafts = np.flatnonzero(~checked)
        for own in np.split(drafts, range(_EDGES_AT_ONCE, len(drafts), _EDGES_AT_ONCE)):
            filters = (templates[own, :-1] / (templates[own, -1:] + _SHRINKAGE)) @ self._whitening
            shifts[edges[own]] = _best_steps(self._responses(edges[own], filters), earliest[own], latest[own])
        return shifts

    def _around(self, rows: Rows, steps: Rows) -> Rows:
        """(rows, steps): the rows that far from each, or the nearest in its own visible stretch."""
        stretch = self._bounds.searchsorted(rows, "right")[:, None]
        return np.asarray(np.clip(rows[:, None] + steps, self._bounds[stretch - 1], self._bounds[stretch] - 1))

    def _windows(self, edges: Rows, step: int = 0) -> Floats:
        """(edges, window * dimensions): the signal around each, less its mean there."""
        windows = self._signal[self._around(edges, _WINDOW + step)]
        return np.asarray(windows - windows.mean(axis=1, keepdims=True)).reshape(len(edges), -1)

    def _examples(self, edges: Rows, offsets: Floats) -> Floats:
        """Windows of unit length, interpolated to where the edges truly lie."""
        windows = self._windows(edges)
        for step in (-1, 1):
            if len(own := np.flatnonzero(offsets * step > 0)):
                windows[own] += np.abs(offsets[own, None]) * (self._windows(edges[own], step) - windows[own])
        return _unit(windows, self._least)

    def _responses(self, edges: Rows, filters: Floats) -> Floats:
        """(edges, steps): each filter times the window of unit length at each step from its edge."""
        signal = self._signal[self._around(edges, np.arange(-_REACH - _HALF_WINDOW, _REACH + _HALF_WINDOW))]
        # The filters sum to zero over the window, so the windows' means need not be subtracted.
        products = signal @ filters.reshape(len(edges), len(_WINDOW), signal.shape[2]).transpose(0, 2, 1)
        sums = np.trace(sliding_window_view(products, len(_WINDOW), axis=1), axis1=2, axis2=3)
        return np.asarray(sums / self._lengths[self._around(edges, _STEPS)])


def _pooled(examples: Floats, before: Classes, after: Classes) -> Floats:
    """For each edge, the sum of all the other edges' examples, weighted by the classes that they share with it."""
    pairs, pair_of = np.unique(np.column_stack([before, after]), axis=0, return_inverse=True)
    by_pair = _sums(examples, pair_of)
    pooled = _SAME_PAIR * by_pair + _ANY * by_pair.sum(axis=0)
    for side in pairs.T:
        class_of = np.unique(side, return_inverse=True)[1]
        pooled += _SAME_SIDE * _sums(by_pair, class_of)[class_of]
    return np.asarray(pooled[pair_of] - (_ANY + 2 * _SAME_SIDE + _SAME_PAIR) * examples)


def _sums(values: Floats, groups: Rows) -> Floats:
    """The sum of each group's rows. The groups are numbered from 0, and none is empty."""
    order = np.argsort(groups, kind="stable")
    return np.stack([own.sum(axis=0) for own in np.split(values[order], np.bincount(groups).cumsum()[:-1])])


def _best_steps(responses: Floats, earliest: NDArray[np.float64], latest: NDArray[np.float64]) -> Floats:
    """The mode of each edge's posterior, once that is smoothed by the tolerance."""
    allowed = (earliest[:, None] <= _STEPS) & (latest[:, None] >= _STEPS)
    logs = np.where(allowed, _LOG_ODDS * responses - 0.5 * (_STEPS / _SPREAD) ** 2, -np.inf)
    posterior = normalised(np.exp(logs - logs.max(axis=1, keepdims=True)).astype(np.float32))
    near = np.exp(-0.5 * ((_STEPS[:, None] - _FINE_STEPS) / _TOLERANCE) ** 2).astype(np.float32)
    return np.asarray(_FINE_STEPS[(posterior @ near).argmax(axis=1)])


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def _unit(vectors: Floats, least: float = 1e-20) -> Floats:
    return np.asarray(vectors / np.maximum(_length(vectors), least)[:, None])
