"""Each class's mean action length: a hierarchical Bayesian model of exponential durations, solved on a grid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Classes, Floats
from egoview.assist.corpus import Corpus
from egoview.assist.evidence import Evidence

# Set by hand, guided by scores on the gtea, suturing and kth sets.
_LENGTHS = np.geomspace(5, 1000, 30)
"""The grid of mean lengths, in moments."""
_CLASS_SPREAD = 0.7
"""The standard deviation of log length between classes."""


def action_lengths(corpus: Corpus, evidence: Evidence, classes: Classes) -> Floats:
    """The mean length in moments of each class's actions, and last, of a class without evidence.

    Their prior is log-normal around a common length, whose own prior is log-normal around two splices.
    """
    logs = np.log(_LENGTHS)
    totals = np.zeros((len(classes) + 1, len(logs)))
    np.add.at(totals, np.searchsorted(classes, evidence.labels[evidence.first]), _log_likelihoods(corpus, evidence))
    likelihood = np.exp(totals - totals.max(axis=1, keepdims=True))
    near = _summing_to_one(np.exp(-0.5 * ((logs[:, None] - logs) / _CLASS_SPREAD) ** 2))
    common = np.log(likelihood @ near.T).sum(axis=0) - 0.5 * (logs - np.log(2 * corpus.splice)) ** 2
    own = _summing_to_one(likelihood * (np.exp(common - common.max()) @ near))
    return np.asarray(np.exp(own @ logs), np.float32)


def _log_likelihoods(corpus: Corpus, evidence: Evidence) -> NDArray[Any]:
    """(runs, lengths). A span is one whole action. Two answers in a row that agree are evidence for long actions."""
    likelihoods = -np.log(_LENGTHS) - (evidence.last - evidence.first + 1)[:, None] / _LENGTHS
    likelihoods[~evidence.drawn] = 0
    answers = np.flatnonzero(~evidence.drawn[:-1])
    own, following = evidence.last[answers], evidence.first[answers + 1]
    counts = np.bincount(evidence.labels[evidence.first])
    shares = (counts[evidence.labels[following]] + 1) / (counts.sum() + np.count_nonzero(counts) + 1)
    # Questions seek out changes, and so meet them about twice as often as chance would.
    lasting = np.exp(-2 * (following - own) / _LENGTHS[:, None])
    lasting *= corpus.stretch_of(own) == corpus.stretch_of(following)
    likelihoods[answers] = np.log(
        lasting * (evidence.labels[own] == evidence.labels[following]) + (1 - lasting) * shares
    ).T
    return np.asarray(likelihoods)


def _summing_to_one(weights: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
