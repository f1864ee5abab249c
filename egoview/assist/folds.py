"""Splitting labelled moments into folds for cross-validation, so that a fold is as unseen as the footage to come."""

import numpy as np

from egoview.assist.arrays import Rows
from egoview.assist.corpus import Corpus
from egoview.assist.evidence import NONE, Evidence

_FOLDS = 3
_MOST_SHIFT = 0.75
"""How far a cut may move to fall between two videos, as a share of a fold."""


def folds_in_time(corpus: Corpus, rows: Rows) -> Rows:
    """The fold of each of these ascending rows. Folds are unbroken, and hold whole videos where their sizes allow."""
    size = len(rows) / _FOLDS
    cuts = size * np.arange(1, _FOLDS)
    if len(between := np.flatnonzero(np.diff(corpus.video_of(rows))) + 1):
        nearest = between[np.abs(between - cuts[:, None]).argmin(axis=1)]
        cuts = np.where(np.abs(nearest - cuts) < _MOST_SHIFT * size, nearest, cuts)
    return np.unique(np.searchsorted(np.sort(cuts), np.arange(len(rows)), side="right"), return_inverse=True)[1]


def folds_of(corpus: Corpus, evidence: Evidence) -> Rows:
    """(moments,): the fold of each labelled moment, and NONE elsewhere.

    Where every video has answers and nothing else, a suggestion has answers around it, and so do those of a fold.
    """
    rows = np.flatnonzero((evidence.labels != NONE) & corpus.visible)
    folds = np.full(len(corpus), NONE, np.intp)
    if evidence.drawn.any() or evidence.in_untouched_video(corpus, corpus.rows).any():
        folds[rows] = folds_in_time(corpus, rows)
    else:
        folds[rows] = np.searchsorted(evidence.last, rows) % _FOLDS
    return folds
