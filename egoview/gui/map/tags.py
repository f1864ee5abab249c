"""Tags that name the map's groups from the empty room beside them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF

_TAGGED_SHARE = 0.12
"""How much of the map the tags may take."""
_MARGIN = 2
_TURNS = np.exp(2j * np.pi * (np.arange(16) - 4) / 16)
_REACHES = np.array([5, 10, 16, 23, 31, 40, 50, 62, 76, 92])
_DIRECTIONS, _OFFSETS = np.tile(_TURNS, len(_REACHES)), np.outer(_REACHES, _TURNS).ravel()
"""Where to try a tag, as complex numbers of pixels from its group: the nearest first, and above before below."""


class Tag(NamedTuple):
    group: int
    area: QRectF
    anchor: QPointF
    """Where its group is densest."""


def place_tags(
    anchors: Sequence[tuple[int, QPointF]], sizes: Mapping[int, QSizeF], covered: NDArray[np.uint8]
) -> list[Tag]:
    """Each tag in turn takes the nearest room that has no dot and no other tag. One that finds none is left out.

    `covered` is (height, width), and not zero where a dot is.
    """
    height, width = covered.shape
    sums, taken = cv2.integral(covered), np.zeros(covered.shape, bool)
    tags, budget = [], _TAGGED_SHARE * covered.size
    for group, anchor in anchors:
        wide, high = int(sizes[group].width()) + 2 * _MARGIN, int(sizes[group].height()) + 2 * _MARGIN
        if wide * high > budget:
            continue
        left = (anchor.x() + _OFFSETS.real + (_DIRECTIONS.real - 1) * wide / 2).astype(np.intp)
        top = (anchor.y() + _OFFSETS.imag + (_DIRECTIONS.imag - 1) * high / 2).astype(np.intp)
        inside = (left >= 0) & (top >= 0) & (left + wide <= width) & (top + high <= height)
        left, top = left[inside], top[inside]
        free = sums[top + high, left + wide] + sums[top, left] == sums[top + high, left] + sums[top, left + wide]
        for x, y in zip(left[free].tolist(), top[free].tolist(), strict=True):
            if not (room := taken[y : y + high, x : x + wide]).any():
                room[:], budget = True, budget - wide * high
                tags.append(Tag(group, QRectF(QPointF(x + _MARGIN, y + _MARGIN), sizes[group]), anchor))
                break
    return tags
