"""Checking a container's own structure between two packets.

FFmpeg passes over overwritten bytes in Matroska and MPEG-TS without an error, so lost frames look like one held frame.
"""

from pathlib import Path
from typing import BinaryIO

import numpy as np

_TS_SYNC_BYTE = 0x47
_TS_PACKET_SIZES = (188, 192, 204)
_CHUNK_BYTES = 1 << 20
# Segment, Cluster and BlockGroup: the Matroska elements that hold blocks.
_PARENT_IDS = (0x18538067, 0x1F43B675, 0xA0)
_BLOCK_HEADER_BYTES = range(2, 10)


def is_broken(path: Path, container_format: str, start: int, stop: int) -> bool:
    """Whether the bytes between two packets' offsets, or a file's ends, are malformed. False for other formats."""
    with path.open("rb") as file:
        if container_format == "mpegts":
            file.seek(start)
            return not all(
                _in_sync(file.read(min(_CHUNK_BYTES, stop - place))) for place in range(start, stop, _CHUNK_BYTES)
            )
        if container_format.startswith("matroska"):
            # A packet's offset lies just past its block's header, whose length varies.
            return not any(_leads_to(file, max(start - length, 0), stop) for length in _BLOCK_HEADER_BYTES)
    return False


def _in_sync(data: bytes) -> bool:
    marks = np.frombuffer(data, np.uint8) == _TS_SYNC_BYTE
    return any(marks[: len(marks) // size * size].reshape(-1, size).all(0).any() for size in _TS_PACKET_SIZES)


def _leads_to(file: BinaryIO, position: int, stop: int) -> bool:
    """Whether a chain of EBML elements from `position` arrives exactly at `stop`."""
    while position < stop:
        file.seek(position)
        kind, size = _read_vint(file), _read_vint(file)
        if not (kind and size):
            return False
        position = file.tell()
        if position != stop and kind not in _PARENT_IDS:
            position += size - (1 << size.bit_length() - 1)
    return position == stop


def _read_vint(file: BinaryIO) -> int:
    """An EBML variable-length integer with its marker bit, or 0 if there is none."""
    first = file.read(1)
    return int.from_bytes(first + file.read(8 - first[0].bit_length()), "big") if first.strip(b"\0") else 0
