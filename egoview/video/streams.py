"""Which of a file's streams are its footage and its sound, and what their headers say."""

import re
from fractions import Fraction

import av
from av.container import InputContainer
from av.rational import AVRational
from av.stream import Disposition

_NOT_FOOTAGE = Disposition.timed_thumbnails | Disposition.still_image
# A track of stills has less than this share of the frames that the footage beside it has.
_STILLS_SHARE = 0.25
# A motion photo's stills are larger than its footage, but very few.
_FEW_STILLS = 3
_DEFAULT_RATE = 30
# MPEG-4 part 2 may state the resolution of its clock instead.
_MAX_STATED_RATE = 240


def fraction(value: AVRational, default: int = 0) -> Fraction:
    """PyAV's rationals are falsy when unset."""
    return Fraction(value.numerator, value.denominator) if value else Fraction(default)


def footage_stream(container: InputContainer) -> av.VideoStream | None:
    """Of the streams that are not cover art or thumbnails, the default one, or else the largest."""
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if len(streams) < 2:
        return next(iter(streams), None)
    sizes = [(_frame_count(container, stream), _pixels(stream)) for stream in streams]

    def rank(place: int) -> tuple[bool, bool, int]:
        (frames, pixels), disposition = sizes[place], streams[place].disposition
        is_stills = bool(disposition & _NOT_FOOTAGE) or any(
            0 < frames < _STILLS_SHARE * more and (pixels <= larger or frames <= _FEW_STILLS) for more, larger in sizes
        )
        # Writers round the size of a second lens or a copy, so only a clearly larger stream beats an earlier one.
        return not is_stills, bool(disposition & Disposition.default), round(pixels / max(sizes[0][1], 1))

    return streams[max(range(len(streams)), key=rank)]


def sound_stream(container: InputContainer) -> av.AudioStream | None:
    """The default one among those that can be decoded, or else the first."""
    streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
    return max(streams, key=lambda stream: bool(stream.disposition & Disposition.default), default=None)


def nominal_rate(container: InputContainer, stream: av.VideoStream) -> Fraction:
    """FFmpeg guesses from the timestamps, but a program stream has too few, so there the codec's own rate counts."""
    stated = fraction(stream.codec_context.framerate)
    if container.format.name == "mpeg" and 0 < stated <= _MAX_STATED_RATE:
        return stated
    return fraction(stream.guessed_rate, default=_DEFAULT_RATE)


def declared_seconds(container: InputContainer, stream: av.VideoStream, origin: float) -> float:
    """Zero where the header does not say. `origin` is the timestamp of the first frame, in seconds."""
    time_base = fraction(stream.time_base)
    if container.format.name == "avi" and stream.frames:
        # FFmpeg scales the duration of a cut AVI down to what is left, but not its frame count.
        return float(stream.frames * time_base)
    if stream.duration and stream.duration > 0:
        return float(stream.duration * time_base)
    # Matroska gives the time at which a track ends; the file's own duration also covers sound that runs on.
    if end := re.fullmatch(r"(\d{1,9}):(\d\d):(\d\d\.\d+)", stream.metadata.get("DURATION", "")):
        return max(int(end[1]) * 3600 + int(end[2]) * 60 + float(end[3]) - origin, 0)
    return max(container.duration or 0, 0) / av.time_base


def _frame_count(container: InputContainer, stream: av.VideoStream) -> float:
    """An estimate, and zero if there is none."""
    rate = fraction(stream.average_rate) or fraction(stream.guessed_rate)
    return stream.frames or float(rate) * declared_seconds(container, stream, 0)


def _pixels(stream: av.VideoStream) -> int:
    codec = stream.codec_context
    return codec.width * codec.height if codec else 0
