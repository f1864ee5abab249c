"""Drawing flat shapes with soft shadows. Points are complex numbers in table units, so a product turns and scales."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from egoview.video.pixels import Image

Colour = tuple[float, float, float]

_SUBPIXEL_BITS = 4
_CIRCLE = np.exp(2j * np.pi * np.arange(40) / 40)
_SHADOW_OFFSET = 0.16 + 0.24j
_SHADOW_WIDTH = 160
_SHADOW_LIGHT = 165


def shade(colour: Colour, factor: float) -> Colour:
    red, green, blue = (min(255.0, channel * factor) for channel in colour)
    return red, green, blue


@dataclass(frozen=True)
class Pen:
    """Adds convex shapes to a drawing, in coordinates of its own."""

    shapes: list[tuple[Any, Colour]] = field(default_factory=list)
    origin: complex = 0
    axis: complex = 1

    def at(self, place: complex, angle: float = 0, scale: float = 1) -> "Pen":
        return Pen(self.shapes, self.origin + self.axis * place, self.axis * scale * np.exp(1j * angle))

    def polygon(self, points: Any, colour: Colour) -> None:
        self.shapes.append((self.origin + self.axis * np.asarray(points), colour))

    def oval(self, centre: complex, width: float, height: float, colour: Colour) -> None:
        self.polygon(centre + _CIRCLE.real * width / 2 + 1j * _CIRCLE.imag * height / 2, colour)

    def disc(self, centre: complex, radius: float, colour: Colour) -> None:
        self.polygon(centre + _CIRCLE * radius, colour)

    def box(self, centre: complex, width: float, height: float, colour: Colour, corner: float = 0.15) -> None:
        reach = np.repeat([1, -1, -1, 1], 10) * (width / 2 - corner) + 1j * np.repeat([1, -1], 20) * (
            height / 2 - corner
        )
        self.polygon(centre + reach + _CIRCLE * corner, colour)

    def rod(self, start: complex, end: complex, radii: Sequence[float], colour: Colour) -> None:
        """A bar with round ends, whose radius goes from the first of `radii` to the last."""
        across = 1j * (end - start) / max(abs(end - start), 1e-6) * _CIRCLE[:21:2]
        self.polygon(np.concatenate([start + across * radii[0], end - across * radii[-1]]), colour)

    def paint(self, picture: Image, scale: complex, offset: complex) -> None:
        """Draw on `picture`, where the point p falls at pixel `p * scale + offset`."""
        height, width = picture.shape[:2]
        shrink = min(1.0, _SHADOW_WIDTH / abs(scale) / 16)
        light: Any = np.full((max(1, round(height * shrink)), max(1, round(width * shrink)), 3), 255, np.uint8)
        for points, _ in self.shapes:
            _fill(light, ((points + _SHADOW_OFFSET) * scale + offset) * shrink, (_SHADOW_LIGHT,) * 3)
        light = cv2.GaussianBlur(light, (0, 0), 0.16 * abs(scale) * shrink)
        cv2.multiply(picture, cv2.resize(light, (width, height)), picture, 1 / 255)
        for points, colour in self.shapes:
            _fill(picture, points * scale + offset, colour)


def _fill(picture: Image, points: Any, colour: Colour) -> None:
    corners = (points * (1 << _SUBPIXEL_BITS)).astype(np.complex128).view(np.float64).astype(np.int32).reshape(-1, 2)
    cv2.fillConvexPoly(picture, corners, colour, cv2.LINE_AA, _SUBPIXEL_BITS)
