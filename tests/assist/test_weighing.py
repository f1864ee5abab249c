import numpy as np
import pytest

from egoview.assist import Corpus, Evidence, SuggestionModel, WeakLabels, weigh_views
from tests.assist.codes import accuracy, generate, only, unlabelled

GENERATED = {name: generate(seed=seed, noise=1) for seed, name in enumerate(("action", "camera", "scene"))}
VIEWS = {name: codes for name, (codes, _) in GENERATED.items()}
CORPUS = Corpus(VIEWS["action"], np.arange(4) * 500, np.arange(3), np.ones(1500, bool), 10, VIEWS)
ROWS = np.arange(25, 1500, 50)


def fitted(said, named=None):
    evidence, weak = Evidence.of(said, CORPUS), WeakLabels(CORPUS, unlabelled(CORPUS) if named is None else named)
    return SuggestionModel(weigh_views(CORPUS, evidence, weak.exemplars), evidence, weak)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("given", ["answers", "spans", "names"])
def test_the_view_that_explains_the_labels_gets_the_weight(view, given):
    truth = GENERATED[view][1]
    labels = only(truth, ROWS if given == "answers" else np.arange(500))
    model = fitted(unlabelled(CORPUS), labels) if given == "names" else fitted(labels)
    assert model.corpus.weights[view] > 0.5
    assert model.regression.time_weight < 0.05
    assert accuracy(model, truth) > 0.85


def test_labels_that_no_view_explains_are_copied_from_the_nearest_answer():
    truth = generate(seed=5, classes=3, length=120)[1]
    nearest = truth[ROWS][np.arange(1500) // 50]
    model = fitted(only(truth, ROWS))
    assert model.regression.time_weight > 0.3
    assert accuracy(model, truth) > np.mean(nearest == truth) - 0.02
