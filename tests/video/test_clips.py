import threading

import cv2
import numpy as np
import pytest

from egoview.clip import STEP_RATE
from egoview.errors import VideoError
from egoview.video import Video, moment_count, read_clips, thumbnails
from tests.video.numbered import AWKWARD_CLIPS, decode_thumbnail, draw_number, read_number, write_numbered

TEXTURE = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (500, 700, 3), np.uint8), (0, 0), 3)


def sliding(number, size):
    """Moves right by four pixels a frame."""
    return cv2.normalize(np.roll(TEXTURE, 4 * number, axis=1)[: size[1], : size[0]], None, 0, 255, cv2.NORM_MINMAX)


def numbers(clips):
    return [read_number(picture) for clip in clips for picture in clip.pictures]


def test_moments_cover_the_duration():
    assert [moment_count(seconds) for seconds in (0, 0.01, 0.2, 0.6000000001, 0.61)] == [1, 1, 1, 3, 4]


@pytest.mark.parametrize("name", AWKWARD_CLIPS)
def test_each_step_is_the_frame_on_screen_at_its_time(tmp_path, name):
    times = write_numbered(tmp_path / name, frames=140, **AWKWARD_CLIPS[name])
    with Video(tmp_path / name) as video:
        whole, part = list(read_clips(video)), list(read_clips(video, 11, 17))
        steps = 3 * moment_count(video.duration)
    expected = (np.searchsorted(times, (np.arange(steps) + 0.5) / STEP_RATE + 1e-9) - 1).tolist()
    assert numbers(whole) == expected
    assert [clip.first_step for clip in whole] == [0, len(whole[0])]
    assert (part[0].first_step, numbers(part)) == (33, expected[33:51])


def test_flow_is_in_grid_pixels_and_starts_at_zero(tmp_path):
    write_numbered(tmp_path / "slide.mp4", frames=80, rate=15, size=(256, 144), draw=sliding)
    with Video(tmp_path / "slide.mp4") as video:
        flow = np.concatenate([clip.flow for clip in read_clips(video, 2, 25)]).astype(float)
    assert not flow[0].any()
    assert np.median(flow[1:], axis=(1, 2)) == pytest.approx(np.tile([1, 0], (68, 1)), abs=0.1)


@pytest.mark.parametrize(("size", "columns"), [((144, 256), 20), ((16, 400), 1), ((400, 8), 64)])
def test_other_shapes_are_centred_on_black(tmp_path, size, columns):
    write_numbered(tmp_path / "tall.mp4", frames=6, rate=15, size=size, draw=sliding)
    with Video(tmp_path / "tall.mp4") as video:
        (clip,) = read_clips(video)
    assert (clip.pictures.shape, clip.flow.shape) == ((6, 72, 128, 3), (6, 36, 64, 2))
    assert np.isfinite(clip.flow).all()
    assert clip.flow.any(axis=(0, 1, 3)).sum() == columns
    width = round(clip.content[0] * 128)
    assert clip.pictures.any(axis=(0, 1, 3)).sum() == width == decode_thumbnail(thumbnails(clip)[0]).shape[1]


@pytest.mark.parametrize("frames", [1, 20])
def test_a_black_or_one_frame_video_gives_whole_moments(tmp_path, frames):
    write_numbered(tmp_path / "black.mp4", frames, draw=lambda number, size: 0 * draw_number(0, size))
    with Video(tmp_path / "black.mp4") as video:
        (clip,) = read_clips(video)
    assert len(clip) == 3 * moment_count(frames / 30)
    assert not clip.pictures.any()
    assert not clip.flow.any()


def test_closing_early_ends_the_thread(tmp_path):
    write_numbered(tmp_path / "long.mp4", frames=100, rate=1)
    with Video(tmp_path / "long.mp4") as video:
        clips = read_clips(video)
        next(clips)
        assert any(thread.name == "egoview-decode" for thread in threading.enumerate())
        clips.close()
    assert not any(thread.name == "egoview-decode" for thread in threading.enumerate())


def test_footage_that_vanishes_while_it_is_read_is_an_error(tmp_path):
    path = tmp_path / "card.mp4"
    write_numbered(path, 300, rate=3, size=(256, 144), draw=sliding, options={"crf": "5", "preset": "ultrafast"})
    with Video(path) as video:
        clips = read_clips(video)
        next(clips)
        with path.open("r+b") as file:
            file.truncate(1000)
        with pytest.raises(VideoError, match=r"card\.mp4 cannot be read"):
            list(clips)
        path.unlink()
        with pytest.raises(VideoError, match="no such file"):
            list(read_clips(video))


@pytest.mark.parametrize(
    ("name", "proxy", "frames", "size", "used"),
    [
        ("GX010007.MP4", "GL010007.LRV", 30, (96, 54), True),
        ("DJI_0001.MP4", "DJI_0001.LRF", 30, (96, 54), True),
        ("GX010007.MP4", "GL010007.LRV", 20, (96, 54), False),
        ("GX010007.MP4", "GL010007.LRV", 30, (96, 72), False),
    ],
)
def test_a_proxy_is_analysed_only_if_it_matches(tmp_path, name, proxy, frames, size, used):
    write_numbered(tmp_path / name, frames=30)
    write_numbered(tmp_path / "small.mp4", frames, size=size, first_number=1000)
    (tmp_path / "small.mp4").rename(tmp_path / proxy)
    with Video(tmp_path / name) as video:
        assert numbers(read_clips(video)) == [1000 * used + frame for frame in range(1, 30, 2)]
        assert read_number(video.frame(3)) == 3
