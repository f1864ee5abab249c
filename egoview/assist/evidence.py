"""The user's labels as weighted training examples, thinned to a bounded number by systematic resampling."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Classes, Floats, Mask, Rows
from egoview.assist.corpus import Corpus

NONE = -1
"""In place of a class."""
_MOST_EXAMPLES = 6000
"""Bounds the time of a fit. Set by hand."""


@dataclass(frozen=True, eq=False)
class Exemplars:
    """Labelled vectors of all views, with no place in time: all that a classifier needs to move to another project."""

    vectors: NDArray[Any]
    """(n, d)."""
    classes: Classes
    weights: Floats
    """How many answers each is worth."""

    @classmethod
    def joined(cls, parts: "list[Exemplars]") -> "Exemplars":
        """The parts together, thinned to a bounded number."""
        classes, weights = (np.concatenate([getattr(part, name) for part in parts]) for name in ("classes", "weights"))
        kept, weights = _thinned(classes, weights)
        return cls(np.concatenate([part.vectors for part in parts])[kept], classes[kept], weights)


@dataclass(frozen=True, eq=False)
class Evidence:
    """The moments that have a class, and a bounded, weighted sample of them to learn from."""

    labels: Classes
    """(moments,), with NONE where nothing was said."""
    first: Rows
    """The first row of each unbroken run of one class."""
    last: Rows
    rows: Rows
    """The sample, ascending."""
    weights: Floats
    """How many answers each row of the sample is worth."""
    random: Mask | None = None
    """(moments,): where an answer was a spot check. The model is taken to have chosen the others."""

    @classmethod
    def of(cls, labels: Classes, corpus: Corpus, random: Mask | None = None) -> "Evidence":
        rows = np.flatnonzero((labels != NONE) & corpus.visible)
        if not len(rows):
            return cls(labels, rows, rows, rows, np.zeros(0, np.float32))
        run = np.cumsum(corpus.breaks(rows) | (np.diff(labels[rows], prepend=NONE) != 0)) - 1
        lengths = np.bincount(run)
        # Neighbouring moments are correlated, so a span counts as one answer, plus two for each splice of its length.
        worth = 1 + 2 * (lengths - 1) / corpus.splice
        kept, weights = _thinned(labels[rows], (worth / lengths).astype(np.float32)[run])
        stops = np.cumsum(lengths)
        return cls(labels, rows[stops - lengths], rows[stops - 1], rows[kept], weights, random)

    @property
    def classes(self) -> Classes:
        """The class of each row of the sample."""
        return self.labels[self.rows]

    @property
    def drawn(self) -> Mask:
        """The runs that are spans, as opposed to a few answers side by side."""
        return np.asarray(self.last - self.first >= 3)

    @cached_property
    def unbiased(self) -> Mask:
        """The runs free of selection bias: answers, and spans that start where the one before ends."""
        unbiased = ~self.drawn
        unbiased[1:] |= self.first[1:] == self.last[:-1] + 1
        return unbiased

    @property
    def unbiased_rows(self) -> Mask:
        """The same for the rows of the sample."""
        return self.unbiased[np.searchsorted(self.last, self.rows)]

    def chance_of_new_class(self) -> float:
        """The Good-Turing estimate that an unlabelled moment is of a class not yet seen, capped at 0.5."""
        counts = np.bincount(self.labels[self.first[self.unbiased]])
        return min(float((np.count_nonzero(counts == 1) + 1) / (counts.sum() + 2)), 0.5)

    def asked(self, rows: Rows) -> Mask:
        """Which of these labelled rows are answers to the model's own questions."""
        answers = ~self.drawn[np.searchsorted(self.last, rows)]
        return answers if self.random is None else answers & ~self.random[rows]

    def spans(self) -> Classes:
        """(moments,): the labels of spans alone."""
        steps = np.zeros(len(self.labels) + 1, np.int32)
        steps[self.first[self.drawn]] += 1
        steps[self.last[self.drawn] + 1] -= 1
        return np.where(np.cumsum(steps[:-1]) > 0, self.labels, NONE)

    def in_untouched_video(self, corpus: Corpus, rows: Rows) -> Mask:
        """Which rows lie in a video without any label."""
        return ~np.isin(corpus.video_of(rows), corpus.video_of(self.first), kind="table")

    def distance(self, corpus: Corpus, rows: Rows, *, to_spans: bool = True) -> NDArray[np.float64]:
        """From each row to the nearest moment of its video that has a class, in moments. Infinite if there is none."""
        runs = to_spans | ~self.drawn
        first, last, gaps = self.first[runs], self.last[runs], np.where(self.labels[rows] == NONE, np.inf, 0)
        if len(first):
            after = np.searchsorted(last, rows)
            for side in first[after.clip(max=len(first) - 1)], last[(after - 1).clip(0)]:
                same = corpus.video_of(side) == corpus.video_of(rows)
                gaps = np.minimum(gaps, np.where(same, np.abs(side - rows), np.inf))
        return gaps

    def exemplars(self, corpus: Corpus) -> Exemplars:
        return Exemplars(corpus.vectors(self.rows), self.classes, self.weights)


def _thinned(classes: Classes, weights: Floats) -> tuple[Rows, Floats]:
    """Which examples to keep, and their new weights. Each class gets an equal quota, resampled by weight."""
    if len(classes) <= _MOST_EXAMPLES:
        return np.arange(len(classes)), weights
    order = np.argsort(classes, kind="stable")
    groups = sorted(np.split(order, np.flatnonzero(np.diff(classes[order])) + 1), key=len)
    totals = np.zeros(len(classes), np.float32)
    room = _MOST_EXAMPLES
    for done, group in enumerate(groups):
        quota = max(1, room // (len(groups) - done))
        room -= min(quota, len(group))
        if len(group) <= quota:
            totals[group] = weights[group]
            continue
        running = np.cumsum(weights[group], dtype=np.float64)
        marks = (np.arange(quota) + 0.5) * running[-1] / quota
        np.add.at(totals, group[np.searchsorted(running, marks)], running[-1] / quota)
    kept = np.flatnonzero(totals)
    return kept, totals[kept]
