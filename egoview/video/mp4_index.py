"""A file's packets as an MP4 or MOV index lists them, which saves reading gigabytes to learn their times."""

import itertools
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from egoview.video.source import Packet, Source, open_video, read_packets

_PACKETS_CHECKED = 12
_TABLE_HEADER_BYTES = 8


class ListedPacket(NamedTuple):
    """The fields of a packet, without its data."""

    pts: int
    dts: int
    pos: int
    size: int
    duration: int
    is_keyframe: bool
    is_discard: bool


def list_packets(source: Source) -> Iterator[ListedPacket] | None:
    """None unless the index is whole, and agrees with the real packets at the start, in the middle and at the end."""
    with open_video(source.path) as (container, stream):
        count = len(stream.index_entries)
        if not container.format.name.startswith("mov") or not 0 < count == stream.frames:
            return None
        fields = ((e.timestamp, e.pos, e.size, e.is_keyframe, e.is_discard) for e in stream.index_entries)
        dts, pos, size, is_keyframe, is_discard = np.fromiter(fields, (np.int64, 5), count).T.copy()
        with source.path.open("rb") as file:
            delays = _read_delays(file, source.file_size, stream.index, count)
        if delays is None:
            return None
        real = dict(_spot_check(container, stream, dts + delays, pos))
    if 0 not in real or count - 1 not in real:
        return None
    pts = dts + delays
    pts += (real[0].pts or 0) - pts[0]
    if any((packet.pos, packet.pts) != (pos[row], pts[row]) for row, packet in real.items()):
        return None
    durations = np.zeros(count, np.int64)
    durations[list(real)] = [packet.duration or 0 for packet in real.values()]
    rows = np.column_stack([pts, dts, pos, size, durations, is_keyframe, is_discard])
    return (ListedPacket(*row.tolist()) for row in rows)


def _spot_check(
    container: InputContainer, stream: av.VideoStream, times: NDArray[np.int64], offsets: NDArray[np.int64]
) -> Iterator[tuple[int, Packet]]:
    """Real packets from three places, each with the row of the index at its byte offset."""
    count = len(offsets)
    for place in sorted({0, count // 2, max(count - _PACKETS_CHECKED, 0)}):
        if place:
            try:
                container.seek(int(times[place:].min()), stream=stream)
            except av.FFmpegError:
                return
        for packet in read_packets(container, stream):
            row = min(int(np.searchsorted(offsets, packet.pos or 0)), count - 1)
            yield row, packet
            if row > place + _PACKETS_CHECKED:
                break


def _read_delays(file: BinaryIO, size: int, track: int, count: int) -> NDArray[np.int64] | None:
    """How long after decoding each packet is shown. FFmpeg's index omits this, so it comes from the ctts box."""
    span: tuple[int, int] | None = (0, size)
    for kind in (b"moov", b"trak", b"mdia", b"minf", b"stbl"):
        span = span and next(itertools.islice(_boxes(file, span, kind), track if kind == b"trak" else 0, None), None)
    if span is None:
        return None
    span = next(_boxes(file, span, b"ctts"), None)
    if span is None:
        return np.zeros(count, np.int64)
    file.seek(span[0] + _TABLE_HEADER_BYTES)
    data = file.read(8 * min(max(span[1] - file.tell(), 0) // 8, count))
    repeats, delays = np.frombuffer(data, ">i4").astype(np.int64).reshape(-1, 2).T
    return np.repeat(delays, repeats) if np.all(repeats >= 0) and repeats.sum() == count else None


def _boxes(file: BinaryIO, within: tuple[int, int], kind: bytes) -> Iterator[tuple[int, int]]:
    """Where the content of each box of one kind begins and ends."""
    position, end = within
    while position + 16 <= end:
        file.seek(position)
        length, found, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        header, length = (16, long_length) if length == 1 else (8, length or end - position)
        if length < header:
            return
        if found == kind:
            yield position + header, min(position + length, end)
        position += length
