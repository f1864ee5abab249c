from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.metrics import adjusted_rand_score

from egoview.clip import STEPS_PER_MOMENT
from egoview.cluster import fit_clusters
from egoview.errors import Cancelled, InputError, ProjectError
from egoview.learn import make_model
from egoview.options import Options
from egoview.progress import ignore_tick
from tests.learn.footage import ACTIONS, acted, black, cut

QUICK = Options(schedule=0.02)
PAPER = Options(method="paper", schedule=0.2)


def small_model(options):
    model = make_model(options, "cpu")
    model.ensemble = replace(model.ensemble, learners=6 if options.method == "default" else 2)
    return model


def analyse(options, clips, tick=ignore_tick):
    model = small_model(options)
    model.fit_frames(clips, tick)
    codes = [model.encode_frames(clip) for clip in clips]
    model.fit_sequences(codes, tick)
    return model, codes, np.concatenate([model.embed([own]) for own in codes])


def rows_per_moment(model):
    return STEPS_PER_MOMENT if model.options.method == "paper" else 1


def cluster(embedding, truths, options):
    bounds = np.cumsum([0, *map(len, truths)])
    return fit_clusters(embedding, bounds, options, ignore_tick).labels(ACTIONS)


@pytest.fixture(scope="module")
def videos():
    orders = [(0, 1, 2, 1, 0, 2), (2, 0, 1, 0, 2, 1), (1, 2, 0, 2, 1, 0)]
    return tuple(zip(*(acted(order, seed) for seed, order in enumerate(orders)), strict=True))


@pytest.fixture(scope="module")
def default(videos):
    return analyse(Options(schedule=0.5), videos[0])


@pytest.fixture(scope="module")
def paper(videos):
    return analyse(PAPER, videos[0][:1])


@pytest.fixture(params=["default", "paper"])
def trained(request):
    return request.getfixturevalue(request.param)


def test_default_clusters_follow_actions_across_scenery(videos, default):
    assert adjusted_rand_score(np.concatenate(videos[1]), cluster(default[2], videos[1], Options())) > 0.9


def test_videos_of_one_action_each_keep_their_action():
    clips, truths = zip(*(acted([seed % ACTIONS] * 2, seed) for seed in range(9)), strict=True)
    embedding = analyse(Options(schedule=0.3), clips)[2]
    assert adjusted_rand_score(np.concatenate(truths), cluster(embedding, truths, Options())) > 0.9


def test_the_paper_gives_each_splice_one_row_that_tells_its_action(videos, paper):
    splices = paper[2].reshape(-1, 10, paper[2].shape[1])
    assert (splices == splices[:, :1]).all()
    assert adjusted_rand_score(videos[1][0], cluster(paper[2], videos[1][:1], PAPER)) > 0.5


def test_every_learner_beats_the_mean_on_held_out_splices(trained):
    model = trained[0]
    assert len(model.losses) == 2 * model.ensemble.learners + (6 if model.options.method == "paper" else 9)
    assert [loss for loss in model.losses if not loss.held_out < loss.mean] == []


def test_a_moments_code_does_not_depend_on_how_the_footage_was_cut(videos, trained):
    model, codes, _ = trained
    part = model.encode_frames(cut(videos[0][0], 30, 45))
    assert part.dtype == np.float16
    np.testing.assert_allclose(part, codes[0][10 * rows_per_moment(model) : 15 * rows_per_moment(model)], atol=0.05)


def test_stretches_of_any_length_get_a_row_for_each_moment(trained):
    model, codes, _ = trained
    stretches = [np.tile(codes[0], (10, 1))[: moments * rows_per_moment(model)] for moments in (1, 1013, 7)]
    embedding = model.embed(stretches, ignore_tick)
    assert (len(embedding), embedding.dtype) == (1021, np.float16)
    assert np.isfinite(embedding).all()


def test_a_saved_model_gives_the_same_codes(videos, trained, tmp_path):
    model, codes, embedding = trained
    model.save(tmp_path)
    loaded = make_model(model.options, "cpu")
    loaded.load(tmp_path)
    np.testing.assert_array_equal(loaded.encode_frames(videos[0][0]), codes[0])
    np.testing.assert_array_equal(loaded.embed(codes[:1], ignore_tick), embedding[:120])
    assert loaded.losses == model.losses


def test_a_resumed_analysis_equals_an_unbroken_one_whatever_the_threads(videos, tmp_path):
    clips, before = videos[0][:1], torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        _, codes, embedding = analyse(QUICK, clips)
        torch.set_num_threads(3)
        interrupted, resumed = small_model(QUICK), small_model(QUICK)
        interrupted.fit_frames(clips, ignore_tick)
        interrupted.save(tmp_path)
        resumed.load(tmp_path)
        assert (bool(resumed._frames.parts), resumed.has_sequences) == (True, False)
        np.testing.assert_array_equal(resumed.encode_frames(clips[0]), codes[0])
        resumed.fit_sequences(codes, ignore_tick)
        np.testing.assert_array_equal(resumed.embed(codes, ignore_tick), embedding)
    finally:
        torch.set_num_threads(before)
    assert not np.array_equal(analyse(replace(QUICK, seed=1), clips)[2], embedding)


def test_a_damaged_or_foreign_model_is_refused(default, tmp_path):
    default[0].save(tmp_path)
    with pytest.raises(ProjectError, match="other settings"):
        make_model(Options(streams="flow"), "cpu").load(tmp_path)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-100])
    for folder in (tmp_path, tmp_path / "absent"):
        with pytest.raises(ProjectError, match="missing or damaged"):
            make_model(Options(), "cpu").load(folder)


@pytest.mark.parametrize(
    "options",
    [QUICK, replace(QUICK, actions="long", streams="frame"), replace(PAPER, schedule=0.005, streams="flow")],
    ids=["default", "long", "paper"],
)
@pytest.mark.parametrize("clip", [black(3), black(36, content=(0.01, 1.0))], ids=["one moment", "a sliver"])
def test_black_footage_gives_one_cluster(options, clip):
    embedding = analyse(options, [clip])[2]
    assert len(embedding) == len(clip) // 3
    assert np.isfinite(embedding).all()
    assert not cluster(embedding, [embedding], options).any()


def test_progress_rises_within_a_call_and_cancelling_leaves_the_model_untrained(videos):
    model, fractions = small_model(QUICK), []

    def tick(stage, done, total):
        fractions.append(done / total)
        if done == total:
            raise Cancelled

    with pytest.raises(Cancelled):
        model.fit_frames(videos[0][:1], tick)
    assert fractions == sorted(fractions)
    assert 0.5 in fractions
    assert not model._frames.parts


def test_the_paper_takes_no_pretrained_encoder():
    with pytest.raises(InputError, match="default method"):
        make_model(Options(method="paper", encoder="dinov2"), "cpu")
