"""One file of footage: opening it safely, and what its header and first frame say."""

import itertools
import re
import stat
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer
from av.rational import AVRational
from av.stream import Disposition, Stream

from egoview.errors import VideoError
from egoview.video.pixels import Geometry

MAX_SIDE = 16384
MAX_PIXELS = 8192 * 8192
_DECODER_OPTIONS = {"max_pixels": str(MAX_PIXELS)}
# Without these lists, a playlist named like a video makes FFmpeg fetch other files or addresses.
_LOCAL_VIDEO_ONLY = {"protocol_whitelist": "file", "format_whitelist": "mov,matroska,avi,mpegts,mpeg,asf,flv,mxf"}
# By default, reading MPEG-TS fails at the first 64 KB that hold no packet.
_READ_PAST_DAMAGE = {"resync_size": str(2**31 - 1)}
# The format is not known until the file is open, so every other demuxer is offered that option too.
warnings.filterwarnings("ignore", ".*resync_size")
_MAX_PACKETS_BEFORE_FIRST_FRAME = 2000
_EARLIEST_REAL_YEAR = 1990
_LARGE_SIDE = 720
_DEFAULT_RATE = 30

Packet: TypeAlias = "av.Packet[Any]"


def unreadable(path: Path, cause: str) -> VideoError:
    return VideoError(f"{path} cannot be read: {cause}.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the failures of FFmpeg and of the system into a sentence about `path`."""
    try:
        yield
    except FileNotFoundError as error:
        raise unreadable(path, "there is no such file") from error
    except (av.FFmpegError, OSError) as error:
        raise unreadable(path, (error.strerror or str(error)).lower()) from error


def open_container(path: Path, hardware: HWAccel | None = None) -> InputContainer:
    """Open a local video file. All footage is opened here."""
    with reading(path):
        if not stat.S_ISREG(path.stat().st_mode):
            raise unreadable(path, "it is not a file")
        with path.open("rb") as file:
            head = file.read(12)
    try:
        return av.open(
            str(path.absolute()),
            options=_DECODER_OPTIONS,
            container_options=_LOCAL_VIDEO_ONLY | _READ_PAST_DAMAGE,
            hwaccel=hardware,
        )
    except av.FFmpegError as error:
        raise unreadable(path, _why_not_video(path, head)) from error


def _why_not_video(path: Path, head: bytes) -> str:
    if not head:
        return "the file is empty"
    if path.suffix.lower() == ".vrs":
        return "it is an Aria recording, which vrs_to_mp4 must convert first"
    if head[4:8] == b"ftyp":
        return "its index is missing or damaged, as happens when recording or copying is cut short"
    return "it is not a video in a known format"


@contextmanager
def open_video(
    path: Path, hardware: HWAccel | None = None, options: Mapping[str, str] | None = None
) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """A file and its video stream. Any `options` go to the stream's decoder, together with the limit on pixels."""
    with open_container(path, hardware) as container:
        stream = _video_stream(container, path)
        if options is not None:
            stream.codec_context.options = {**_DECODER_OPTIONS, **options}
        yield container, stream


def _video_stream(container: InputContainer, path: Path) -> av.VideoStream:
    """The first moving picture: cover art does not count."""
    for stream in container.streams.video:
        if not stream.disposition & Disposition.attached_pic:
            codec = stream.codec_context
            if codec is None:
                raise unreadable(path, "its video codec is not supported")
            if max(codec.width, codec.height) > MAX_SIDE or codec.width * codec.height > MAX_PIXELS:
                raise unreadable(path, f"its frames are over the limit of {MAX_SIDE} pixels a side or 67 megapixels")
            return stream
    raise unreadable(path, "it holds no video")


def _fraction(value: AVRational, default: int = 0) -> Fraction:
    """PyAV's rationals are falsy when unset."""
    return Fraction(value.numerator, value.denominator) if value else Fraction(default)


def read_packets(container: InputContainer, stream: Stream) -> Iterator[Packet]:
    """The stream's packets from the current position, up to the end of the file or the place where it was cut."""
    try:
        for packet in container.demux(stream):
            if packet.size and not (packet.is_corrupt and container.format.name.startswith("mov")):
                yield packet
    except (av.InvalidDataError, av.EOFError):
        return
    except av.BlockingIOError:
        # This is how MPEG-TS says that it found no further packet before the end.
        if container.format.name != "mpegts":
            raise


def decode_packets(stream: av.VideoStream, packets: Iterable[Packet], strict: bool = False) -> Iterator[av.VideoFrame]:
    """Frames in the order in which they are shown, passing over damaged packets unless `strict`."""
    for packet in itertools.chain(packets, [None]):
        try:
            yield from stream.codec_context.decode(packet)
        except av.FFmpegError as error:
            if strict or isinstance(error, MemoryError):
                raise


@dataclass(frozen=True)
class Source:
    """What is known of a file without reading it through."""

    path: Path
    file_size: int
    geometry: Geometry
    first_frame: av.VideoFrame
    time_base: Fraction
    nominal_rate: Fraction
    origin: float
    """The file's own timestamp of its first shown frame, in seconds."""
    picture_delay: float
    """Seconds from the start of the file's earliest stream, where players count from, to its first shown frame."""
    declared_seconds: float
    """Zero where the header does not say."""
    has_audio: bool
    started: str | None

    @classmethod
    def probe(cls, path: Path) -> "Source":
        with open_video(path) as (container, stream), reading(path):
            packets = itertools.islice(read_packets(container, stream), _MAX_PACKETS_BEFORE_FIRST_FRAME)
            frame = next(decode_packets(stream, packets), None)
            if frame is None:
                raise unreadable(path, "none of its first frames can be decoded")
            time_base = _fraction(stream.time_base)
            origin = float((frame.pts or 0) * time_base)
            return cls(
                path=path,
                file_size=path.stat().st_size,
                geometry=Geometry.of(frame, _fraction(stream.sample_aspect_ratio, default=1)),
                first_frame=frame,
                time_base=time_base,
                nominal_rate=_fraction(stream.guessed_rate, default=_DEFAULT_RATE),
                origin=origin,
                picture_delay=_picture_delay(container, origin),
                declared_seconds=_declared_seconds(container, stream, origin),
                has_audio=bool(container.streams.audio),
                started=_clock_time(container.metadata),
            )

    @property
    def is_large(self) -> bool:
        """Whether decoding is the main cost of analysis, and its fine detail is lost in shrinking."""
        return min(self.first_frame.width, self.first_frame.height) >= _LARGE_SIDE

    def check_unchanged(self) -> None:
        """A reader that meets the end of a file cannot otherwise tell that it came early."""
        with reading(self.path):
            if self.path.stat().st_size < self.file_size:
                raise unreadable(self.path, "it became shorter while it was being read")


def _picture_delay(container: InputContainer, origin: float) -> float:
    if container.start_time is None:
        return 0.0
    # Sound that is stamped before zero only primes its decoder, and is not played.
    zero = max(container.start_time / av.time_base, min(origin, 0))
    return max(round(origin - zero, 5), 0.0)


def _declared_seconds(container: InputContainer, stream: av.VideoStream, origin: float) -> float:
    time_base = _fraction(stream.time_base)
    if container.format.name == "avi" and stream.frames:
        # FFmpeg scales the duration of a cut AVI down to what is left, but not its frame count.
        return float(stream.frames * time_base)
    if stream.duration and stream.duration > 0:
        return float(stream.duration * time_base)
    # Matroska gives the time at which a track ends; the file's own duration also covers sound that runs on.
    if end := re.fullmatch(r"(\d{1,9}):(\d\d):(\d\d\.\d+)", stream.metadata.get("DURATION", "")):
        return max(int(end[1]) * 3600 + int(end[2]) * 60 + float(end[3]) - origin, 0)
    return max(container.duration or 0, 0) / av.time_base


def _clock_time(tags: dict[str, str]) -> str | None:
    text = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time", "")
    try:
        started = datetime.fromisoformat(text)
    except ValueError:
        return None
    return started.isoformat() if started.year >= _EARLIEST_REAL_YEAR else None
