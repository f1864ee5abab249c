from itertools import product

import numpy as np
import pytest

from egoview.assist.hmm import HiddenMarkovModel

STATES, MOMENTS = 3, 7


@pytest.fixture
def parts():
    random = np.random.default_rng(1)
    transitions = random.dirichlet(np.ones(STATES), STATES) + 2 * np.eye(STATES)
    breaks = np.isin(np.arange(MOMENTS), [0, 4])
    return random.uniform(0.1, 1, (MOMENTS, STATES)).astype("f4"), breaks, (transitions / 3).astype("f4")


def joint(emissions, breaks, transitions):
    """The probability of every path, by brute force."""
    table = np.zeros((STATES,) * MOMENTS)
    for path in product(range(STATES), repeat=MOMENTS):
        steps = [1 if breaks[t] else transitions[path[t - 1], path[t]] for t in range(MOMENTS)]
        table[path] = np.prod(steps) * np.prod(emissions[np.arange(MOMENTS), path])
    return table / table.sum()


def marginal(table, *moments):
    return np.einsum(table, range(MOMENTS), moments)


def test_posterior_and_transition_counts_are_exact(parts):
    table, hmm = joint(*parts), HiddenMarkovModel(*parts, reach=MOMENTS)
    assert hmm.posterior == pytest.approx(np.array([marginal(table, t) for t in range(MOMENTS)]), abs=1e-5)
    counts = sum(marginal(table, t - 1, t) for t in range(MOMENTS) if not parts[1][t])
    assert hmm.transition_counts() == pytest.approx(counts, abs=1e-5)


def test_a_questions_worth_is_the_expected_gain_in_purity(parts):
    table, worth = joint(*parts), np.linspace(1, 2, MOMENTS, dtype="f4")

    def gain(asked, other):
        pair = marginal(table, asked, other) if asked != other else np.diag(marginal(table, asked))
        return (pair**2 / pair.sum(axis=1, keepdims=True)).sum() - (pair.sum(axis=0) ** 2).sum()

    expected = [sum(worth[other] * gain(asked, other) for other in range(MOMENTS)) for asked in range(MOMENTS)]
    found = HiddenMarkovModel(*parts, reach=MOMENTS).expected_gain(np.arange(MOMENTS), worth, reach=MOMENTS)
    assert found == pytest.approx(expected, abs=1e-4)


def test_pieces_agree_with_one_long_pass(parts):
    emissions = np.random.default_rng(2).uniform(0.01, 1, (1000, STATES)).astype("f4")
    breaks = np.isin(np.arange(1000), [0, 60, 333])
    whole, pieces = (HiddenMarkovModel(emissions, breaks, parts[2], reach).posterior for reach in (1000, 30))
    assert pieces == pytest.approx(whole, abs=1e-3)
