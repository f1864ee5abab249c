"""A recording's sound, on the same clock as its frames."""

import itertools
import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from fractions import Fraction
from typing import cast

import av
import av.filter
import numpy as np
from numpy.typing import NDArray

from egoview.errors import InputError
from egoview.frames import TIME_TOLERANCE
from egoview.progress import Tick, ignore_tick
from egoview.video.recording import Video
from egoview.video.source import Source, open_container, read_packets, reading
from egoview.video.streams import sound_stream

SAMPLE_RATE = 48000
CHANNELS = 2
Samples = NDArray[np.int16]
"""(samples, CHANNELS)."""

_FULL_SCALE = 2**15
_LEAD_IN_SECONDS = 1.0
_MAX_DRIFT_SECONDS = 0.02


def read_audio(video: Video, start: float, end: float, rate: int = SAMPLE_RATE) -> Generator[Samples, None, None]:
    """Exactly the samples of a span in seconds, in short blocks, with silence wherever the files have none."""
    table = video.table
    position, stop = round(start * rate), round(end * rate)
    for chapter, source in enumerate(video.sources):
        frames = table.chapter_frames(chapter)
        offset = round(table.edges[frames.start] * rate)
        chapter_stop = min(stop, round(table.edges[frames.stop] * rate))
        if not source.has_audio or position >= chapter_stop:
            continue
        for first, samples in _blocks(source, (position - offset) / rate, rate):
            first += offset
            if first >= chapter_stop:
                break
            yield from _silence(first - position, rate)
            position = max(position, first)
            samples = samples[position - first : chapter_stop - first]
            if len(samples):
                position += len(samples)
                yield samples
    yield from _silence(stop - position, rate)


def sound_peaks(
    video: Video, start: float, end: float, bin_seconds: float = 0.01, tick: Tick = ignore_tick
) -> NDArray[np.float32]:
    """(bins,): the peak amplitude, from 0 to 1, in each `bin_seconds` of a span. The last bin may be partial.

    Silence, and time without sound, give 0. `tick` counts seconds, and cancels by raising.
    """
    if not bin_seconds * SAMPLE_RATE >= 1:
        raise InputError(f"A bin of sound must hold a sample, and {bin_seconds:g} s is too short for that.")
    peaks = np.zeros(max(math.ceil((end - start - TIME_TOLERANCE) / bin_seconds), 0), np.float32)
    if not (len(peaks) and video.facts.has_audio):
        return peaks
    firsts, done = np.round(np.arange(len(peaks)) * bin_seconds * SAMPLE_RATE).astype(np.int64), 0
    with closing(read_audio(video, start, end)) as blocks:
        for samples in blocks:
            tick("Reading the sound", done / SAMPLE_RATE, end - start)
            first, last = firsts.searchsorted([done, done + len(samples) - 1], side="right") - 1
            cuts = np.maximum(firsts[first : last + 1] - done, 0) * CHANNELS
            loudest = np.maximum.reduceat(np.abs(samples.ravel().astype(np.float32)), cuts) / _FULL_SCALE
            peaks[first : last + 1] = np.maximum(peaks[first : last + 1], loudest)
            done += len(samples)
    return peaks


def change_tempo(blocks: Iterable[Samples], speed: float, rate: int) -> Iterator[Samples]:
    """The same sound at the same pitch, `speed` times as fast, for speeds from 0.5 up."""
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=rate, format="s16", layout="stereo", time_base=Fraction(1, rate)),
        graph.add("atempo", str(speed)),
        graph.add("abuffersink"),
    ).configure()
    position = 0
    for samples in itertools.chain(blocks, [None]):
        graph.push(None if samples is None else to_frame(samples, position, rate))
        position += 0 if samples is None else len(samples)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield _to_samples(cast(av.AudioFrame, graph.pull()))


def to_frame(samples: Samples, position: int, rate: int = SAMPLE_RATE) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s16", "stereo")
    frame.sample_rate, frame.pts, frame.time_base = rate, position, Fraction(1, rate)
    return frame


def _to_samples(frame: av.AudioFrame) -> Samples:
    return np.asarray(frame.to_ndarray(), np.int16).reshape(-1, CHANNELS)


def _silence(length: int, rate: int) -> Iterator[Samples]:
    for done in range(0, length, rate // 10):
        yield np.zeros((min(rate // 10, length - done), CHANNELS), np.int16)


def _blocks(source: Source, start: float, rate: int) -> Iterator[tuple[int, Samples]]:
    """Resampled blocks from before `start` seconds on, each with the number of its first sample."""
    resampler, layout, position = av.AudioResampler(), None, None
    for frame in _frames(source, start):
        if layout != (layout := (frame.format.name, frame.layout.name, frame.sample_rate)):
            resampler = av.AudioResampler("s16", "stereo", rate)
        if frame.time is not None:
            # Timestamps are often rounded to a millisecond; following each would click.
            stamped = round((frame.time - source.origin) * rate)
            if position is None or abs(stamped - position) > _MAX_DRIFT_SECONDS * rate:
                position = stamped
        position = position or 0
        with reading(source.path):
            blocks = resampler.resample(frame)
        for block in blocks:
            yield position, _to_samples(block)
            position += block.samples


def _frames(source: Source, start: float) -> Iterator[av.AudioFrame]:
    with open_container(source.path) as container, reading(source.path):
        stream = sound_stream(container)
        if stream is None:
            return
        if start > _LEAD_IN_SECONDS:
            container.seek(round((source.origin + start - _LEAD_IN_SECONDS) * av.time_base))
        for packet in read_packets(container, stream):
            with suppress(av.FFmpegError):
                yield from stream.codec_context.decode(packet)
