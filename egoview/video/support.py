"""What this build of FFmpeg can decode."""

import av
from av.codec.hwaccel import hwdevices_available

_CAMERA_CODECS = ("h264", "hevc", "vp8", "vp9", "av1", "mjpeg", "mpeg4", "mpeg2video", "prores")


def describe_decoders() -> list[tuple[str, str]]:
    return [
        ("FFmpeg", str(av.ffmpeg_version_info)),
        ("Decoders", ", ".join(codec for codec in _CAMERA_CODECS if codec in av.codecs_available)),
        ("Hardware decoders", f"{', '.join(hwdevices_available()) or 'none'} built in; tried on each large video"),
    ]
