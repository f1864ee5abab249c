import numpy as np

from egoview.labels.sampling import covering


def test_a_span_holds_its_start_but_not_its_end():
    assert covering([1, 2, 5], [2, 3, 6], np.arange(7.0)).tolist() == [-1, 0, 1, -1, -1, 2, -1]


def test_the_later_of_overlapping_spans_wins():
    assert covering([0, 1], [4, 2], np.arange(4.0)).tolist() == [0, 1, 0, 0]


def test_no_spans_cover_nothing():
    assert covering([], [], np.arange(2.0)).tolist() == [-1, -1]
