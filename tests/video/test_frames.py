import zlib
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from egoview.errors import Cancelled, VideoError
from egoview.video import FrameTable, Video, read_keyframes
from egoview.video.mp4_index import list_packets
from tests.video.numbered import AWKWARD_CLIPS, OPEN_GOP, read_number, write_numbered

CLIPS = AWKWARD_CLIPS | {
    "open-gop.mp4": {"options": OPEN_GOP},
    "fragmented.mp4": {"muxer": {"movflags": "frag_keyframe+empty_moov"}},
    "hevc.mp4": {"codec": "libx265", "options": {"x265-params": "keyint=24:log-level=none:pools=none"}},
    "open-gop.mkv": {"options": OPEN_GOP, "rate": Fraction(30000, 1001), "late_start": 60},
    "transport.ts": {"options": OPEN_GOP, "late_start": 45},
    "h264-with-b-frames.avi": {"options": OPEN_GOP},
    "mpeg4.avi": {"codec": "mpeg4", "options": {"bf": "2", "g": "15"}},
    "program.mpg": {"codec": "mpeg2video", "options": {"bf": "2", "g": "15"}, "rate": 25, "size": (640, 360)},
    "vp8.webm": {"codec": "libvpx", "options": {"g": "25", "deadline": "realtime"}},
    "спина и 手 100% [1]#?.mp4": {},
}


def assert_every_frame_is_found(video, count):
    assert len(video) == count
    order = [*range(count), *range(count - 1, count - 25, -1), *np.random.default_rng(0).permutation(count)[:40]]
    assert [read_number(video.frame(index)) for index in order] == order


@pytest.mark.parametrize("name", CLIPS)
def test_every_frame_is_where_its_time_says(tmp_path, name):
    times = write_numbered(tmp_path / name, frames=100, **CLIPS[name])
    with Video(tmp_path / name) as scanned:
        stored = scanned.table.to_bytes()
    with Video(tmp_path / name, FrameTable.from_bytes(stored)) as video:
        assert np.array_equal(video.edges, scanned.edges)
        assert video.times == pytest.approx(times, abs=1e-3 if name.endswith(("mkv", "webm")) else 1e-6)
        assert video.duration == pytest.approx(times[-1] + times[1], abs=2e-3)
        assert video.table.missing_seconds == 0
        assert [video.index_at(time) for time in video.times] == list(range(100))
        assert [video.index_at(time - 1e-4) for time in video.edges[1:]] == list(range(100))
        assert_every_frame_is_found(video, 100)
        keyframes = read_keyframes(video, np.arange(0, 5, 0.3))
        assert len(keyframes.times) > 1
        assert [read_number(picture) for picture in keyframes.pictures] == [video.index_at(t) for t in keyframes.times]


@pytest.mark.parametrize("name", [*AWKWARD_CLIPS, "open-gop.mp4", "hevc.mp4"])
def test_an_mp4_index_lists_what_demuxing_finds(tmp_path, name):
    write_numbered(tmp_path / name, frames=200, sound=True, **CLIPS[name])
    with Video(tmp_path / name) as video, av.open(str(tmp_path / name)) as container:
        real = [(packet.pts, packet.pos, packet.is_keyframe) for packet in container.demux(video=0) if packet.size]
        assert [(packet.pts, packet.pos, packet.is_keyframe) for packet in list_packets(video.sources[0])] == real


def test_chapters_join_with_no_frame_lost(tmp_path):
    files = [tmp_path / f"GH0{chapter + 1}0042.MP4" for chapter in range(3)]
    for chapter, file in enumerate(files):
        write_numbered(file, frames=55, rate=Fraction(30000, 1001), first_number=55 * chapter, late_start=chapter)
    with Video(files) as video:
        assert video.edges == pytest.approx(np.arange(166) * 1001 / 30000, abs=1e-6)
        assert_every_frame_is_found(video, 165)


def test_a_stream_whose_clock_restarts_and_size_changes_plays_through(tmp_path):
    write_numbered(tmp_path / "a.ts", frames=60)
    write_numbered(tmp_path / "b.ts", frames=60, first_number=60, size=(320, 180))
    (tmp_path / "both.ts").write_bytes((tmp_path / "a.ts").read_bytes() + (tmp_path / "b.ts").read_bytes())
    with Video(tmp_path / "both.ts") as video:
        assert video.edges == pytest.approx(np.arange(121) / 30, abs=1e-6)
        assert video.frame(100).shape == video.frame(0).shape == (108, 192, 3)
        assert_every_frame_is_found(video, 120)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("frames") / "clip.mp4"
    write_numbered(path)
    return path


def test_frames_outside_the_video_are_refused_and_times_are_clamped(clip):
    with Video(clip) as video:
        for index in (-1, 90):
            with pytest.raises(IndexError):
                video.frame(index)
        assert (video.index_at(-5), video.index_at(500)) == (0, 89)


def test_a_scan_can_be_cancelled_and_the_first_frame_needs_none(clip):
    def cancel(stage, done, total):
        raise Cancelled

    with Video(clip) as video:
        assert read_number(video.frame(0)) == 0
        assert (video.facts.duration, video.facts.size, video.facts.has_audio) == (3, (192, 108), False)
        with pytest.raises(Cancelled):
            video.scan(cancel)
        assert len(video) == 90


def test_spans_map_to_frames(clip):
    with Video(clip) as video:
        table = video.table
    assert table.frames_in(1, 2) == table.frames_touching(1, 2) == range(30, 60)
    assert (table.frames_in(1.01, 1.02), table.frames_touching(1.01, 1.02)) == (range(0), range(30, 31))
    assert not table.frames_touching(3, 4)


def test_the_first_stored_format_still_reads():
    header = b"EVFT0001" + np.array([3, 2, 1], "<i8").tobytes() + np.array([1.5], "<f8").tobytes()
    numbers = np.array([40_000_000, 0, 60_000_000, 0, 0, -1, 2, 512, 9000, 0, 1], "<i8")
    table = FrameTable.from_bytes(header + zlib.compress(numbers.tobytes()))
    assert table.edges.tolist() == [0, 0.04, 0.04, 0.1]
    assert (table.keyframe_before(2), table.missing_seconds) == (2, 1.5)


@given(place=st.integers(0, 200), byte=st.integers(0, 255), cut=st.booleans())
def test_a_damaged_table_is_refused_or_gives_the_same_times(clip, place, byte, cut):
    with Video(clip) as video:
        data = video.table.to_bytes()
    place %= len(data)
    damaged = data[:place] if cut else data[:place] + bytes([byte]) + data[place + 1 :]
    try:
        table = FrameTable.from_bytes(damaged)
    except VideoError:
        return
    assert np.array_equal(table.edges, video.edges)


@pytest.mark.parametrize(
    ("edges", "keyframes"), [([0, 2, 1], [[0, 0, -1]]), ([0, 1, 2], [[1, 0, -1]]), ([0, 1, 2], [[0, 0, -1], [2, 5, 5]])]
)
def test_a_table_that_contradicts_itself_is_refused(edges, keyframes):
    data = FrameTable(np.array(edges, float), np.array(keyframes), np.array([[0, 1]])).to_bytes()
    with pytest.raises(VideoError, match="damaged"):
        FrameTable.from_bytes(data)
