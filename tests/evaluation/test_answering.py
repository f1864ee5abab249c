import numpy as np
import pytest

from egoview.errors import InputError
from egoview.evaluation import truth_steps
from egoview.evaluation.answering import SimulatedUser, copy_nearest_answer, simulate_answers
from egoview.formats import read_truth
from egoview.labels import Segment

TRUTH = truth_steps([Segment("a", 0, 1, "x"), Segment("a", 1, 4, "y"), Segment("b", 1, 2, "z")])


def test_the_baseline_copies_the_nearest_answer_within_each_video():
    guess = copy_nearest_answer(TRUTH, 4)
    assert guess["a"].tolist() == ["x"] * 23 + ["y"] * 37
    assert guess["b"].tolist() == ["z"] * 30
    assert copy_nearest_answer(TRUTH, 1)["b"].tolist() == [""] * 30


def test_the_user_tells_the_truth_and_knows_nothing_beyond_it():
    user = SimulatedUser(TRUTH)
    asked = [("a", 0.99), ("a", 1.0), ("a", 4.0), ("b", 0.5), ("c", 0)]
    assert [user.label_at(*moment) for moment in asked] == ["x", "y", None, None, None]


def test_a_share_of_answers_is_wrong():
    user = SimulatedUser(TRUTH, wrong=0.2)
    labels = np.array([user.label_at("a", 0) for _ in range(2000)])
    assert set(labels) == {"x", "y", "z"}
    assert np.mean(labels != "x") == pytest.approx(0.2, abs=0.03)
    with pytest.raises(InputError, match="from 0 to 1"):
        SimulatedUser(TRUTH, wrong=5)


def test_a_simulation_on_a_project(analysed, sample):
    truth = read_truth(sample[0].parent, analysed.videos)
    scores = simulate_answers(analysed, truth, budgets=(2, 0.25))
    few, many = scores.budgets
    assert many.questions == 2 * len(truth) == len(analysed.snapshot.answers)
    assert many.with_model.accuracy > few.with_model.accuracy
    assert many.without_model.accuracy > few.without_model.accuracy
