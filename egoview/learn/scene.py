"""The scene view: the colours and textures in the picture, which tell one place from another."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from egoview.clip import STEPS_PER_MOMENT, Clip, content_area
from egoview.learn.runs import Runs

# All set by hand.
_HEIGHT, _WIDTH = 36, 48
_ROWS, _COLUMNS = 3, 4
_LEVELS = np.array([[40, 100, 160, 220], [104, 120, 136, 152], [104, 120, 136, 152]], np.float32)
"""The centres of the histogram's bins, on each axis of 8-bit CIELAB."""
_LAYOUT_SCALE = np.array([1 / 512, 1 / 192, 1 / 192], np.float32)
_TEXTURE_SCALE = 0.04
_BLUR_MOMENTS = 2


def scene_descriptor(clip: Clip) -> NDArray[np.float32]:
    """(moments, columns): a colour histogram, the mean colour on a grid, and the strength of edges by direction."""
    area = content_area(clip.pictures, clip.content)
    pictures = [
        cv2.resize(picture[area], (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA)
        for picture in clip.pictures[STEPS_PER_MOMENT // 2 :: STEPS_PER_MOMENT]
    ]
    lab = cv2.cvtColor(np.concatenate(pictures), cv2.COLOR_RGB2Lab).reshape(-1, _HEIGHT, _WIDTH, 3).astype(np.float32)
    layout = (_pooled(lab, _ROWS, _COLUMNS) - 128) * _LAYOUT_SCALE
    parts = _histogram(lab[:, ::2, ::2]), layout, _TEXTURE_SCALE * _texture(lab[..., 0])
    return np.concatenate([part.reshape(len(lab), -1) for part in parts], axis=1)


def scene_view(descriptors: Tensor) -> Tensor:
    """One stretch's descriptors, smoothed in time. The video's mean stays in."""
    return Runs.of([descriptors]).smoothed(_BLUR_MOMENTS).rows


def _histogram(lab: NDArray[np.float32]) -> NDArray[Any]:
    """The root of each bin's share. A pixel is shared between its nearest bins, so that flicker moves little."""
    pixels = lab.reshape(len(lab), -1, 3).transpose(2, 0, 1)
    light, red, yellow = (
        (1 - np.abs(axis.clip(levels[0], levels[-1])[:, None] - levels[:, None]) / (levels[1] - levels[0])).clip(0)
        for axis, levels in zip(pixels, _LEVELS, strict=True)
    )
    hues = (red[:, :, None] * yellow[:, None]).reshape(len(lab), -1, pixels.shape[2])
    return np.asarray(np.sqrt(light @ hues.transpose(0, 2, 1) / pixels.shape[2]))


def _texture(grey: NDArray[np.float32]) -> NDArray[Any]:
    """The root of the mean gradient in four directions, in each row of the grid. Turning the head leaves it alike."""
    padded = np.pad(grey, ((0, 0), (0, 1), (0, 1)), mode="edge")
    right, below, across = padded[:, :-1, 1:], padded[:, 1:, :-1], padded[:, 1:, 1:]
    gradients = np.abs(np.stack([right - grey, below - grey, across - grey, right - below], axis=1))
    return np.asarray(np.sqrt(gradients.reshape(len(grey), 4 * _ROWS, -1).mean(axis=2)))


def _pooled(pictures: NDArray[np.float32], rows: int, columns: int) -> NDArray[Any]:
    return np.stack([cv2.resize(picture, (columns, rows), interpolation=cv2.INTER_AREA) for picture in pictures])
