import numpy as np
import pytest

from egoview.assist import EdgeFinder, Evidence
from tests.assist.codes import corpus_of, only, unlabelled

ACTIONS, LENGTH = 60, 20
RANDOM = np.random.default_rng(0)
EDGES = np.arange(1, ACTIONS) * LENGTH + RANDOM.uniform(-0.5, 0.5, ACTIONS - 1)
"""Where the actions change, in moments."""
ROWS = np.arange(ACTIONS * LENGTH)
LOOKS = RANDOM.normal(size=(3, 24))[np.arange(ACTIONS) % 3]
PASSED = np.clip(ROWS[:, None] + 1 - EDGES, 0, 1)
EMBEDDING = (LOOKS[0] + PASSED @ np.diff(LOOKS, axis=0) + 0.3 * RANDOM.normal(size=(len(ROWS), 24))).astype("f2")
TRUTH = (ROWS // LENGTH % 3).astype(np.int32)


def placed(labels, said, embedding=EMBEDDING, visible=None):
    """Where the edges of `labels` go, in moments."""
    corpus, offsets = corpus_of(embedding, videos=1, visible=visible), np.zeros(len(ROWS), np.float32)
    offsets[LENGTH::LENGTH] = EDGES - ROWS[LENGTH::LENGTH]
    shifts = EdgeFinder(corpus).shifts(labels, Evidence.of(said, corpus), offsets)
    edges = np.flatnonzero(np.diff(labels)) + 1
    assert not np.delete(shifts, edges).any()
    return edges + shifts[edges]


def test_checked_edges_stay_and_correct_a_model_that_is_always_late():
    half = len(ROWS) // 2 + LENGTH // 2
    found = placed(np.where(half > ROWS, TRUTH, np.roll(TRUTH, 3)), only(TRUTH, slice(half)))
    assert np.array_equal(found[:30], ROWS[LENGTH:half:LENGTH])
    assert np.abs(found - EDGES)[30:].max() < 1


def test_without_checked_edges_the_predicted_ones_teach_each_other():
    guesses = np.round(EDGES) + np.resize([0, 0, 2, 0, -2], len(EDGES))
    found = placed((guesses.searchsorted(ROWS, "right") % 3).astype(np.int32), unlabelled(ROWS))
    assert np.abs(found - EDGES).mean() < np.abs(guesses - EDGES).mean() / 2


def test_no_edge_passes_an_answer_or_the_middle_of_an_action():
    labels = TRUTH.copy()
    labels[600:604], labels[800:803] = labels[599], labels[820]
    said = only(labels, [*range(400), 601])
    found = placed(labels, said)
    assert 602 <= found[29] < 604
    assert np.diff(found).min() >= 1


def test_hidden_moments_have_no_say():
    visible = (ROWS < 203) | (ROWS > 237)
    labels = np.where(visible, TRUTH, -1).astype(np.int32)
    spoiled = np.where(visible[:, None], EMBEDDING, 50).astype("f2")
    found = [placed(labels, unlabelled(ROWS), own, visible) for own in (EMBEDDING, spoiled)]
    assert np.array_equal(*found)
    assert {203, 238} <= set(found[0])


@pytest.mark.parametrize("held", [10, len(ROWS)])
def test_an_embedding_that_stands_still_between_edges_leaves_them_there(held):
    embedding = LOOKS[ROWS // held * held // LENGTH].astype("f2")
    assert np.abs(placed(TRUTH, unlabelled(ROWS), embedding) - ROWS[LENGTH::LENGTH]).max() <= 0.25
