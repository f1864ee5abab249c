import http.server
import threading
import urllib.request
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from egoview.errors import VideoError
from egoview.video import Video, moment_count, read_audio, read_clips
from tests.video.numbered import read_number, write_numbered

INDEX_FIRST = {"movflags": "faststart"}


def test_unreadable_files_are_named_with_their_cause(tmp_path):
    write_numbered(tmp_path / "whole.mp4")
    whole = (tmp_path / "whole.mp4").read_bytes()
    contents = {"empty.mp4": b"", "text.mp4": b"hello " * 99, "cut.mp4": whole[: len(whole) // 2], "a.vrs": b"Vision"}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "folder.mp4").mkdir()
    with av.open(str(tmp_path / "sound.mp4"), "w") as container:
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 4096), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        container.mux(container.add_stream("aac", 8000, layout="mono").encode(frame))
    write_numbered(tmp_path / "vast.avi", 1, size=(16400, 16), codec="mjpeg", options={"strict": "-2"})
    causes = {
        "empty.mp4": "is empty",
        "text.mp4": "not a video",
        "cut.mp4": "cut short",
        "a.vrs": "vrs_to_mp4",
        "absent.mp4": "no such file",
        "folder.mp4": "not a file",
        "sound.mp4": "holds no video",
        "vast.avi": "limit of 16384",
    }
    for name, cause in causes.items():
        with pytest.raises(VideoError, match=f"{name} cannot be read: .*{cause}"):
            Video(tmp_path / name)


@pytest.mark.parametrize("name", ["cut.mp4", "cut.mkv", "cut.avi"])
@pytest.mark.parametrize("zero_filled", [False, True])
def test_a_cut_file_gives_what_it_holds_and_says_what_is_missing(tmp_path, name, zero_filled):
    path = tmp_path / name
    write_numbered(path, frames=300, muxer=INDEX_FIRST if name.endswith("mp4") else None)
    whole = path.read_bytes()
    kept = whole[: len(whole) * 6 // 10]
    path.write_bytes(kept.ljust(len(whole), b"\0") if zero_filled else kept)
    with Video(path) as video:
        assert 2 < video.duration < 8
        assert video.duration + video.table.missing_seconds == pytest.approx(10, abs=0.1)
        sound = len(video) - 5
        assert [read_number(video.frame(index)) for index in range(sound)] == list(range(sound))
        assert video.frame(len(video) - 1).shape == (108, 192, 3)
        assert sum(map(len, read_clips(video))) == 3 * moment_count(video.duration)


def test_damage_in_the_middle_moves_no_later_frame(tmp_path):
    path = tmp_path / "scratched.mp4"
    write_numbered(path, frames=150)
    with av.open(str(path)) as container:
        packet = list(container.demux(video=0))[60]
    with path.open("r+b") as file:
        file.seek(packet.pos)
        file.write(b"\xff" * packet.size)
    lost = round(packet.pts * packet.time_base * 30)
    with Video(path) as video:
        assert len(video) == 150
        with pytest.raises(VideoError, match=f"frame {lost} is damaged"):
            video.frame(lost)
        assert read_number(video.frame(100)) == 100
        assert read_number(list(read_clips(video))[-1].pictures[-1]) == 149


def test_a_file_of_absurd_length_is_refused(tmp_path):
    write_numbered(tmp_path / "endless.mkv", frames=3, rate=Fraction(1, 400_000), codec="ffv1", options={})
    with Video(tmp_path / "endless.mkv") as video, pytest.raises(VideoError, match="limit of 240 hours"):
        video.scan()


def test_a_table_kept_from_other_footage_is_noticed(tmp_path):
    write_numbered(tmp_path / "a.mp4", frames=150)
    write_numbered(tmp_path / "b.mp4", frames=150, size=(320, 180))
    with Video(tmp_path / "a.mp4") as old, Video(tmp_path / "b.mp4", old.table) as new, pytest.raises(VideoError):
        new.frame(140)


@pytest.fixture(scope="module", params=["mp4", "mkv", "ts"])
def original(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("damage") / f"original.{request.param}"
    write_numbered(path, frames=20, size=(48, 32), sound=True)
    return path


@given(
    st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.binary(min_size=1, max_size=8)), min_size=1, max_size=8)
)
def test_random_damage_is_read_or_explained(original, scratches):
    data = bytearray(original.read_bytes())
    for share, noise in scratches:
        place = int(share * len(data))
        data[place : place + len(noise)] = noise
    path = original.with_stem("damaged")
    path.write_bytes(data)
    try:
        with Video(path) as video:
            assert video.times[0] == 0
            assert np.all(np.diff(video.edges) >= 0)
            assert video.frame(len(video) - 1).shape[:2] == video.size[::-1]
            assert sum(map(len, read_clips(video, 0, 1))) == 3
            assert sum(map(len, read_audio(video, 0, 0.5, 8000))) == 4000
    except VideoError as error:
        assert path.name in str(error)


@pytest.fixture
def server():
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(204)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()
        thread.join()


def test_playlists_reach_neither_the_network_nor_other_files(tmp_path, server):
    address, requests = server
    write_numbered(tmp_path / "neighbour.ts", frames=10)
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
    files = {
        "remote.mp4": playlist.format(f"{address}/a.ts"),
        "remote.m3u8": playlist.format(f"{address}/a.ts"),
        "local.m3u8": playlist.format("neighbour.ts"),
        "joined.mp4": "ffconcat version 1.0\nfile neighbour.ts\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for source in (*(tmp_path / name for name in files), f"{address}/a.mp4"):
        with pytest.raises(VideoError):
            Video(source)
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}/control").close()
    assert requests == ["/control"]
