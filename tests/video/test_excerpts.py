import av
import numpy as np
import pytest

from egoview.errors import Cancelled, VideoError
from egoview.video import Video, read_audio, write_clip
from egoview.video.audio import SAMPLE_RATE, change_tempo
from tests.video.numbered import AWKWARD_CLIPS, read_number, read_tone, tone_at, write_numbered


def sound_of(video, start, end):
    return np.concatenate(list(read_audio(video, start, end)))


def tones_around(video, second):
    spans = ((second - 0.05, second - 0.01), (second + 0.01, second + 0.05))
    return pytest.approx([read_tone(sound_of(video, *span), SAMPLE_RATE) for span in spans], abs=25)


@pytest.mark.parametrize("name", AWKWARD_CLIPS)
def test_a_clip_holds_exactly_its_frames_and_their_sound(tmp_path, name):
    times = write_numbered(tmp_path / name, sound=True, **AWKWARD_CLIPS[name])
    with Video(tmp_path / name) as video:
        assert tones_around(video, 2) == [tone_at(1), tone_at(2)]
        write_clip(video, times[13], times[71], tmp_path / "part.mp4")
    with Video(tmp_path / "part.mp4") as part:
        assert [read_number(part.frame(index)) for index in range(len(part))] == list(range(13, 71))
        assert part.edges == pytest.approx(times[13:72] - times[13], abs=1e-3)
        assert tones_around(part, 1 - times[13]) == [tone_at(0), tone_at(1)]


def test_sound_runs_on_across_chapters_and_is_silent_where_there_is_none(tmp_path):
    files = [tmp_path / f"{chapter}.mp4" for chapter in range(3)]
    for chapter, file in enumerate(files):
        write_numbered(file, frames=30, first_number=30 * chapter, sound=chapter != 1)
    with Video(files) as video:
        sound = sound_of(video, 0.5, 3.5)
    first, none, third, after = np.split(sound, np.array([1, 3, 5]) * SAMPLE_RATE // 2)
    assert len(sound) == 3 * SAMPLE_RATE
    assert [read_tone(first, SAMPLE_RATE), read_tone(third, SAMPLE_RATE)] == [tone_at(0), tone_at(2)]
    assert not none.any()
    assert not after.any()


@pytest.mark.parametrize("speed", [0.5, 2])
def test_a_change_of_tempo_keeps_the_pitch(tmp_path, speed):
    write_numbered(tmp_path / "clip.mp4", frames=30, sound=True)
    with Video(tmp_path / "clip.mp4") as video:
        sound = np.concatenate(list(change_tempo(read_audio(video, 0, 1), speed, SAMPLE_RATE)))
    assert len(sound) == pytest.approx(SAMPLE_RATE / speed, rel=0.05)
    assert read_tone(sound, SAMPLE_RATE) == pytest.approx(tone_at(0), abs=5)


def test_only_the_clock_time_is_read_from_tags_and_none_is_written(tmp_path):
    def tag(stream):
        stream.container.metadata.update(location="+48.8577+002.2950/", creation_time="2024-05-06T07:08:09Z")

    write_numbered(tmp_path / "tagged.mp4", prepare=tag)
    with Video(tmp_path / "tagged.mp4") as video:
        assert video.facts.started == "2024-05-06T07:08:09+00:00"
        write_clip(video, 1.01, 1.02, tmp_path / "part.mp4")
    with av.open(str(tmp_path / "tagged.mp4")) as tagged, av.open(str(tmp_path / "part.mp4")) as part:
        assert "location" in tagged.metadata
        assert set(part.metadata) == {"major_brand", "minor_version", "compatible_brands", "encoder"}
        assert [read_number(frame.to_ndarray(format="rgb24")) for frame in part.decode()] == [30]


def test_a_clip_that_fails_leaves_nothing_behind(tmp_path):
    def cancel(stage, done, total):
        if done > 5:
            raise Cancelled

    write_numbered(tmp_path / "clip.mp4")
    with Video(tmp_path / "clip.mp4") as video:
        with pytest.raises(VideoError, match="never replaced"):
            write_clip(video, 0, 1, tmp_path / "clip.mp4")
        with pytest.raises(VideoError, match="no frames"):
            write_clip(video, 5, 6, tmp_path / "part.mp4")
        with pytest.raises(VideoError, match="cannot be written"):
            write_clip(video, 0, 1, tmp_path / "absent" / "part.mp4")
        with pytest.raises(Cancelled):
            write_clip(video, 0, 1, tmp_path / "part.mp4", cancel)
    assert [file.name for file in tmp_path.iterdir()] == ["clip.mp4"]
