"""Active learning: the next question, by expected reduction of uncertainty, and spot checks, by uniform sampling."""

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Floats, Mask, Rows
from egoview.assist.corpus import Corpus
from egoview.assist.model import SuggestionModel
from egoview.numerics import evenly_spaced

# Bounds on time and memory, set by hand.
_CANDIDATES = 96
_MOST_COMPARED = 512
# Set by hand, guided by scores on the gtea, suturing and kth sets.
_SCORE_SCALE = 0.25
"""Questions weaken the HMM's emissions by this factor, since the classifier's errors last for whole actions."""
_MARGIN_SCALE = 0.25
"""The lead of the best score over the second at which a moment's doubt falls to 1/e."""
_VARIANCE_WEIGHT = 3.0
"""The gain for each unit of score variance removed, where settling one moment in the HMM gains 1."""
_GAP_WEIGHT = 0.1
"""The gain for each moment of distance from the nearest label, since a long gap can hide a short action."""
_NEW_VIDEO_GAIN = 1.5
"""Scales the gain in a video without any label, where the classifier errs more than its variance says."""


def best_question(model: SuggestionModel, askable: Mask, skipped: Rows, seed: int) -> int | None:
    """The row whose answer should help most, among the askable ones. None if there are none.

    An answer helps twice: it settles the time around it, and it teaches the classifier about similar moments elsewhere.
    """
    corpus, pool = model.corpus, np.flatnonzero(askable)
    if not len(pool):
        return None
    random = np.random.default_rng([seed, len(pool)])
    centres = random.choice(pool, model.windows)
    if 0 < len(new := pool[model.evidence.in_untouched_video(corpus, pool)]) < len(pool) / 2:
        # A short new video would seldom be in a sample of a long archive.
        centres[::2] = random.choice(new, len(centres[::2]))
    rows = model.neighbourhood(centres)
    kernel = corpus.kernel(rows)
    scores = model.regression.scores(rows, kernel)
    worth = askable[rows].astype(np.float32)
    if len(skipped):
        worth *= _answerable(corpus, rows, model.evidence.rows, skipped)
    doubt = worth * _margin_doubt(scores)

    eligible = askable[rows]
    if len(rows) < len(corpus.rows):
        # At a window's edge the HMM cannot see the answers beyond it.
        eligible &= np.isin(rows, corpus.around(centres, model.reach))
    hmm = model.hmm(rows, _SCORE_SCALE * scores)
    unsettled = 1.0001 - hmm.posterior[:, :-1].max(axis=1, initial=0)
    gaps = np.minimum(model.evidence.distance(corpus, rows), 2 * model.action_length).astype(np.float32)
    candidates = _draw(np.flatnonzero(eligible), (gaps * np.sqrt(doubt * worth * unsettled))[eligible], random)
    nearby = hmm.expected_gain(candidates, worth, model.reach // 2)
    elsewhere = len(corpus.rows) / len(rows) * doubt @ model.regression.influence(kernel[candidates], kernel)
    gains = nearby + _VARIANCE_WEIGHT * elsewhere + _GAP_WEIGHT * (worth * gaps)[candidates]
    gains *= np.where(model.evidence.in_untouched_video(corpus, rows[candidates]), _NEW_VIDEO_GAIN, 1)
    return int(rows[candidates[gains.argmax()]])


def spot_check(askable: Mask, seed: int) -> tuple[int, float] | None:
    """A row drawn uniformly from the askable ones, and a place within it from 0 to 1. None if there are none.

    One seed shuffles the rows once, so the same check is offered until it is no longer askable.
    """
    if not askable.any():
        return None
    row = int(np.where(askable, _priorities(len(askable), seed), 2).argmin())
    return row, check_place(row, seed)


def check_place(row: int, seed: int) -> float:
    return np.random.default_rng([seed, row, 1]).random()


def missed_checks(askable: Mask, checked: Rows, seed: int) -> int:
    """How many askable rows `spot_check` passed over on its way to the checked ones, as they were not askable then."""
    priorities = _priorities(len(askable), seed)
    return int(np.count_nonzero(priorities[askable] < priorities[checked].max()))


def _priorities(count: int, seed: int) -> NDArray[np.float64]:
    return np.random.default_rng(seed).random(count)


def _margin_doubt(scores: Floats) -> Floats:
    """Margin uncertainty: 1 where the two best classes tie or nothing is known, and less as one of them leads."""
    second, best = np.partition(np.pad(scores, ((0, 0), (0, 2))), -2, axis=1)[:, -2:].T
    return np.asarray(np.exp((second - best) / _MARGIN_SCALE))


def _answerable(corpus: Corpus, rows: Rows, labelled: Rows, skipped: Rows) -> Floats:
    """Below 1 where a moment is more like a skipped one than like any that the user could name."""
    points = corpus.points(rows)
    to_labelled, to_skipped = (
        1.01 - (points @ corpus.points(known[evenly_spaced(len(known), _MOST_COMPARED)]).T).max(axis=1, initial=0)
        for known in (labelled, skipped)
    )
    return np.asarray(np.minimum(to_skipped / to_labelled, 1) ** 4)


def _draw(places: Rows, weights: Floats, random: np.random.Generator) -> Rows:
    """A weighted sample without replacement, by the exponential keys of Efraimidis and Spirakis."""
    keys = random.exponential(size=len(places)) / (weights + 1e-12)
    return places[np.argsort(keys)[:_CANDIDATES]]
