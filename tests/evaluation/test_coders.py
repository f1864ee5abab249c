import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from egoview.errors import InputError
from egoview.evaluation import Disagreement, compare_coders
from egoview.evaluation.coders import Events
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


@given(st.lists(st.tuples(st.sampled_from("abc."), st.sampled_from("abc.")), min_size=2, max_size=40))
@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
def test_every_kappa_is_scikit_learns_on_the_same_frames(frames):
    def expected(pairs):
        kappa = cohen_kappa_score(*zip(*pairs, strict=True))
        return None if math.isnan(kappa) else pytest.approx(kappa)

    videos = {"v": frames[: len(frames) // 2], "w": frames[len(frames) // 2 :]}
    codings = ([s for v, own in videos.items() for s in coded([f[side] for f in own], v)] for side in (0, 1))
    found = compare_coders(*codings, {v: [(0, len(own))] for v, own in videos.items()}, videos=list(videos))
    assert found.kappa == expected(frames)
    assert [own.kappa for own in found.by_video] == [expected(own) for own in videos.values()]
    for own in found.by_label:
        assert own.kappa == expected([(a == own.label, b == own.label) for a, b in frames])
    assert found.confusion.get("a", {}).get("", 0) == frames.count(("a", "."))


def test_onsets_pair_off_one_to_one_within_the_tolerance():
    first, second = ([Segment("v", t, t, "tap") for t in times] for times in ([1, 2, 2.2, 9], [1.9, 2.9, 5]))
    assert compare_coders(first, second).events == Events(4, 3, 2)
    assert compare_coders(first, second, tolerance=0.2).events.agreement == 2 / 7
    with pytest.raises(InputError, match="tolerance"):
        compare_coders(first, second, tolerance=-1)
