import numpy as np
from sklearn.decomposition import PCA

from egoview.numerics import evenly_spaced, principal_axes, stratified


def test_samples_take_one_index_from_each_span_or_else_all():
    assert evenly_spaced(100, 4).tolist() == [12, 37, 62, 87]
    assert evenly_spaced(100, 4, offset=0).tolist() == [0, 25, 50, 75]
    assert (stratified(100, 4, seed=1) // 25).tolist() == [0, 1, 2, 3]
    assert evenly_spaced(3, 4).tolist() == stratified(3, 4, seed=1).tolist() == [0, 1, 2]


def test_principal_axes_are_those_of_scikit_learn():
    rows = np.random.default_rng(0).normal(5, [1, 4, 2, 3], (200, 4))
    (mean, axes), expected = principal_axes(rows, 2), PCA(2).fit(rows)
    np.testing.assert_allclose(mean, expected.mean_, rtol=1e-6)
    np.testing.assert_allclose(np.abs(expected.components_ @ axes), np.eye(2), atol=1e-6)
