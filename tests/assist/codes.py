"""Generated embeddings whose true classes are known."""

import numpy as np

from egoview.assist import NONE, Corpus, Evidence, SuggestionModel, WeakLabels, best_question

NO_ROWS = np.zeros(0, np.intp)


def generate(moments=1500, classes=5, length=15, noise=1.5, seed=0, width=24):
    """(embedding, true classes). A class looks the same under every seed."""
    random = np.random.default_rng(seed)
    lengths = random.integers(length // 2, length * 3 // 2, moments)
    truth = np.repeat(np.cumsum(random.integers(1, classes, moments)) % classes, lengths)[:moments].astype(np.int32)
    centres = np.random.default_rng(classes).normal(size=(classes, width))
    return (centres[truth] + noise * random.normal(size=(moments, width))).astype(np.float16), truth


def corpus_of(embedding, videos=3, visible=None):
    bounds = np.linspace(0, len(embedding), videos + 1).astype(np.intp)
    visible = np.ones(len(embedding), bool) if visible is None else visible
    return Corpus(embedding, bounds, np.arange(videos), visible, splice=10)


def unlabelled(corpus):
    return np.full(len(corpus), NONE, np.int32)


def only(truth, rows):
    labels = np.full(len(truth), NONE, np.int32)
    labels[rows] = truth[rows]
    return labels


def model_of(corpus, said=None, named=None, carried=None):
    said, named = (unlabelled(corpus) if labels is None else labels for labels in (said, named))
    return SuggestionModel(corpus, Evidence.of(said, corpus), WeakLabels(corpus, named, carried))


def answered(corpus, truth, count, named=None):
    """What has been said after that many of the model's own questions."""
    said = unlabelled(corpus)
    for _ in range(count):
        row = best_question(model_of(corpus, said, named), corpus.visible & (said == NONE), NO_ROWS, seed=0)
        said[row] = truth[row]
    return said


def accuracy(model, truth):
    return np.mean(model.suggest().labels == truth)
