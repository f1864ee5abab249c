"""Single small pictures: keyframes for a first look, and thumbnails."""

import os
import threading
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from egoview.clip import PICTURE_SIZE, STEPS_PER_MOMENT, Clip, content_area
from egoview.progress import Tick, ignore_tick
from egoview.video.ahead import run_ahead
from egoview.video.decoder import Decoder
from egoview.video.hardware import HARDWARE_ERRORS
from egoview.video.pixels import Converter, Image, Size, centred, fit
from egoview.video.recording import Video

_MAX_DECODERS = 4
_JPEG_OPTIONS = (cv2.IMWRITE_JPEG_QUALITY, 75, cv2.IMWRITE_JPEG_OPTIMIZE, 1)


class Keyframes(NamedTuple):
    times: NDArray[np.float64]
    """(n,): ascending and distinct, in seconds."""
    pictures: NDArray[np.uint8]
    """(n, height, width, 3): RGB, centred on black as in a `Clip`."""
    content: tuple[float, float]
    """The share of the width and of the height that the picture fills."""
    damaged: NDArray[np.float64]
    """The times of the keyframes that could not be decoded."""


def read_keyframes(
    video: Video, times: Iterable[float], size: Size = PICTURE_SIZE, tick: Tick = ignore_tick, hardware: bool = False
) -> Keyframes:
    """The keyframes nearest to `times`, each once. `hardware` allows decoding on a device."""
    keys = video.table.keyframes[:, 0]
    midpoints = (video.edges[keys[1:]] + video.edges[keys[:-1]]) / 2
    chosen = keys[np.unique(np.searchsorted(midpoints, list(times)))]
    content = fit(video.size, size)
    pictures = np.zeros((len(chosen), size[1], size[0], 3), np.uint8)
    found = np.zeros(len(chosen), bool)
    # A lone frame keeps only one of a decoder's threads busy, so several decoders take turns.
    count = min(os.cpu_count() or 1, _MAX_DECODERS)
    shares = (
        partial(_decode_keyframes, video, chosen[turn::count].tolist(), content, hardware) for turn in range(count)
    )
    with ExitStack() as stack:
        readers = [stack.enter_context(closing(run_ahead(share, depth=2))) for share in shares]
        for place in range(len(chosen)):
            tick("Taking a first look", place, len(chosen))
            if (picture := next(readers[place % count])) is not None:
                pictures[place][centred(content, size)] = picture
                found[place] = True
    filled = content[0] / size[0], content[1] / size[1]
    return Keyframes(video.edges[chosen[found]], pictures[found], filled, video.edges[chosen[~found]])


def _decode_keyframes(
    video: Video, indices: list[int], size: Size, hardware: bool, stopping: threading.Event
) -> Generator[Image | None, None, None]:
    convert = Converter(size)

    def read(decoder: Decoder, index: int) -> Image | None:
        decoded = decoder.keyframe(index)
        return convert(decoded.frame, decoded.geometry) if decoded and not decoded.frame.is_corrupt else None

    with video.decoder(rough=True, hardware=True) as device, video.decoder(rough=True) as software:
        for index in indices:
            if stopping.is_set():
                return
            picture = None
            if hardware:
                with suppress(*HARDWARE_ERRORS):
                    picture = read(device, index)
                hardware = picture is not None
            yield read(software, index) if picture is None else picture


def thumbnails(clip: Clip) -> list[bytes]:
    """A JPEG for each moment, without the black margins."""
    middles = clip.pictures[STEPS_PER_MOMENT // 2 :: STEPS_PER_MOMENT]
    return [encode_thumbnail(picture, clip.content) for picture in middles]


def encode_thumbnail(picture: Image, content: tuple[float, float]) -> bytes:
    """A JPEG of the part of a picture that is not margin."""
    area = content_area(picture, content)
    return cv2.imencode(".jpg", cv2.cvtColor(picture[area], cv2.COLOR_RGB2BGR), _JPEG_OPTIONS)[1].tobytes()
