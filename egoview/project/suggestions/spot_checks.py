"""The model's probabilities at the spot checks and over all unchecked time, by which a time budget is corrected."""

import numpy as np

from egoview.assist import NONE, SuggestionModel
from egoview.assist.arrays import Rows
from egoview.assist.corpus import BLOCK
from egoview.assist.estimate import FOLDS, unreached_share
from egoview.project.snapshot import Snapshot
from egoview.project.suggestions.advice import Advice
from egoview.project.suggestions.marks import classes_at
from egoview.reports.correction import FEWEST_CHECKS, SKIPPED, Floats, SpotChecks


def spot_checks(advice: Advice, state: Snapshot) -> SpotChecks:
    """Cross-fitted: a fold's model predicts at its own checks, and over all the time in proportion to their number.

    A check that now lies in checked time is left out, since that time is counted exactly.
    """
    moments, track = advice.analysis.moments, advice.track
    numbers = {label.name: number for number, label in enumerate(track.with_nothing)}
    seconds = (moments.end - moments.start) * advice.analysis.visible
    for video in state.videos:
        own = moments.rows(video.name)
        if own.stop:
            seconds[own] *= classes_at(moments, own, state.lane(video.name, track.name, "checked"), numbers) == NONE
    drawn = advice.checks(state.answers)
    checks = {row: check for row, check in drawn.items() if seconds[row]}
    rows, unchecked = np.array(list(checks), np.intp), np.flatnonzero(seconds)
    answers = np.array([numbers.get(check.label or "", SKIPPED) for check in checks.values()], np.intp)
    answers = np.where(advice.marks.said[rows] == NONE, answers, advice.marks.said[rows])

    probabilities, sums = np.zeros((len(rows), len(numbers))), np.zeros((len(moments.videos), len(numbers)))
    unreached = 0.0
    if len(rows) >= FEWEST_CHECKS:
        # In the order of drawing, so that each fold is a random sample by itself.
        for fold in (np.arange(first, len(rows), FOLDS) for first in range(FOLDS)):
            model = advice.model.without(rows[fold])
            for block in np.split(unchecked, range(BLOCK, len(unchecked), BLOCK)):
                chances, here = _probabilities(model, block, len(numbers)), fold[np.isin(rows[fold], block)]
                probabilities[here] = chances[block.searchsorted(rows[here])]
                np.add.at(sums, moments.video[block], chances * (seconds[block, None] * len(fold) / len(rows)))
        unreached = unreached_share(rows, seconds, advice.missed(drawn, state.answers))
    totals = np.bincount(moments.video, seconds, len(moments.videos))
    expected = {video: own / total for video, own, total in zip(moments.videos, sums, totals, strict=True) if total}
    videos = [check.video for check in checks.values()]
    return SpotChecks(list(numbers), expected, videos, answers, probabilities, unreached)


def _probabilities(model: SuggestionModel, rows: Rows, classes: int) -> Floats:
    """(rows, classes), each row summing to 1. A model without evidence gives all the time no label."""
    chances = np.zeros((len(rows), classes))
    chances[:, 0] = 1e-12
    chances[:, model.classes] += model.chances_at(rows)
    chances /= chances.sum(axis=1, keepdims=True)
    return chances
