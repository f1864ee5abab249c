from fractions import Fraction

import av
import numpy as np
import pytest

from egoview.errors import Cancelled
from egoview.video import Video, sound_peaks
from tests.video.numbered import SIZE, SOUND_RATE, draw_number, write_numbered


def write_knock(path, sound_start, picture_start, knock):
    """Three seconds of picture, and four of silence with one knock of a tenth of a second, on the file's clock."""
    with av.open(str(path), "w") as container:
        picture = container.add_stream("libx264", 10, {"bf": "0"})
        picture.codec_context.width, picture.codec_context.height = SIZE
        sound = container.add_stream("aac", SOUND_RATE, layout="mono")
        clock = sound_start + np.arange(4 * SOUND_RATE) / SOUND_RATE
        wave = 0.5 * np.sin(2 * np.pi * 600 * clock) * ((clock >= knock) & (clock < knock + 0.1))
        frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
        frame.sample_rate, frame.time_base, frame.pts = SOUND_RATE, Fraction(1, SOUND_RATE), sound_start * SOUND_RATE
        packets = [*sound.encode(frame), *sound.encode(None)]
        for number in range(30):
            frame = av.VideoFrame.from_ndarray(draw_number(number), "rgb24")
            frame.pts, frame.time_base = round(picture_start * 10) + number, Fraction(1, 10)
            packets += picture.encode(frame)
        container.mux(
            sorted([*packets, *picture.encode(None)], key=lambda packet: packet.dts * float(packet.time_base))
        )
    return path


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
@pytest.mark.parametrize(("sound_start", "picture_start", "delay"), [(0, 0, 0), (0, 0.7, 0.7), (1, 0, 0), (5, 6, 1)])
def test_the_picture_may_start_after_the_sound(tmp_path, suffix, sound_start, picture_start, delay):
    with Video(write_knock(tmp_path / f"a{suffix}", sound_start, picture_start, picture_start + 2)) as video:
        assert video.picture_delay == pytest.approx(delay, abs=0.025)
        peaks = sound_peaks(video, 1, 3, 0.02)
    loud = np.flatnonzero(peaks > 0.2)
    assert len(peaks) == 100
    assert (loud[0], loud[-1]) == pytest.approx((50, 54), abs=1)
    assert peaks[52] == pytest.approx(0.5 * 0.5**0.5, abs=0.05)  # One channel is shared out between two.


def test_peaks_of_a_silent_file_are_zero(tmp_path):
    write_numbered(tmp_path / "a.mp4", frames=30, late_start=60)
    with Video(tmp_path / "a.mp4") as video:
        assert video.picture_delay == 0
        assert sound_peaks(video, 0, 0.25, 0.1).tolist() == [0, 0, 0]


def test_reading_peaks_can_be_cancelled(tmp_path):
    def tick(stage, done, total):
        if done > 1:
            raise Cancelled(f"{done:.0f} of {total}")

    with Video(write_knock(tmp_path / "a.mp4", 0, 0, 1)) as video, pytest.raises(Cancelled, match="1 of 3"):
        sound_peaks(video, 0, 3, tick=tick)
