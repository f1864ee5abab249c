"""The clock that analysis runs on, which keeps the cost of time-lapse footage in step with its frames."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from egoview.clip import MOMENT_RATE

_NANOSECONDS = 10**9
# Footage with more frames than this share of its moments keeps its own clock, and so the true length of its pauses.
_MAX_FRAMES_A_MOMENT = 0.5


@dataclass(frozen=True, eq=False)
class Pace:
    """Maps a video's seconds to paced seconds, which steps and moments count in, and back.

    In time-lapse footage no frame lasts longer than one moment of paced time. Elsewhere the two clocks are one.
    """

    edges: tuple[NDArray[np.float64], NDArray[np.float64]] | None = None
    """The frames' edges in the video's seconds and in paced seconds. None unless the footage is time-lapse."""

    @classmethod
    def of(cls, edges: NDArray[np.float64]) -> "Pace":
        if len(edges) - 1 >= _MAX_FRAMES_A_MOMENT * MOMENT_RATE * edges[-1]:
            return cls()
        lengths = np.minimum(np.diff(np.round(edges * _NANOSECONDS)), _NANOSECONDS // MOMENT_RATE)
        return cls((edges, np.concatenate([[0], np.cumsum(lengths)]) / _NANOSECONDS))

    @property
    def is_time_lapse(self) -> bool:
        return self.edges is not None

    def paced(self, seconds: ArrayLike) -> NDArray[np.float64]:
        seconds = np.asarray(seconds, np.float64)
        return np.interp(seconds, *self.edges) if self.edges else seconds

    def real(self, paced: ArrayLike) -> NDArray[np.float64]:
        paced = np.asarray(paced, np.float64)
        return np.interp(paced, *self.edges[::-1]) if self.edges else paced
