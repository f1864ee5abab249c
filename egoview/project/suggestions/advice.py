"""What the model makes of one track in one state of the project."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from egoview import assist
from egoview.assist import NONE, Estimate, Evidence, Exemplars, NetworkOutput, Predictions, SuggestionModel
from egoview.assist.arrays import Classes, Mask
from egoview.assist.confidence import Calibration
from egoview.labels import Answer, Track
from egoview.labels.draft import Prediction
from egoview.labels.lanes import segment_at
from egoview.labels.spans import total_seconds
from egoview.project.analysis.moments import Moments
from egoview.project.analysis.result import Analysis
from egoview.project.snapshot import Snapshot
from egoview.project.suggestions.edges import EdgePlacer
from egoview.project.suggestions.marks import Marks, classes_at, rows_at


@dataclass(frozen=True)
class Question:
    """What is happening in `video` at `time` seconds?"""

    video: str
    time: float
    track: str
    random: bool = False
    """Whether the moment was drawn at random, as a spot check."""
    likely: tuple[tuple[str, float], ...] = ()
    """The labels that have evidence, each with its probability, likeliest first."""


class Advice:
    """Immutable, and safe to read from any thread."""

    def __init__(
        self, analysis: Analysis, track: Track, marks: Marks, model: SuggestionModel, edges: EdgePlacer
    ) -> None:
        self.analysis = analysis
        self.track = track
        self.marks = marks
        self.model = model
        self._edges = edges
        self._names = [label_class.name for label_class in track.with_nothing]
        self._check_seed = analysis.options.seed + zlib.crc32(track.name.encode())
        self._helped: Advice | None = None

    def helped_by(self, network: NetworkOutput | None) -> "Advice":
        if network is None:
            return self
        if (helped := self._helped) is None or helped.model.network is not network:
            model = self.model.helped_by(network)
            helped = self._helped = Advice(self.analysis, self.track, self.marks, model, self._edges)
        return helped

    @cached_property
    def predictions(self) -> dict[str, Prediction]:
        """By video, over the user's own time too. Empty while there is no evidence."""
        return self._runs(self._edges.fitted(self._suggested.labels, self.model.evidence, self.marks.offsets))

    def _runs(self, fitted: Moments) -> dict[str, Prediction]:
        """The runs of suggested labels, with the starts and ends that their moments have in `fitted`."""
        moments, suggested = self.analysis.moments, self._suggested
        first, last = fitted.runs(suggested.labels - NONE)
        # What the user said is certain, and must not vouch for the rest of its run.
        weights = np.where(self.marks.said == NONE, 1, 1e-6)
        total, weight = (np.append(0, np.cumsum(values)) for values in (weights * suggested.confidence, weights))
        confidence = ((total[last + 1] - total[first]) / (weight[last + 1] - weight[first])).clip(0, 1).round(3)
        starts, ends, codes = fitted.start[first], fitted.end[last], suggested.labels[first].astype(np.intp)
        ids, found = [label_class.id for label_class in self.track.with_nothing], {}
        for video in moments.videos:
            rows = moments.rows(video)
            own = slice(*first.searchsorted([rows.start, rows.stop]))
            if own.start < own.stop:
                edges = np.append(moments.start[rows], moments.end[rows.stop - 1])
                found[video] = Prediction(starts[own], ends[own], codes[own], confidence[own], ids, edges)
        return found

    def question(self, answers: Sequence[Answer], avoid: Sequence[Question], spot_check: bool) -> Question | None:
        moments, seed = self.analysis.moments, self.analysis.options.seed
        askable = self._askable(answers, spot_check)
        pending = [(question.video, question.time) for question in avoid]
        askable[rows_at(moments, pending)] = False
        if spot_check:
            if (drawn := assist.spot_check(askable, self._check_seed)) is None:
                return None
            row, time = drawn[0], self._check_time(*drawn)
        else:
            skipped = [answer for answer in self._standing(answers) if answer.label is None]
            passed = rows_at(moments, [*pending, *((answer.video, answer.time) for answer in skipped)])
            if (best := assist.best_question(self.model, askable, passed, seed)) is None:
                return None
            row, time = best, moments.time[best]
        return Question(moments.videos[moments.video[row]], float(time), self.track.name, spot_check, self._likely(row))

    def refreshed(self, question: Question, answers: Sequence[Answer]) -> Question | None:
        row = self.analysis.moment_at(question.video, question.time)
        if row is None or not self._askable(answers, question.random)[row]:
            return None
        return replace(question, likely=self._likely(row, self.model.calibration))

    def guess(self, video: str, time: float) -> tuple[str | None, float | None]:
        """The label that is suggested at that time, and the confidence in it."""
        row = self.analysis.moment_at(video, time)
        return next(iter(() if row is None else self._likely(row)), (None, None))

    def estimate(self, state: Snapshot) -> Estimate | None:
        analysis, marks = self.analysis, self.marks
        if not (checks := self.checks(state.answers)):
            return None
        numbers: dict[str | None, int] = {None: NONE, **{name: number for number, name in enumerate(self._names)}}
        rows = np.array(list(checks))
        answered = np.array([numbers[check.label] for check in checks.values()])
        true = np.where(marks.said[rows] == NONE, answered, marks.said[rows])
        given = np.array([numbers[self._given_without(check, state)] for check in checks.values()])
        blind = assist.blind_suggestions(self.model, rows)
        wrong, unjudged = true != np.where(given == NONE, blind.labels, given), true == NONE

        seconds = (analysis.moments.end - analysis.moments.start) * analysis.visible
        doubts = assist.doubt_in(blind, given), assist.doubt_in(self._suggested, self._shown(state))
        guessed, missed = seconds * self._guessed / seconds.sum(), self.missed(checks, state.answers)
        other = max(float(self.model.evidence.weights.sum()) - len(rows), 0)
        found = assist.estimate_accuracy(
            rows, wrong, *doubts, guessed, unjudged=unjudged, missed=missed, other_evidence=other
        )
        kept = total_seconds(span for video in state.videos for span in video.included)
        return replace(found, unanalysed=1 - float(seconds.sum() / max(kept, seconds.sum())))

    def exemplars(self, carried: Exemplars | None) -> Exemplars:
        """All the evidence, less the names given in bulk that have been overruled."""
        corpus, named = self.model.corpus, self.marks.named
        named = np.where((named == self._suggested.labels) & (self.marks.said == NONE), named, NONE)
        own = [evidence.exemplars(corpus) for evidence in (self.model.evidence, Evidence.of(named, corpus))]
        return Exemplars.joined([*own, *filter(None, [carried])])

    @cached_property
    def _suggested(self) -> Predictions:
        return self.model.suggest()

    @cached_property
    def _guessed(self) -> Mask:
        """The moments whose label is not the user's own word."""
        moments = self.analysis.moments
        guessed: Mask = self.analysis.visible & (self.marks.said == NONE) & (moments.start < moments.end)
        return guessed

    def _askable(self, answers: Sequence[Answer], spot_check: bool) -> Mask:
        """Pinned time is not worth a question, but a spot check must still look at it."""
        askable: Mask = self._guessed & (spot_check | (self.marks.pinned == NONE))
        asked = [(answer.video, answer.time) for answer in self._standing(answers)]
        askable[rows_at(self.analysis.moments, asked)] = False
        return askable

    def _given_without(self, check: Answer, state: Snapshot) -> str | None:
        """The pin or name that `labels.draft` would show at a spot check, had that not been answered."""
        evidence, others = state.evidence(check.video, check.track), self._others_in_run(check, state)
        if pin := segment_at(evidence.pinned, check.time):
            overruled = any(other.turn > pin.turn and pin.start <= other.time < pin.end for other in others)
            # A draft that was pinned after the check had already learned from it.
            return None if overruled or pin.turn > check.turn else pin.label
        if name := segment_at(evidence.named, check.time):
            contested = state.contradictions(check.track).get(name.turn, set()) - {check.id}
            return None if contested or any(other.turn > name.turn for other in others) else name.label
        return None

    def _others_in_run(self, check: Answer, state: Snapshot) -> list[Answer]:
        """The other answers in the model's run around a spot check."""
        if (runs := self.predictions.get(check.video)) is None:
            return []
        run = min(int(runs.ends.searchsorted(check.time, "right")), len(runs.ends) - 1)
        start, end = float(runs.starts[run]), float(runs.ends[run])
        return [a for a in state.answers_in(check.video, check.track) if start <= a.time < end and a.id != check.id]

    def _shown(self, state: Snapshot) -> Classes:
        """Each moment's class in the coding with suggestions, or NONE where that is blank.

        Its edges are on the grid of moments, like those of the blind suggestions that the spot checks judge.
        """
        moments, numbers = self.analysis.moments, {name: number for number, name in enumerate(self._names)}
        shown, runs = np.full(len(moments), NONE, np.int32), self._runs(moments)
        for video in (video.name for video in state.videos if video.name in runs):
            actions = state.actions(video, self.track.name, runs[video], suggested=True)
            shown[moments.rows(video)] = classes_at(moments, moments.rows(video), actions, numbers)
        return shown

    def _standing(self, answers: Sequence[Answer]) -> list[Answer]:
        """This track's answers and skips. A spot check whose label was deleted is neither, and is asked again."""
        return [a for a in answers if a.track == self.track.name and (a.label is not None or a.confidence is None)]

    def checks(self, answers: Sequence[Answer]) -> dict[int, Answer]:
        """The spot checks in visible time, by row. One without a label gives way to a later one."""
        checks: dict[int, Answer] = {}
        for answer in answers:
            if answer.random and answer.track == self.track.name:
                row = self.analysis.moment_at(answer.video, answer.time)
                if row is not None and (row not in checks or checks[row].label is None):
                    checks[row] = answer
        return checks

    def _check_time(self, row: int, place: float) -> float:
        """The estimate is of time, so a check may fall on any of the moment's frames, but not on its very end."""
        moments = self.analysis.moments
        return float(moments.start[row] + 0.999 * place * (moments.end[row] - moments.start[row]))

    def missed(self, checks: dict[int, Answer], answers: Sequence[Answer]) -> int:
        """The checks that are due on time which has been added, or has lost the user's label, since these."""
        # Another time means that the rows or the seed have changed, and with them the order of drawing.
        times = [self._check_time(row, assist.check_place(row, self._check_seed)) for row in checks]
        if times != [check.time for check in checks.values()]:
            return 0
        rows, askable = np.array(list(checks)), self._askable(answers, spot_check=True)
        askable[rows] = False
        return assist.missed_checks(askable, rows, self._check_seed)

    def _likely(self, row: int, calibration: Calibration | None = None) -> tuple[tuple[str, float], ...]:
        """By default under the calibration's prior, which gives the same order and spares each answer the trials."""
        ranking = self.model.ranking(row, calibration or Calibration())
        return tuple((self._names[number], chance) for number, chance in ranking)
