"""Finding a hardware decoder that works for a file."""

import itertools
from functools import lru_cache
from pathlib import Path

import av
from av.codec.hwaccel import HWAccel, hwdevices_available

from egoview.errors import VideoError
from egoview.video.source import Source, open_video, read_packets

_DEVICES = ("videotoolbox", "cuda", "d3d11va")
_TRIAL_PACKETS = 8
HARDWARE_ERRORS = (VideoError, av.FFmpegError, RuntimeError)
"""What opening a device, decoding on it or fetching its frames may raise."""


def find_hardware(source: Source) -> HWAccel | None:
    """The first device that decodes the file's first frame, or None. Being listed does not mean being present."""
    if source.is_large:
        for device in _DEVICES:
            if device in hwdevices_available() and _decodes(source.path, device):
                return HWAccel(device, allow_software_fallback=True)
    return None


@lru_cache(maxsize=256)
def _decodes(path: Path, device: str) -> bool:
    try:
        with open_video(path, HWAccel(device, allow_software_fallback=False)) as (container, stream):
            packets = [*itertools.islice(read_packets(container, stream), _TRIAL_PACKETS), None]
            return any(stream.codec_context.decode(packet) for packet in packets)
    except HARDWARE_ERRORS:
        return False
