"""Where the map's dots fall on the screen, and their picture."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QImage

from egoview.project import Analysis

MOST_DOTS = 24_000
_MOST_SMOOTHED_PIXELS = 150_000
_TAG_CELLS = 12

Rows = NDArray[np.intp]
_Floats = NDArray[np.float32]


class Dots:
    """The visible moments. A bounded sample of those in view is drawn, so zooming in shows more of them."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        # Shuffled, so that the first n rows are a random sample, and no video lies on top of the others.
        order = np.random.default_rng(0).permutation(len(analysis.visible))
        self._rows = order[analysis.visible[order]]
        self._low = analysis.map.min(axis=0)
        self._extent = np.maximum(analysis.map.max(axis=0) - self._low, 1e-6)
        self._x, self._y = np.ascontiguousarray(self._unit(self._rows).T)
        self.drawn: Rows = self._rows[:0]
        self._shown, self._size, self._ratio = QRectF(), QSize(), 1.0
        self._drawn_x = self._drawn_y = self._x[:0]
        self._owners: NDArray[np.intp] = np.zeros((1, 1), np.intp)
        self.covered: NDArray[np.uint8] = np.zeros((1, 1), np.uint8)
        """(height, width): 1 where a dot shows."""

    def lay_out(self, shown: QRectF, size: QSize, pixel_ratio: float) -> None:
        """Spread the `shown` part of the unit square over `size`: choose the dots, and note which each pixel shows."""
        if (shown, size, pixel_ratio) == (self._shown, self._size, self._ratio):
            return
        self._shown, self._size, self._ratio = shown, size, pixel_ratio
        x, y = self._on_screen(self._x, self._y)
        inside = np.flatnonzero((x >= 0) & (x < size.width()) & (y >= 0) & (y < size.height()))[:MOST_DOTS]
        self.drawn, self._drawn_x, self._drawn_y = self._rows[inside], x[inside], y[inside]
        area = size.width() * size.height()
        # Drawing at twice the size smooths the dots' edges.
        ratio = max(pixel_ratio, 2 if area <= _MOST_SMOOTHED_PIXELS else 1)
        # Each dot's number is put in one pixel, and dilation grows that into a disc.
        centres = np.zeros((int(size.height() * ratio) + 1, int(size.width() * ratio) + 1), np.uint16)
        pixels = (self._drawn_y * ratio).astype(np.intp), (self._drawn_x * ratio).astype(np.intp)
        centres[pixels] = np.arange(1, len(inside) + 1)
        radius = int(np.clip(0.3 * np.sqrt(area / max(len(inside), 1)), 1.2, 3.5) * ratio)
        steps = np.arange(-radius, radius + 1)
        disc = (np.hypot(steps[:, None], steps) < radius + 0.5).astype(np.uint8)
        owners = cv2.dilate(centres, disc)
        self._owners = owners.astype(np.intp)
        shrunk = cv2.resize(owners, (size.width(), size.height()), interpolation=cv2.INTER_NEAREST)
        self.covered = (shrunk > 0).view(np.uint8)

    def picture(self, colours: NDArray[np.uint32], background: int) -> QImage:
        """`colours` holds an ARGB value for each of `drawn`."""
        height, width = self._owners.shape
        image = QImage(width, height, QImage.Format.Format_RGB32)
        pixels = np.frombuffer(image.bits(), np.uint32).reshape(height, width)
        np.concatenate([[np.uint32(background)], colours]).take(self._owners, out=pixels, mode="clip")
        return image

    def points(self, rows: Sequence[int]) -> list[QPointF]:
        return [QPointF(x, y) for x, y in zip(*self._on_screen(*self._unit(np.array(rows, np.intp)).T), strict=True)]

    def nearest(self, point: QPointF, reach: float) -> int | None:
        """The row of the nearest drawn dot within `reach` pixels."""
        squares = (self._drawn_x - point.x()) ** 2 + (self._drawn_y - point.y()) ** 2
        return int(self.drawn[squares.argmin()]) if len(squares) and squares.min() <= reach**2 else None

    def within(self, lasso: Sequence[QPointF]) -> Rows:
        """Every visible moment inside a polygon, whether it is drawn or not."""
        fineness, width, height = 2, self._size.width(), self._size.height()
        mask = np.zeros((height * fineness + 1, width * fineness + 1), np.uint8)
        cv2.fillPoly(mask, [(np.array([(p.x(), p.y()) for p in lasso]) * fineness).astype(np.int32)], (1,))
        x, y = self._on_screen(self._x, self._y)
        inside = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
        hit = mask[(y[inside] * fineness).astype(np.intp), (x[inside] * fineness).astype(np.intp)]
        return self._rows[inside[hit > 0]]

    def densest(self, groups: NDArray[np.intp]) -> list[tuple[int, QPointF]]:
        """Where each group of the drawn dots is densest, the largest group first. Group 0 is left out."""
        if not len(groups):
            return []
        # The cells move with the map, so that a tag stays on its dots in a pan.
        origin_x, origin_y = self._on_screen(np.zeros(1, np.float32), np.zeros(1, np.float32))
        across = ((self._drawn_x - origin_x) * (_TAG_CELLS / self._size.width())).astype(np.intp)
        down = ((self._drawn_y - origin_y) * (_TAG_CELLS / self._size.height())).astype(np.intp)
        side = _TAG_CELLS + 2
        cells = (across - across.min()) * side + down - down.min()
        count = int(groups.max()) + 1
        crowds = np.bincount(groups * side**2 + cells, minlength=count * side**2).reshape(count, -1)
        central = cells == crowds.argmax(1)[groups]
        x, y = (np.bincount(groups[central], axis[central], count) for axis in (self._drawn_x, self._drawn_y))
        sizes = crowds.max(1)
        order = np.argsort(-crowds.sum(1), kind="stable").tolist()
        return [(group, QPointF(x[group], y[group]) / float(sizes[group])) for group in order if group and sizes[group]]

    def _unit(self, rows: Rows) -> _Floats:
        return np.asarray((self.analysis.map[rows] - self._low) / self._extent, np.float32)

    def _on_screen(self, x: _Floats, y: _Floats) -> tuple[_Floats, _Floats]:
        across, down = self._size.width() / self._shown.width(), self._size.height() / self._shown.height()
        return (x - self._shown.left()) * across, (y - self._shown.top()) * down
