"""Scores of labels and clusters against true labels, and of two coders against each other."""

from egoview.evaluation.authors import AuthorsScores, score_authors_protocol
from egoview.evaluation.coders import TOLERANCE, Agreement, Disagreement, compare_coders
from egoview.evaluation.matching import Matching, match
from egoview.evaluation.scores import ClusterScores, LabelScores, score_clusters, score_equal_split, score_labels
from egoview.evaluation.steps import Steps, guess_steps, truth_steps

__all__ = [
    "TOLERANCE",
    "Agreement",
    "AuthorsScores",
    "ClusterScores",
    "Disagreement",
    "LabelScores",
    "Matching",
    "Steps",
    "compare_coders",
    "guess_steps",
    "match",
    "score_authors_protocol",
    "score_clusters",
    "score_equal_split",
    "score_labels",
    "truth_steps",
]
