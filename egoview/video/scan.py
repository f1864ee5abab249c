"""Building a file's frame table: from its packets where they match its frames, and otherwise by decoding it."""

import itertools
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import TypeVar

import av
import numpy as np
from numpy.typing import NDArray

from egoview.labels import Span
from egoview.labels.spans import union
from egoview.video.decoder import Decoder
from egoview.video.framing import is_broken
from egoview.video.mp4_index import ListedPacket, list_packets
from egoview.video.picture_folder import PictureFolder
from egoview.video.source import (
    Packet,
    Source,
    decode_packets,
    open_container,
    open_video,
    read_packets,
    reading,
    unreadable,
)
from egoview.video.streams import footage_stream
from egoview.video.table import COUNTED, MAX_HOURS, STAMPED, UNTIMED, FrameTable

AnyPacket = TypeVar("AnyPacket", bound="Packet | ListedPacket")
Report = Callable[[int], None]
"""Called with the bytes read so far."""

# VP8 and MPEG-4 part 2 are absent because they have packets that show no frame.
_ONE_FRAME_A_PACKET = {"h264", "hevc", "vp9", "av1", "mjpeg", "prores", "dnxhd", "ffv1", "rawvideo"}
_NO_STAMP = np.iinfo(np.int64).min
_FRAMES_CHECKED = 6
_PACKETS_A_REPORT = 32
_MAX_REORDERING = 32
_MAX_STAMP_SLIP_FRAMES = 8
_CLOCK_RESET_SECONDS = 1
_MAX_STREAM_GAP_SECONDS = 10
_MIN_MISSING_SECONDS = 0.5
_MIN_LOST_SECONDS = 0.2
# Intact files have packets that show no frame: tiny ones that repeat a picture, and a few hidden frames or fields.
_MAX_EMPTY_PACKET_BYTES = 12
_MIN_LOST_PACKETS = 4
_MIN_TS_FRAME_BYTES = 188
_SCAN_OPTIONS = {"skip_loop_filter": "all", "skip_idct": "all"}


def scan_file(source: Source, report: Report) -> FrameTable:
    if isinstance(source, PictureFolder):
        return source.scan(lambda done: report(int(done)))
    with reading(source.path):
        table = _by_demuxing(source, report) or _by_decoding(source, report)
    source.check_unchanged()
    return table


