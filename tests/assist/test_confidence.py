import numpy as np
import pytest

from egoview.assist import NONE, Evidence, NetworkOutput, SuggestionModel, WeakLabels, folds_in_time
from tests.assist.codes import accuracy, answered, corpus_of, generate, model_of, only, unlabelled

EMBEDDING, TRUTH = generate(moments=3000)
CORPUS = corpus_of(EMBEDDING, videos=6)
FIRST_FIVE = only(TRUTH, np.arange(2500))


def in_last_video(model):
    """The share that is right, and the mean confidence."""
    suggested = model.suggest()
    return np.mean((suggested.labels == TRUTH)[2500:]), suggested.confidence[2500:].mean()


def test_labels_that_carry_between_videos_give_a_high_confidence():
    right, confidence = in_last_video(model_of(CORPUS, FIRST_FIVE))
    assert confidence > 0.85 and confidence == pytest.approx(right, abs=0.1)


def test_labels_that_look_different_in_each_video_give_a_low_one():
    looks = generate(moments=3000, noise=0)[0].astype("f4")
    looks += np.random.default_rng(1).normal(size=(6, 5, 24))[np.arange(3000) // 500, TRUTH] * 4
    model = model_of(corpus_of(looks.astype("f2"), videos=6), FIRST_FIVE)
    right, confidence = in_last_video(model)
    assert model.calibration.shift < 0 and right < 0.7 and confidence < 0.6


def test_footage_unlike_anything_labelled_has_a_low_confidence():
    embedding, _ = generate(moments=3000, noise=0.5)
    # Most like the first class, so that the classifier does not hesitate.
    embedding[2700:2900] = embedding[TRUTH == 0].mean(axis=0) + 1.5 * np.random.default_rng(3).normal(size=24)
    confidence = model_of(corpus_of(embedding, videos=6), FIRST_FIVE).suggest().confidence
    assert confidence[2700:2900].mean() < 0.3 and confidence[2500:2700].mean() > 0.85


def test_one_labelled_video_cannot_make_the_model_sure_of_another():
    confidence = model_of(CORPUS, only(TRUTH, np.arange(400))).suggest().confidence
    assert confidence[500:].max() < 0.8 and confidence[400:500].max() > 0.9


def test_mistakes_at_spot_checks_count_for_more_than_those_at_hard_questions():
    said, weak = only(TRUTH, np.arange(20, 3000, 20)), WeakLabels(CORPUS, unlabelled(CORPUS))
    said[20::140] = (said[20::140] + 1) % 5
    asked, drawn = (SuggestionModel(CORPUS, Evidence.of(said, CORPUS, own), weak) for own in (None, said != NONE))
    assert drawn.suggest().confidence.mean() < asked.suggest().confidence.mean()


@pytest.mark.parametrize("rows", [np.arange(20, 3000, 40), np.arange(2500)], ids=["answers", "spans"])
def test_holding_labels_out_equals_fitting_without_them(rows):
    whole, rest = model_of(CORPUS, only(TRUTH, rows)), model_of(CORPUS, only(TRUTH, rows[rows >= 1000]))
    kernel = CORPUS.kernel(CORPUS.rows)
    held_out, refitted = (
        own.scores(CORPUS.rows, kernel) / own._gains
        for own in (whole.regression.held_out(rest.evidence), rest.regression)
    )
    assert np.abs(held_out - refitted).mean() < 0.005 < np.abs(held_out - whole.scores(CORPUS.rows)).mean()


def test_folds_hold_whole_videos_unless_one_has_nearly_all_the_labels():
    assert np.flatnonzero(np.diff(folds_in_time(CORPUS, np.arange(2500)))).tolist() == [999, 1499]
    assert np.bincount(folds_in_time(CORPUS, np.arange(1000))).tolist() == [500, 500]
    assert np.bincount(folds_in_time(CORPUS, np.arange(510))).tolist() == [170, 170, 170]


def test_a_network_counts_as_far_as_it_predicts_held_out_labels():
    model = model_of(corpus_of(generate(moments=3000, noise=6)[0], videos=6), FIRST_FIVE)
    classes = np.arange(5, dtype=np.int32)
    good, bad = (
        model.helped_by(NetworkOutput(classes, np.eye(5, dtype="f2")[own])) for own in (TRUTH, np.roll(TRUTH, 700))
    )
    assert good.network_weight > 0.9 and in_last_video(good)[0] > in_last_video(model)[0] + 0.1
    assert bad.network_weight < 0.15 and accuracy(bad, TRUTH) > accuracy(model, TRUTH) - 0.01


def test_probabilities_sum_to_at_most_one():
    chances = model_of(CORPUS, answered(CORPUS, TRUTH, 10)).chances_at(CORPUS.rows)
    assert chances.min() >= 0 and chances.sum(axis=1).max() <= 1.0001
