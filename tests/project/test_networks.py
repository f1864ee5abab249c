import threading

import numpy as np
import pytest

from egoview import Project
from egoview.learn import temporal
from egoview.project.suggestions import networks
from egoview.session import Session


@pytest.fixture(autouse=True)
def short_footage_is_enough(monkeypatch):
    monkeypatch.setattr(networks, "_FEWEST_MOMENTS", 100)
    monkeypatch.setattr(networks, "REST_SECONDS", 0)
    monkeypatch.setattr(temporal, "_STEPS", 20)


@pytest.fixture
def trainings(monkeypatch):
    """The labels of each training. It waits while `trainings.gate` is clear."""

    class Trainings(list):
        gate = threading.Event()

    def watched(sequences, labels, *rest):
        seen.append(labels)
        assert seen.gate.wait(60)
        return seen.train(sequences, labels, *rest)

    seen = Trainings()
    seen.train = temporal.cross_fitted_probabilities
    seen.gate.set()
    monkeypatch.setattr(temporal, "cross_fitted_probabilities", watched)
    return seen


def check_first_video(project, seconds=24):
    for start in range(0, seconds, 2):
        project.set_label(project.videos[0], start, start + 2, "ab"[start // 2 % 2])


def network_of(project):
    return project._suggester.assistant().advice(project.snapshot, None).model.network


def test_only_enough_checked_time_trains_a_network_and_answers_never_do(analysed, trainings):
    check_first_video(analysed, 10)
    analysed.labels(suggested=True)
    assert not trainings
    check_first_video(analysed)
    for _ in range(3):
        analysed.answer(analysed.next_question(), "c")
        assert {"a", "b", "c"} == {action.label for action in analysed.labels(suggested=True)}
    assert len(trainings) == 1


def test_the_same_evidence_gives_the_same_result_after_undo_and_reopening(analysed_path):
    with Project.open(analysed_path) as project:
        check_first_video(project)
        before, network = project.labels(suggested=True), network_of(project)
        project.set_label(project.videos[1], 0, 5, "a")
        assert not np.array_equal(network_of(project).probabilities, network.probabilities)
        project.undo()
        assert project.labels(suggested=True) == before
    with Project.open(analysed_path, read_only=True) as project:
        assert project.labels(suggested=True) == before
        assert np.array_equal(network_of(project).probabilities, network.probabilities)


def test_the_window_drafts_and_asks_while_it_trains_and_then_agrees_with_the_api(analysed_path, trainings):
    # A network that is always right on held-out labels, and so is sure to change the draft.
    trainings.train = lambda sequences, labels, *_: np.eye(2, dtype="f2")[labels]
    with Project.open(analysed_path) as project:
        check_first_video(project)
        project.set_suggestions(True)
        expected = project.labels(suggested=True)
    trainings.gate.clear()
    session = Session(Project.open(analysed_path))
    try:
        session.settle()
        assert session.lane(session.project.videos[1]) and session.project.next_question()
        assert network_of(session.project) is None and session.labels() != expected
        thread = session.project._suggester.assistant().networks._thread
        trainings.gate.set()
        thread.join()
        session.settle()
        assert session.labels() == expected
    finally:
        trainings.gate.set()
        session.close()


def test_a_network_is_dropped_at_once_when_time_that_it_learned_from_is_excluded(analysed, trainings):
    check_first_video(analysed)
    assert network_of(analysed)
    trained = threading.Event()
    analysed.train_in_background(trained.set)
    trainings.gate.clear()
    analysed.exclude(analysed.videos[0], 0, 2)
    assert network_of(analysed) is None
    trainings.gate.set()
    assert trained.wait(60) and network_of(analysed)
    assert np.count_nonzero(trainings[0] >= 0) - np.count_nonzero(trainings[1] >= 0) >= 10


def test_closing_ends_the_training(analysed_path, monkeypatch):
    monkeypatch.setattr(temporal, "_STEPS", 10**9)
    with Project.open(analysed_path) as project:
        check_first_video(project)
        project.train_in_background(lambda: None)
        project.labels(suggested=True)
        assert "egoview-network" in [thread.name for thread in threading.enumerate()]
    assert "egoview-network" not in [thread.name for thread in threading.enumerate()]
