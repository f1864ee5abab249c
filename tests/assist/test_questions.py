import numpy as np
from scipy.stats import chisquare

from egoview.assist import NONE, best_question, similar_moments, spot_check
from egoview.assist.corpus import BLOCK
from tests.assist.codes import NO_ROWS, accuracy, answered, corpus_of, generate, model_of, only

EMBEDDING, TRUTH = generate(classes=8)
CORPUS = corpus_of(EMBEDDING)


def test_the_first_questions_find_every_class():
    assert set(answered(CORPUS, TRUTH, 20)) == {NONE, *range(8)}


def test_chosen_questions_teach_more_than_random_ones():
    random = np.random.default_rng(0)
    drawn = [accuracy(model_of(CORPUS, only(TRUTH, random.choice(len(TRUTH), 40))), TRUTH) for _ in range(5)]
    assert accuracy(model_of(CORPUS, answered(CORPUS, TRUTH, 40)), TRUTH) > np.mean(drawn) + 0.03


def test_the_next_question_goes_to_a_short_new_video_in_a_long_archive():
    embedding, truth = generate(moments=6 * BLOCK, length=60)
    corpus = corpus_of(embedding, videos=120)
    said = only(truth, np.arange(0, len(truth), 150))
    new = corpus.video_of(corpus.rows) == 70
    said[new] = NONE
    assert all(new[best_question(model_of(corpus, said), said == NONE, NO_ROWS, seed)] for seed in range(5))


def test_the_next_question_goes_to_footage_unlike_anything_labelled():
    embedding, said = EMBEDDING.copy(), only(TRUTH, np.arange(0, len(TRUTH), 30))
    embedding[695:715] = np.random.default_rng(1).normal(size=24) * 2
    assert 695 <= best_question(model_of(corpus_of(embedding), said), said == NONE, NO_ROWS, seed=0) < 715


def test_only_askable_moments_are_asked_even_in_long_footage():
    embedding, truth = generate(moments=2 * BLOCK)
    model, askable = model_of(corpus_of(embedding), only(truth, [5, 900, 9000])), np.zeros(2 * BLOCK, bool)
    askable[[0, 6, 12_000, 2 * BLOCK - 1]] = True
    while askable.any():
        row = best_question(model, askable, NO_ROWS, seed=0)
        assert askable[row]
        askable[row] = False
    assert best_question(model, askable, NO_ROWS, seed=0) is None
    assert spot_check(askable, seed=0) is None


def test_skipping_steers_away_from_like_moments():
    embedding, truth = generate(noise=0.3)
    corpus = corpus_of(embedding)
    said, skipped = only(truth, []), []
    for _ in range(20):
        askable = (said == NONE) & ~np.isin(np.arange(len(truth)), skipped)
        row = best_question(model_of(corpus, said), askable, np.array(skipped, np.intp), seed=0)
        if truth[row] == 0:
            skipped.append(row)
        else:
            said[row] = truth[row]
    assert 1 <= len(skipped) <= 6


def test_spot_checks_are_uniform_over_the_askable_moments():
    askable = np.arange(30) % 3 > 0
    rows, places = zip(*(spot_check(askable, seed) for seed in range(2000)), strict=True)
    counts = np.bincount(rows, minlength=30)
    assert not counts[~askable].any()
    assert chisquare(counts[askable]).pvalue > 0.01
    assert chisquare(np.histogram(places, 10, (0, 1))[0]).pvalue > 0.01


def test_similar_moments_are_alike_spread_out_and_from_every_video():
    visible = np.arange(len(TRUTH)) >= 200
    found = np.array(similar_moments(corpus_of(EMBEDDING, visible=visible), 700, 8))
    assert len(found) == 8
    assert np.mean(TRUTH[found] == TRUTH[700]) >= 0.75
    assert visible[found].all()
    assert set(found // 500) == {0, 1, 2}
    assert np.diff(np.sort([700, *found[found // 500 == 1]])).min() > 10


def test_short_footage_has_fewer_similar_moments_than_asked_for():
    assert 1 <= len(similar_moments(corpus_of(EMBEDDING[:30], videos=1), 0, 60)) <= 2
