"""The clusters at the slider's position."""

from collections.abc import Callable, Set
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from egoview.options import MAX_CLUSTERS
from egoview.project import Analysis
from egoview.session.signals import Signal
from egoview.session.workers import Queries, sentence

T = TypeVar("T")
MIN_CLUSTERS = 2
_CHANNEL = "clusters"


def cluster_mark(number: int) -> str:
    """How a cluster is written, so that cluster 2 is not taken for the label on key 2."""
    return f"#{number}"


class Clustering:
    """The default method cuts a stored tree, at once. The paper's fits a model for each count, in the background."""

    changed = Signal()
    """`numbers` changed: by the slider, a split, or with the analysis."""
    chosen = Signal()
    """The user changed the count or the splits."""
    failed = Signal(str)

    def __init__(self, remembered: dict[str, Any] | None, queries: Queries) -> None:
        self.count = MIN_CLUSTERS
        self.splits: tuple[int, ...] = ()
        self.numbers: NDArray[np.int16] = np.zeros(0, np.int16)
        """Each moment's cluster, from 1; 0 where hidden or not yet clustered. Empty without an analysis."""
        self.pending = False
        """Whether `numbers` is still being computed for `count` and `splits`."""
        self.choice = remembered or {}
        """What the user chose, as JSON. Until they choose, the count follows the analysis's suggestion."""
        self._queries = queries
        self._shown_splits: tuple[int, ...] = ()
        self._analysis: Analysis | None = None

    def follow(self, analysis: Analysis | None) -> None:
        before, self._analysis = self._analysis, analysis
        self._queries.forget(_CHANNEL)
        if analysis is None:
            self.splits = ()
            self._show(np.zeros(0, np.int16))
        else:
            # Until the new clusters arrive, the old ones stand in if they are of the same moments.
            old = self.numbers if before and before.key == analysis.key else 0
            self.numbers = np.where(analysis.visible, old, 0).astype(np.int16)
            self._cut(analysis)

    def set_count(self, count: int) -> None:
        """Splits are forgotten."""
        self._choose(min(max(count, MIN_CLUSTERS), MAX_CLUSTERS), ())

    def split(self, number: int, then: Callable[[bool], object]) -> None:
        """Split a cluster in two, and tell `then` whether that was possible. Ignored while `pending`."""
        analysis, count, splits = self._analysis, self.count, self.splits

        def decide(possible: bool) -> None:
            if possible:
                self._choose(count, (*splits, number))
            then(possible)

        if analysis is not None and not self.pending:
            self._compute(analysis, lambda: analysis.can_split(number, count, splits), decide)

    def card_order(self, numbers: Set[int]) -> list[int]:
        """Ascending, except that a cluster that was split off another comes right after it."""
        order = list(range(1, max(numbers, default=0) + 1 - len(self._shown_splits)))
        for parent in self._shown_splits:
            order.insert(order.index(parent) + 1 if parent in order else len(order), len(order) + 1)
        return [*(number for number in order if number in numbers), *sorted(numbers - set(order))]

    def number_at(self, video: str | None, time: float) -> int:
        """0 where there is no cluster."""
        row = self._analysis.moment_at(video, time) if self._analysis and video else None
        return 0 if row is None else int(self.numbers[row])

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
            self._cut(self._analysis)
            self.chosen.emit()

    def _cut(self, analysis: Analysis) -> None:
        count = self.count = self.choice.get("count") or max(analysis.clusters.suggested_count, MIN_CLUSTERS)
        splits = self.splits = tuple(self.choice["splits"]) if self.choice.get("analysis") == analysis.key else ()
        self.pending = True
        self._compute(analysis, lambda: analysis.cluster_numbers(count, splits), self._show)

    def _compute(self, analysis: Analysis, work: Callable[[], T], then: Callable[[T], object]) -> None:
        if analysis.options.method == "paper":
            self._queries.request(_CHANNEL, work, then, lambda error: self.failed.emit(sentence(error)))()
        else:
            then(work())

    def _show(self, numbers: NDArray[np.int16]) -> None:
        self.numbers, self._shown_splits, self.pending = numbers, self.splits, False
        self.changed.emit()
