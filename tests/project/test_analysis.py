import shutil
import threading
from itertools import pairwise

import numpy as np
import pytest

from egoview import Cancelled, Project
from egoview.errors import InputError, ProjectError
from tests.conftest import QUICK
from tests.video.numbered import thumbnail, write_numbered


def stages_of(project, **options):
    """The phases in which an analysis had work to do."""
    return {stage for stage, _ in project.analyze(**options).seconds.items()}


def files_of(project, shelf):
    return {path.name: path.stat().st_mtime_ns for path in (project.path / shelf).iterdir()}


def assert_covered(project, count):
    segments = project.clusters(count)
    for video in project.snapshot.videos:
        own = [segment for segment in segments if segment.video == video.name]
        assert (own[0].start, own[-1].end) == (0, video.duration)
        assert all(a.end == b.start for a, b in pairwise(own))
        assert np.isin([segment.start for segment in own], project.frame_table(video.name).edges).all()
    assert {segment.label for segment in segments} <= {str(number + 1) for number in range(count)}


def test_clusters_cover_the_footage_on_frame_edges(analysed):
    assert_covered(analysed, 5)
    assert len({segment.label for segment in analysed.clusters(5)}) == 5
    alone = analysed.clusters(3, videos=analysed.videos[1:])
    assert ({s.video for s in alone}, {s.label for s in alone}) == ({analysed.videos[1]}, {"1", "2", "3"})


def test_one_more_cluster_splits_one_and_leaves_the_rest(analysed):
    for count in range(2, 10):
        coarse, fine = (analysed.analysis.cluster_numbers(count + more) for more in (0, 1))
        assert set(fine[coarse != fine]) == {count + 1}
        assert len(set(coarse[coarse != fine])) == 1


def test_names_survive_a_restart_and_a_new_analysis(analysed_path):
    with Project.open(analysed_path) as project:
        spans = [(s.video, s.start, s.end) for s in project.clusters(4) if s.label == "2"]
        project.name_cluster(4, 2, "take", leave_out=spans[:1])
    with Project.open(analysed_path) as project:
        project.analyze(seed=1)
        assert [(s.video, s.start, s.end, s.source) for s in project.labels()] == [(*s, "cluster") for s in spans[1:]]


@pytest.mark.parametrize(("count", "cluster"), [(4, 0), (4, 5), (4, "x"), (0, 1), (101, 1), (2.5, 1)])
def test_a_cluster_that_does_not_exist_is_refused(analysed, count, cluster):
    with pytest.raises(InputError, match="from 1 to"):
        analysed.name_cluster(count, cluster, "take")


def test_clusters_need_an_analysis(project):
    assert project.needs_analysis
    with pytest.raises(ProjectError, match="Analyse it first"):
        project.clusters(3)


def test_analysing_again_does_nothing_and_a_new_video_is_encoded_alone(analysed, tmp_path):
    weights, codes = files_of(analysed, "models"), files_of(analysed, "cache/codes")
    assert not analysed.needs_analysis
    assert not stages_of(analysed) & {"Training on frames", "Clustering"}
    write_numbered(tmp_path / "new.mp4", rate="30000/1001")
    analysed.add_videos(tmp_path / "new.mp4")
    assert analysed.needs_analysis
    analysed.analyze()
    assert_covered(analysed, 4)
    assert files_of(analysed, "models") == weights
    assert codes.items() < files_of(analysed, "cache/codes").items()
    assert "Training on frames" in stages_of(analysed, retrain=True)


def test_a_cancelled_analysis_resumes_to_the_same_result(project, analysed):
    cancel, seen = threading.Event(), []

    def watch(progress):
        seen.append(progress.fraction)
        if progress.stage == "Training on sequences":
            cancel.set()

    with pytest.raises(Cancelled):
        project.analyze(device="cpu", schedule=QUICK, progress=watch, cancel=cancel)
    assert seen == sorted(seen)
    assert project.analysis is None
    assert "Training on frames" not in stages_of(project, device="cpu")
    assert project.clusters(6) == analysed.clusters(6)


