"""The table that maps a video's frames to seconds."""

import math
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from egoview.clip import MOMENT_RATE
from egoview.errors import VideoError
from egoview.frames import TIME_TOLERANCE, FrameTimes
from egoview.labels import Span
from egoview.labels.sampling import nearest
from egoview.video.pace import Pace

MAX_FRAMES = 100_000_000
MAX_HOURS = 240
COUNTED, STAMPED, UNTIMED = range(3)
"""A file's frames are counted from a keyframe, or known by their timestamps, or counted at an assumed rate."""
_NANOSECONDS = 1e9
_RATE_DENOMINATOR = 3600
_MAGIC = b"EVFT0001"
_HEADER = struct.Struct("<8sqqqd")


@dataclass(frozen=True, eq=False)
class FrameTable(FrameTimes):
    """When each frame is shown, and where in its files decoding can start."""

    edges: NDArray[np.float64]
    """(frames + 1,): frame i spans [edges[i], edges[i + 1]) seconds, to the nanosecond. Times may repeat."""
    keyframes: NDArray[np.int64]
    """(keyframes, 3): frame index, timestamp and byte offset. A chapter's first frame is there with offset -1."""
    chapters: NDArray[np.int64]
    """(files, 2): first frame index, and COUNTED, STAMPED or UNTIMED."""
    missing_seconds: float = 0.0
    """How much less the files hold than their headers declare."""
    damaged: tuple[Span, ...] = ()
    """Seconds in which the scan found frames lost. An empty span marks footage lost before or after a file's frames."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "edges", np.round(self.edges * _NANOSECONDS) / _NANOSECONDS)
        self.edges.flags.writeable = False
        # Column order makes each column contiguous, which searchsorted needs to avoid a copy.
        object.__setattr__(self, "keyframes", np.asfortranarray(self.keyframes))

    def __len__(self) -> int:
        return len(self.edges) - 1

    @cached_property
    def pace(self) -> Pace:
        return Pace.of(self.edges)

    @cached_property
    def assumed_rate(self) -> Fraction | None:
        """Frames a second, if no file has times of its own."""
        if np.any(self.chapters[:, 1] != UNTIMED):
            return None
        lengths = np.diff(self.edges)
        return Fraction(1 / lengths[lengths < 1.5 * lengths.min()].mean()).limit_denominator(_RATE_DENOMINATOR)

    def stretched(self, factor: Fraction) -> "FrameTable":
        """One file's table, with every frame lasting `factor` times as long if the file is untimed."""
        if (rate := self.assumed_rate) is None:
            return self
        edges = np.round(self.edges * float(rate)) * (factor / rate).numerator / (factor / rate).denominator
        return replace(self, edges=edges, damaged=tuple((a * factor, b * factor) for a, b in self.damaged))

    def span_around(self, seconds: float) -> tuple[float, float]:
        """The whole frames of the moment that holds that time. A video's last moment is filled up from before it."""
        pace = self.pace
        first = math.floor(pace.paced(seconds + TIME_TOLERANCE / MOMENT_RATE) * MOMENT_RATE) / MOMENT_RATE
        last = min(first + 1 / MOMENT_RATE, float(pace.paced(self.edges[-1])))
        start, end = nearest(self.edges, pace.real([last - 1 / MOMENT_RATE, last])).tolist()
        frame = self.index_at(seconds)
        return min(start, float(self.edges[frame])), max(end, float(self.edges[frame + 1]))

    def keyframe_row(self, index: int) -> int:
        """The row of the last keyframe at or before a frame."""
        return int(np.searchsorted(self.keyframes[:, 0], index, side="right")) - 1

    def keyframe_before(self, index: int) -> int:
        """The last keyframe at or before a frame."""
        return int(self.keyframes[self.keyframe_row(index), 0])

    def chapter_of(self, index: int) -> int:
        return int(np.searchsorted(self.chapters[:, 0], index, side="right")) - 1

    def chapter_frames(self, chapter: int) -> range:
        bounds = [*self.chapters[:, 0].tolist(), len(self)]
        return range(bounds[chapter], bounds[chapter + 1])

    @classmethod
    def join(cls, tables: Sequence["FrameTable"]) -> "FrameTable":
        """The tables of chapters, each starting where the one before ends."""
        edges, keyframes, chapters, frames = [np.zeros(1)], [], [], 0
        damaged: list[Span] = []
        for table in tables:
            shift = float(edges[-1][-1])
            damaged += [(start + shift, end + shift) for start, end in table.damaged]
            edges.append(table.edges[1:] + shift)
            keyframes.append(table.keyframes + np.array([frames, 0, 0]))
            chapters.append(table.chapters + np.array([frames, 0]))
            frames += len(table)
        missing = sum(table.missing_seconds for table in tables)
        return cls(np.concatenate(edges), np.concatenate(keyframes), np.concatenate(chapters), missing, tuple(damaged))

    def to_bytes(self) -> bytes:
        """A header, then zlib-compressed little-endian int64: frame lengths in ns, keyframe rows, chapter rows.

        Damaged spans, if any, follow as little-endian float64.
        """
        lengths = np.diff(np.round(self.edges * _NANOSECONDS))
        numbers = np.concatenate([part.astype("<i8").ravel() for part in (lengths, self.keyframes, self.chapters)])
        header = _HEADER.pack(_MAGIC, len(self), len(self.keyframes), len(self.chapters), self.missing_seconds)
        return header + zlib.compress(numbers.tobytes()) + np.array(self.damaged, "<f8").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "FrameTable":
        damaged = VideoError("A video's stored table of frame times is damaged.")
        try:
            magic, frames, keyframes, chapters, missing = _HEADER.unpack_from(data)
            if magic != _MAGIC or not 0 < chapters <= keyframes <= frames <= MAX_FRAMES:
                raise damaged
            length = 8 * (frames + 3 * keyframes + 2 * chapters)
            inflater = zlib.decompressobj()
            body = inflater.decompress(data[_HEADER.size :], length + 1)
            spans = tuple(struct.iter_unpack("<dd", inflater.unused_data))
        except (struct.error, zlib.error) as error:
            raise damaged from error
        if len(body) != length or not inflater.eof:
            raise damaged
        lengths, keys, starts = np.split(np.frombuffer(body, "<i8"), [frames, frames + 3 * keyframes])
        edges = np.concatenate([[0], np.cumsum(lengths)]) / _NANOSECONDS
        table = cls(edges, keys.reshape(-1, 3), starts.reshape(-1, 2), missing, spans)
        if not table._is_consistent():
            raise damaged
        return table

    def _is_consistent(self) -> bool:
        keys, starts = self.keyframes[:, 0], self.chapters[:, 0]
        return bool(
            np.all(np.diff(self.edges) >= 0)
            and self.edges[-1] > 0
            and 0 <= self.missing_seconds < np.inf
            and all(0 <= start <= end <= self.edges[-1] + TIME_TOLERANCE for start, end in self.damaged)
            and keys[0] == starts[0] == 0
            and keys[-1] < len(self)
            and np.all(keys[1:] > keys[:-1])
            and np.array_equal(keys[self.keyframes[:, 2] < 0], starts)
        )
