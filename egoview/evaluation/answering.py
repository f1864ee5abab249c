"""A simulated user who answers questions from the true labels, beside the same effort spent with no model."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from egoview.errors import InputError
from egoview.evaluation.scores import LabelScores, score_labels
from egoview.evaluation.steps import RATE, UNLABELLED, Labels, Steps, classes_in, guess_steps, truth_steps
from egoview.labels import Segment
from egoview.numerics import evenly_spaced

BUDGETS = (0.125, 0.25, 0.5, 1.0, 2.0)
"""Questions per true segment."""


class Asker(Protocol):
    """The part of a project that the simulated user works with. A question has a `video` and a `time`."""

    def next_question(self, track: str | None = None) -> Any: ...
    def answer(self, question: Any, label: str) -> None: ...
    def skip(self, question: Any) -> None: ...
    def labels(self, *, suggested: bool = False, track: str | None = None) -> list[Segment]: ...


@dataclass(frozen=True)
class BudgetScores:
    budget: float
    """Questions per true segment."""
    questions: int
    """Those asked so far, skipped ones included."""
    with_model: LabelScores
    without_model: LabelScores
    seconds_for_suggestions: float


@dataclass(frozen=True)
class AnswerScores:
    budgets: tuple[BudgetScores, ...]
    p95_seconds: float
    """The 95th percentile of the time for one question and its answer."""


class SimulatedUser:
    """Gives the true label of the moment asked about, and skips where there is none."""

    def __init__(self, truth: Steps, wrong: float = 0.0, seed: int = 0) -> None:
        """A share `wrong` of the answers name another class, at random."""
        if not 0 <= wrong <= 1:
            raise InputError(f"The share of wrong answers is from 0 to 1, not {wrong}.")
        self._truth, self._classes, self._wrong = truth, classes_in(truth), wrong
        self._random = np.random.default_rng(seed)

    def label_at(self, video: str, seconds: float) -> str | None:
        labels, step = self._truth.get(video, ()), int(seconds * RATE + 1e-6)
        if step >= len(labels) or labels[step] == UNLABELLED:
            return None
        others = [name for name in self._classes if name != labels[step]]
        slips = others and self._random.random() < self._wrong
        return others[self._random.integers(len(others))] if slips else str(labels[step])

    def reply(self, asker: Asker, question: Any) -> None:
        if (label := self.label_at(question.video, question.time)) is None:
            asker.skip(question)
        else:
            asker.answer(question, label)


def simulate_answers(
    asker: Asker,
    true_segments: Sequence[Segment],
    *,
    budgets: Sequence[float] = BUDGETS,
    track: str | None = None,
    wrong: float = 0.0,
    seed: int = 0,
) -> AnswerScores:
    """Answer questions, and score the suggestions at each budget. The answers stay in `asker`, so pass a copy."""
    truth = truth_steps(true_segments)
    user = SimulatedUser(truth, wrong, seed)
    actions = sum(not segment.is_point for segment in true_segments)
    counts = {budget: max(1, round(budget * actions)) for budget in sorted(budgets)}
    waits: list[float] = []
    scores = []
    for budget, count in counts.items():
        while len(waits) < count:
            began = time.perf_counter()
            if (question := asker.next_question(track)) is None:
                break
            user.reply(asker, question)
            waits.append(time.perf_counter() - began)
        began = time.perf_counter()
        suggested = asker.labels(suggested=True, track=track)
        seconds = time.perf_counter() - began
        guesses = guess_steps(suggested, truth), copy_nearest_answer(truth, count)
        with_model, without_model = (score_labels(truth, guess) for guess in guesses)
        scores.append(BudgetScores(budget, len(waits), with_model, without_model, seconds))
    return AnswerScores(tuple(scores), float(np.percentile(waits or [0.0], 95)))


def copy_nearest_answer(truth: Steps, questions: int) -> dict[str, Labels]:
    """The baseline: questions at even steps through all the videos, each step taking its video's nearest answer."""
    asked = evenly_spaced(sum(map(len, truth.values())), questions)
    guess = {}
    for video, labels in truth.items():
        own, asked = asked[asked < len(labels)], asked[asked >= len(labels)] - len(labels)
        guess[video] = np.full(len(labels), UNLABELLED, dtype=object)
        if len(own):
            guess[video] = labels[own[np.searchsorted((own[:-1] + own[1:]) / 2, np.arange(len(labels)))]]
    return guess
