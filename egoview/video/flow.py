"""Dense optical flow between small pictures."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from egoview.video.pixels import Image, Size

# Measuring on twice the grid and averaging down catches the sub-pixel movements of hands at work.
_OVERSAMPLING = 2
# DIS rejects or misreads pictures that are not well above its patch size.
_MIN_SIDE = 32


class FlowEstimator:
    """Measures each picture's movement since the one before, on a grid of `size` and in that grid's pixels."""

    def __init__(self, size: Size) -> None:
        self._size = size
        self._previous: Any = None
        self._dis: Any = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._dis.setFinestScale(0)

    def step(self, picture: Image) -> NDArray[np.float32]:
        """(height, width, 2): x and y movement, zero for the first picture."""
        width, height = self._size[0] * _OVERSAMPLING, self._size[1] * _OVERSAMPLING
        grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), (width, height), interpolation=cv2.INTER_AREA)
        if min(width, height) < _MIN_SIDE:
            below, beside = max(_MIN_SIDE - height, 0), max(_MIN_SIDE - width, 0)
            grey = cv2.copyMakeBorder(grey, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        previous, self._previous = self._previous, grey
        if previous is None or np.array_equal(previous, grey):
            return np.zeros((self._size[1], self._size[0], 2), np.float32)
        fine = self._dis.calc(previous, grey, None)[:height, :width]
        return np.asarray(cv2.resize(fine, self._size, interpolation=cv2.INTER_AREA) / _OVERSAMPLING, np.float32)
