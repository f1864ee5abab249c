import pytest
from sklearn.metrics import cohen_kappa_score

from egoview.errors import InputError
from egoview.evaluation import Disagreement, compare_coders
from egoview.labels import Segment


def coded(text, video="v"):
    return [Segment(video, second, second + 1, letter) for second, letter in enumerate(text) if letter != "."]


def test_kappa_agrees_with_scikit_learn_and_disagreements_are_joined():
    first, second = "aaabbb..cc..", "abbbbb.ccc.."
    result = compare_coders(coded(first), coded(second), {"v": [(0, 12)]})
    assert result.kappa == pytest.approx(cohen_kappa_score(list(first), list(second)))
    assert result.agreement == 0.75
    assert result.disagreements == (Disagreement("v", 1, 3, "a", "b"), Disagreement("v", 7, 8, "", "c"))


def test_only_shared_videos_and_coded_time_count():
    result = compare_coders(coded("aabb") + coded("aa", "solo"), coded("abbb"), {"v": [(0, 1), (2, 4)]})
    assert (result.kappa, result.seconds, result.left_out) == (1, 3, ("solo",))


def test_a_files_rounding_is_no_disagreement():
    exact = [Segment("v", 0, 1 / 3, "a"), Segment("v", 1 / 3, 1, "b")]
    rounded = [Segment("v", 0, 0.334, "a"), Segment("v", 0.334, 1, "b")]
    assert compare_coders(exact, rounded).disagreements == ()


def test_kappa_is_undefined_for_a_single_label():
    assert compare_coders(coded("aa"), coded("aa")).kappa is None


def test_coders_with_no_shared_video_are_refused():
    with pytest.raises(InputError, match="no video in common"):
        compare_coders(coded("a"), coded("a", "other"))
