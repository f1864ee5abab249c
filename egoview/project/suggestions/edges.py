"""Putting the model's edges on the frames where the action changes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from egoview.assist import Corpus, EdgeFinder, Evidence
from egoview.assist.arrays import Classes, Floats
from egoview.labels.sampling import nearest
from egoview.project.analysis.moments import Moments


class EdgePlacer:
    def __init__(self, moments: Moments, corpus: Corpus, frame_edges: Mapping[str, NDArray[np.float64]]) -> None:
        """A video that `frame_edges` lacks keeps its edges on the grid of moments."""
        self._moments = moments
        self._corpus = corpus
        self._frame_edges = frame_edges

    def fitted(self, labels: Classes, evidence: Evidence, offsets: Floats) -> Moments:
        """The moments, with each run of `labels` made to start and end on the frames that suit it best."""
        moments, shifts = self._moments, self._finder.shifts(labels, evidence, offsets)
        start, end = moments.start.copy(), moments.end.copy()
        for video, frames in self._frame_edges.items():
            rows = moments.rows(video)
            moved = rows.start + np.flatnonzero(shifts[rows])
            steps, share = np.divmod(shifts[moved], 1)
            into = moved + steps.astype(np.intp)
            times = moments.start[into] + share * (moments.end[into] - moments.start[into])
            start[moved] = end[moved - 1] = nearest(frames, times)
        return replace(moments, start=start, end=end)

    @cached_property
    def _finder(self) -> EdgeFinder:
        """Made only now, since questions need no edges."""
        return EdgeFinder(self._corpus)
