"""The protocol behind the paper's tables. It lets the true labels pick a k-means run, so its scores are optimistic."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egoview.errors import InputError
from egoview.evaluation.matching import confusion, f1_table, greedy_pairs
from egoview.evaluation.steps import RATE, UNLABELLED, Labels, Steps

RUNS = 400
"""As in the code that the paper's authors published."""

ClusterRun = Callable[[str, int, int], NDArray[np.integer]]
"""Given a video, a number of clusters and a seed, returns the cluster of each of that video's splices."""


@dataclass(frozen=True)
class SpliceAccuracy:
    label_assisted: float
    """Of the run with the best F1 against the truth."""
    label_free: float
    """The mean of all runs."""


@dataclass(frozen=True)
class AuthorsScores:
    """Averages over videos, and each video's own figures."""

    label_assisted: float
    label_free: float
    videos: Mapping[str, SpliceAccuracy]


def score_authors_protocol(
    truth: Steps, splices: Mapping[str, NDArray[np.float64]], run: ClusterRun, runs: int = RUNS
) -> AuthorsScores:
    """Cluster each video alone `runs` times, into as many clusters as its splices have classes; match greedily.

    `splices` holds each video's (n, 2) starts and ends in seconds. A splice's class is its most common label.
    """
    videos = {video: _score_video(video, splice_labels(truth[video], splices[video]), run, runs) for video in truth}
    return AuthorsScores(
        label_assisted=float(np.mean([scores.label_assisted for scores in videos.values()])),
        label_free=float(np.mean([scores.label_free for scores in videos.values()])),
        videos=videos,
    )


def splice_labels(labels: Labels, splices: NDArray[np.float64]) -> Labels:
    """The most common label within each of the (n, 2) spans."""
    votes = (Counter(labels[start:end].tolist()) for start, end in np.rint(splices * RATE).astype(int))
    return np.array([vote.most_common(1)[0][0] if vote else UNLABELLED for vote in votes], dtype=object)


def _score_video(video: str, true: Labels, run: ClusterRun, runs: int) -> SpliceAccuracy:
    known = true != UNLABELLED
    if not known.any():
        raise InputError(f"No splice of {video} has a true label.")
    count = len(set(true[known]))
    f1, accuracy = np.empty((2, runs))
    for seed in range(runs):
        counts = confusion(true[known], run(video, count, seed)[known]).counts
        pairs = greedy_pairs(counts)
        f1[seed] = f1_table(counts)[pairs].sum() / count
        accuracy[seed] = counts[pairs].sum() / counts.sum()
    return SpliceAccuracy(label_assisted=float(accuracy[f1.argmax()]), label_free=float(accuracy.mean()))
