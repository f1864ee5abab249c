"""From a decoded frame to an upright RGB picture with square pixels."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, cast

import av
import cv2
import numpy as np
from av.sidedata.sidedata import Type as SideDataType
from av.video.reformatter import Colorspace, ColorTrc, Interpolation, VideoReformatter
from numpy.typing import NDArray

Size = tuple[int, int]
"""Width and height in pixels."""
Image = NDArray[np.uint8]
"""(height, width, 3), RGB."""

_MAX_PIXEL_ASPECT = 4
_SAME_SHAPE = 0.02
_SHRINK_THAT_HIDES_INTERLACING = 4
# The scaler refuses other colour matrices of ITU-T H.273, such as the reserved value that some cameras write.
_SCALER_MATRICES = (0, 1, 2, 4, 5, 6, 7, 9)
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


def fit(size: Size, box: Size) -> Size:
    """The largest size of the same shape that lies within `box`."""
    scale = min(box[0] / size[0], box[1] / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def centred(size: Size, box: Size) -> tuple[slice, slice]:
    """The rows and columns that a picture of `size` covers in the middle of `box`."""
    left, top = (box[0] - size[0]) // 2, (box[1] - size[1]) // 2
    return slice(top, top + size[1]), slice(left, left + size[0])


def same_shape(one: Size, other: Size) -> bool:
    return abs(one[0] * other[1] / (one[1] * other[0]) - 1) < _SAME_SHAPE


@dataclass(frozen=True)
class Geometry:
    """How stored pixels are stretched, then transposed, then flipped, to be seen as they were filmed."""

    pixel_aspect: Fraction
    transposed: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame, pixel_aspect: Fraction) -> "Geometry":
        if not 1 / _MAX_PIXEL_ASPECT <= pixel_aspect <= _MAX_PIXEL_ASPECT:
            pixel_aspect = Fraction(1)
        matrix = frame.side_data.get(SideDataType.DISPLAYMATRIX)
        if matrix is None:
            return cls(pixel_aspect)
        # The stored point (x, y) is shown at (ax + cy, bx + dy).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        if abs(b) > abs(a):
            return cls(pixel_aspect, transposed=True, flip_x=c < 0, flip_y=b < 0)
        return cls(pixel_aspect, flip_x=a < 0, flip_y=d < 0)

    def upright_size(self, frame: av.VideoFrame) -> Size:
        width = max(1, round(frame.width * self.pixel_aspect))
        return (frame.height, width) if self.transposed else (width, frame.height)

    def orient(self, image: Any) -> Image:
        if self.transposed:
            image = cv2.transpose(image)
        if self.flip_x or self.flip_y:
            image = cv2.flip(image, -1 if self.flip_x and self.flip_y else int(self.flip_x))
        return np.ascontiguousarray(image)


class Converter:
    """Makes pictures of one size. It keeps FFmpeg's scaler between frames, so it belongs to one thread."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self._scaler = VideoReformatter()

    def __call__(self, frame: av.VideoFrame, geometry: Geometry) -> Image:
        """A frame of another shape, after a change in mid-stream, is centred on black."""
        natural = geometry.upright_size(frame)
        size = fit(natural, self.size)
        if same_shape(natural, self.size) or max(self.size[0] - size[0], self.size[1] - size[1]) <= 1:
            return self._convert(frame, geometry, self.size)
        canvas = np.zeros((self.size[1], self.size[0], 3), np.uint8)
        canvas[centred(size, self.size)] = self._convert(frame, geometry, size)
        return canvas

    def _convert(self, frame: av.VideoFrame, geometry: Geometry, size: Size) -> Image:
        width, height = size[::-1] if geometry.transposed else size
        if frame.interlaced_frame and height * _SHRINK_THAT_HIDES_INTERLACING > frame.height:
            field = self._scale(frame, width, frame.height)[::2]
            image = cast(Image, cv2.resize(field, (width, height), interpolation=cv2.INTER_LINEAR))
        else:
            image = self._scale(frame, width, height)
        if frame.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67):
            # Mixing the primaries after the curve is approximate, and keeps the whole step in 8 bits.
            image = cast(Image, cv2.transform(cv2.LUT(image, _tone_curve(frame.color_trc)), _BT2020_TO_BT709))
        return geometry.orient(image)

    def _scale(self, frame: av.VideoFrame, width: int, height: int) -> Image:
        matrix = None if frame.colorspace in _SCALER_MATRICES else Colorspace.ITU709
        scaled = self._scaler.reformat(
            frame, width, height, "rgb24", src_colorspace=matrix, interpolation=Interpolation.AREA, threads=1
        )
        return cast(Image, scaled.to_ndarray())


@cache
def _tone_curve(transfer: int) -> NDArray[np.uint8]:
    """A table from an HDR signal (ITU-R BT.2100) to an ordinary screen, with the highlights rolled off."""
    signal = np.linspace(0, 1, 256)
    if transfer == ColorTrc.SMPTE2084:
        power = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    light = nits / 203
    knee = 0.5
    over = np.maximum(light - knee, 0)
    shown = np.minimum(light, knee) + (1 - knee) * over / (over + 1 - knee)
    return np.asarray(np.round(255 * shown ** (1 / 2.2)), np.uint8)
