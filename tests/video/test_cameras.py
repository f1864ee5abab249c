import av
import numpy as np
import pytest

from egoview.video import Video, moment_count, read_clips, thumbnails, write_clip
from tests.video.numbered import decode_thumbnail

FRAMES_AND_SIZES = {
    "gopro_max_walk.mp4": (315, (848, 480)),
    "phone_hlg10_portrait_editlist.mp4": (77, (1080, 1920)),
    "iphone14_dolbyvision_portrait.MOV": (4, (720, 1280)),
    "android_portrait_4k60.mp4": (18, (2160, 3840)),
    "android_hevc_video_is_third_stream.mp4": (3, (1080, 1920)),
    "android_slowmo_vfr.mp4": (7, (1280, 720)),
    "rotated_and_mirrored.mp4": (30, (720, 1080)),
    "fragmented.mp4": (30, (1080, 720)),
    "starts_at_10s_anamorphic.mp4": (120, (1137, 640)),
    "sony_a7m3_interlaced.mts": (13, (1920, 1080)),
    "camera_mjpeg.AVI": (41, (320, 240)),
    "chrome_mediarecorder.webm": (185, (640, 480)),
    "screen_recording_vfr.mp4": (63, (3026, 1386)),
    "pupil_eye_camera.mp4": (95, (192, 192)),
}


def luma(frame):
    return bytes(frame.planes[0])[: frame.width], frame.to_ndarray(format="gray")[::8, ::8].tobytes()


@pytest.mark.parametrize("name", FRAMES_AND_SIZES)
def test_a_camera_file_matches_a_plain_decode_and_goes_through(test_data, tmp_path, name):
    path, (frames, size) = test_data / "cameras" / name, FRAMES_AND_SIZES[name]
    probes = (frames - 1, frames // 2, 1)
    times, expected = [], {}
    with av.open(str(path)) as container:
        for index, frame in enumerate(container.decode(video=0)):
            times.append(frame.time)
            if index in probes:
                expected[index] = luma(frame)
    with Video(path) as video:
        assert (len(video), video.size, video.frame(0).shape) == (frames, size, (*size[::-1], 3))
        assert video.times == pytest.approx(np.array(times) - times[0], abs=1e-6)
        assert video.table.missing_seconds == pytest.approx(2.03 if name.startswith("pupil") else 0, abs=0.01)
        reader = video.reader()
        assert {index: luma(reader.read(index).frame) for index in probes} == expected
        reader.close()
        clips = list(read_clips(video))
        assert sum(map(len, clips)) == 3 * moment_count(video.duration)
        height, width, _ = decode_thumbnail(thumbnails(clips[0])[0]).shape
        assert width / height == pytest.approx(size[0] / size[1], rel=0.02)
        write_clip(video, 0, video.times[1], tmp_path / "part.mp4")
    with Video(tmp_path / "part.mp4") as part:
        assert (len(part), part.facts.has_audio, part.facts.started) == (1, video.facts.has_audio, None)
        assert part.size == pytest.approx(size, abs=1)


def test_a_clip_keeps_frames_that_share_a_time(test_data, tmp_path):
    with Video(test_data / "cameras" / "chrome_mediarecorder.webm") as video:
        assert 0 in np.diff(video.times[:10])
        write_clip(video, 0, 1, tmp_path / "part.mp4")
        with Video(tmp_path / "part.mp4") as part:
            assert len(part) == np.sum(video.times < 1)
