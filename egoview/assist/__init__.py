"""Suggestions, questions and an estimate of accuracy, from an embedding and what the user has said."""

from egoview.assist.corpus import Corpus
from egoview.assist.estimate import Estimate, blind_suggestions, doubt_in, estimate_accuracy
from egoview.assist.evidence import NONE, Evidence, Exemplars
from egoview.assist.model import Predictions, SuggestionModel
from egoview.assist.questions import best_question, check_place, missed_checks, spot_check
from egoview.assist.regression import WeakLabels
from egoview.assist.similar import similar_moments

__all__ = [
    "NONE",
    "Corpus",
    "Estimate",
    "Evidence",
    "Exemplars",
    "Predictions",
    "SuggestionModel",
    "WeakLabels",
    "best_question",
    "blind_suggestions",
    "check_place",
    "doubt_in",
    "estimate_accuracy",
    "missed_checks",
    "similar_moments",
    "spot_check",
]
