"""Clips with each frame's number drawn into the picture, and a reader for that number."""

from fractions import Fraction

import av
import cv2
import numpy as np

BITS = 12
SIZE = (192, 108)
LONG_GOP = {"x264-params": "keyint=48:min-keyint=48:scenecut=0:bframes=3:b-adapt=0"}
OPEN_GOP = {"x264-params": "keyint=18:min-keyint=18:scenecut=0:bframes=3:b-adapt=0:open-gop=1"}
SOUND_RATE = 44100


def draw_number(number, size=SIZE):
    """The number's bits as bars, their complement below, and a red mark in the top left corner."""
    bits = (number >> np.arange(BITS)) & 1
    cells = np.full((3, BITS, 3), 128, np.uint8)
    cells[0, :3] = (255, 0, 0)
    cells[1], cells[2] = bits[:, None] * 255, (1 - bits[:, None]) * 255
    return cv2.resize(cells, size, interpolation=cv2.INTER_NEAREST)


def read_number(picture):
    """The number in an RGB picture of any size. It fails on a picture that is turned, mirrored or garbled."""
    height, width = picture.shape[:2]
    rows, columns = (np.arange(3) + 0.5) * height / 3, (np.arange(BITS) + 0.5) * width / BITS
    cells = picture[rows.astype(int)][:, columns.astype(int)].astype(int)
    assert cells[0, 1, 0] - cells[0, 1, 2] > 100, "the picture is not upright"
    contrast = cells[1, :, 1] - cells[2, :, 1]
    assert np.abs(contrast).min() > 100, "the picture is garbled"
    return int(((contrast > 0) << np.arange(BITS)).sum())


def decode_thumbnail(jpeg):
    return cv2.cvtColor(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


def thumbnail(analysis, row):
    """A moment's RGB picture; None if it is hidden or no longer cached."""
    jpeg = analysis.jpeg(row) if analysis.visible[row] else None
    return decode_thumbnail(jpeg) if jpeg else None


def tone_at(seconds):
    """The pitch in Hz of a clip's sound, which rises each second."""
    return 400 + 200 * np.floor(seconds)


def read_tone(samples, rate):
    """The strongest pitch in Hz of (samples, channels)."""
    return np.abs(np.fft.rfft(samples[:, 0])).argmax() * rate / len(samples)


def write_numbered(
    path,
    frames=90,
    rate=30,
    size=SIZE,
    *,
    first_number=0,
    late_start=0,
    dropped=(),
    codec="libx264",
    options=LONG_GOP,
    muxer=None,
    sound=False,
    prepare=None,
    draw=draw_number,
):
    """Write frames numbered in order, and return their times in seconds from the first.

    `dropped` lists the ticks of `rate` that have no frame, and `late_start` is the tick of the first.
    `prepare` may alter the stream before it is written.
    """
    rate = Fraction(rate)
    ticks = [tick for tick in range(frames + len(dropped)) if tick not in dropped][:frames]
    with av.open(str(path), "w", options=muxer) as container:
        stream = container.add_stream(codec, rate, dict(options))
        stream.codec_context.width, stream.codec_context.height = size
        stream.codec_context.thread_count = 1
        if prepare:
            prepare(stream)
        audio = container.add_stream("aac", SOUND_RATE, layout="mono") if sound else None
        for number, tick in enumerate(ticks):
            frame = av.VideoFrame.from_ndarray(draw(first_number + number, size), "rgb24")
            frame.pts, frame.time_base = late_start + tick, 1 / rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
        if audio:
            clock = np.arange(int((ticks[-1] + 1) / rate * SOUND_RATE)) / SOUND_RATE
            wave = 0.4 * np.sin(2 * np.pi * tone_at(clock + float(first_number / rate)) * clock)
            frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
            frame.sample_rate, frame.time_base = SOUND_RATE, Fraction(1, SOUND_RATE)
            frame.pts = round(late_start / rate * SOUND_RATE)
            container.mux([*audio.encode(frame), *audio.encode(None)])
    return np.array([float((tick - ticks[0]) / rate) for tick in ticks])


AWKWARD_CLIPS = {
    "long-gop.mp4": {},
    "film-rate.mp4": {"rate": Fraction(24000, 1001)},
    "dropped-frames.mp4": {"dropped": (5, 6, 7, 30, *range(60, 75))},
    "late-start.mp4": {"late_start": 300},
}
"""File names, with the arguments of `write_numbered` that make them."""
