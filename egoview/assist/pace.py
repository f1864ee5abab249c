"""How long actions last, judged from the evidence itself."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Classes, Floats
from egoview.assist.corpus import Corpus
from egoview.assist.evidence import Evidence

_LENGTHS = np.geomspace(5, 1000, 30)
_CLASS_SPREAD = 0.7


def action_lengths(corpus: Corpus, said: Evidence, classes: Classes) -> Floats:
    """The mean length in moments of each class's actions, and last, of a class without evidence.

    The classes' lengths are taken to lie around a common one, and that around two splices.
    """
    logs = np.log(_LENGTHS)
    evidence = np.zeros((len(classes) + 1, len(logs)))
    np.add.at(evidence, np.searchsorted(classes, said.labels[said.first]), _log_likelihoods(corpus, said))
    likelihood = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    near = _summing_to_one(np.exp(-0.5 * ((logs[:, None] - logs) / _CLASS_SPREAD) ** 2))
    common = np.log(likelihood @ near.T).sum(axis=0) - 0.5 * (logs - np.log(2 * corpus.splice)) ** 2
    own = _summing_to_one(likelihood * (np.exp(common - common.max()) @ near))
    lengths: Floats = np.exp(own @ logs).astype(np.float32)
    return lengths


def _log_likelihoods(corpus: Corpus, said: Evidence) -> NDArray[Any]:
    """(runs, lengths). A span is one whole action. An answer that the next agrees with speaks for a long one."""
    likelihoods = -np.log(_LENGTHS) - (said.last - said.first + 1)[:, None] / _LENGTHS
    likelihoods[~said.drawn] = 0
    answers = np.flatnonzero(~said.drawn[:-1])
    own, following = said.last[answers], said.first[answers + 1]
    counts = np.bincount(said.labels[said.first])
    shares = (counts[said.labels[following]] + 1) / (counts.sum() + np.count_nonzero(counts) + 1)
    # Questions seek out changes, and so meet them about twice as often as chance would.
    lasting = np.exp(-2 * (following - own) / _LENGTHS[:, None])
    lasting *= corpus.stretch_of(own) == corpus.stretch_of(following)
    likelihoods[answers] = np.log(lasting * (said.labels[own] == said.labels[following]) + (1 - lasting) * shares).T
    return np.asarray(likelihoods)


def _summing_to_one(weights: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
