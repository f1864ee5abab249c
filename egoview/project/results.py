"""What a coding comes to: time budgets, agreement, figures and the report."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, get_args
from weakref import WeakKeyDictionary

import numpy as np

from egoview.errors import InputError, explained
from egoview.evaluation import TOLERANCE, Agreement
from egoview.evaluation.coders import NothingInCommon
from egoview.evaluation.steps import labels_at
from egoview.files import StrPath
from egoview.labels.sampling import covering
from egoview.progress import Tick, ignore_tick
from egoview.project import observing
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.coding import Coding
from egoview.project.exchange.outputs import checked_output
from egoview.project.history import History
from egoview.project.snapshot import Snapshot
from egoview.project.suggestions.advice import Advice
from egoview.project.suggestions.spot_checks import spot_checks
from egoview.project.suggestions.suggester import Suggester
from egoview.reports.budget import BY_VIDEO, BudgetRow, time_budget
from egoview.reports.correction import SpotChecks
from egoview.reports.findings import Findings, Map
from egoview.reports.look import FIGURE_FORMATS, FigureKind, Look
from egoview.reports.observed import Comparison, Observed
from egoview.reports.transitions import Transition, transitions

if TYPE_CHECKING:
    from egoview.formats import Exported, Exporter


class Results:
    """In every method, `suggested` is as for `labels`, and `videos` are the names of those to count, by default all."""

    def __init__(self, history: History, runner: AnalysisRunner, suggester: Suggester, coding: Coding) -> None:
        self._history = history
        self._runner = runner
        self._suggester = suggester
        self._coding = coding
        self._checks = WeakKeyDictionary[Advice, tuple[Snapshot, SpotChecks]]()

    def time_budget(
        self,
        *,
        suggested: bool | None = False,
        track: str | None = None,
        videos: Iterable[str] | None = None,
        by: str | None = None,
        modifier: str | None = None,
    ) -> list[BudgetRow]:
        """A row for each label: over all videos, for each video if `by` is "video", or for each value of that field.

        `modifier` splits the rows by its values. With suggestions and enough spot checks, the shares are corrected.
        """
        state = self._history.snapshot
        _require_known(state, track, by, modifier)
        observed = self._observe(state, track, suggested, videos)
        return time_budget(observed, by, modifier, None if modifier else self._spot_checks(state, track, suggested))

    def transitions(
        self, *, suggested: bool | None = False, track: str | None = None, videos: Iterable[str] | None = None
    ) -> list[Transition]:
        """How often each label's actions are followed by each other's."""
        return transitions(self._observe(self._history.snapshot, track, suggested, videos))

    def agreement(
        self,
        second: str | None = None,
        *,
        suggested: bool | None = False,
        track: str | None = None,
        videos: Iterable[str] | None = None,
        tolerance: float = TOLERANCE,
    ) -> Agreement:
        """How far a track and its `second` coding agree, before any settling. `second` may be left out if it has one.

        It is measured on the second coder's assigned time, or else on the videos that both coded.
        Two onsets match if they have one label and lie at most `tolerance` seconds apart.
        """
        return self._compare(self._history.snapshot, track, second, suggested, videos, tolerance).agreement

    def save_figure(
        self,
        path: StrPath | BinaryIO,
        kind: FigureKind,
        *,
        suggested: bool | None = False,
        track: str | None = None,
        videos: Iterable[str] | None = None,
        by: str | None = None,
        modifier: str | None = None,
        second: str | None = None,
        look: Look | None = None,
    ) -> None:
        """Draw a figure as PDF, SVG or PNG, by the path's suffix. An open file gets a PNG.

        `by` and `modifier` are for the "time-budget". `second` is for the "confusion" table and for both "codings",
        one above the other. The other kinds are "transitions", "ethogram" and "map".
        """
        from egoview.formats import Exporter
        from egoview.reports.figures import catalogue
        from egoview.reports.figures.page import render

        state = self._history.snapshot
        target = checked_output(path, self._history) if isinstance(path, str | os.PathLike) else None
        format = target.suffix.lower().removeprefix(".") if target else "png"
        if format not in FIGURE_FORMATS:
            raise InputError(f"A figure's file must end in .pdf, .svg or .png, which {path} does not.")
        if kind not in get_args(FigureKind):
            raise InputError(f"A figure is one of {', '.join(get_args(FigureKind))}, not {kind!r}.")

        if kind in ("confusion", "codings"):
            drawing = catalogue.of_comparison(kind, self._compare(state, track, second, suggested, videos, TOLERANCE))
        else:
            _require_known(state, track, by, modifier)
            observed = self._observe(state, track, suggested, videos)
            checks = self._spot_checks(state, track, suggested) if kind == "time-budget" else None
            found = Findings(observed, checks, self._map(observed) if kind == "map" else None)
            drawing = catalogue.of_coding(kind, found, by, modifier)
        data = render(drawing, look or Look(), format)
        if isinstance(path, str | os.PathLike):
            Exporter().write_file(Path(path), data)
        else:
            path.write(data)

    def report(
        self,
        folder: StrPath,
        *,
        suggested: bool | None = False,
        tracks: Iterable[str] | None = None,
        videos: Iterable[str] | None = None,
        tolerance: float = TOLERANCE,
        overwrite: bool = False,
        tick: Tick = ignore_tick,
    ) -> "Exported":
        """Write every table and figure, and a note on the methods. Returns the files, with `problems` to know of.

        It covers the `tracks`, by default all first codings, and their agreement with their second codings.
        As with an export, this project's last report there is replaced, and other files only with `overwrite`.
        """
        from egoview.reports.methods import Study
        from egoview.reports.report import report_files, warnings_of

        state, folder = self._history.snapshot, checked_output(folder, self._history)
        firsts = (track.name for track in state.tracks if not track.first_coding)
        names = dict.fromkeys([tracks] if isinstance(tracks, str) else firsts if tracks is None else tracks)
        videos = videos if videos is None or isinstance(videos, str) else list(videos)
        findings = [self._findings(state, name, suggested, videos, tolerance) for name in names]
        if not any(own.observed.videos for own in findings):
            raise InputError("There is no footage, so there is nothing to report.")
        study = Study(self._runner.analysis.options if self._runner.analysis else None, len(state.videos))
        files = {folder / name: data for name, data in report_files(study, findings, tick).items()}
        with explained(f"write {folder}"):
            written = self._exporter(overwrite).replace_export("report", folder, files)
        written.problems += warnings_of(findings)
        return written

    def _findings(
        self, state: Snapshot, track: str, suggested: bool | None, videos: Iterable[str] | None, tolerance: float
    ) -> Findings:
        own = state.track(track)
        shown = own.suggestions if suggested is None else suggested
        observed, comparisons, problems = self._observe(state, track, shown, videos), [], []
        for second in () if own.first_coding else state.codings(track)[1:]:
            try:
                comparisons.append(self._compare(state, track, second.name, shown, videos, tolerance))
            except NothingInCommon:
                problems.append(f"{second.name} has no video in common with {track}, so there is no agreement.")
        answers = [answer for answer in state.answers if answer.track == track]
        estimate = self._suggester.estimate(track) if shown else None
        checks = self._spot_checks(state, track, shown)
        return Findings(observed, checks, self._map(observed), comparisons, answers, estimate, shown, problems)

    def _observe(
        self, state: Snapshot, track: str | None, suggested: bool | None, videos: Iterable[str] | None
    ) -> Observed:
        return observing.observe(state, state.track(track), self._coding.of(state, track, suggested), videos)

    def _compare(
        self,
        state: Snapshot,
        track: str | None,
        second: str | None,
        suggested: bool | None,
        videos: Iterable[str] | None,
        tolerance: float,
    ) -> Comparison:
        actions = partial(self._coding.of, state, suggested=suggested)
        return observing.compare(state, *observing.pair_of(state, track, second), actions, videos, tolerance)

    def _spot_checks(self, state: Snapshot, track: str | None, suggested: bool | None) -> SpotChecks | None:
        """They are of the coding with suggestions. Fitting their models is slow, so the latest are kept."""
        own = state.track(track)
        shown = own.suggestions if suggested is None else suggested
        if not shown or own.first_coding or not (assistant := self._suggester.assistant()):
            return None
        advice = assistant.advice(state, track)
        kept = self._checks.get(advice)
        if kept is None or kept[0] is not state:
            kept = self._checks[advice] = state, spot_checks(advice, state)
        return kept[1]

    def _map(self, observed: Observed) -> Map | None:
        analysis = self._runner.analysis
        if analysis is None:
            return None
        moments, shown = analysis.moments, np.zeros(len(analysis.visible), bool)
        labels = np.full(len(shown), "", object)
        for video in observed.videos:
            rows = moments.rows(video.name)
            starts, ends = zip(*video.spans, strict=True)
            shown[rows] = analysis.visible[rows] & (covering(starts, ends, moments.time[rows]) >= 0)
            labels[rows] = labels_at(video.states, moments.time[rows])
        return Map(analysis.map[shown], labels[shown]) if shown.any() else None

    def _exporter(self, overwrite: bool) -> "Exporter":
        from egoview.formats import Exporter

        # Every file lies directly in a folder that `checked_output` has passed, and none has a video's suffix.
        return Exporter([self._history.setting("id") or ascii(str(self._history.folder.path))], (), overwrite)


def _require_known(state: Snapshot, track: str | None, by: str | None, modifier: str | None) -> None:
    if modifier is not None:
        state.modifier(modifier, track)
    known = [BY_VIDEO, *sorted({name for video in state.videos for name in video.fields})]
    if by not in (None, *known):
        raise InputError(f"A time budget can be by {' or '.join(map(repr, known))}, but no video has a field {by!r}.")
