"""Scores of labels and clusters against true labels, and of two coders against each other."""

from egoview.evaluation.authors import AuthorsScores, SpliceAccuracy, score_authors_protocol
from egoview.evaluation.coders import Agreement, Disagreement, compare_coders
from egoview.evaluation.matching import Confusion, Matching, confusion, match
from egoview.evaluation.pictures import draw_confusion, draw_strips
from egoview.evaluation.scores import (
    ClusterScores,
    LabelScores,
    name_clusters,
    score_clusters,
    score_equal_split,
    score_labels,
)
from egoview.evaluation.steps import RATE, Steps, guess_steps, truth_steps

__all__ = [
    "RATE",
    "Agreement",
    "AuthorsScores",
    "ClusterScores",
    "Confusion",
    "Disagreement",
    "LabelScores",
    "Matching",
    "SpliceAccuracy",
    "Steps",
    "compare_coders",
    "confusion",
    "draw_confusion",
    "draw_strips",
    "guess_steps",
    "match",
    "name_clusters",
    "score_authors_protocol",
    "score_clusters",
    "score_equal_split",
    "score_labels",
    "truth_steps",
]
