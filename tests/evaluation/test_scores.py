import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from egoview.errors import InputError
from egoview.evaluation import (
    match,
    score_authors_protocol,
    score_clusters,
    score_equal_split,
    score_labels,
    truth_steps,
)
from egoview.evaluation.segmental import edit_distance
from egoview.labels import Segment


def letters(text):
    return np.array([{".": "", "_": "background"}.get(letter, letter) for letter in text], dtype=object)


def scored(true, guessed):
    return score_labels({"v": letters(true)}, {"v": letters(guessed)})


def seconds(video, text):
    return [Segment(video, second, second + 1, letter) for second, letter in enumerate(text)]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd.")), min_size=1))
def test_frame_scores_agree_with_scikit_learn(pairs):
    true, guessed = zip(*pairs, strict=True)
    scores = scored(true, guessed)
    macro = {"labels": sorted(set(true)), "average": "macro", "zero_division": 0}
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(true, guessed))
    assert scores.class_recall == pytest.approx(metrics.recall_score(true, guessed, **macro))
    assert scores.f1 == pytest.approx(metrics.f1_score(true, guessed, **macro))


def test_time_without_a_true_label_does_not_count():
    scores = scored("aa..bb", "aacabb")
    assert (scores.accuracy, scores.edit, scores.f1_50) == (1, 1, 1)


def test_segmental_scores_punish_fragments_and_ignore_background():
    scores = scored("aaaaaaaaaa__bbbb", "aaa_aa__aa__bbbb")
    assert scores.edit == 0.5
    assert (scores.f1_10, scores.f1_25, scores.f1_50) == pytest.approx((4 / 6, 4 / 6, 2 / 6))


@given(st.text("abc", max_size=80), st.text("abc", max_size=80))
def test_edit_distance_is_levenshteins(first, second):
    row = list(range(len(second) + 1))
    for one in first:
        above, row = row, [row[0] + 1]
        for place, other in enumerate(second):
            row.append(min(row[-1] + 1, above[place + 1] + 1, above[place] + (one != other)))
    assert edit_distance(first, second) == row[-1]


def test_greedy_takes_the_best_pair_first_and_hungarian_the_best_whole():
    true, clusters = letters("a" * 15 + "b" * 6), letters("0" * 9 + "1" * 6 + "0" * 6)
    assert match(true, clusters, "greedy") == {"0": "a", "1": "b"}
    assert match(true, clusters, "hungarian") == {"0": "b", "1": "a"}


def test_uncovered_time_is_not_a_cluster():
    assert match(letters("aabb"), letters("..00")) == {"0": "b"}


def test_clusters_can_be_right_in_each_video_and_useless_across_them():
    truth = truth_steps(seconds("one", "aabb") + seconds("two", "bbaa"))
    asked = []

    def clusters(count, videos):
        asked.append((count, videos))
        return [segment for video in videos for segment in seconds(video, "0011")]

    for scores in (score_clusters(truth, clusters), score_equal_split(truth)):
        assert (scores.per_video, scores.joint) == (1, 0.5)
        assert (scores.nmi, scores.homogeneity) == pytest.approx((0, 0))
    assert asked == [(2, ["one"]), (2, ["two"]), (2, ["one", "two"])]


def test_nmi_and_homogeneity_agree_with_scikit_learn():
    true, found = "aaabbbbcca", "0001111112"
    scores = score_clusters(truth_steps(seconds("v", true)), lambda count, videos: seconds("v", found))
    assert scores.nmi == pytest.approx(metrics.normalized_mutual_info_score(list(true), list(found)))
    assert scores.homogeneity == pytest.approx(metrics.homogeneity_score(list(true), list(found)))


def test_authors_protocol_reports_the_best_run_and_the_mean():
    truth = truth_steps(seconds("v", "aacaaabbbabb"))
    splices = {"v": np.array([[0, 3], [3, 6], [6, 9], [9, 12.0]])}
    runs = np.array([[0, 1, 0, 1], [1, 1, 0, 0], [0, 0, 0, 1]])

    def run(video, count, seed):
        assert (video, count) == ("v", 2)
        return runs[seed]

    scores = score_authors_protocol(truth, splices, run, runs=3)
    assert (scores.label_assisted, scores.label_free) == (1, 0.75)


def test_empty_truth_is_refused():
    with pytest.raises(InputError, match="no true labels"):
        truth_steps([])
