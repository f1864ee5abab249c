import numpy as np

from egoview.learn.temporal import Sequences, cross_fitted_probabilities

PLACES = np.arange(900)
FOLDS = np.where(PLACES < 600, PLACES // 300, -1)


def predicted(signal, labels, rows=PLACES):
    sequences = Sequences([signal], rows, PLACES % 300 == 0)
    return cross_fitted_probabilities(sequences, np.where(FOLDS < 0, -1, labels), FOLDS, lambda _: None)


def test_it_tells_classes_that_differ_only_in_their_order_in_time_and_reads_no_hidden_row():
    labels = PLACES // 50 % 2
    turn = np.cumsum(np.where(labels, 0.8, -0.8))
    rows, signal = PLACES + 100 * (PLACES // 300), np.full((1100, 8), np.nan, "f2")
    signal[rows] = np.tile(np.column_stack([np.sin(turn), np.cos(turn)]), 4)
    assert np.mean(predicted(signal, labels, rows).argmax(axis=1) == labels) > 0.9


def test_a_labelled_row_is_predicted_without_its_own_fold():
    signal, labels = np.random.default_rng(0).normal(size=(900, 16)).astype("f2"), PLACES // 300 % 2
    probabilities = predicted(signal, labels)
    assert (probabilities.argmax(axis=1) != labels)[:600].all()
    assert np.allclose(probabilities[600:], 0.5, atol=0.1)
