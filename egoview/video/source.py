"""One file of footage: opening it safely, and what its header and first frame say."""

import itertools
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
from av.stream import Stream

from egoview.errors import VideoError
from egoview.video.pixels import Geometry
from egoview.video.streams import declared_seconds, footage_stream, fraction, nominal_rate, sound_stream

MAX_SIDE = 16384
MAX_PIXELS = 8192 * 8192
_DECODER_OPTIONS = {"max_pixels": str(MAX_PIXELS)}
# Streams without a container, which carry no timestamps.
_RAW_FORMATS = ("h264", "hevc", "vvc", "h263", "m4v", "mpegvideo", "vc1", "obu", "av1", "mjpeg", "mpjpeg", "jpeg_pipe")
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,asf,flv,mxf,gxf,dv,ogg,nut,wtv,rm,ivf,yuv4mpegpipe,dhav,gif"
# These formats read nothing but the file itself. A playlist named like a video would fetch other files or addresses.
_LOCAL_VIDEO_ONLY = {"protocol_whitelist": "file", "format_whitelist": ",".join((_CONTAINERS, *_RAW_FORMATS))}
# By default, reading MPEG-TS fails at the first 64 KB that hold no packet.
_READ_PAST_DAMAGE = {"resync_size": str(2**31 - 1)}
# The format is not known until the file is open, so every other demuxer is offered that option too.
warnings.filterwarnings("ignore", ".*resync_size")
_MAX_PACKETS_BEFORE_FIRST_FRAME = 2000
EARLIEST_REAL_YEAR = 1990
_LARGE_SIDE = 720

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


def open_container(path: Path, hardware: HWAccel | None = None, *, guess_stamps: bool = True) -> InputContainer:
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
            container_options=_LOCAL_VIDEO_ONLY | _READ_PAST_DAMAGE | ({} if guess_stamps else {"fflags": "nofillin"}),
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
    stream = footage_stream(container)
    if stream is None:
        raise unreadable(path, "it holds no video")
    if stream.codec_context is None:
        raise unreadable(path, "its video codec is not supported")
    check_size(path, stream.codec_context.width, stream.codec_context.height)
    return stream


def check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise unreadable(path, f"its frames are over the limit of {MAX_SIDE} pixels a side or 67 megapixels")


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
    is_raw: bool
    """Whether it is a bare stream, whose frames have no times and are found by their bytes."""

    @classmethod
    def probe(cls, path: Path) -> "Source":
        with open_video(path) as (container, stream), reading(path):
            packets = itertools.islice(read_packets(container, stream), _MAX_PACKETS_BEFORE_FIRST_FRAME)
            frame = next(decode_packets(stream, packets), None)
            if frame is None:
                raise unreadable(path, "none of its first frames can be decoded")
            time_base = fraction(stream.time_base)
            is_raw = container.format.name in _RAW_FORMATS
            origin = float((stream.start_time or 0 if frame.pts is None else frame.pts) * time_base)
            return cls(
                path=path,
                file_size=path.stat().st_size,
                geometry=Geometry.of(frame, fraction(stream.sample_aspect_ratio, default=1)),
                first_frame=frame,
                time_base=time_base,
                nominal_rate=nominal_rate(container, stream),
                origin=origin,
                picture_delay=_picture_delay(container, origin),
                declared_seconds=0.0 if is_raw else declared_seconds(container, stream, origin),
                has_audio=sound_stream(container) is not None,
                started=_clock_time(container.metadata),
                is_raw=is_raw,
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


def _clock_time(tags: dict[str, str]) -> str | None:
    text = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time", "")
    try:
        started = datetime.fromisoformat(text)
    except ValueError:
        return None
    return started.isoformat() if started.year >= EARLIEST_REAL_YEAR else None
