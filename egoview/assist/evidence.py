"""What the user has said, and the weighted examples that stand for it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Classes, Floats, Rows
from egoview.assist.corpus import Corpus

NONE = -1
"""In place of a class."""
_MOST_EXAMPLES = 6000


@dataclass(frozen=True, eq=False)
class Exemplars:
    """Labelled embedding vectors with no place in time: all that a classifier needs to move to another project."""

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
    rows: Rows
    """The sample, ascending."""
    weights: Floats
    """How many answers each row of the sample is worth."""

    @classmethod
    def of(cls, labels: Classes, corpus: Corpus) -> "Evidence":
        rows = np.flatnonzero((labels != NONE) & corpus.visible)
        if not len(rows):
            return cls(labels, rows, np.zeros(0, np.float32))
        run = np.cumsum(corpus.breaks(rows) | (np.diff(labels[rows], prepend=NONE) != 0)) - 1
        lengths = np.bincount(run)
        # Neighbouring moments say much the same, so a span is worth one answer, and two more for each splice.
        worth = 1 + 2 * (lengths - 1) / corpus.splice
        kept, weights = _thinned(labels[rows], (worth / lengths).astype(np.float32)[run])
        return cls(labels, rows[kept], weights)

    @property
    def classes(self) -> Classes:
        """Of the sample."""
        return self.labels[self.rows]

    def exemplars(self, corpus: Corpus) -> Exemplars:
        return Exemplars(np.asarray(corpus.embedding[self.rows]), self.classes, self.weights)


def _thinned(classes: Classes, weights: Floats) -> tuple[Rows, Floats]:
    """Which examples to keep, and their new weights. Common classes and light examples give way first."""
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
