"""Writing H.264 files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import cv2
from av.container import OutputContainer
from av.video.reformatter import ColorRange

from egoview.errors import VideoError
from egoview.files import replacing
from egoview.video.pixels import Image, Size

_BT601 = 6


@contextmanager
def create_mp4(path: Path) -> Iterator[OutputContainer]:
    """A container that becomes `path` if the block succeeds."""
    try:
        with replacing(path) as scratch, av.open(str(scratch.absolute()), "w", format="mp4") as container:
            yield container
    except (av.FFmpegError, OSError) as error:
        raise VideoError(f"{path} cannot be written: {(error.strerror or str(error)).lower()}.") from error


class PictureWriter:
    """A container's video stream. Odd sizes gain a row or column, since players expect halved chroma."""

    def __init__(
        self, container: OutputContainer, size: Size, rate: Fraction, time_base: Fraction, preset: str
    ) -> None:
        self._container = container
        self._time_base = time_base
        self._durations: dict[int, int] = {}
        self._stream = container.add_stream("libx264", rate, {"crf": "20", "preset": preset, "bf": "0"})
        codec = self._stream.codec_context
        codec.width, codec.height = size[0] + size[0] % 2, size[1] + size[1] % 2
        codec.pix_fmt, codec.colorspace, codec.color_range = "yuv420p", _BT601, ColorRange.MPEG
        codec.gop_size = max(1, round(rate))
        codec.time_base = self._stream.time_base = time_base

    def write(self, picture: Image, start: int, duration: int) -> None:
        """Add a picture. Times are in units of the time base."""
        below, beside = picture.shape[0] % 2, picture.shape[1] % 2
        even = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REPLICATE) if below or beside else picture
        frame = av.VideoFrame.from_ndarray(cv2.cvtColor(even, cv2.COLOR_RGB2YUV_I420).astype("uint8"), "yuv420p")
        frame.pts, frame.time_base = start, self._time_base
        self._durations[start] = duration
        self._encode(frame)

    def finish(self) -> None:
        self._encode(None)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._durations.pop(packet.pts or 0)
            self._container.mux(packet)


def write_pictures(path: Path, pictures: Iterable[Image], size: Size, rate: int) -> None:
    """Write pictures at a steady rate, as quickly as the encoder can."""
    with create_mp4(path) as container:
        writer = PictureWriter(container, size, Fraction(rate), Fraction(1, rate), preset="ultrafast")
        for number, picture in enumerate(pictures):
            writer.write(picture, number, 1)
        writer.finish()
