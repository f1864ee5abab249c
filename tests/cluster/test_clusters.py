import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, silhouette_score

from egoview.cluster import fit_clusters, fit_map, kmeans_labels, load_clusters, splice_starts
from egoview.cluster.smoothing import smooth_labels
from egoview.errors import InputError, ProjectError
from egoview.options import Options
from egoview.progress import ignore_tick

KINDS = 6
ALL_OPTIONS = [Options(method=method, clusterer=kind) for method in ("default", "paper") for kind in ("kmeans", "som")]


def bouts(count, length=20, noise=0.3):
    random = np.random.default_rng(0)
    truth = (np.arange(count) % KINDS).repeat(length)
    rows = random.normal(size=(KINDS, 40))[truth] + random.normal(0, noise, (len(truth), 40))
    return rows.astype(np.float16), truth


def fit(embedding, options=ALL_OPTIONS[0], bounds=None):
    bounds = np.array([0, len(embedding)] if bounds is None else bounds)
    return fit_clusters(embedding, bounds, options, ignore_tick)


@pytest.fixture(scope="module")
def nested():
    return fit(np.random.default_rng(0).normal(size=(400, 8)).repeat(5, axis=0).astype(np.float16))


@pytest.mark.parametrize("options", ALL_OPTIONS, ids=lambda options: f"{options.method}-{options.clusterer}")
def test_clear_groups_are_found_suggested_and_kept_on_disk(options, tmp_path):
    embedding, truth = bouts(60)
    clusters = fit(embedding, options)
    assert adjusted_rand_score(truth, clusters.labels(KINDS)) > (0.99 if options.clusterer == "kmeans" else 0.7)
    assert clusters.suggested_count == KINDS
    clusters.save(tmp_path / "clusters.npz")
    for other in (load_clusters(tmp_path / "clusters.npz", embedding), fit(embedding, options)):
        np.testing.assert_array_equal(other.labels(4, [0]), clusters.labels(4, [0]))
        assert other.suggested_count == KINDS


def test_one_more_cluster_splits_one_whose_larger_half_keeps_its_id(nested):
    for count in range(1, 100):
        before, after = nested.labels(count), nested.labels(count + 1)
        moved = before != after
        (parent,) = set(before[moved])
        assert set(after[moved]) == {count}
        assert moved.sum() <= (after == parent).sum()


@given(st.integers(1, 30), st.lists(st.integers(0, 35), min_size=1, max_size=8))
def test_a_users_split_touches_only_that_cluster(nested, count, splits):
    before, after = nested.labels(count, splits[:-1]), nested.labels(count, splits)
    moved = before != after
    assert moved.any() == nested.can_split(splits[-1], count, splits[:-1])
    assert (before[moved] == splits[-1]).all()
    assert (after[moved] == before.max() + 1).all()


def test_the_papers_clusters_change_only_between_splices():
    options, bounds = Options(method="paper"), [0, 25, 240]
    clusters = fit(bouts(24, length=10)[0], options, bounds)
    starts = splice_starts(np.array(bounds), options)
    assert starts[:5].tolist() == [0, 10, 20, 25, 35]
    labels = clusters.labels(3, [0])
    assert set(labels) == {0, 1, 2, 3}
    assert set(np.flatnonzero(np.diff(labels)) + 1) <= set(starts)


@pytest.mark.parametrize("options", ALL_OPTIONS, ids=lambda options: f"{options.method}-{options.clusterer}")
@pytest.mark.parametrize(("distinct", "length"), [(1, 1), (1, 70), (3, 20)])
def test_there_are_no_more_clusters_than_distinct_moments(options, distinct, length):
    clusters = fit(np.eye(5, dtype=np.float16)[:distinct].repeat(length, axis=0), options)
    labels = clusters.labels(100, [0])
    assert set(labels) == set(range(distinct))
    assert clusters.suggested_count == distinct
    assert np.isfinite(clusters.typicality(labels)).all()
    places = fit_map(clusters, 0, ignore_tick)
    assert ((places >= 0) & (places <= 1)).all()


@pytest.mark.parametrize("count", [0, 101])
def test_a_count_out_of_range_is_refused(nested, count):
    with pytest.raises(InputError, match="from 1 to 100"):
        nested.labels(count)


def test_smoothing_drops_a_blip_but_keeps_a_short_action_and_a_new_stretch():
    points = np.zeros((2500, 1), np.float32)
    points[[10, 2000]] = points[997:1003] = 1
    labels = smooth_labels(points, np.array([0, 2000, 2001, 2500]), np.array([[0.0], [1.0]]), 1, lambda _: None)
    assert np.flatnonzero(labels).tolist() == [*range(997, 1003), 2000]


def test_moments_beyond_the_sample_are_placed_from_a_memory_map(tmp_path):
    embedding, truth = bouts(400, length=100)
    np.save(tmp_path / "embedding.npy", embedding)
    clusters = fit(np.load(tmp_path / "embedding.npy", mmap_mode="r"), bounds=[0, 100, 30_000, 40_000])
    assert adjusted_rand_score(truth, clusters.labels(KINDS)) == 1


def test_an_odd_member_is_the_least_typical():
    embedding, _ = bouts(12)
    embedding[30] += 1
    clusters = fit(embedding)
    assert clusters.typicality(clusters.labels(KINDS)).argmin() == 30


def test_the_map_shows_clusters_as_islands_and_repeats():
    embedding, truth = bouts(120, length=5, noise=0.7)
    clusters = fit(embedding)
    places = fit_map(clusters, 0, ignore_tick)
    assert (places.shape, places.dtype) == ((600, 2), np.float32)
    assert silhouette_score(places, truth) > 0.6
    np.testing.assert_array_equal(fit_map(clusters, 0, ignore_tick), places)


def test_single_runs_of_kmeans_differ_by_seed():
    vectors = np.random.default_rng(0).normal(size=(50, 4))
    runs = [kmeans_labels(vectors, 5, seed).tolist() for seed in (0, 0, 1)]
    assert runs[0] == runs[1] != runs[2]
    assert set(runs[0]) == set(range(5))


def test_a_damaged_or_foreign_file_is_refused(nested, tmp_path):
    path = tmp_path / "clusters.npz"
    nested.save(path)
    with pytest.raises(ProjectError, match="other footage"):
        load_clusters(path, np.zeros((3, 8)))
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ProjectError, match="damaged"):
        load_clusters(path, np.zeros((2000, 8)))


def test_reopening_imports_neither_scikit_learn_nor_torch(nested, tmp_path):
    nested.save(tmp_path / "clusters.npz")
    script = (
        "import sys, pathlib, numpy, egoview.cluster as cluster;"
        "clusters = cluster.load_clusters(pathlib.Path(sys.argv[1]), numpy.zeros((2000, 8)));"
        "clusters.typicality(clusters.labels(5));"
        "print({'sklearn', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "clusters.npz"]).strip() == b"set()"


def test_a_rare_action_in_long_still_footage_gets_its_own_cluster_and_place():
    embedding = np.ones((50_000, 4), np.float16)
    embedding[30_000:30_010] = 0
    clusters = fit(embedding)
    assert np.flatnonzero(clusters.labels(2)).tolist() == list(range(30_000, 30_010))
    places = fit_map(clusters, 0, ignore_tick)
    assert np.linalg.norm(places[30_000] - places[0]) > 0.5
