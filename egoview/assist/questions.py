"""Which moment to ask about."""

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Floats, Mask, Rows
from egoview.assist.corpus import Corpus
from egoview.assist.model import SuggestionModel
from egoview.numerics import evenly_spaced

_CANDIDATES = 96
_MOST_COMPARED = 512
_BOLDNESS = 0.25
"""Questions look at the chain with weaker scores, since the classifier's errors last for whole actions."""
_MARGIN_SCALE = 0.25
_TEACHING = 3.0
"""What removing a unit of the scores' variance is worth, against settling one moment in the chain."""
_EXPLORING = 0.1
"""The same for each moment to the nearest label: a long gap can hide an action that nothing points to."""


def best_question(model: SuggestionModel, askable: Mask, skipped: Rows, seed: int) -> int | None:
    """The row whose answer should help most, among the askable ones. None if there are none.

    An answer helps twice: it settles the time around it, and it teaches the classifier about like moments elsewhere.
    """
    corpus, pool = model.corpus, np.flatnonzero(askable)
    if not len(pool):
        return None
    random = np.random.default_rng([seed, len(pool)])
    centres = random.choice(pool, model.windows)
    rows = model.neighbourhood(centres)
    likeness = corpus.likeness(rows)
    scores = model.regression.scores(rows, likeness)
    worth = askable[rows].astype(np.float32)
    if len(skipped):
        worth *= _answerable(corpus, rows, model.said.rows, skipped)
    doubt = worth * _closeness(scores)

    eligible = askable[rows]
    if len(rows) < len(corpus.rows):
        # At a window's edge the chain cannot see the answers beyond it.
        eligible &= np.isin(rows, corpus.around(centres, model.reach))
    chain = model.chain(rows, _BOLDNESS * scores)
    unsettled = 1.0001 - chain.posterior[:, :-1].max(axis=1, initial=0)
    gaps = np.minimum(model.said.distance(rows), 2 * model.action).astype(np.float32)
    candidates = _draw(np.flatnonzero(eligible), (gaps * np.sqrt(doubt * worth * unsettled))[eligible], random)
    nearby = chain.clarification(candidates, worth, model.reach // 2)
    elsewhere = len(corpus.rows) / len(rows) * doubt @ model.regression.influence(likeness[candidates], likeness)
    gains = nearby + _TEACHING * elsewhere + _EXPLORING * (worth * gaps)[candidates]
    return int(rows[candidates[gains.argmax()]])


def spot_check(askable: Mask, seed: int) -> tuple[int, float] | None:
    """A row drawn uniformly from the askable ones, and a place within it from 0 to 1. None if there are none.

    One seed shuffles the rows once, so a check stays the next until it is no longer askable.
    """
    if not askable.any():
        return None
    row = int(np.where(askable, _turns(len(askable), seed), 2).argmin())
    return row, check_place(row, seed)


def check_place(row: int, seed: int) -> float:
    return np.random.default_rng([seed, row, 1]).random()


def missed_checks(askable: Mask, checked: Rows, seed: int) -> int:
    """How many askable rows `spot_check` passed over on its way to the checked ones, as they were not askable then."""
    turns = _turns(len(askable), seed)
    return int(np.count_nonzero(turns[askable] < turns[checked].max()))


def _turns(count: int, seed: int) -> NDArray[np.float64]:
    return np.random.default_rng(seed).random(count)


def _closeness(scores: Floats) -> Floats:
    """1 where the two best classes tie or nothing is known, and less as one of them leads."""
    second, best = np.partition(np.pad(scores, ((0, 0), (0, 2))), -2, axis=1)[:, -2:].T
    closeness: Floats = np.exp((second - best) / _MARGIN_SCALE)
    return closeness


def _answerable(corpus: Corpus, rows: Rows, said: Rows, skipped: Rows) -> Floats:
    """Below 1 where a moment is more like a skipped one than like any that the user could name."""
    points = corpus.points(rows)
    to_said, to_skipped = (
        1.01 - (points @ corpus.points(known[evenly_spaced(len(known), _MOST_COMPARED)]).T).max(axis=1, initial=0)
        for known in (said, skipped)
    )
    answerable: Floats = np.minimum(to_skipped / to_said, 1) ** 4
    return answerable


def _draw(places: Rows, weights: Floats, random: np.random.Generator) -> Rows:
    """A weighted sample without replacement."""
    keys = random.exponential(size=len(places)) / (weights + 1e-12)
    return places[np.argsort(keys)[:_CANDIDATES]]
