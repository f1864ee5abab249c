"""Building a file's frame table: from its packets where they match its frames, and otherwise by decoding it."""

import itertools
from array import array
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import av
import numpy as np
from numpy.typing import NDArray

from egoview.video.decoder import Decoder
from egoview.video.mp4_index import ListedPacket, list_packets
from egoview.video.source import (
    DECODER_OPTIONS,
    Packet,
    Source,
    decode_packets,
    fraction,
    open_container,
    read_packets,
    reading,
    unreadable,
    video_stream,
)
from egoview.video.table import FrameTable

AnyPacket = TypeVar("AnyPacket", bound="Packet | ListedPacket")
Report = Callable[[int], None]
"""Called with the bytes read so far."""

# VP8 and MPEG-4 part 2 are absent because they have packets that show no frame.
_ONE_FRAME_A_PACKET = {"h264", "hevc", "vp9", "av1", "mjpeg", "prores", "dnxhd", "ffv1", "rawvideo"}
MAX_HOURS = 240
_NO_STAMP = np.iinfo(np.int64).min
_FRAMES_CHECKED = 6
_PACKETS_A_REPORT = 32
_MAX_REORDERING = 32
_CLOCK_RESET_SECONDS = 1
_MAX_STREAM_GAP_SECONDS = 10
_MIN_MISSING_SECONDS = 0.5
_DEFAULT_RATE = 30
_SCAN_OPTIONS = {**DECODER_OPTIONS, "skip_loop_filter": "all", "skip_idct": "all"}


def scan_file(source: Source, report: Report) -> FrameTable:
    with reading(source.path):
        table = _by_demuxing(source, report) or _by_decoding(source, report)
    source.check_unchanged()
    return table


class _PacketLog:
    """The timestamps of a stream's packets, in file order."""

    def __init__(self, source: Source, stream: av.VideoStream) -> None:
        self.source = source
        self.stamps = array("q")
        self.keyframes: list[tuple[int, int, int]] = []
        self.last_duration = 0
        self._latest = _NO_STAMP
        self._nominal_duration = 1 / fraction(stream.guessed_rate, default=_DEFAULT_RATE)
        # Broadcast-style streams may restart their clock; in other files a long gap is a frame held that long.
        self._clock_may_jump = stream.container.format.name in ("mpegts", "mpeg")

    def record(self, packets: Iterable[AnyPacket], report: Report) -> Iterator[AnyPacket]:
        for count, packet in enumerate(packets):
            if count % _PACKETS_A_REPORT == 0:
                report(packet.pos or 0)
            if not packet.is_discard:
                stamp = packet.pts if packet.pts is not None else packet.dts
                stamp = _NO_STAMP if stamp is None else stamp
                if packet.is_keyframe and packet.pos is not None and stamp != _NO_STAMP:
                    self.keyframes.append((len(self.stamps), stamp, packet.pos))
                if stamp >= self._latest:
                    self._latest, self.last_duration = stamp, packet.duration or 0
                self.stamps.append(stamp)
            yield packet

    def has_jump(self, stamps: NDArray[np.int64]) -> NDArray[np.bool_]:
        gaps = np.diff(stamps) * float(self.source.time_base)
        jumps: NDArray[np.bool_] = (np.abs(gaps) > _MAX_STREAM_GAP_SECONDS) | (gaps < -_CLOCK_RESET_SECONDS)
        return jumps & self._clock_may_jump

    def table(self, shown: NDArray[np.int64], stamped: bool) -> FrameTable:
        """`shown` holds, for each frame in turn, the number of its packet."""
        stamps = np.array(self.stamps)[shown]
        times = (stamps - stamps[0]) * float(self.source.time_base) if stamped else self._repair(stamps)
        last = float(max(self.last_duration, 0) * self.source.time_base) or self._usual_gap(times)
        edges = np.append(times, times[-1] + last)
        if not 0 < edges[-1] <= MAX_HOURS * 3600:
            raise unreadable(self.source.path, f"its timestamps are damaged, or pass the limit of {MAX_HOURS} hours")

        frame_of_packet = np.full(len(self.stamps), -1)
        frame_of_packet[shown] = np.arange(len(shown))
        keyframes = np.array(self.keyframes, np.int64).reshape(-1, 3)
        keyframes[:, 0] = frame_of_packet[keyframes[:, 0]]
        keyframes = keyframes[np.argsort(keyframes[:, 0])]
        keyframes = np.vstack([[0, 0, -1], keyframes[keyframes[:, 0] > 0]])

        missing = self.source.declared_seconds - float(edges[-1])
        missing = missing if missing >= _MIN_MISSING_SECONDS and not self._clock_may_jump else 0.0
        return FrameTable(edges, keyframes, np.array([[0, stamped]], np.int64), missing)

    def _repair(self, stamps: NDArray[np.int64]) -> NDArray[np.float64]:
        """Seconds that never run backwards, from timestamps that are out of order, restarted or absent."""
        known = np.flatnonzero(stamps != _NO_STAMP)
        if len(known) < 2:
            return np.arange(len(stamps), dtype=np.float64) * float(self._nominal_duration)
        runs = np.split(stamps[known], np.flatnonzero(self.has_jump(stamps[known])) + 1)
        pieces, start = [], 0.0
        for run in runs:
            piece = start + (np.sort(run) - run.min()) * float(self.source.time_base)
            pieces.append(piece)
            start = piece[-1] + self._usual_gap(piece)
        times = np.concatenate(pieces)
        gap = self._usual_gap(times)
        frames = np.arange(len(stamps))
        filled = np.interp(frames, known, times) + gap * (frames - np.clip(frames, known[0], known[-1]))
        return np.asarray(filled - filled[0], np.float64)

    def _usual_gap(self, times: NDArray[np.float64]) -> float:
        gaps = np.diff(times)
        return float(np.median(gaps[gaps > 0])) if np.any(gaps > 0) else float(self._nominal_duration)


