"""The small pictures that `video` produces and `learn` consumes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

STEP_RATE = 15
"""Steps a second. Step i is the frame on screen at (i + 0.5) / STEP_RATE seconds."""
MOMENT_RATE = 5
"""Moments a second. Moment i spans [i, i + 1) / MOMENT_RATE seconds, and its picture is its middle step.

Steps and moments count paced seconds, which are the video's own except in time-lapse footage: see `video.Pace`.
"""
STEPS_PER_MOMENT = STEP_RATE // MOMENT_RATE
PICTURE_SIZE = (128, 72)
FLOW_SIZE = (64, 36)


@dataclass(frozen=True)
class Clip:
    """Consecutive steps of one video, a whole number of moments long.

    Pictures are upright and keep their shape: they are centred on black, and the flow is zero outside them.
    """

    first_step: int
    pictures: NDArray[np.uint8]
    """(steps, height, width, 3), RGB."""
    flow: NDArray[np.float16]
    """(steps, 36, 64, 2): x and y movement since the step before, in pixels of the 64x36 grid."""
    content: tuple[float, float]
    """The share of the width and of the height that the picture fills."""
    damaged: tuple[int, ...] = ()
    """The steps, numbered like `first_step`, whose frames could not be decoded. They are black."""

    def __len__(self) -> int:
        return len(self.pictures)


def content_area(pictures: NDArray[np.generic], content: tuple[float, float]) -> tuple[slice, slice]:
    """The rows and columns that the footage fills in pictures (..., height, width, channels)."""
    height, width = pictures.shape[-3:-1]
    across, down = max(1, round(width * content[0])), max(1, round(height * content[1]))
    return slice((height - down) // 2, (height + down) // 2), slice((width - across) // 2, (width + across) // 2)