def test_provisional_clusters_come_first_and_labels_made_meanwhile_are_kept(project):
    def name_early(early):
        assert early.provisional
        assert thumbnail(early, 0).shape == (72, 128, 3)
        project.label_spans(early.moments.spans(early.cluster_numbers(2) == 1), "early", bulk=True)

    project.analyze(schedule=QUICK, preview=name_early)
    assert not project.analysis.provisional
    assert {segment.label for segment in project.labels()} == {"early"}


@pytest.mark.parametrize(
    "options",
    [
        {"method": "paper", "clusterer": "som"},
        {"method": "paper", "streams": "flow", "actions": "long"},
        {"streams": "frame", "actions": "long", "clusterer": "som"},
    ],
    ids=str,
)
def test_other_methods(project, options):
    project.analyze(schedule=QUICK / 4, **options)
    assert_covered(project, 3)


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("frames", [1, 90])
def test_black_footage_gives_one_cluster_and_says_so(tmp_path, caplog, method, frames):
    write_numbered(tmp_path / "black.mp4", frames, draw=lambda _, size: np.zeros((size[1], size[0], 3), np.uint8))
    with Project.create(tmp_path / "black.egoview") as project:
        project.add_videos(tmp_path / "black.mp4")
        project.analyze(method=method, schedule=QUICK / 4)
        assert_covered(project, 100)
        caplog.clear()
        assert len(project.clusters(100)) <= 2
        project.name_cluster(65, 1, "dark")
        project.clusters(1)
        assert [message.split(" were asked")[0] for message in caplog.messages] == ["100 clusters", "65 clusters"]


def test_every_camera_goes_through_analysis_and_export(tmp_path, test_data):
    with Project.create(tmp_path / "cameras.egoview") as project:
        assert len(project.add_videos(test_data / "cameras").videos) == 14
        [short] = project.analyze(schedule=QUICK).problems
        assert short.startswith("pupil_eye_camera.mp4 was cut short")
        assert_covered(project, 8)
        for video in project.snapshot.videos:
            height, width, _ = thumbnail(project.analysis, project.analysis.moments.rows(video.name).start).shape
            assert width / height == pytest.approx(video.size[0] / video.size[1], rel=0.06)
        [path] = project.export(tmp_path / "clusters.csv", clusters=8)
        assert all(video in path.read_text() for video in project.videos)


def test_footage_that_vanishes_mid_run_is_named_and_comes_back(analysed, tmp_path):
    card = tmp_path / "card"
    card.mkdir()
    write_numbered(card / "pulled.mp4")
    analysed.add_videos(card)

    def pull(progress):
        if progress.stage == "Encoding the footage" and card.exists():
            card.rename(tmp_path / "pocket")

    [problem] = analysed.analyze(progress=pull).problems
    assert "pulled.mp4" in problem
    assert {segment.video for segment in analysed.clusters(3)} == set(analysed.videos[:2])
    (tmp_path / "pocket").rename(card)
    assert analysed.analyze().problems == ()
    assert_covered(analysed, 3)


def flip_middle(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)


@pytest.mark.parametrize(
    "damage", [flip_middle, lambda path: path.write_bytes(b""), None], ids=["flip", "empty", "gone"]
)
def test_a_damaged_cache_is_rebuilt_without_training(analysed_path, damage):
    with Project.open(analysed_path) as project:
        project.name_cluster(4, 1, "take")
        clusters, labels = project.clusters(4), project.labels()
    for path in (analysed_path / "cache").rglob("*") if damage else ():
        if path.is_file():
            damage(path)
    if not damage:
        shutil.rmtree(analysed_path / "cache")
    with Project.open(analysed_path) as project:
        assert (project.labels(), project.analysis, project.needs_analysis) == (labels, None, True)
        assert "Training on frames" not in stages_of(project, device="cpu")
        assert project.clusters(4) == clusters
        assert thumbnail(project.analysis, 5) is not None


def test_calls_that_would_wait_for_themselves_are_refused(project):
    with pytest.raises(ProjectError, match="Inside a step"), project.step("Both"):
        project.analyze()
    with pytest.raises(ProjectError, match="callback"):
        project.analyze(progress=lambda _: project.close())
