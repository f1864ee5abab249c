"""Finding frames by time, for footage and label files alike."""

import numpy as np
from numpy.typing import NDArray

TIME_TOLERANCE = 1e-6
"""Seconds. A time this close to a frame's start counts as that start."""


class FrameTimes:
    """Binary searches in a video's presentation times, which a subclass supplies as `edges`."""

    edges: NDArray[np.float64]

    def index_at(self, seconds: float) -> int:
        """The frame on screen at that time; the first or last frame for a time outside the video."""
        return int(self.indices_at(np.asarray(seconds)))

    def indices_at(self, seconds: NDArray[np.float64]) -> NDArray[np.intp]:
        return self.edges[1:-1].searchsorted(seconds + TIME_TOLERANCE, side="right")

    def frames_in(self, start: float, end: float) -> range:
        """The frames that begin in a span of seconds, its end excluded."""
        first, stop = np.searchsorted(self.edges[:-1], [start - TIME_TOLERANCE, end - TIME_TOLERANCE]).tolist()
        return range(first, stop)

    def frames_touching(self, start: float, end: float) -> range:
        """The frames that are on screen during any part of a span of seconds."""
        within = self.frames_in(start, end)
        if end <= max(start, 0) or start >= self.edges[-1] - TIME_TOLERANCE:
            return range(0)
        return range(min(within.start, self.index_at(start)), max(within.stop, self.index_at(start) + 1))
