"""The stretch of video that a review shows for one prompt."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

FRAME_RATE = 15
_REACH_SECONDS = 1.0
_EXCERPTS = 4
_EXCERPT_SECONDS = 1.0


@dataclass(frozen=True)
class Shot:
    """A span of one video to show, and the moment in it that is asked about, if any."""

    video: str
    start: float
    end: float
    mark: float | None = None

    @classmethod
    def around(cls, video: str, time: float) -> "Shot":
        return cls(video, time - _REACH_SECONDS, time + _REACH_SECONDS, time)

    def excerpts(self) -> list[NDArray[np.float64]]:
        """The seconds to show, in unbroken stretches. A long span is sampled from its start to its end."""
        if self.mark is not None:
            steps = round(_REACH_SECONDS * FRAME_RATE)
            return [self.mark + np.arange(-steps, steps + 1) / FRAME_RATE]
        seconds, starts = self.end - self.start, [self.start]
        if seconds > _EXCERPTS * _EXCERPT_SECONDS:
            seconds, starts = _EXCERPT_SECONDS, np.linspace(self.start, self.end - _EXCERPT_SECONDS, _EXCERPTS).tolist()
        count = max(round(seconds * FRAME_RATE), 1)
        return [start + (np.arange(count) + 0.5) * seconds / count for start in starts]
