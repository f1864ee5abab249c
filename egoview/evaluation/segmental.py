"""The segmental scores of MS-TCN (Abu Farha and Gall, 2019), here from 0 to 1."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from egoview.evaluation.steps import UNLABELLED, Labels, Steps, runs

Action = tuple[int, int, str]
_NOT_ACTIONS = (UNLABELLED, "background")


def edit_score(truth: Steps, guess: Steps) -> float:
    """One minus the normalised edit distance between the two orders of actions, averaged over videos."""
    scores = []
    for video, labels in truth.items():
        true, guessed = ([name for _, _, name in side] for side in _actions(labels, guess[video]))
        scores.append(1 - edit_distance(true, guessed) / max(len(true), len(guessed), 1))
    return float(np.mean(scores))


def segmental_f1(truth: Steps, guess: Steps, overlaps: Sequence[float]) -> list[float]:
    """For each least intersection over union, the F1 of guessed segments. A true segment is found only once."""
    best: list[float] = []
    total = 0
    for video, labels in truth.items():
        true, guessed = _actions(labels, guess[video])
        total += len(true) + len(guessed)
        best += _best_overlaps(true, guessed)
    return [2 * sum(found >= least for found in best) / total if total else 1.0 for least in overlaps]


def edit_distance(first: Sequence[str], second: Sequence[str]) -> int:
    """Levenshtein distance by Myers' bit-parallel method, as hours of footage hold many thousands of segments."""
    places: dict[str, int] = defaultdict(int)
    for index, name in enumerate(first):
        places[name] |= 1 << index
    every = (1 << len(first)) - 1
    rises, falls = every, 0
    for name in second:
        level = (((places[name] & rises) + rises) ^ rises) | places[name] | falls
        gains = (falls | ~(level | rises)) << 1 | 1
        losses = (rises & level) << 1
        rises, falls = (losses | ~(level | gains)) & every, gains & level & every
    return len(second) + rises.bit_count() - falls.bit_count()


def _actions(true: Labels, guessed: Labels) -> tuple[list[Action], list[Action]]:
    judged = np.where(true == UNLABELLED, UNLABELLED, guessed)
    first, second = ([run for run in runs(side) if run[2] not in _NOT_ACTIONS] for side in (true, judged))
    return first, second


def _best_overlaps(true: list[Action], guessed: list[Action]) -> list[float]:
    """Each true segment's highest IoU among the guesses of its class that overlap no other one better."""
    starts, ends = [run[0] for run in true], [run[1] for run in true]
    best = [0.0] * len(true)
    for start, end, name in guessed:
        candidates = [
            ((min(end, ends[i]) - max(start, starts[i])) / (max(end, ends[i]) - min(start, starts[i])), i)
            for i in range(bisect_right(ends, start), bisect_left(starts, end))
            if true[i][2] == name
        ]
        if candidates:
            overlap, index = max(candidates, key=lambda candidate: candidate[0])
            best[index] = max(best[index], overlap)
    return best
