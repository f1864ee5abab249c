"""Saving a span of a recording as a file of its own."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np
from av.container import OutputContainer

from egoview.errors import VideoError
from egoview.labels import Span
from egoview.progress import Tick, ignore_tick
from egoview.video.audio import SAMPLE_RATE, Samples, read_audio, to_frame
from egoview.video.encoding import PictureWriter, create_mp4
from egoview.video.recording import Video

# Every common frame rate, the 1001 family included, lasts a whole number of these.
_TICKS_A_SECOND = 120_000
# MP4 gives a frame's length 31 bits, and a life log's picture may stay for a night.
_LONG_FRAME_SECONDS = 3600
_COARSE_TICKS_A_SECOND = 1000
_MAX_NOMINAL_RATE = Fraction(240)
# Compressed sound smears over a codec frame of about 50 ms, and is placed to within 20 ms.
_SOUND_MARGIN_SECONDS = 0.075


def write_clip(
    video: Video, start: float, end: float, path: Path, tick: Tick = ignore_tick, *, excluded: Sequence[Span] = ()
) -> None:
    """Write the frames that begin in a span of seconds, or the one on screen if none does, with their sound.

    The file is upright H.264 with the frames' own timing, and carries nothing else from the camera.
    Its sound is silent in and right beside the `excluded` spans, which must not touch its frames.
    """
    if path.exists() and any(path.samefile(file) for file in video.files if file.exists()):
        raise VideoError(f"{path} is the footage itself, and is never replaced.")
    frames = video.table.frames_in(start, end) or video.table.frames_touching(start, end)
    if not frames:
        raise VideoError(f"{video.files[0]} has no frames from {start:g} s to {end:g} s.")
    edges = video.edges[frames.start : frames.stop + 1]
    per_second = _TICKS_A_SECOND if np.diff(edges).max() < _LONG_FRAME_SECONDS else _COARSE_TICKS_A_SECOND
    ticks = np.round((edges - edges[0]) * per_second).astype(np.int64)
    # MP4 needs rising timestamps, which frames that share a time lack.
    order = np.arange(len(ticks))
    ticks = np.maximum.accumulate(ticks - order) + order
    mean_rate = Fraction(len(frames) * per_second, int(ticks[-1])).limit_denominator(1001)
    rate = min(max(mean_rate, Fraction(1)), _MAX_NOMINAL_RATE)

    with (
        create_mp4(path) as container,
        closing(video.pictures(frames, video.size)) as pictures,
        closing(read_audio(video, edges[0], edges[-1])) as blocks,
    ):
        writer = PictureWriter(container, video.size, rate, Fraction(1, per_second), "veryfast")
        sound = _SoundWriter(container, _muted(blocks, edges[0], excluded)) if video.facts.has_audio else None
        for number, picture in enumerate(pictures):
            tick("Writing a clip", number, len(frames))
            writer.write(picture, int(ticks[number]), int(ticks[number + 1] - ticks[number]))
            if sound:
                sound.write_until(edges[number + 1] - edges[0])
        writer.finish()
        if sound:
            sound.finish()


def _muted(blocks: Iterable[Samples], start: float, spans: Sequence[Span]) -> Iterator[Samples]:
    for samples in blocks:
        times = start + np.arange(len(samples)) / SAMPLE_RATE
        start += len(samples) / SAMPLE_RATE
        kept = samples.copy()
        for first, last in spans:
            kept[slice(*times.searchsorted([first - _SOUND_MARGIN_SECONDS, last + _SOUND_MARGIN_SECONDS]))] = 0
        yield kept


class _SoundWriter:
    def __init__(self, container: OutputContainer, blocks: Iterator[Samples]) -> None:
        self._container = container
        self._blocks = blocks
        self._stream = container.add_stream("aac", SAMPLE_RATE, layout="stereo")
        self._written = 0

    def write_until(self, seconds: float) -> None:
        while self._written < seconds * SAMPLE_RATE and (samples := next(self._blocks, None)) is not None:
            self._container.mux(self._stream.encode(to_frame(samples, self._written)))
            self._written += len(samples)

    def finish(self) -> None:
        self.write_until(float("inf"))
        self._container.mux(self._stream.encode(None))
