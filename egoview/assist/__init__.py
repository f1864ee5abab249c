"""Active learning on fixed views of each moment: suggestions, questions and an estimate of accuracy.

A Gaussian process (`regression`) scores each moment, and a hidden Markov model (`hmm`) joins the scores over time.
`model` holds the two together. `weighing` chooses how much each view counts for a track, `confidence` calibrates the
probabilities on labels that are held out in `folds`, and `edges` moves the predicted edges off the grid of moments.
Time is counted in moments, the rows of the embedding, and a class is a number.
"""

from egoview.assist.corpus import Corpus
from egoview.assist.edges import EdgeFinder
from egoview.assist.estimate import Estimate, blind_suggestions, doubt_in, estimate_accuracy
from egoview.assist.evidence import NONE, Evidence, Exemplars
from egoview.assist.folds import folds_in_time
from egoview.assist.model import NetworkOutput, Predictions, SuggestionModel
from egoview.assist.questions import best_question, check_place, missed_checks, spot_check
from egoview.assist.regression import WeakLabels
from egoview.assist.similar import similar_moments
from egoview.assist.weighing import weigh_views

__all__ = [
    "NONE",
    "Corpus",
    "EdgeFinder",
    "Estimate",
    "Evidence",
    "Exemplars",
    "NetworkOutput",
    "Predictions",
    "SuggestionModel",
    "WeakLabels",
    "best_question",
    "blind_suggestions",
    "check_place",
    "doubt_in",
    "estimate_accuracy",
    "folds_in_time",
    "missed_checks",
    "similar_moments",
    "spot_check",
    "weigh_views",
]
