import numpy as np
import pytest

from egoview.assist import NONE, Evidence
from egoview.assist.corpus import BLOCK
from tests.assist.codes import accuracy, answered, corpus_of, generate, model_of, only

EMBEDDING, TRUTH = generate()
CORPUS = corpus_of(EMBEDDING)
ANSWERS = only(TRUTH, np.arange(20, len(TRUTH), 40))


def changes(labels):
    return np.count_nonzero(np.diff(labels))


def test_a_few_answers_label_the_rest_without_flicker():
    suggested = model_of(CORPUS, ANSWERS).suggest()
    assert np.mean(suggested.labels == TRUTH) > 0.85
    assert changes(suggested.labels) < 1.1 * changes(TRUTH)
    assert (suggested.labels == ANSWERS)[ANSWERS != NONE].all()


def test_errors_have_lower_confidence():
    suggested = model_of(CORPUS, ANSWERS).suggest()
    right = suggested.labels == TRUTH
    assert suggested.confidence[right].mean() > suggested.confidence[~right].mean() + 0.15


def test_one_known_class_is_not_suggested_surely_everywhere():
    suggested = model_of(CORPUS, only(TRUTH, [100])).suggest()
    assert (suggested.labels == TRUTH[100]).all()
    assert np.median(suggested.confidence[TRUTH[100] != TRUTH]) < 0.8


def test_ranking_agrees_with_the_suggestions():
    model = model_of(CORPUS, ANSWERS)
    suggested = model.suggest()
    for row in (0, 499, 500, 777, len(TRUTH) - 1):
        ranking = model.ranking(row)
        assert ranking[0] == (suggested.labels[row], pytest.approx(suggested.confidence[row], abs=0.02))
        assert [chance for _, chance in ranking] == sorted((chance for _, chance in ranking), reverse=True)


@pytest.mark.parametrize(("scale", "shift"), [(1e-2, 0), (100, 2000)])
def test_the_embeddings_scale_does_not_matter(scale, shift):
    other = corpus_of((EMBEDDING.astype("f4") * scale + shift).astype("f2"))
    assert np.mean(model_of(other, ANSWERS).suggest().labels == model_of(CORPUS, ANSWERS).suggest().labels) > 0.99


def test_hidden_moments_have_no_effect_and_get_no_label():
    visible = (np.arange(len(TRUTH)) // 100) != 3
    spoiled = np.where(visible[:, None], EMBEDDING, 50).astype("f2")
    first = model_of(corpus_of(EMBEDDING, visible=visible), ANSWERS).suggest()
    second = model_of(corpus_of(spoiled, visible=visible), np.where(visible, ANSWERS, 9)).suggest()
    assert np.array_equal(first.labels, second.labels)
    assert np.array_equal(first.labels == NONE, ~visible)


def test_names_given_in_bulk_spread_to_other_videos():
    assert accuracy(model_of(CORPUS, named=only(TRUTH, np.arange(500))), TRUTH) > 0.9


def test_answers_overrule_a_wrong_name_and_keep_the_right_ones():
    named = np.where(TRUTH == 0, 1, TRUTH).astype(np.int32)
    assert np.mean(model_of(CORPUS, named=named).suggest().labels == named) > 0.99
    model = model_of(CORPUS, ANSWERS, named)
    assert np.mean(model.suggest().labels[TRUTH == 0] == 0) > 0.5
    assert accuracy(model, TRUTH) > 0.9


def test_correcting_a_few_spans_leaves_the_other_names_standing():
    wrong = np.flatnonzero(TRUTH == 0)
    named = np.where(TRUTH == 0, 1, TRUTH).astype(np.int32)
    labels = model_of(CORPUS, only(TRUTH, wrong[:40]), named).suggest().labels
    assert np.mean((labels == TRUTH)[TRUTH > 1]) > 0.9


@pytest.mark.parametrize("length", [15, 150])
def test_the_length_of_actions_is_learned(length):
    embedding, truth = generate(moments=50 * length, length=length, noise=5)
    model = model_of(corpus_of(embedding), only(truth, np.arange(0, len(truth), length // 2)))
    assert length / 3 < model.action_length < 3 * length
    assert changes(model.suggest().labels) < 1.2 * changes(truth)


def test_useless_names_lose_their_trust():
    model = model_of(CORPUS, ANSWERS, named=(TRUTH + 1) % 5)
    assert model.regression.trust < 0.2
    assert accuracy(model, TRUTH) > accuracy(model_of(CORPUS, ANSWERS), TRUTH) - 0.02


def test_exemplars_label_other_footage_and_keep_learning():
    carried = Evidence.of(np.where(TRUTH < 4, TRUTH, NONE).astype(np.int32), CORPUS).exemplars(CORPUS)
    embedding, truth = generate(seed=1)
    corpus = corpus_of(embedding)
    assert np.mean((model_of(corpus, carried=carried).suggest().labels == truth)[truth < 4]) > 0.9
    drawn = only(truth, np.flatnonzero(truth == 4)[:40])
    assert accuracy(model_of(corpus, drawn, carried=carried), truth) > 0.88


def test_hours_of_spans_do_not_drown_a_rare_class():
    embedding, truth = generate(moments=3 * BLOCK, classes=4, noise=1)
    rare = np.isin(np.arange(len(truth)) // 12, [100, 700, 1900])
    embedding[rare], truth[rare] = np.random.default_rng(5).normal(size=(36, 24)) + 1.5, 4
    model = model_of(corpus_of(embedding), only(truth, np.arange(2 * BLOCK)))
    assert len(model.evidence.rows) < BLOCK
    labels = model.suggest().labels
    assert np.mean((labels == truth)[2 * BLOCK :]) > 0.95
    assert np.mean(labels[1900 * 12 : 1901 * 12] == 4) > 0.6


@pytest.mark.parametrize("moments", [1, 2, 40])
def test_tiny_and_featureless_footage(moments):
    corpus = corpus_of(np.ones((moments, 8), "f2"), videos=1)
    truth = np.arange(moments, dtype=np.int32) // 20
    assert accuracy(model_of(corpus, answered(corpus, truth, min(moments, 12))), truth) > 0.9
