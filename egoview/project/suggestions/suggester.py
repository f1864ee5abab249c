"""The model's predictions, and the questions that improve them."""

import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from egoview.assist import Estimate, similar_moments
from egoview.errors import EgoviewError, InputError
from egoview.labels import NOTHING, Answer, Span
from egoview.labels.draft import Prediction
from egoview.labels.lanes import holds, new_id
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.footage.library import Footage
from egoview.project.history import History
from egoview.project.snapshot import Snapshot
from egoview.project.suggestions.advice import Advice, Question
from egoview.project.suggestions.assistant import Assistant
from egoview.project.transaction import Transaction


class Suggester:
    def __init__(self, history: History, footage: Footage, runner: AnalysisRunner) -> None:
        self._history = history
        self._footage = footage
        self._runner = runner
        self._fitting = threading.Lock()
        self._assistant: Assistant | None = None
        self._on_trained: Callable[[], object] | None = None

    def train_in_background(self, then: Callable[[], object]) -> None:
        """From now on no call waits for a temporal network. Its thread calls `then` when suggestions have changed."""
        self._on_trained = then

    def predictions(self, track: str | None = None, state: Snapshot | None = None) -> Mapping[str, Prediction]:
        """The model's labels by video, from which drafts are made. Empty without an analysis, or without evidence."""
        advice = self._advice(state or self._history.snapshot, track)
        return advice.predictions if advice else {}

    def next_question(
        self, track: str | None = None, *, spot_check: bool = False, avoid: Iterable[Question] = ()
    ) -> Question | None:
        """The moment whose answer should help most, or for a `spot_check`, one at random. None if nothing is left.

        Nothing changes until it is answered or skipped. To look ahead, pass the pending questions as `avoid`.
        """
        self._runner.finished_analysis()
        state = self._history.snapshot
        _require_first_coding(state, track)
        advice = self._advice(state, track)
        return advice.question(state.answers, list(avoid), spot_check) if advice else None

    def reconsider(self, question: Question) -> Question | None:
        """A question from before later edits, with fresh `likely` labels. None if it no longer needs asking."""
        state = self._history.snapshot
        known = any(track.name == question.track for track in state.tracks)
        advice = self._advice(state, question.track) if known else None
        return advice.refreshed(question, state.answers) if advice else None

    def answer(self, question: Question, label: str | None) -> None:
        """Say what happens at the question's moment. The label may be a new one; None or NOTHING is nothing to code.

        The answer labels the draft action around that moment, and turns the track's suggestions on.
        """
        _require(question)
        video, time, track = question.video, question.time, question.track
        table, state = self._footage.frame_table(video), self._history.snapshot
        if holds(state.video(video).excluded, time):
            raise InputError(f"{time:.3f} s of {video} is excluded, and takes no answer.")
        advice = self._advice(state, track)
        guess, confidence = advice.guess(video, time) if advice else (None, None)
        with self._history.step("Answer") as edit:
            label = edit.ensure_class(NOTHING if label is None else label, track)
            _record(edit, question, label, guess, confidence, table.span_around(edit.checked_time(video, time)))
            edit.update_track(track, suggestions=True)

    def skip(self, question: Question) -> None:
        """Pass over a question for good. Like moments become less likely to be asked."""
        _require(question)
        with self._history.step("Skip question") as edit:
            _record(edit, question)

    def estimate(self, track: str | None = None) -> Estimate | None:
        """How much of the analysed footage `labels(suggested=True)` gets right. None before the first spot check."""
        state = self._history.snapshot
        advice = self._advice(state, track) if any(answer.random for answer in state.answers) else None
        return advice.estimate(state) if advice else None

    def similar(self, video: str, time: float, count: int = 60) -> list[int]:
        """The analysis's rows that are most like this moment, best first, spread over time and videos."""
        self._runner.finished_analysis()
        assistant = self.assistant()
        row = assistant.analysis.moment_at(self._history.snapshot.video(video).name, time) if assistant else None
        if assistant is None or row is None:
            raise InputError(f"{time:.3f} s of {video} is not in the analysed footage.")
        return similar_moments(assistant.corpus, row, count)

    def forget(self) -> None:
        """Drop the fitted models. The next call fits them again."""
        with self._fitting:
            self._drop_assistant()

    def _drop_assistant(self) -> None:
        if self._assistant:
            self._assistant.networks.stop()
        self._assistant = None

    def _advice(self, state: Snapshot, track: str | None) -> Advice | None:
        assistant = None if state.track(track).first_coding else self.assistant()
        return assistant.advice(state, track) if assistant else None

    def assistant(self) -> Assistant | None:
        with self._fitting:
            analysis = self._runner.analysis
            if analysis is None or analysis.provisional or not analysis.visible.any():
                self._drop_assistant()
            elif self._assistant is None or not self._assistant.serves(analysis):
                self._drop_assistant()
                frame_edges = {}
                for video in analysis.moments.videos:
                    # The analysis may still hold a video that has been removed.
                    with suppress(EgoviewError):
                        frame_edges[video] = self._footage.frame_table(video).edges
                self._assistant = Assistant(self._history.folder.path, analysis, frame_edges)
            if self._assistant:
                self._assistant.networks.on_trained = self._on_trained
            return self._assistant


def _require(question: Question | None) -> None:
    if question is None:
        raise InputError("There is no question: next_question() gives None when nothing is left to ask.")


def _require_first_coding(state: Snapshot, track: str | None) -> None:
    if state.track(track).first_coding:
        raise InputError(f"{state.track(track).name!r} is a second coding, which has no questions or suggestions.")


def _record(
    edit: Transaction,
    question: Question,
    label: str | None = None,
    guess: str | None = None,
    confidence: float | None = None,
    span: Span | None = None,
) -> None:
    _require_first_coding(edit.state, question.track)
    video, track = question.video, edit.state.track(question.track).name
    asked = Answer(new_id(), video, track, edit.checked_time(video, question.time), label, question.random)
    answer = replace(asked, guess=guess, confidence=confidence, coder=edit.coder, edited=edit.now, span=span)
    answers = (*edit.state.answers, replace(answer, turn=edit.next_turn()))
    edit.state = replace(edit.state, answers=answers)
