from fractions import Fraction

import av
import numpy as np
import pytest
from av.stream import Disposition

from egoview.video import Video, decoder
from tests.video.numbered import LONG_GOP, OPEN_GOP, SIZE, draw_number, read_number, write_numbered

SMALL, LARGE = (96, 54), (384, 216)


def write_tracks(path, *tracks):
    """Four seconds of each track: (frames, size, is default). Track n's frames are numbered from 1000 n."""
    with av.open(str(path), "w") as container:
        streams = [container.add_stream("libx264", Fraction(frames, 4), {"bf": "0"}) for frames, _, _ in tracks]
        packets = []
        for stream, (_, size, is_default) in zip(streams, tracks, strict=True):
            stream.codec_context.width, stream.codec_context.height = size
            stream.disposition = Disposition.default if is_default else Disposition(0)
        for place, (stream, (frames, size, _)) in enumerate(zip(streams, tracks, strict=True)):
            for number in range(frames):
                frame = av.VideoFrame.from_ndarray(draw_number(1000 * place + number, size), "rgb24")
                frame.pts, frame.time_base = number, Fraction(4, frames)
                packets += stream.encode(frame)
            packets += stream.encode(None)
        container.mux(sorted(packets, key=lambda packet: packet.dts * float(packet.time_base)))
    return path


TRACKS = {
    "a thumbnail first": ([(1, SMALL, False), (40, SIZE, True)], 1),
    "thumbnails as the default": ([(4, SMALL, True), (40, SIZE, False)], 1),
    "a motion photo's still": ([(2, LARGE, True), (40, SIZE, True)], 1),
    "the default comes second": ([(40, LARGE, False), (40, SIZE, True)], 1),
    "a preview first": ([(40, SMALL, True), (40, SIZE, True)], 1),
    "two lenses": ([(40, SIZE, True), (40, (194, 110), True)], 0),
    "a fast eye camera": ([(200, SMALL, False), (40, SIZE, True)], 1),
}


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
@pytest.mark.parametrize("kind", TRACKS)
def test_the_footage_is_told_from_other_tracks(tmp_path, kind, suffix):
    tracks, right = TRACKS[kind]
    with Video(write_tracks(tmp_path / f"a{suffix}", *tracks)) as video:
        assert (len(video), video.duration, video.size) == (40, pytest.approx(4), SIZE)
        assert read_number(video.frame(33)) == 1000 * right + 33


@pytest.mark.parametrize(
    ("codec", "options"),
    [("libx264", {"bf": "0"}), ("libx264", LONG_GOP), ("mpeg2video", {"bf": "2"}), ("mpeg1video", {"g": "300"})],
)
@pytest.mark.parametrize(("frames", "rate"), [(100, 25), (700, 25), (420, 30)])
def test_a_program_stream_that_stamps_few_frames_has_its_length(tmp_path, codec, options, frames, rate):
    path, still = tmp_path / "still.mpg", np.full((48, 64, 3), 90, np.uint8)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, dict(options))
        stream.codec_context.width, stream.codec_context.height = 64, 48
        for number in range(frames):
            frame = av.VideoFrame.from_ndarray(still, "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    with Video(path) as video:
        assert video.edges == pytest.approx(np.arange(frames + 1) / rate, abs=1e-3)
        assert not video.table.damaged


def full_range(stream):
    stream.codec_context.pix_fmt = "yuvj420p"


KINDS = {
    "a.h264": {"options": OPEN_GOP},
    "headers-once.264": {"options": {"x264-params": "keyint=20:bframes=0"}, "rate": 15},
    "a.hevc": {"codec": "libx265", "options": {"x265-params": "keyint=24:log-level=none:pools=none"}},
    "a.m2v": {"codec": "mpeg2video", "options": {"bf": "2", "g": "15", "qmax": "4"}, "rate": 25},
    "a.mjpeg": {"codec": "mjpeg", "options": {}, "rate": 25, "prepare": full_range},
    "a.ivf": {"codec": "libvpx", "options": {"g": "25", "deadline": "realtime"}},
    "a.ogv": {"codec": "libvpx", "options": {"g": "25", "deadline": "realtime"}},
    "a.nut": {},
    "a.y4m": {"codec": "rawvideo", "options": {}},
    "a.vob": {"codec": "mpeg2video", "options": {"bf": "2", "g": "15", "qmax": "4"}, "rate": 25},
}


@pytest.mark.parametrize("name", KINDS)
def test_raw_streams_and_rarer_containers_are_read(tmp_path, name):
    path = tmp_path / name
    times = write_numbered(path, 70, **KINDS[name])
    if name.startswith("headers-once"):
        # A Raspberry Pi writes the parameter sets only at the start.
        units = path.read_bytes().split(b"\0\0\1")
        path.write_bytes(b"\0\0\1".join(units[:3] + [unit for unit in units[3:] if unit[0] & 31 not in (7, 8)]))
    with Video(path) as video:
        assert video.edges == pytest.approx([*times, times[-1] + times[1]], abs=1e-4)
        order = [69, 3, 50, 49, 21, *range(70)]
        assert [read_number(video.frame(index)) for index in order] == order


def test_a_late_frame_of_a_raw_stream_is_reached_without_reading_up_to_it(tmp_path, monkeypatch):
    write_numbered(tmp_path / "a.h264", 500)
    real, read = decoder.read_packets, []
    with Video(tmp_path / "a.h264") as video:
        video.scan()
        monkeypatch.setattr(decoder, "read_packets", lambda *own: (read.append(p) or p for p in real(*own)))
        assert read_number(video.frame(490)) == 490
    assert len(read) < 48


def test_metadata_that_is_not_utf8_is_no_obstacle(tmp_path):
    def tag(stream):
        stream.container.metadata.update({"title": "########", "com.apple.quicktime.creationdate": "########"})
        stream.metadata["handler_name"] = "########"

    path = tmp_path / "a.mov"
    write_numbered(path, 5, prepare=tag, muxer={"movflags": "use_metadata_tags"})
    path.write_bytes(path.read_bytes().replace(b"########", b"K\xfcche\xff\xfe!"))
    with av.open(str(path)) as container:
        assert "\udcfc" in container.metadata["com.apple.quicktime.creationdate"]
    with Video(path) as video:
        assert (len(video), video.facts.started) == (5, None)
