"""Reading clusters, and naming them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.cluster import cluster_views
from egoview.errors import InputError, ProjectError
from egoview.labels import Segment
from egoview.labels.spans import subtract
from egoview.progress import ignore_tick
from egoview.project.analysis.result import COLUMNS, Analysis, checked_count, split_ids
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.edits import Edits, VideoSpan
from egoview.project.history import History

log = logging.getLogger(__name__)


class ClusterQueries:
    def __init__(self, history: History, runner: AnalysisRunner, edits: Edits) -> None:
        self._history = history
        self._runner = runner
        self._edits = edits

    def clusters(self, count: int, *, videos: Iterable[str] | None = None, splits: Sequence[int] = ()) -> list[Segment]:
        """Segments labelled "1" to "`count`". Footage with fewer distinct moments gives fewer, and logs a warning.

        With `videos`, those are clustered on their own. Each number in `splits` splits that cluster once more.
        """
        analysis, state = self._runner.finished_analysis(), self._history.snapshot
        numbers, moments = self._numbers(analysis, count, videos, splits), analysis.moments
        return [
            Segment(name, start, end, str(numbers[first]), "cluster", state.track().name)
            for first, last in zip(*moments.runs(numbers), strict=True)
            for name in [moments.videos[moments.video[first]]]
            for start, end in subtract(
                (float(moments.start[first]), float(moments.end[last])), state.video(name).excluded
            )
        ]

    def name_cluster(
        self,
        count: int,
        cluster: int | str,
        name: str,
        *,
        track: str | None = None,
        videos: Iterable[str] | None = None,
        splits: Sequence[int] = (),
        leave_out: Iterable[VideoSpan] = (),
    ) -> None:
        """Name the time of one cluster, as `clusters` numbers it. The name stays on that time whatever comes later.

        `leave_out` lists (video, start, end) spans that do not get the name.
        """
        analysis = self._runner.finished_analysis()
        numbers = self._numbers(analysis, count, videos, splits)
        members = numbers == (int(cluster) if str(cluster).isdecimal() and int(cluster) else -1)
        if not members.any():
            raise InputError(f"There is no cluster {cluster}: they are numbered from 1 to {numbers.max()}.")
        self._edits.name_time(analysis.moments.spans(members), name, track=track, leave_out=leave_out)

    def _numbers(
        self, analysis: Analysis, count: int, videos: Iterable[str] | None, splits: Sequence[int]
    ) -> NDArray[Any]:
        if videos is None:
            numbers = analysis.cluster_numbers(count, splits)
        else:
            numbers = self._numbers_alone(analysis, count, videos, splits)
        found, asked = np.count_nonzero(np.unique(numbers)), count + len(splits)
        if found < asked:
            log.warning("%d clusters were asked for, but the footage gives only %d.", asked, found)
        return numbers

    def _numbers_alone(
        self, analysis: Analysis, count: int, videos: Iterable[str], splits: Sequence[int]
    ) -> NDArray[Any]:
        moments, chosen = analysis.moments, np.zeros(len(analysis.moments), bool)
        for name in [videos] if isinstance(videos, str) else videos:
            if not moments.rows(self._history.snapshot.video(name).name).stop:
                raise ProjectError(f"{name} has not been analysed yet.")
            chosen[moments.rows(name)] = True
        rows = np.flatnonzero(chosen & analysis.visible)
        numbers = np.zeros(len(moments), np.int16)
        if len(rows):
            own = replace(moments, **{name: getattr(moments, name)[rows] for name in COLUMNS})
            views = {name: view[rows] for name, view in analysis.views.items()}
            clusters = cluster_views(views, analysis.cluster_by, own.bounds, analysis.options, ignore_tick)
            numbers[rows] = clusters.labels(checked_count(count), split_ids(count, splits)) + 1
        return numbers
