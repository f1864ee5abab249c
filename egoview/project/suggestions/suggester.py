"""Labels with their suggestions, and the questions that improve those."""

import threading
from collections.abc import Iterable
from dataclasses import replace

from egoview.assist import Estimate, similar_moments
from egoview.errors import InputError
from egoview.labels import Segment
from egoview.labels.lanes import Lane, at_least, new_id, segment_at
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.edits import Edits
from egoview.project.footage.library import Footage
from egoview.project.history import History
from egoview.project.snapshot import Answer, Snapshot
from egoview.project.suggestions.advice import Advice, Question
from egoview.project.suggestions.assistant import Assistant


class Suggester:
    def __init__(self, history: History, footage: Footage, runner: AnalysisRunner, edits: Edits) -> None:
        self._history = history
        self._footage = footage
        self._runner = runner
        self._edits = edits
        self._fitting = threading.Lock()
        self._assistant: Assistant | None = None

    def labels(self, *, suggested: bool = False, track: str | None = None) -> list[Segment]:
        """One track's segments, by video and time, with the layers resolved and excluded time left out."""
        state = self._history.snapshot
        return state.labels(track, self._suggestions(state, track) if suggested else None)

    def suggestions(self, track: str | None = None) -> dict[str, Lane]:
        """By video, before the other layers are laid over them. Empty without an analysis, or without evidence."""
        return self._suggestions(self._history.snapshot, track)

    def next_question(
        self, track: str | None = None, *, spot_check: bool = False, avoid: Iterable[Question] = ()
    ) -> Question | None:
        """The moment whose answer should help most, or for a `spot_check`, one at random. None if nothing is left.

        Nothing changes until it is answered or skipped. To look ahead, pass the pending questions as `avoid`.
        """
        self._runner.finished_analysis()
        state = self._history.snapshot
        advice = self._advice(state, track)
        return advice.question(state.answers, list(avoid), spot_check) if advice else None

    def reconsider(self, question: Question) -> Question | None:
        """A question from before later edits, with fresh `likely` labels. None if it no longer needs asking."""
        state = self._history.snapshot
        known = any(track.name == question.track for track in state.tracks)
        advice = self._advice(state, question.track) if known else None
        return advice.refreshed(question, state.answers) if advice else None

    def answer(self, question: Question, label: str) -> None:
        """Say what happens at the question's moment. Its one frame gets the label, which may be a new one."""
        _require(question)
        video, time, track = question.video, question.time, question.track
        table, state = self._footage.frame_table(video), self._history.snapshot
        if any(start <= time < end for start, end in state.video(video).excluded):
            raise InputError(f"{time:.3f} s of {video} is excluded, and takes no answer.")
        own = segment_at(state.lane(video, track, "user"), time)
        said = own.label if own and own.source != "accepted" else None
        advice = self._advice(state, track) if own is None else None
        guess, confidence = advice.guess(video, time) if advice else (own.label if own else None, 1.0 if said else None)
        with self._history.step("Answer") as edit:
            label = edit.ensure_class(label, track)
            self._record(question, label, guess, confidence)
            if said != label:
                frame = table.index_at(time)
                start, end = edit.checked_span(video, *table.edges[frame : frame + 2].tolist())
                edit.paint([edit.stamped(Segment(video, start, end, label, "manual", track))])

    def skip(self, question: Question) -> None:
        """Pass over a question for good. Like moments become less likely to be asked."""
        _require(question)
        self._record(question, None, None, None)

    def estimate(self, track: str | None = None) -> Estimate | None:
        """How much of the analysed footage `labels(suggested=True)` gets right. None before the first spot check."""
        state = self._history.snapshot
        advice = self._advice(state, track) if any(answer.random for answer in state.answers) else None
        return advice.estimate(state) if advice else None

    def open_suggestions(self, track: str | None = None) -> list[Segment]:
        """The suggestions that show in `labels(suggested=True)`, the least sure first."""
        found = (segment for segment in self.labels(suggested=True, track=track) if segment.source == "suggested")
        return sorted(found, key=lambda segment: segment.confidence or 0)

    def accept_above(
        self, confidence: float, track: str | None = None, *, among: Iterable[Segment] | None = None
    ) -> int:
        """Accept, in one step, the suggestions that are at least this sure. Returns how many there were.

        `among` are the suggestions that the user was shown, by default the present ones.
        """
        if not 0 <= confidence <= 1:
            raise InputError(f"A confidence is from 0 to 1, not {confidence}.")
        self._edits.accept(sure := at_least(confidence, self.open_suggestions(track) if among is None else among))
        return len(sure)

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
            self._assistant = None

    def _record(self, question: Question, label: str | None, guess: str | None, confidence: float | None) -> None:
        with self._history.step("Skip question") as edit:
            state = edit.state
            video, track = state.video(question.video), state.track(question.track).name
            if not 0 <= question.time < video.duration:
                raise InputError(f"{question.time:g} s is outside {video.name}, which lasts {video.duration:.3f} s.")
            asked = (video.name, track, float(question.time), label, question.random)
            answer = Answer(new_id(), *asked, guess, confidence, edit.coder, edit.now)
            edit.state = replace(state, answers=(*state.answers, answer))

    def _suggestions(self, state: Snapshot, track: str | None) -> dict[str, Lane]:
        advice = self._advice(state, track)
        return dict(advice.lanes) if advice else {}

    def _advice(self, state: Snapshot, track: str | None) -> Advice | None:
        assistant = self.assistant()
        return assistant.advice(state, track) if assistant else None

    def assistant(self) -> Assistant | None:
        with self._fitting:
            analysis = self._runner.analysis
            if analysis is None or analysis.provisional or not analysis.visible.any():
                self._assistant = None
            elif self._assistant is None or not self._assistant.serves(analysis):
                self._assistant = Assistant(self._history.folder.path, analysis)
            return self._assistant


def _require(question: Question | None) -> None:
    if question is None:
        raise InputError("There is no question: next_question() gives None when nothing is left to ask.")
