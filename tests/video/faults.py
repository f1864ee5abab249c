"""Files with damage in them, and a stand-in for a hardware decoder that fails."""

from types import SimpleNamespace

import av
import numpy as np

from egoview.video import hardware
from tests.video.numbered import write_numbered

RATE = 15
GOP_SECONDS = 2
_OPTIONS = {"x264-params": "keyint=30:min-keyint=30:scenecut=0:bframes=2:b-adapt=0"}


def write_damaged(path, *spans, seconds=24, noise=False, **arguments):
    """A numbered clip with sound, whose bytes for these spans of seconds are zeroed, or random with `noise`."""
    muxer = {".mp4": {"movflags": "faststart"}, ".mkv": {"cluster_time_limit": "500"}}.get(path.suffix)
    write_numbered(path, seconds * RATE, RATE, **{"options": _OPTIONS, "muxer": muxer, "sound": True, **arguments})
    data = bytearray(path.read_bytes())
    with av.open(str(path)) as container:
        places = [packet.pos for packet in container.demux(video=0) if packet.size] + [len(data)]
    for start, end in spans:
        first, stop = places[round(start * RATE)], places[round(end * RATE)]
        data[first:stop] = np.random.default_rng(0).bytes(stop - first) if noise else bytes(stop - first)
    path.write_bytes(data)
    return path


def write_large(path, rate=RATE):
    """Only large footage is decoded in hardware."""
    write_numbered(path, 4 * rate, rate, size=(1280, 720), options={"preset": "ultrafast", "g": "5"})
    return path


class _Container:
    """Decodes in software, but fails on the packets of a span of seconds."""

    def __init__(self, real, fault, span, failures):
        self._real, self._stream = real, real.streams.video[0]
        codec = self._stream.codec_context

        def decode(packet):
            if packet is None or not span[0] <= packet.pts * packet.time_base < span[1]:
                return codec.decode(packet)
            failures.append(packet.pts)
            if fault:
                raise fault
            return []

        context = SimpleNamespace(name=codec.name, width=codec.width, height=codec.height, decode=decode)
        stream = SimpleNamespace(disposition=self._stream.disposition, codec_context=context)
        self.streams, self.format, self.close = SimpleNamespace(video=[stream]), real.format, real.close

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def demux(self, _):
        return self._real.demux(self._stream)

    def seek(self, offset, stream, **how):
        self._real.seek(offset, stream=self._stream, **how)


def install_failing_hardware(patch, fault, span=(2, 3)):
    """`patch` is a `setattr`. With no `fault` to raise, frames are dropped. Returns a list that grows by failures."""
    real_open, failures = av.open, []

    def open_with_hardware(*arguments, hwaccel=None, **options):
        container = real_open(*arguments, **options)
        return _Container(container, fault, span, failures) if hwaccel else container

    patch(av, "open", open_with_hardware)
    patch(hardware, "hwdevices_available", lambda: ["cuda"])
    return failures
