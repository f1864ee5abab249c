import numpy as np
import pytest
from scipy.stats import binomtest

from egoview.assist import NONE, Predictions, blind_suggestions, doubt_in, estimate_accuracy
from tests.assist.codes import corpus_of, generate, model_of, only

MOMENTS = 1000
EVERYWHERE = np.full(MOMENTS, 1 / MOMENTS)
SPREAD = np.arange(5, MOMENTS, 10)


def estimate(wrong, rows=SPREAD, guessed=EVERYWHERE, doubt=0.3):
    return estimate_accuracy(rows, wrong, np.full(len(rows), doubt), np.full(MOMENTS, doubt), guessed)


@pytest.mark.parametrize("count", [5, 30, 100])
@pytest.mark.parametrize("error", [0.5, 0.2, 0.03])
def test_the_interval_covers_although_confidence_is_too_high(count, error):
    random, covered = np.random.default_rng(0), 0
    errors = np.linspace(0, 2 * error, MOMENTS)
    for _ in range(400):
        rows = random.choice(MOMENTS, count, replace=False)
        found = estimate_accuracy(rows, random.random(count) < errors[rows], errors[rows] / 2, errors / 2, EVERYWHERE)
        assert 0 <= found.low <= found.right <= found.high <= 1
        assert count < 100 or max(found.right - found.low, found.high - found.right) <= 0.14
        covered += found.low <= 1 - error <= found.high
    assert covered >= 360


def test_the_interval_narrows_to_wilsons_as_the_checks_become_a_small_part_of_the_evidence():
    arguments = SPREAD, np.arange(100) < 20, np.full(100, 0.3), np.full(MOMENTS, 0.3), EVERYWHERE
    alone, among_many = (estimate_accuracy(*arguments, other_evidence=other) for other in (0, 1e9))
    wilson = binomtest(80, 100).proportion_ci(0.9, "wilson")
    assert (among_many.low, among_many.high) == pytest.approx(wilson, abs=1e-4)
    assert alone.high - alone.low == pytest.approx(1.5 * (wilson.high - wilson.low), rel=0.03)


def test_unjudged_checks_are_wrong_for_the_estimate_and_right_for_its_upper_end():
    wrong, unjudged = np.arange(100) < 10, np.arange(100) >= 80
    found = estimate_accuracy(SPREAD, wrong, np.full(100, 0.3), np.full(MOMENTS, 0.3), EVERYWHERE, unjudged=unjudged)
    worst, best = estimate(wrong | unjudged), estimate(wrong)
    assert (found.right, found.low, found.high) == pytest.approx((worst.right, worst.low, best.high))
    assert (found.checks, found.unjudged) == (80, 20)


def test_time_that_the_user_labelled_counts_as_right():
    wrong = np.arange(100) % 2 == 0
    assert estimate(wrong).right == pytest.approx(0.5)
    assert estimate(wrong, guessed=EVERYWHERE / 5).right == pytest.approx(0.9)
    assert estimate(wrong, guessed=EVERYWHERE * 0).low == 1


def test_confidence_alone_cannot_vouch_for_the_labels():
    assert estimate(np.ones(100, bool), doubt=0.01).high < 0.1


def test_footage_that_no_check_could_reach_widens_the_interval():
    wrong = np.arange(100) < 10
    assert estimate(wrong).low > 0.8
    assert estimate(wrong, rows=SPREAD // 3).low < 0.5


def test_an_accepted_label_that_the_model_disputes_is_in_doubt():
    suggested = Predictions(np.array([0, 0, 0]), np.full(3, 0.9))
    assert doubt_in(suggested, np.array([NONE, 0, 1])) == pytest.approx([0.1, 0.1, 0.9])


@pytest.mark.parametrize("drawn", [0, 4])
def test_a_check_is_never_judged_by_its_own_answer_or_a_span_drawn_over_it(drawn):
    embedding, truth = generate()
    checks = np.arange(50, 1500, 150)
    said = only(truth, np.arange(10, 1500, 25))
    for number, row in enumerate(checks):
        said[row - drawn : row + drawn + 1] = 10 + number
    model = model_of(corpus_of(embedding), said)
    assert (model.suggest_at(checks).labels == said[checks]).all()
    assert not (blind_suggestions(model, checks).labels == said[checks]).any()
