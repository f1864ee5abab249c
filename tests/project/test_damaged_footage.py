import re
import shutil

import av
import numpy as np
import pytest

from egoview import Project
from egoview.project.analysis import parts
from egoview.video import FrameTable, Video, read_clips
from tests.conftest import QUICK
from tests.video.faults import GOP_SECONDS, RATE, install_failing_hardware, write_damaged, write_large
from tests.video.numbered import read_number, thumbnail, write_numbered
from tests.video.test_clips import sliding

CONTAINERS = ["mp4", "mkv", "ts"]


def reported(report):
    return [
        (float(start), float(end))
        for problem in report.problems
        for start, end in re.findall(r"from ([\d.]+) to ([\d.]+) s", problem)
    ]


def assert_left_out(project, video, report, *spans):
    """The spans are reported, to within a group of pictures, and each moment that is left shows its own time."""
    assert len(reported(report)) == len(spans), report.problems
    analysis = project.analysis
    rows = analysis.moments.rows(video)
    times = analysis.moments.time[rows]
    for (start, end), (said_start, said_end) in zip(spans, reported(report), strict=True):
        assert start - 0.5 <= said_start <= start + 0.3
        assert end - 0.3 <= said_end <= end + GOP_SECONDS + 0.3
        assert not ((times > said_start) & (times < said_end)).any()
    lost = sum(end - start for start, end in reported(report))
    assert len(times) / 5 == pytest.approx(project.snapshot.video(video).duration - lost, abs=0.5 * len(spans))
    shown = [read_number(thumbnail(analysis, row)) / RATE for row in range(rows.start, rows.stop)]
    assert shown == pytest.approx(times, abs=0.25)
    assert not project.needs_analysis
    assert project.unanalysed == []


@pytest.mark.parametrize("noise", [False, True], ids=["zeros", "noise"])
@pytest.mark.parametrize("container", CONTAINERS)
def test_damage_is_reported_and_left_out(analysed, tmp_path, container, noise):
    [video] = analysed.add_videos(write_damaged(tmp_path / f"bad.{container}", (4.5, 20.5), noise=noise)).videos
    report = analysed.analyze()
    assert_left_out(analysed, video, report, (4.5, 20.5))
    assert analysed.snapshot.video(video).duration == pytest.approx(24, abs=0.01)
    assert video in report.problems[0]
    analysed.close()
    (tmp_path / video).unlink()
    with Project.open(analysed.path) as project:
        assert not project.needs_analysis
        assert report.problems[0] in project.analyze().problems


@pytest.mark.parametrize("container", CONTAINERS)
def test_damage_at_the_edges_of_parts(analysed, tmp_path, monkeypatch, container):
    monkeypatch.setattr(parts, "PART_MOMENTS", 50)
    monkeypatch.setattr("egoview.project.analysis.pipeline.PART_MOMENTS", 50)
    spans = (7, 10), (20, 23), (28, 31)
    [video] = analysed.add_videos(write_damaged(tmp_path / f"bad.{container}", *spans, seconds=36)).videos
    assert_left_out(analysed, video, analysed.analyze(), *spans)


@pytest.mark.parametrize("noise", [False, True], ids=["zeros", "noise"])
@pytest.mark.parametrize("container", CONTAINERS)
def test_damage_that_runs_to_the_end_of_the_file_is_reported(analysed, tmp_path, container, noise):
    analysed.add_videos(write_damaged(tmp_path / f"bad.{container}", (3, 7), (16, 24), noise=noise), scan=False)
    report = analysed.analyze()
    assert_left_out(analysed, f"bad.{container}", report, (3, 7))
    assert re.search(r"lost at 1[56]\.\d s", report.problems[0])


def test_a_lost_end_is_noticed_in_a_file_that_declares_no_length(tmp_path):
    with Video(write_damaged(tmp_path / "live.mkv", (4, 8), seconds=8, muxer={"live": "1"})) as video:
        assert video.table.missing_seconds == 0
        assert video.table.damaged == ((video.duration, video.duration),)


@pytest.mark.parametrize("container", ["mp4", "mkv"])
def test_damage_at_the_start_of_the_file_is_reported(analysed, tmp_path, container):
    analysed.add_videos(write_damaged(tmp_path / f"bad.{container}", (0, 4), seconds=8), scan=False)
    assert "lost at 0.0 s" in analysed.analyze().problems[0]


