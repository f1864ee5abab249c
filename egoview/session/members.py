"""The members of a cluster or a lasso as clips, and those that best show what it holds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from egoview.clip import MOMENT_RATE
from egoview.project import Analysis
from egoview.session.loop import Loop

_EXAMPLE_MOMENTS = 2 * MOMENT_RATE
_SAMPLE_MOMENTS = 3 * MOMENT_RATE
_MEMBER_MOMENTS = 10 * MOMENT_RATE
Rows = NDArray[np.intp]


class _Pieces(NamedTuple):
    first: Rows
    length: Rows
    run: Rows
    """Which unbroken run of the cluster each piece is from."""
    typicality: NDArray[np.float64]

    def loop(self, index: int) -> Loop:
        return Loop(int(self.first[index]), int(self.first[index] + self.length[index]) - 1)


class Members:
    """The clusters of one slider position. `typicality` has a value per moment."""

    def __init__(self, analysis: Analysis, numbers: NDArray[np.int16], typicality: NDArray[np.float32]) -> None:
        self.analysis = analysis
        self.numbers = numbers
        self._typicality = typicality
        self._first, self._last = analysis.moments.runs(numbers)

    def spans(self, number: int) -> list[tuple[str, float, float]]:
        return self.analysis.moments.spans(self.numbers == number)

    def all_of(self, number: int) -> list[Loop]:
        """The whole cluster in pieces of at most ten seconds, the least typical first."""
        pieces = self._pieces(number, _MEMBER_MOMENTS)
        return [pieces.loop(index) for index in np.argsort(pieces.typicality, kind="stable")]

    def examples(self, number: int, count: int) -> tuple[list[Loop], Loop | None]:
        """Up to `count` typical clips, from different videos where it can be, and the least typical one."""
        pieces = self._pieces(number, _EXAMPLE_MOMENTS)
        # Very short pieces say little about the cluster, so they serve neither as typical nor as odd.
        long_enough = np.flatnonzero(pieces.length >= pieces.length.max(initial=0) / 2)
        ranked = long_enough[np.argsort(-pieces.typicality[long_enough], kind="stable")]
        ranked, least_typical = (ranked[:-1], pieces.loop(ranked[-1])) if len(ranked) > 1 else (ranked, None)
        chosen: list[int] = []
        # First one piece from each video, then one from each run, then any.
        for owners in (self.analysis.moments.video[pieces.first], pieces.run, pieces.first):
            left = ranked
            for index in chosen:
                left = left[owners[left] != owners[index]]
            while len(left) and len(chosen) < count:
                chosen.append(int(left[0]))
                left = left[owners[left] != owners[left[0]]]
        return [pieces.loop(index) for index in chosen], least_typical

    def _pieces(self, number: int, longest: int) -> _Pieces:
        own = self.numbers[self._first] == number
        start, stop, run = _cut(self.analysis, self._first[own], self._last[own], longest)
        edges = np.stack([start, stop], axis=1).ravel()
        sums = np.add.reduceat(self._typicality, edges[edges < len(self.numbers)])[::2]
        return _Pieces(start, stop - start, run, sums / (stop - start))


def sample_of(analysis: Analysis, rows: Rows, most: int) -> tuple[list[Loop], int]:
    """Up to `most` of the clips that these moments make, and how many they make in all.

    The order is random, weighted by length (Efraimidis and Spirakis), so any first few are a fair sample of the time.
    """
    chosen = np.zeros(len(analysis.moments), bool)
    chosen[rows] = True
    start, stop, _ = _cut(analysis, *analysis.moments.runs(chosen), _SAMPLE_MOMENTS)
    order = np.argsort(np.random.default_rng(0).exponential(size=len(start)) / (stop - start))[:most]
    return [Loop(*pair) for pair in zip(start[order].tolist(), (stop[order] - 1).tolist(), strict=True)], len(start)


def _cut(analysis: Analysis, first: Rows, last: Rows, longest: int) -> tuple[Rows, Rows, Rows]:
    """Runs of rows, each cut evenly: every piece's first row, the row after its last, and its run.

    A provisional analysis has sparse keyframes, each a piece of its own.
    """
    length = last - first + 1
    cuts = length if analysis.provisional else -(-length // longest)
    run = np.repeat(np.arange(len(first)), cuts)
    place = np.arange(len(run)) - (np.cumsum(cuts) - cuts)[run]
    start, stop = (first[run] + length[run] * (place + shift) // cuts[run] for shift in (0, 1))
    return start, stop, run