def _by_demuxing(source: Source, report: Report) -> FrameTable | None:
    """None unless the timestamps are distinct, and the first frames and last keyframe decode as they predict."""
    with open_container(source.path) as container:
        stream = video_stream(container, source.path)
        codec = stream.codec_context
        if codec.codec.canonical_name not in _ONE_FRAME_A_PACKET or source.first_frame.interlaced_frame:
            return None
        if codec.has_b_frames and container.format.name in ("avi", "asf"):
            return None
        codec.options = _SCAN_OPTIONS
        frames = decode_packets(stream, read_packets(container, stream))
        head = [frame.pts for frame in itertools.islice(frames, _FRAMES_CHECKED)]
    if not head or head[0] is None:
        return None
    with open_container(source.path) as container:
        stream = video_stream(container, source.path)
        log = _PacketLog(source, stream)
        packets: Iterable[Packet | ListedPacket] = list_packets(source) or read_packets(container, stream)
        for _ in log.record(packets, report):
            pass
    stamps = np.array(log.stamps)
    if np.any(stamps == _NO_STAMP) or np.any(log.has_jump(stamps)):
        return None
    shown = np.argsort(stamps, kind="stable")
    if np.abs(shown - np.arange(len(shown))).max() > _MAX_REORDERING:
        return None
    shown = shown[stamps[shown] >= head[0]]
    if stamps[shown[:_FRAMES_CHECKED]].tolist() != head or np.any(np.diff(stamps[shown]) == 0):
        return None
    table = log.table(shown, stamped=True)
    with Decoder([source], table) as decoder:
        return table if decoder.keyframe(len(table) - 1) else None


def _by_decoding(source: Source, report: Report) -> FrameTable:
    with open_container(source.path) as container:
        stream = video_stream(container, source.path)
        stream.codec_context.options = _SCAN_OPTIONS
        stream.codec_context.thread_type = "AUTO"
        log = _PacketLog(source, stream)
        all_have_pts = True

        def numbered() -> Iterator[Packet]:
            # The decoder passes a packet's pts on to its frame, so each frame names the packet that it came from.
            nonlocal all_have_pts
            for packet in log.record(read_packets(container, stream), report):
                all_have_pts &= packet.pts is not None
                packet.pts = len(log.stamps) - 1
                yield packet

        numbers = [frame.pts for frame in decode_packets(stream, numbered())]
    if not numbers:
        raise unreadable(source.path, "none of its frames can be decoded")
    shown = np.array([count if number is None else number for count, number in enumerate(numbers)], np.int64)
    shown = np.clip(shown, 0, len(log.stamps) - 1)
    stamps = np.array(log.stamps)[shown]
    stamped = all_have_pts and bool(np.all(np.diff(stamps) > 0) and not np.any(log.has_jump(stamps)))
    if len(shown) * 1.5 < len(log.stamps) and source.first_frame.interlaced_frame:
        # Each packet holds one field, and lasts half as long as its frame.
        log.last_duration *= 2
    return log.table(shown, stamped)