def test_damaged_time_keeps_its_labels_and_gets_nothing_else(tmp_path, monkeypatch):
    from egoview.learn.model import Model

    sample, early, fit = [], [], Model.fit_frames
    monkeypatch.setattr(Model, "fit_frames", lambda self, clips, tick: (sample.extend(clips), fit(self, clips, tick)))
    with Project.create(tmp_path / "work.egoview") as project:
        videos = project.add_videos([write_damaged(tmp_path / f"bad.{kind}", (4, 20)) for kind in CONTAINERS]).videos
        project.set_label(videos[0], 0, 1, "take")
        project.set_label(videos[0], 10, 12, "pour")
        project.analyze(schedule=QUICK / 4, preview=early.append)
        numbers = [read_number(picture) - clip.first_step for clip in sample for picture in clip.pictures[:1]]
        assert set(numbers) == {0}
        assert 3 * 6 < sum(map(len, sample)) / RATE <= 3 * 8
        inside = [s for s in [*project.labels(suggested=True), *project.clusters(4)] if s.start < 19.9 and s.end > 4.1]
        assert [(s.start, s.end, s.label) for s in inside] == [(10, 12, "pour")]
        spans = early[0].moments.spans(early[0].visible)
        assert {video for video, _, _ in spans} == set(videos)
        assert not [span for span in spans if span[1] < 19.9 and span[2] > 4.1]
        for _ in range(10):
            project.skip(question := project.next_question(spot_check=True))
            assert not 4.1 < question.time < 19.9
        for path in project.export(tmp_path / "features", "npy"):
            if path.name.endswith("times.npy"):
                assert not (np.abs(np.load(path) - 12) < 7.9).any()


@pytest.mark.parametrize("container", [*CONTAINERS, "webm"])
def test_a_frame_that_is_held_is_not_damage(analysed, tmp_path, container):
    codec = {"codec": "libvpx", "options": {}} if container == "webm" else {"sound": True}
    padded = {"muxrate": "400000"} if container == "ts" else None
    write_numbered(tmp_path / f"screen.{container}", 60, RATE, dropped=range(20, 140), muxer=padded, **codec)
    [video] = analysed.add_videos(tmp_path / f"screen.{container}").videos
    assert analysed.analyze().problems == ()
    assert len(analysed.analysis.moments.time[analysed.analysis.moments.rows(video)]) == 60


def test_gradual_intra_refresh_is_not_damage(tmp_path):
    options = {"x264-params": "keyint=30:intra-refresh=1:scenecut=0:bframes=0"}
    write_numbered(tmp_path / "drone.mp4", 150, RATE, (256, 144), options=options, draw=sliding)
    with Video(tmp_path / "drone.mp4") as video:
        assert [clip.damaged for clip in read_clips(video, 22, 40)] == [()]


def test_a_damaged_proxy_gives_way_to_the_footage(analysed, tmp_path):
    write_damaged(tmp_path / "whole.mp4", seconds=8).rename(tmp_path / "GX010007.MP4")
    write_damaged(tmp_path / "small.mp4", (2, 5), seconds=8).rename(tmp_path / "GL010007.LRV")
    [video] = analysed.add_videos(tmp_path / "GX010007.MP4").videos
    assert_left_out(analysed, video, analysed.analyze())


def test_a_frame_table_keeps_its_damage_across_chapters_and_in_the_store(tmp_path):
    with Video([write_damaged(tmp_path / f"{name}.mkv", (2, 5), seconds=8) for name in "ab"]) as video:
        first, second = video.table.damaged
        assert second == pytest.approx(np.add(first, 8), abs=0.01)
        assert FrameTable.from_bytes(video.table.to_bytes()).damaged == (first, second)


@pytest.mark.parametrize("fault", [av.ExternalError(1, "lost"), RuntimeError("lost"), None], ids=repr)
def test_hardware_that_fails_gives_the_result_of_software(analysed_path, tmp_path, monkeypatch, fault):
    with Project.open(analysed_path) as project:
        project.add_videos(write_large(tmp_path / "large.mp4"))
    shutil.rmtree(analysed_path / "cache" / "results")
    failures, results, counts = install_failing_hardware(monkeypatch.setattr, fault), [], []
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)

    def keep(analysis):
        results.append(analysis.embedding)
        counts.append(len(failures))

    for device in ("cpu", "auto"):
        with Project.open(shutil.copytree(analysed_path, tmp_path / f"{device}.egoview")) as project:
            assert project.analyze(device=device, preview=keep).problems == ()
            keep(project.analysis)
    assert counts[0] == counts[1] == 0 < counts[2] < counts[3]
    assert all(map(np.array_equal, results[:2], results[2:]))


def test_a_hardware_error_in_a_frame_that_is_not_looked_at_garbles_no_later_one(tmp_path, monkeypatch):
    failures = install_failing_hardware(monkeypatch.setattr, av.ExternalError(1, "lost"), span=(2.06, 2.08))
    with Video(write_large(tmp_path / "large.mp4", rate=30)) as video:
        [software], [hardware] = read_clips(video), read_clips(video, hardware=True)
    assert len(failures) == 1
    assert np.array_equal(software.pictures, hardware.pictures)


def test_damage_is_named_in_a_clips_export_and_known_to_a_copy(analysed, tmp_path):
    [video] = analysed.add_videos(write_damaged(tmp_path / "bad.mp4", (4.5, 20.5))).videos
    analysed.analyze()
    analysed.set_label(video, 3, 6, "take")
    assert "bad.mp4 is damaged from" in analysed.export(tmp_path / "clips", "clips").problems[0]
    analysed.save_copy(tmp_path / "copy.egoview")
    with Project.open(tmp_path / "copy.egoview") as copy:
        assert copy.unanalysed == []
