import numpy as np
import pytest

from egoview.reports.correction import SKIPPED, SpotChecks, corrected_shares

SHARES = np.array([0.0, 0.6, 0.37, 0.03])
LABELS = ["none", "a", "b", "c"]


def checks(seed, right, **changes):
    """A model that is right that often, and otherwise says "a"."""
    random = np.random.default_rng(seed)
    answers = random.choice(4, 100, p=SHARES)
    predicted = np.eye(4)[np.where(random.random(100) < right, answers, 1)]
    expected = right * SHARES + (1 - right) * np.eye(4)[1]
    own = {"answers": answers, "probabilities": predicted, **changes}
    return SpotChecks(LABELS, {"v": expected}, ["v"] * 100, **own)


def intervals(found):
    return np.array(list(corrected_shares(found, {"v": 1}).values()))[1:].T


@pytest.mark.parametrize(("right", "widest"), [(0.8, 0.12), (0, 0.17)])
def test_a_biased_model_is_corrected_and_a_useless_one_does_no_harm(right, widest):
    share, low, high = np.stack([intervals(checks(seed, right)) for seed in range(300)], axis=1)
    assert share.mean(axis=0) == pytest.approx(SHARES[1:], abs=0.01)
    assert ((low <= SHARES[1:]) & (SHARES[1:] <= high)).mean(axis=0).min() > 0.86
    assert (high - low).mean(axis=0).max() < widest


def test_skipped_checks_and_unreached_time_widen_the_interval():
    plain = checks(0, 0.8)
    _, low, high = intervals(plain)
    skipping = checks(0, 0.8, answers=np.where(np.arange(100) < 20, SKIPPED, plain.answers))
    for other in (skipping, checks(0, 0.8, unreached=0.3)):
        _, lower, higher = intervals(other)
        assert lower[0] < low[0] and higher[0] > high[0]
