"""A recording, of one file or several chapters, with exact access to its frames."""

import operator
import os
import threading
from collections.abc import Generator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from egoview.errors import InputError, VideoError
from egoview.files import StrPath
from egoview.progress import Tick, ignore_tick
from egoview.video.chapters import find_proxy
from egoview.video.decoder import Decoder
from egoview.video.pace import Pace
from egoview.video.picking import intact_frames, matched, wanted_frames
from egoview.video.picture_folder import PictureFolder
from egoview.video.pixels import Converter, Image, Size, same_shape
from egoview.video.reader import FrameReader
from egoview.video.scan import scan_file
from egoview.video.source import Source, unreadable
from egoview.video.table import FrameTable

_PROXY_TOLERANCE_SECONDS = 0.1
_SLIDE_SECONDS = 1.5


@dataclass(frozen=True)
class Facts:
    """What the headers say."""

    duration: float
    """An estimate in seconds, and zero where the headers give none."""
    size: Size
    has_audio: bool
    started: str | None
    """The camera's clock time, in ISO 8601."""


class Video(AbstractContextManager["Video"]):
    """Frames and their times, in seconds from the first shown frame.

    A folder of pictures counts as a file. A `table` kept from before saves the scan.
    `frame` is for one thread at a time; all else may be shared.
    """

    def __init__(self, files: StrPath | Sequence[StrPath], table: FrameTable | None = None) -> None:
        self.files = (Path(files),) if isinstance(files, str | os.PathLike) else tuple(map(Path, files))
        if not self.files:
            raise InputError("A video needs at least one file.")
        if table is not None and len(table.chapters) != len(self.files):
            raise unreadable(self.files[0], "its table of frame times is for another number of files")
        self.sources = tuple((PictureFolder if file.is_dir() else Source).probe(file) for file in self.files)
        first = self.sources[0]
        self.size = first.geometry.upright_size(first.first_frame)
        self.facts = Facts(
            duration=sum(source.declared_seconds for source in self.sources),
            size=self.size,
            has_audio=any(source.has_audio for source in self.sources),
            started=first.started,
        )
        self._table = table
        self._scanning = threading.Lock()
        self._convert = Converter(self.size)
        self._reader: FrameReader | None = None

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._reader is not None:
            self._reader.close()

    def scan(self, tick: Tick = ignore_tick) -> FrameTable:
        """Build the table, unless it is there. `tick` counts bytes."""
        with self._scanning:
            if self._table is None:
                total, done, tables = sum(source.file_size for source in self.sources), 0, []

                def report(position: int) -> None:
                    tick("Counting frames", done + position, total)

                for source in self.sources:
                    tables.append(scan_file(source, report))
                    done += source.file_size
                self._table = FrameTable.join(tables)
            return self._table

    @property
    def table(self) -> FrameTable:
        return self.scan()

    @property
    def edges(self) -> NDArray[np.float64]:
        """(frames + 1,): each frame's start, then the last frame's end."""
        return self.table.edges

    @property
    def times(self) -> NDArray[np.float64]:
        """(frames,): each frame's start."""
        return self.edges[:-1]

    @property
    def duration(self) -> float:
        return float(self.edges[-1])

    @property
    def picture_delay(self) -> float:
        """Seconds from the first file's own zero, where other players start counting, to the first picture.

        It is above zero where the sound starts first. Each of `sources` gives it for its own file.
        """
        return self.sources[0].picture_delay

    @property
    def playing_pace(self) -> Pace:
        """The clock for a player. Silent footage whose frames last seconds is too slow to watch in real time."""
        is_slide_show = not self.facts.has_audio and self.duration > _SLIDE_SECONDS * len(self)
        return self.table.pace if is_slide_show else Pace()

    def __len__(self) -> int:
        return len(self.table)

    def index_at(self, seconds: float) -> int:
        """The frame on screen at that time; the first or last frame for a time outside the video."""
        return self.table.index_at(seconds)

    def reader(self, cache_bytes: int = 0) -> FrameReader:
        """A new reader for random access. The caller must close it."""
        return FrameReader(self.sources, self.table, cache_bytes)

    def decoder(self, rough: bool = False, hardware: bool = False) -> closing[Decoder]:
        """A new decoder, for a `with` block."""
        return closing(Decoder(self.sources, self.table, rough, hardware))

    def frame(self, index: int) -> Image:
        """(height, width, 3): upright RGB with square pixels. Reading in order does not seek."""
        index = operator.index(index)
        if index == 0:
            return self._convert(self.sources[0].first_frame, self.sources[0].geometry)
        if not 0 < index < len(self):
            raise IndexError(f"{self.files[0]} has no frame {index}.")
        self._reader = self._reader or self.reader()
        decoded = self._reader.read(index)
        if decoded is None:
            raise unreadable(self.files[self.table.chapter_of(index)], f"frame {index} is damaged")
        return self._convert(decoded.frame, decoded.geometry)

    def pictures(self, indices: Sequence[int], size: Size) -> Generator[Image, None, None]:
        """A picture for each of the ascending frame indices, in one pass. A damaged frame repeats the last good one."""
        convert = Converter(size)
        picture, shown = np.zeros((size[1], size[0], 3), np.uint8), -1
        with self.decoder() as decoder:
            for index, decoded in matched(indices, wanted_frames(decoder, indices, indices[0])):
                if decoded and index != shown:
                    picture, shown = convert(decoded.frame, decoded.geometry), index
                yield picture

    def rough_pictures(self, indices: Sequence[int], size: Size, hardware: bool) -> Generator[Image | None, None, None]:
        """Like `pictures`, for analysis: decoded roughly, and None for a frame that is lost or garbled."""
        convert = Converter(size)
        picture, shown = None, -1
        with self.decoder(rough=True, hardware=hardware) as decoder:
            for index, decoded in matched(indices, intact_frames(decoder, self.table, indices)):
                if index != shown:
                    picture, shown = convert(decoded.frame, decoded.geometry) if decoded else None, index
                yield picture

    @cached_property
    def proxy(self) -> "Video | None":
        """The camera's small copy of this recording, if it has the same shape and each chapter the same length."""
        files = [found for file in self.files if (found := find_proxy(file))]
        if len(files) < len(self.files):
            return None
        try:
            proxy = Video(files)
            joins = [np.append(video.edges[video.table.chapters[:, 0]], video.duration) for video in (self, proxy)]
        except VideoError:
            return None
        in_step = np.abs(joins[0] - joins[1]).max() <= _PROXY_TOLERANCE_SECONDS
        return proxy if in_step and same_shape(self.size, proxy.size) and not proxy.table.damaged else None
