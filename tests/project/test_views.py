"""Footage in which places and actions change independently, and analyses and models that lack the newer views."""

import shutil
import zipfile
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
import safetensors
import safetensors.numpy
from sklearn.metrics import normalized_mutual_info_score

from egoview import Project
from egoview.clip import STEP_RATE
from egoview.errors import InputError
from egoview.project.analysis.cache import CacheFolder
from egoview.project.analysis.weights import CLASSIFIER
from tests.conftest import QUICK

WIDTH, HEIGHT, SECONDS, VIDEOS = 128, 72, 48, 2
TINTS = np.array([(150, 90, 60), (70, 130, 80), (80, 100, 160)])
LENGTHS = {"place": (2.5, 6), "action": (2.5, 6), "turn": (2.5, 6)}


def changing(random, shortest, longest):
    """One of three classes at each step."""
    lengths = (random.uniform(shortest, longest, SECONDS) * STEP_RATE).astype(int)
    return np.repeat(np.cumsum(random.integers(1, 3, SECONDS)) % 3, lengths)[: SECONDS * STEP_RATE]


def frames(place, action, turn):
    """A hand moves in one of three ways, before one of three walls, while the camera turns left, right or not."""
    grain = [np.random.default_rng(wall).normal(0, 25, (9, 32, 1)) for wall in range(3)]
    walls = [cv2.resize(tint + own, (2 * WIDTH, HEIGHT)).clip(0, 255) for tint, own in zip(TINTS, grain, strict=True)]
    skin = np.random.default_rng(3).normal((225, 180, 160), 20, (6, 6, 3)).clip(0, 255).repeat(4, 0).repeat(4, 1)
    for step, (wall, kind, pan) in enumerate(zip(place, action, np.cumsum(2 * (turn - 1)), strict=True)):
        frame = np.roll(walls[wall], pan, axis=1)[:, :WIDTH].astype(np.uint8)
        sway = 9 * np.sin(step / 1.5) * np.array([(1, 0), (0, 1), (0.7, -0.7)][kind])
        x, y = (sway + np.array([28 + 24 * kind, 26])).astype(int)
        frame[y : y + 24, x : x + 24] = skin
        yield frame


@pytest.fixture(scope="module")
def wandering(tmp_path_factory):
    """An analysed project's path, and each video's true classes by track."""
    folder, random, truth = tmp_path_factory.mktemp("wandering"), np.random.default_rng(0), {}
    for name in (f"walk{number}.mp4" for number in range(VIDEOS)):
        truth[name] = {track: changing(random, *lengths) for track, lengths in LENGTHS.items()}
        with av.open(folder / name, "w") as file:
            stream = file.add_stream("mpeg4", Fraction(STEP_RATE), width=WIDTH, height=HEIGHT, bit_rate=600_000)
            for frame in frames(**truth[name]):
                file.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
            file.mux(stream.encode())
    with Project.create(folder / "walks.egoview") as project:
        project.add_videos([folder / name for name in truth])
        project.analyze(device="cpu", schedule=QUICK)
        return project.path, truth


@pytest.fixture
def walks(wandering, tmp_path):
    with Project.open(shutil.copytree(wandering[0], tmp_path / "walks.egoview")) as project:
        yield project


def paired(segments, truth, track):
    """The true class and the given label at each step."""
    given = {video: np.full(SECONDS * STEP_RATE, "", object) for video in truth}
    for segment in segments:
        given[segment.video][round(segment.start * STEP_RATE) : round(segment.end * STEP_RATE)] = segment.label
    return np.concatenate([own[track] for own in truth.values()]).astype(str), np.concatenate(list(given.values()))


def teach(project, truth, track, answers):
    if track not in project.tracks:
        project.add_track(track)
    for _ in range(answers):
        question = project.next_question(track)
        project.answer(question, str(truth[question.video][track][int(question.time * STEP_RATE)]))


def accuracy(project, truth, track):
    return np.mean(np.equal(*paired(project.labels(suggested=True, track=track), truth, track)))


@pytest.mark.parametrize("track", LENGTHS)
def test_each_track_is_learned_from_its_own_30_answers(walks, wandering, track):
    teach(walks, wandering[1], track, 30)
    assert accuracy(walks, wandering[1], track) >= 0.9


@pytest.mark.parametrize(("by", "track"), [("place", "place"), ("movement", "turn"), ("hands", "action")])
def test_clusters_follow_what_was_asked_for_without_new_training(walks, wandering, by, track):
    model = walks.analysis.model
    report = walks.analyze(cluster_by=by)
    assert (walks.analysis.model, report.notes, walks.needs_analysis) == (model, (), False)
    with pytest.raises(InputError, match="movement or place, not 'colour'"):
        walks.analyze(cluster_by="colour")
    for videos in (None, list(wandering[1])):
        clusters = walks.clusters(3, videos=videos)
        scores = {own: normalized_mutual_info_score(*paired(clusters, wandering[1], own)) for own in LENGTHS}
        assert max(scores, key=scores.get) == track
        assert scores[track] > 0.4


def test_a_view_that_the_streams_lack_is_reported(project):
    report = project.analyze(device="cpu", schedule=QUICK / 5, streams="flow", cluster_by="place")
    assert "not by place" in report.notes[0]
    assert project.clusters(3)


def saved_without_views(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
        with safetensors.safe_open(archive.extract(CLASSIFIER, path.parent), "numpy") as file:
            arrays = {name: file.get_tensor(name) for name in ("vectors", "classes", "weights")}
            members[CLASSIFIER] = safetensors.numpy.save(arrays, file.metadata())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(("track", "old"), [("place", False), ("action", True)])
def test_a_saved_model_suggests_with_the_views_that_it_has(walks, wandering, tmp_path, track, old):
    teach(walks, wandering[1], track, 20)
    walks.save_model(path := tmp_path / "walks.egomodel")
    if old:
        saved_without_views(path)
    with Project.create(tmp_path / "next.egoview") as project:
        project.add_videos([wandering[0].parent / name for name in wandering[1]])
        project.apply_model(path)
        project.analyze(device="cpu")
        assert accuracy(project, wandering[1], track) > 0.8
        project.save_model(tmp_path / "again.egomodel")


def test_an_analysis_without_views_suggests_and_gains_them_without_new_training(wandering, tmp_path):
    path = shutil.copytree(wandering[0], tmp_path / "old.egoview")
    with Project.open(path) as project:
        before, results = project.analysis, CacheFolder(project.path, "cache", "results")
        with results.writing("old") as folder:
            shutil.copytree(results.find(before.key), folder, ignore=shutil.ignore_patterns("camera.*", "scene.*"))
        results.keep_only({"old"})
        project.remember("result", "old")
    for entry in CacheFolder(path, "cache", "codes").entries().values():
        if np.load(entry).shape[1] > before.embedding.shape[1]:
            entry.unlink()
    with Project.open(path) as project:
        teach(project, wandering[1], "action", 20)
        assert (list(project.analysis.views), project.needs_analysis) == (["action"], True)
        assert accuracy(project, wandering[1], "action") > 0.8
        project.analyze(device="cpu")
        assert (project.analysis.model, project.needs_analysis) == (before.model, False)
        assert all(np.array_equal(project.analysis.views[name], view) for name, view in before.views.items())
