"""Scores of labels and of clusters against true labels. All run from 0 to 1 and count steps of 1/15 s."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from egoview.evaluation.matching import Matching, confusion, f1_table, match, numbered, renamed
from egoview.evaluation.segmental import edit_score, segmental_f1
from egoview.evaluation.steps import Labels, Steps, classes_in, guess_steps, paired
from egoview.labels import Segment

Clusters = Callable[[int, Sequence[str]], Iterable[Segment]]
"""Given a number of clusters and the names of videos, clusters those videos on their own."""


@dataclass(frozen=True)
class LabelScores:
    accuracy: float
    class_recall: float
    """The mean of `recalls`."""
    f1: float
    """Frame F1, averaged over the true classes."""
    edit: float
    f1_10: float
    f1_25: float
    f1_50: float
    recalls: Mapping[str, float]


@dataclass(frozen=True)
class ClusterScores:
    per_video: float
    """Accuracy when each video is clustered alone into its true number of classes."""
    joint: float
    """Accuracy when all videos are clustered together, with one matching."""
    nmi: float
    homogeneity: float
    labels: LabelScores
    """Of the joint clusters, once named."""
    videos: Mapping[str, float]
    """Each video's accuracy when clustered alone."""
    named: Steps = field(repr=False, compare=False)
    """The joint clusters under the names of their classes, to draw."""


def score_labels(truth: Steps, guess: Steps) -> LabelScores:
    """Compare by name. Steps with no true label do not count; steps with no guess are wrong."""
    table = confusion(*paired(truth, guess))
    same = np.array([[true == guessed for guessed in table.guessed] for true in table.true])
    right = (table.counts * same).sum(axis=1)
    recalls = right / table.counts.sum(axis=1)
    f1_10, f1_25, f1_50 = segmental_f1(truth, guess, (0.1, 0.25, 0.5))
    return LabelScores(
        accuracy=float(right.sum() / table.counts.sum()),
        class_recall=float(recalls.mean()),
        f1=float(f1_table(table.counts)[same].sum() / len(table.true)),
        edit=edit_score(truth, guess),
        f1_10=f1_10,
        f1_25=f1_25,
        f1_50=f1_50,
        recalls=dict(zip(table.true, recalls.tolist(), strict=True)),
    )


def score_clusters(truth: Steps, clusters: Clusters, matching: Matching = "hungarian") -> ClusterScores:
    """Score a way of clustering. The truth gives it nothing but the number of classes."""
    return _score_clusterer(truth, lambda count, part: guess_steps(clusters(count, list(part)), part), matching)


def score_equal_split(truth: Steps, matching: Matching = "hungarian") -> ClusterScores:
    """The baseline that never looks at the video: cluster i is the i-th equal part of each one."""

    def split(count: int, part: Steps) -> Steps:
        return {video: np.arange(len(true)) * count // len(true) for video, true in part.items()}

    return _score_clusterer(truth, split, matching)


def name_clusters(truth: Steps, clusters: Steps, matching: Matching = "hungarian") -> dict[str, Labels]:
    """Give each cluster the name of its matched class."""
    names = match(*paired(truth, clusters), matching)
    return {video: renamed(clusters[video], names) for video in truth}


def _score_clusterer(truth: Steps, cluster: Callable[[int, Steps], Steps], matching: Matching) -> ClusterScores:
    from sklearn.metrics import homogeneity_completeness_v_measure

    right = {}
    for video, labels in truth.items():
        alone = {video: labels}
        true, guessed = paired(alone, name_clusters(alone, cluster(len(classes_in(alone)), alone), matching))
        right[video] = true == guessed
    joint = cluster(len(classes_in(truth)), truth)
    # With the arithmetic mean as its norm, NMI is the V-measure.
    homogeneity, _, nmi = homogeneity_completeness_v_measure(*(numbered(side)[1] for side in paired(truth, joint)))
    named = name_clusters(truth, joint, matching)
    scores = score_labels(truth, named)
    return ClusterScores(
        per_video=float(np.concatenate(list(right.values())).mean()),
        joint=scores.accuracy,
        nmi=float(nmi),
        homogeneity=float(homogeneity),
        labels=scores,
        videos={video: float(steps.mean()) for video, steps in right.items()},
        named=named,
    )
