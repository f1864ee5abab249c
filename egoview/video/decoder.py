"""Decoding frames by their index, across the chapters of a recording."""

import itertools
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

import av
from av.container import InputContainer

from egoview.video.hardware import find_hardware
from egoview.video.picture_folder import PictureFolder
from egoview.video.pixels import Geometry
from egoview.video.source import Packet, Source, decode_packets, open_video, read_packets, reading, unreadable
from egoview.video.table import STAMPED, FrameTable

_BACK_OFF_SECONDS = (0, 1, 4, 16)
_MAX_LOST_TAIL_SECONDS = 2


class Decoded(NamedTuple):
    number: int
    """The frame's index in the video."""
    frame: av.VideoFrame
    geometry: Geometry


class Decoder:
    """A read position in a video, for one thread.

    A `rough` decoder is for pictures that will be shrunk: it skips deblocking. With `hardware`, it uses a device if
    there is one. An error on a device may be the device's own fault, so it is raised, and not passed over as damage.
    """

    def __init__(
        self, sources: Sequence[Source], table: FrameTable, rough: bool = False, hardware: bool = False
    ) -> None:
        self._sources = sources
        self._table = table
        self._rough = rough
        self._hardware = hardware
        self._on_device = False
        self._file = ExitStack()
        self._opened: tuple[InputContainer, av.VideoStream] | None = None
        self._chapter = -1
        self._reached = 0

    def close(self) -> None:
        self._file.close()
        self._opened = None

    def frames(self, start: int, wanted: Callable[[int], bool] | None = None) -> Generator[Decoded, None, None]:
        """Frames in order, from the keyframe at or before `start` to the end of the video.

        Damaged frames are left out, and so may be those before `start` or not `wanted`. A new call ends the last.
        """

        def needed(index: int) -> bool:
            return index >= start and (wanted is None or wanted(index))

        table = self._table
        for chapter in range(table.chapter_of(start), len(self._sources)):
            source, span = self._sources[chapter], table.chapter_frames(chapter)
            self._reached = max(start, span.start)
            if isinstance(source, PictureFolder):
                numbers = filter(needed, range(self._reached, span.stop))
                yield from filter(None, (self._picture(source, span, number) for number in numbers))
                continue
            with reading(source.path):
                yield from self._decode_chapter(chapter, table.keyframe_row(self._reached), needed)
            if self._reached < span.stop:
                source.check_unchanged()
                if table.edges[span.stop] - table.edges[self._reached] > _MAX_LOST_TAIL_SECONDS:
                    raise unreadable(source.path, f"it is damaged or gone after {table.edges[self._reached]:.1f} s")

    def keyframe(self, index: int) -> Decoded | None:
        """The keyframe at or before a frame, decoded alone. None if it is damaged."""
        table = self._table
        chapter, row = table.chapter_of(index), table.keyframe_row(index)
        source, number = self._sources[chapter], int(table.keyframes[row, 0])
        if isinstance(source, PictureFolder):
            return self._picture(source, table.chapter_frames(chapter), number)
        if number == table.chapter_frames(chapter).start:
            return Decoded(number, source.first_frame, source.geometry)
        with reading(source.path):
            if (found := self._seek(chapter, row)) is None:
                return None
            stream, packets = found
            packets = itertools.islice(packets, 2 if source.first_frame.interlaced_frame else 1)
            frames = list(decode_packets(stream, packets, self._on_device))
        frame = next((frame for frame in frames if frame.key_frame), None)
        return None if frame is None else Decoded(number, frame, source.geometry)

    def _picture(self, source: PictureFolder, span: range, number: int) -> Decoded | None:
        if len(span) != len(source.sequence.names):
            raise unreadable(source.path, "it has changed since its pictures were counted")
        frame = source.picture(number - span.start, self._rough)
        return None if frame is None else Decoded(number, frame, source.geometry)

    def _decode_chapter(self, chapter: int, row: int, needed: Callable[[int], bool]) -> Iterator[Decoded]:
        table, source = self._table, self._sources[chapter]
        span = table.chapter_frames(chapter)
        while (found := self._seek(chapter, row)) is None:
            row -= 1
        stream, packets = found
        if table.chapters[chapter, 1] != STAMPED:
            first = int(table.keyframes[row, 0])
            decode = decode_packets if first == span.start else _from_keyframe
            frames = decode(stream, packets, self._on_device)
            for index, frame in zip(range(first, span.stop), frames, strict=False):
                self._reached = index + 1
                yield Decoded(index, frame, source.geometry)
            return

        edges, tick = table.edges[span.start : span.stop], float(source.time_base)
        shift = edges[0] - source.origin

        def index_of(pts: int | None) -> int:
            if pts is None:
                return -1
            seconds = pts * tick + shift
            slack = max(tick / 2, 1e-8)
            found = int(edges.searchsorted(seconds - slack))
            return span.start + found if found < len(edges) and edges[found] < seconds + slack else -1

        # Skipping is safe only in progressive H.264: there the non-reference flag is reliable, and a packet is a frame.
        may_skip = stream.codec_context.name == "h264" and not source.first_frame.interlaced_frame

        def feed() -> Iterator[Packet]:
            for packet in packets:
                index = index_of(packet.pts)
                self._reached = max(self._reached, index + 1)
                if may_skip:
                    stream.codec_context.skip_frame = "DEFAULT" if needed(index) else "NONREF"
                yield packet

        lowest = int(table.keyframes[row, 0])
        for frame in decode_packets(stream, feed(), self._on_device):
            index = index_of(frame.pts)
            if index >= lowest:
                lowest = index + 1
                yield Decoded(index, frame, source.geometry)

    def _seek(self, chapter: int, row: int) -> tuple[av.VideoStream, Iterator[Packet]] | None:
        """The packets from a keyframe on, or None if it proves not to be a keyframe.

        Some containers land late, so its byte offset is checked.
        """
        source = self._sources[chapter]
        _, stamp, offset = self._table.keyframes[row].tolist()
        if offset < 0:
            container, stream = self._open(chapter, afresh=True)
            return stream, read_packets(container, stream)
        for back_off in (*_BACK_OFF_SECONDS, None):
            container, stream = self._open(chapter, afresh=back_off is None)
            if back_off is not None:
                try:
                    place = offset if source.is_raw else stamp - round(back_off / source.time_base)
                    container.seek(place, stream=stream, unsupported_byte_offset=source.is_raw)
                except av.FFmpegError:
                    continue
            packets = read_packets(container, stream)
            for packet in packets:
                if packet.pos == offset:
                    return (stream, itertools.chain([packet], packets)) if packet.is_keyframe else None
                if packet.pos is not None and packet.pos > offset:
                    break
        source.check_unchanged()
        raise unreadable(source.path, "it has changed since its frames were counted")

    def _open(self, chapter: int, afresh: bool) -> tuple[InputContainer, av.VideoStream]:
        source = self._sources[chapter]
        if self._opened and chapter == self._chapter and not afresh:
            container, stream = self._opened
            stream.codec_context.skip_frame = "DEFAULT"
            return container, stream
        self.close()
        device = find_hardware(source) if self._hardware else None
        options = {"skip_loop_filter": "all"} if self._rough and source.is_large else {}
        container, stream = self._opened = self._file.enter_context(open_video(source.path, device, options))
        self._chapter, self._on_device = chapter, device is not None
        stream.codec_context.thread_type = "AUTO"
        return container, stream


def _from_keyframe(stream: av.VideoStream, packets: Iterator[Packet], strict: bool) -> Iterator[av.VideoFrame]:
    """Frames from the first packet's own on: an open group of pictures also yields some that are shown before it."""

    def numbered() -> Iterator[Packet]:
        for number, packet in enumerate(packets):
            packet.pts = number
            yield packet

    return itertools.dropwhile(lambda frame: frame.pts != 0, decode_packets(stream, numbered(), strict))
