"""The clusters at the slider's position."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from egoview.options import MAX_CLUSTERS
from egoview.project import Analysis

MIN_CLUSTERS = 2


class Clustering(QObject):
    changed = Signal()
    """`numbers` changed: by the slider, a split, or with the analysis."""
    chosen = Signal()
    """The user changed the count or the splits."""

    def __init__(self, remembered: dict[str, Any] | None, parent: QObject) -> None:
        super().__init__(parent)
        self.count = MIN_CLUSTERS
        self.splits: tuple[int, ...] = ()
        self.numbers: NDArray[np.int16] = np.zeros(0, np.int16)
        """Each moment's cluster, from 1; 0 where hidden. Empty without an analysis."""
        self.choice = remembered or {}
        """What the user chose, as JSON. Until they choose, the count follows the analysis's suggestion."""
        self._analysis: Analysis | None = None

    def follow(self, analysis: Analysis | None) -> None:
        self._analysis = analysis
        self._cut()

    def set_count(self, count: int) -> None:
        """Splits are forgotten."""
        self._choose(min(max(count, MIN_CLUSTERS), MAX_CLUSTERS), ())

    def can_split(self, number: int) -> bool:
        return self._analysis is not None and self._analysis.can_split(number, self.count, self.splits)

    def split(self, number: int) -> None:
        if self.can_split(number):
            self._choose(self.count, (*self.splits, number))

    def edges_in(self, video: str) -> NDArray[np.float64]:
        """The seconds at which the video passes from one cluster to another, ascending."""
        if self._analysis is None:
            return np.zeros(0)
        moments = self._analysis.moments
        rows = moments.rows(video)
        changes = np.flatnonzero(np.diff(self.numbers[rows], prepend=0, append=0))
        return np.unique(np.append(moments.start[rows], moments.end[rows][-1:])[changes])

    def _choose(self, count: int, splits: tuple[int, ...]) -> None:
        if self._analysis is not None and (count, splits) != (self.count, self.splits):
            self.choice = {"count": count, "splits": splits, "analysis": self._analysis.key}
            self._cut()
            self.chosen.emit()

    def _cut(self) -> None:
        analysis = self._analysis
        if analysis is None:
            self.splits, self.numbers = (), np.zeros(0, np.int16)
        else:
            self.count = self.choice.get("count") or max(analysis.clusters.suggested_count, MIN_CLUSTERS)
            self.splits = tuple(self.choice["splits"]) if self.choice.get("analysis") == analysis.key else ()
            self.numbers = analysis.cluster_numbers(self.count, self.splits)
        self.changed.emit()
