import shutil

import numpy as np
import pytest
from PIL import Image

from egoview.errors import VideoError
from egoview.video import FrameTable, Video, fingerprint, read_clips, read_keyframes, write_clip
from tests.video.numbered import SIZE, read_number, write_numbered
from tests.video.stills import dated_names, numbered_names, write_pictures

UNEVEN = [0, 30, 55, 90, 120, 4000, 4030]
FOLDERS = {
    "unpadded numbers": (numbered_names(12), np.arange(12) / 30),
    "every tenth frame": ([f"{10 * n:06}.png" for n in range(5)], np.arange(5) / 30),
    "a deleted picture": (["1.bmp", "2.bmp", "3.bmp", "5.bmp", "6.bmp"], np.array([0, 1, 2, 4, 5]) / 30),
    "frames of a dated video": (numbered_names(12, "VID_20240309_080000_{:03}.jpg"), np.arange(12) / 30),
    "a date, then a counter": (numbered_names(70, "20240309_{:06}.jpg"), np.arange(70) / 30),
    "a date, then a short counter": (numbered_names(5, "2024-03-09_{:04}.jpg"), np.arange(5) / 30),
    "whole minutes": (["cam 2024-03-09_08-58.jpg", "cam 2024-03-09_09-03.jpg"], [0, 300]),
    "a life log": (dated_names(UNEVEN), UNEVEN),
    "dates, then codes": (["2024-03-09 08.00.00 zz.jpg", "2024-03-09 08.00.20 a1.jpg"], [0, 20]),
    "milliseconds": (["20240309T080000.250.png", "20240309T080001.000.png"], [0, 0.75]),
    "two in a second": (["20240309_080000_a.jpg", "20240309_080000_b.jpg", "20240309_080009_a.jpg"], [0, 0.5, 9]),
    "Unix time": (["1305031102.175.png", "1305031102.211.png", "1305031102.275.png"], [0, 0.036, 0.1]),
    "Unix nanoseconds": (["1403636579763555584.png", "1403636580813555456.png"], [0, 1.05]),
    "times of day": (["095915.jpg", "095945.jpg", "100016.jpg"], [0, 30, 61]),
}


@pytest.mark.parametrize("kind", FOLDERS)
def test_pictures_come_in_order_at_their_times(tmp_path, kind):
    names, times = FOLDERS[kind]
    stored = Video(write_pictures(tmp_path, names)).table.to_bytes()
    with Video(tmp_path, FrameTable.from_bytes(stored)) as video:
        assert video.times == pytest.approx(times, abs=1e-6)
        order = [*range(len(names)), *reversed(range(len(names)))]
        assert [read_number(video.frame(index)) for index in order] == order
        assert (video.size, video.facts.has_audio, video.picture_delay) == (SIZE, False, 0)


def test_exif_gives_times_and_turns_pictures_upright(tmp_path):
    with Video(write_pictures(tmp_path, numbered_names(7, "G001{:04}.JPG"), taken=UNEVEN, sideways=True)) as video:
        assert video.edges.tolist() == [*UNEVEN, 4060]
        assert (video.facts.started, video.size, video.table.assumed_rate) == ("2024-03-09T08:00:00", SIZE, None)
        assert read_number(video.frame(3)) == 3


def test_exif_that_was_copied_to_every_picture_is_no_clock(tmp_path):
    assert Video(write_pictures(tmp_path, numbered_names(4), taken=[5] * 4)).table.assumed_rate == 30


def test_sixteen_bit_pictures_keep_their_greys(tmp_path):
    for number in (1, 2):
        Image.fromarray(np.full((36, 64), 16384 * number, np.uint16)).save(tmp_path / f"{number}.png")
    with Video(tmp_path) as video:
        assert [video.frame(index).mean() for index in (0, 1)] == [64, 128]


def test_a_damaged_picture_is_passed_over_and_moves_no_other(tmp_path):
    names = dated_names(range(0, 180, 30))
    write_pictures(tmp_path, names)
    for number in (0, 3):
        (tmp_path / names[number]).write_bytes((tmp_path / names[number]).read_bytes()[: 100 * number])
    with Video(tmp_path) as video:
        [clip] = read_clips(video)
        assert {step // 3 for step in clip.damaged} == {0, 3}
        assert [read_number(clip.pictures[3 * moment + 1]) for moment in (1, 2, 4, 5)] == [1, 2, 4, 5]
        assert read_keyframes(video, [30, 90]).damaged.tolist() == [90]


def test_what_is_no_sequence_is_refused_with_its_cause(tmp_path):
    with pytest.raises(VideoError, match="numbered or dated pictures"):
        Video(write_pictures(tmp_path / "one", ["1.jpg", "cat.jpg"]))
    with pytest.raises(VideoError, match="more than 240 hours"):
        Video(write_pictures(tmp_path / "year", dated_names([0, 10**7]))).scan()


def test_a_clip_keeps_the_times_of_pictures_that_last_a_night(tmp_path):
    with Video(write_pictures(tmp_path / "log", dated_names([0, 30, 60, 40000, 40030]))) as video:
        write_clip(video, 30, 40030, tmp_path / "part.mp4")
    with Video(tmp_path / "part.mp4") as part:
        assert part.edges.tolist() == [0, 30, 39970, 40000]
        assert [read_number(part.frame(index)) for index in range(3)] == [1, 2, 3]


def test_pictures_and_a_file_play_as_one(tmp_path):
    write_numbered(tmp_path / "a.mp4", frames=10, first_number=5)
    parts = [write_pictures(tmp_path / name, numbered_names(5), first) for name, first in (("a", 0), ("b", 15))]
    with Video([parts[0], tmp_path / "a.mp4", parts[1]]) as video:
        assert [read_number(picture) for picture in video.pictures(range(20), SIZE)] == list(range(20))


def test_a_folders_fingerprint_follows_its_pictures_alone(tmp_path):
    original = fingerprint(write_pictures(tmp_path / "a", numbered_names(40)))
    copy = shutil.copytree(tmp_path / "a", tmp_path / "b")
    (copy / "notes.txt").write_text("no picture")
    assert fingerprint(copy) == original
    Image.new("RGB", SIZE).save(copy / "frame_2.jpg")
    blacked_out = fingerprint(copy)
    (copy / "frame_2.jpg").unlink()
    assert len({original, blacked_out, fingerprint(copy)}) == 3