class _PacketLog:
    """The timestamps and places of a stream's packets, in file order."""

    def __init__(self, source: Source, stream: av.VideoStream) -> None:
        self.source = source
        self.stamps = array("q")
        self._offsets = array("q")
        self._sizes = array("q")
        self.keyframes: list[tuple[int, int, int]] = []
        self.last_duration = 0
        self._latest = _NO_STAMP
        self._nominal_duration = 1 / source.nominal_rate
        self._format = stream.container.format.name
        # Broadcast-style streams may restart their clock; in other files a long gap is a frame held that long.
        self._clock_may_jump = self._format in ("mpegts", "mpeg")

    def record(self, packets: Iterable[AnyPacket], report: Report) -> Iterator[AnyPacket]:
        for count, packet in enumerate(packets):
            if count % _PACKETS_A_REPORT == 0:
                report(packet.pos or 0)
            if not packet.is_discard:
                stamp = packet.pts if packet.pts is not None else packet.dts
                stamp = _NO_STAMP if stamp is None else stamp
                if packet.is_keyframe and packet.pos is not None and (stamp != _NO_STAMP or self.source.is_raw):
                    self.keyframes.append((len(self.stamps), stamp, packet.pos))
                if stamp >= self._latest:
                    self._latest, self.last_duration = stamp, packet.duration or 0
                self.stamps.append(stamp)
                # A packet that was split from the one before has no offset of its own.
                self._offsets.append(packet.pos or (self._offsets[-1] if self._offsets else 0))
                self._sizes.append(packet.size)
            yield packet

    def has_jump(self, packets: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Whether the clock restarts between each of these packets and the next."""
        stamps = np.array(self.stamps)[packets]
        gaps = np.diff(stamps.astype(np.float64)) * float(self.source.time_base)
        # A program stream stamps only the first frame in each of its packs, and a still scene fits many into one.
        unstamped = np.diff(np.cumsum(np.array(self.stamps) == _NO_STAMP)[packets])
        longest = _MAX_STREAM_GAP_SECONDS + unstamped * float(self._nominal_duration)
        jumps: NDArray[np.bool_] = (gaps > longest) | (gaps < -_CLOCK_RESET_SECONDS)
        jumps &= self._clock_may_jump & (stamps[1:] != _NO_STAMP) & (stamps[:-1] != _NO_STAMP)
        # A jump is no restart if the bytes between had room for the missing frames: those were overwritten.
        for place in np.flatnonzero(jumps & (gaps > 0)):
            start, stop = self._offsets[packets[place]], self._offsets[packets[place + 1]]
            has_room = stop - start >= _MIN_TS_FRAME_BYTES * gaps[place] / float(self._nominal_duration)
            jumps[place] = not (has_room and self._is_broken(start, stop))
        return jumps

    def table(self, shown: NDArray[np.int64], stamped: bool) -> FrameTable:
        """`shown` holds, for each frame in turn, the number of its packet."""
        stamps = np.array(self.stamps)[shown]
        times = (stamps - stamps[0]) * float(self.source.time_base) if stamped else self._repair(shown)
        last = float(max(self.last_duration, 0) * self.source.time_base) or self._usual_gap(times)
        edges = np.append(times, times[-1] + (float(self._nominal_duration) if self.source.is_raw else last))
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
        damaged = self._damage(shown, edges, keyframes[:, 0], missing > 0)
        timing = UNTIMED if self.source.is_raw else STAMPED if stamped else COUNTED
        return FrameTable(edges, keyframes, np.array([[0, timing]], np.int64), missing, damaged)

    def _damage(
        self, shown: NDArray[np.int64], edges: NDArray[np.float64], keyframes: NDArray[np.int64], is_short: bool
    ) -> tuple[Span, ...]:
        """The spans of lost frames. Unlike a held frame, a loss leaves malformed bytes or undecodable packets."""
        unshown = np.array(self._sizes) > _MAX_EMPTY_PACKET_BYTES
        unshown[shown] = False
        # Both lists count the file's two ends as packets.
        dropped = np.cumsum(np.concatenate([[0], unshown, [0]]))
        offsets = np.concatenate([[0], self._offsets, [self.source.file_size]])

        def is_lost(one: int, other: int, count_packets: bool = True) -> bool:
            first, last = sorted((one + 1, other + 1))
            many = count_packets and dropped[last] - dropped[first] >= _MIN_LOST_PACKETS
            return many or self._is_broken(int(offsets[first]), int(offsets[last]))

        is_long = np.diff(edges[:-1]) > max(_MIN_LOST_SECONDS, 1.5 * self._usual_gap(edges))
        # What follows a loss is garbled until the next keyframe.
        recoveries = np.append(edges[keyframes], edges[-1])
        spans = union(
            (float(edges[frame]), float(recoveries[np.searchsorted(keyframes, frame, side="right")]))
            for frame in np.flatnonzero(is_long | self.has_jump(shown))
            if is_lost(shown[frame], shown[frame + 1])
        )
        if is_lost(-1, shown.min(), is_short):
            spans.insert(0, (0.0, 0.0))
        # A recorder that is stopped may leave part of one more packet, and that is no loss.
        has_tail = offsets[-1] - offsets[-2] > 2 * max(self._sizes)
        if (is_short or has_tail) and is_lost(shown.max(), len(unshown), is_short):
            spans.append((float(edges[-1]), float(edges[-1])))
        return tuple(spans)

    def _is_broken(self, start: int, stop: int) -> bool:
        return start < stop and is_broken(self.source.path, self._format, start, stop)

    def _repair(self, shown: NDArray[np.int64]) -> NDArray[np.float64]:
        """Seconds that never run backwards, from timestamps that are out of order, restarted or absent."""
        stamps = np.array(self.stamps)[shown]
        known = np.flatnonzero(stamps != _NO_STAMP)
        if len(known) < 2 or self.source.is_raw:
            return np.arange(len(stamps), dtype=np.float64) * float(self._nominal_duration)
        runs = np.split(known, np.flatnonzero(self.has_jump(shown[known])) + 1)
        pieces = [self._run_times(stamps[run], run) for run in runs]
        for place in range(1, len(runs)):
            earlier, before = runs[place - 1], pieces[place - 1]
            pieces[place] += before[-1] + self._usual_gap(before, earlier) * (runs[place][0] - earlier[-1])
        times = np.concatenate(pieces)
        gap = self._usual_gap(times, known)
        frames = np.arange(len(stamps))
        filled = np.interp(frames, known, times) + gap * (frames - np.clip(frames, known[0], known[-1]))
        return np.asarray(filled - filled[0], np.float64)

    def _run_times(self, stamps: NDArray[np.int64], frames: NDArray[np.intp]) -> NDArray[np.float64]:
        """Seconds from the first of some frames between which the clock does not restart."""
        times = (np.sort(stamps) - stamps.min()) * float(self.source.time_base)
        steady = (frames - frames[0]) * float(self._nominal_duration)
        # Where frames share a pack, its stamp can land on a neighbour of the frame that it was meant for.
        slips = np.abs(times - steady) / float(self._nominal_duration)
        stamped_share = len(frames) / (frames[-1] - frames[0] + 1)
        has_slipped = stamped_share <= 0.5 or (stamped_share < 1 and slips[-1] < 0.5)
        return np.asarray(steady if has_slipped and slips.max() <= _MAX_STAMP_SLIP_FRAMES else times, np.float64)

    def _usual_gap(self, times: NDArray[np.float64], frames: NDArray[np.intp] | None = None) -> float:
        """Seconds a frame. `frames` holds the frame of each time, if some are left out."""
        gaps = np.diff(times) / (1 if frames is None else np.diff(frames))
        return float(np.median(gaps[gaps > 0])) if np.any(gaps > 0) else float(self._nominal_duration)


def _by_demuxing(source: Source, report: Report) -> FrameTable | None:
    """None unless the timestamps are distinct, and the first frames and last keyframe decode as they predict."""
    if source.is_raw:
        return None
    with open_video(source.path, options=_SCAN_OPTIONS) as (container, stream):
        codec = stream.codec_context
        if codec.codec.canonical_name not in _ONE_FRAME_A_PACKET or source.first_frame.interlaced_frame:
            return None
        if codec.has_b_frames and container.format.name in ("avi", "asf"):
            return None
        frames = decode_packets(stream, read_packets(container, stream))
        head = [frame.pts for frame in itertools.islice(frames, _FRAMES_CHECKED)]
    if not head or head[0] is None:
        return None
    with open_video(source.path) as (container, stream):
        log = _PacketLog(source, stream)
        packets: Iterable[Packet | ListedPacket] = list_packets(source) or read_packets(container, stream)
        for _ in log.record(packets, report):
            pass
    stamps = np.array(log.stamps)
    if np.any(stamps == _NO_STAMP) or np.any(log.has_jump(np.arange(len(stamps)))):
        return None
    shown = np.argsort(stamps, kind="stable")
    if np.abs(shown - np.arange(len(shown))).max() > _MAX_REORDERING:
        return None
    shown = shown[stamps[shown] >= head[0]]
    if stamps[shown[:_FRAMES_CHECKED]].tolist() != head or np.any(np.diff(stamps[shown]) == 0):
        return None
    table = log.table(shown, stamped=True)
    with closing(Decoder([source], table)) as decoder:
        return table if decoder.keyframe(len(table) - 1) else None


def _by_decoding(source: Source, report: Report) -> FrameTable:
    with open_video(source.path, options=_SCAN_OPTIONS) as (container, stream):
        stream.codec_context.thread_type = "AUTO"
        log = _PacketLog(source, stream)
        is_program_stream = container.format.name == "mpeg"
        all_have_pts = not source.is_raw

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
    stamped = all_have_pts and bool(np.all(np.diff(stamps) > 0) and not np.any(log.has_jump(shown)))
    if not stamped and is_program_stream and len(written := _written_stamps(source)) == len(log.stamps):
        log.stamps = written
    if len(shown) * 1.5 < len(log.stamps) and source.first_frame.interlaced_frame:
        # Each packet holds one field, and lasts half as long as its frame.
        log.last_duration *= 2
    return log.table(shown, stamped)


def _written_stamps(source: Source) -> "array[int]":
    """Each packet's timestamp if the file has one for it. FFmpeg's guesses for the others can repeat or run back."""
    with open_container(source.path, guess_stamps=False) as container:
        stream = footage_stream(container)
        packets = read_packets(container, stream) if stream else ()
        return array("q", (_NO_STAMP if packet.pts is None else packet.pts for packet in packets))
