import os

import pytest

from egoview.errors import VideoError
from egoview.video import find_recordings, fingerprint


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
