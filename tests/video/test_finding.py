import os

import pytest

from egoview.errors import VideoError
from egoview.video import find_recordings, fingerprint
from tests.video.numbered import write_numbered


def found_among(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [[file.relative_to(folder).as_posix() for file in recording] for recording in find_recordings([folder])]


def test_folders_give_their_footage_in_natural_order(tmp_path):
    footage = ["clip.mp4", "clip 2.MOV", "Clip 10.mp4", "day2/a.mts", "day10/a.mts"]
    others = ["GL010001.LRV", "a.LRF", "a.THM", "a.csv", "._clip.mp4", ".Trashes/a.mp4", "work.egoview/a.mp4"]
    assert found_among(tmp_path, footage + others) == [[name] for name in footage]


def test_gopro_chapters_are_grouped_and_ordered(tmp_path):
    recordings = [
        ["GH010001.MP4", "GH020001.MP4", "gh030001.mp4"],
        ["GH010002.MP4", "GH020002.MP4"],
        ["GH040002.MP4"],
        ["GOPR0003.MP4", "GP010003.MP4"],
        ["other/GH040001.MP4"],
    ]
    assert found_among(tmp_path, [name for recording in recordings for name in recording]) == recordings


def test_a_file_named_outright_is_kept_once(tmp_path):
    for name in ("a.mp4", "notes.txt"):
        (tmp_path / name).touch()
    found = find_recordings([tmp_path / "a.mp4", str(tmp_path), tmp_path / "notes.txt"])
    assert found == [(tmp_path / "a.mp4",), (tmp_path / "notes.txt",)]


def test_a_fingerprint_follows_the_content_alone(tmp_path):
    content = bytes(range(256)) * 10_000
    for name, data in {"a": content, "b": content, "c": content[:-1] + b"x", "d": content + content}.items():
        (tmp_path / name).write_bytes(data)
    os.utime(tmp_path / "b", (0, 0))
    a, b, c, d = (fingerprint(tmp_path / name) for name in "abcd")
    assert a == b
    assert len({a, c, d}) == 3
    with pytest.raises(VideoError, match="no such file"):
        fingerprint(tmp_path / "absent")


def search(*paths):
    told = []
    return [[file.name for file in recording] for recording in find_recordings(paths, told.append)], " ".join(told)


def test_other_cameras_chapters_are_grouped_by_name(tmp_path):
    recordings = [
        ["DJI_0007_001.MP4", "DJI_0007_002.MP4"],
        ["G0010031.MP4", "G0010032.MP4"],
        ["G0020033.MP4"],
        ["GHAA0009.MP4", "GHAA0010.MP4"],
        ["GHAB0011.MP4"],
        ["GS010005.360", "GS020005.360"],
    ]
    assert found_among(tmp_path, [name for recording in recordings for name in recording]) == recordings


def test_avchd_files_are_one_video_where_the_clock_runs_on(tmp_path):
    for number, start in enumerate([30, 90, 150, 30, 30]):
        write_numbered(tmp_path / f"{number:05}.MTS", 60, late_start=start, options={"bf": "0"})
    assert search(tmp_path)[0] == [["00000.MTS", "00001.MTS", "00002.MTS"], ["00003.MTS"], ["00004.MTS"]]


@pytest.mark.parametrize("pattern", ["DJI_{number:04}.MP4", "DJI_202403091000{second:02}_{number:04}_D.MP4"])
def test_dji_files_are_one_video_where_one_starts_as_the_other_ends(tmp_path, pattern):
    names = []
    for number, second in enumerate([0, 4, 20, 20]):

        def date(stream, second=second):
            stream.container.metadata["creation_time"] = f"2024-03-09T10:00:{second:02}Z"

        names.append(pattern.format(number=number, second=second))
        write_numbered(tmp_path / names[-1], 40, 10, prepare=date)
    assert search(tmp_path)[0] == [names[:2], names[2:3], names[3:]]


def test_an_insta360_proxy_is_a_video_only_without_its_original(tmp_path):
    footage = [
        "LRV_20240309_110000_11_002.insv",
        "PRO_VID_20240309_120000_00_003.mp4",
        "VID_20240309_100000_00_001.insv",
    ]
    proxies = ["LRV_20240309_100000_11_001.insv", "PRO_LRV_20240309_120000_01_003.mp4"]
    assert found_among(tmp_path, footage + proxies) == [[name] for name in footage]
    for paths in ([tmp_path], list(tmp_path.iterdir())):
        found, told = search(*paths)
        assert len(found) == 3
        assert all(name in told for name in proxies)


def test_every_file_like_a_video_that_is_left_out_is_named(tmp_path):
    write_numbered(tmp_path / "GH010001.MP4", 2)
    named = ["walk.vrs", "a.braw", "list.m3u8", "GL010002.LRV", ".hidden.mp4", "copy.mp4.part", "no suffix"]
    expected = ["GL010001.LRV", "._GH010001.MP4", "voice.m4a"]
    for name in named + expected:
        (tmp_path / name).write_bytes((tmp_path / "GH010001.MP4").read_bytes())
    (tmp_path / "notes.txt").write_text("some notes on the day")
    found, told = search(tmp_path)
    assert found == [["GH010001.MP4"]]
    assert [name for name in [*named, *expected, "notes.txt"] if name in told] == named


def test_linked_folders_are_searched_once_and_never_upwards(tmp_path):
    found_among(tmp_path, ["study/own/a.mp4", "drive/b.mp4", "private.mp4"])
    links = {"study/again": "study/own", "study/P09": "drive", "drive/back": "study", "study/own/up": ""}
    for link, target in links.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    told = []
    found = find_recordings([tmp_path / "study"], told.append)
    assert found == [(tmp_path / "study/own/a.mp4",), (tmp_path / "study/P09/b.mp4",)]
    assert ["up is a link to a folder above it" in sentence for sentence in told] == [True]


def test_which_folders_of_pictures_are_videos(tmp_path):
    counts = {"day1": 12, "figures": 3, "card": 12, "card/THMBNL": 12}
    names = [f"{folder}/{number}.jpg" for folder, count in counts.items() for number in range(count)]
    assert found_among(tmp_path, [*names, "card/a.mp4"]) == [["card/a.mp4"], ["day1"]]
    assert f"The 12 pictures in {tmp_path / 'card'} lie among videos" in search(tmp_path)[1]
    assert search(tmp_path / "figures") == ([["figures"]], "")
    assert search(tmp_path / "card" / "3.jpg", tmp_path / "card" / "4.jpg") == ([["card"]], "")
    (tmp_path / "day1" / "cat.jpg").touch()
    assert search(tmp_path / "day1" / "cat.jpg")[0] == []
    assert "cat.jpg is no video" in search(tmp_path / "day1" / "cat.jpg")[1]
