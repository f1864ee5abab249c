"""Where in the footage each row of an analysis lies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.clip import MOMENT_RATE
from egoview.labels.sampling import nearest
from egoview.project.analysis.parts import Part, owner_of, stretches_of
from egoview.project.footage.time_lapse import pace_of
from egoview.project.snapshot import VideoEntry

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Moments:
    """The rows, ordered by video and then by time. Every array has one value a row."""

    videos: tuple[str, ...]
    owners: tuple[str, ...]
    video: NDArray[np.int32]
    """Index into `videos`."""
    number: NDArray[np.int32]
    """The moment's number in its video."""
    start: NDArray[np.float64]
    """Seconds, on the nearest frame edge. Inside a long frame a moment can therefore be empty."""
    end: NDArray[np.float64]

    @classmethod
    def over(cls, videos: Sequence[VideoEntry], edges: Sequence[NDArray[np.float64]]) -> "Moments":
        """The kept moments of these videos, whose frame edges are given."""
        numbers = [
            np.concatenate([np.arange(part.first, part.stop) for part in stretches_of(video)]) for video in videos
        ]
        start, end = (
            np.concatenate(
                [
                    nearest(own, pace_of(video).real((number + shift) / MOMENT_RATE))
                    for video, own, number in zip(videos, edges, numbers, strict=True)
                ]
            )
            for shift in (0, 1)
        )
        return cls.of(videos, numbers, start, end)

    @classmethod
    def of(
        cls, videos: Sequence[VideoEntry], numbers: Sequence[NDArray[Any]], start: NDArray[Any], end: NDArray[Any]
    ) -> "Moments":
        video = np.repeat(np.arange(len(videos), dtype=np.int32), [len(own) for own in numbers])
        names, owners = tuple(entry.name for entry in videos), tuple(map(owner_of, videos))
        return cls(names, owners, video, np.concatenate(numbers).astype(np.int32), start, end)

    def __len__(self) -> int:
        return len(self.video)

    @cached_property
    def bounds(self) -> Indices:
        """The edges of the stretches, which are runs of consecutive moments, from 0 to the number of rows."""
        breaks = np.flatnonzero((np.diff(self.number) != 1) | (np.diff(self.video) != 0)) + 1
        return np.concatenate([[0], breaks, [len(self)]])

    @cached_property
    def stretches(self) -> list[Part]:
        return [
            Part(self.owners[self.video[first]], int(self.number[first]), int(self.number[stop - 1]) + 1)
            for first, stop in pairwise(self.bounds)
        ]

    @cached_property
    def time(self) -> NDArray[np.float64]:
        """The second that each moment's picture shows."""
        nominal = np.where(self._is_behind, (self.start + self.end) / 2, (self.number + 0.5) / MOMENT_RATE)
        return np.clip(nominal, self.start, np.maximum(self.start, self.end - 1e-4))

    @cached_property
    def reach(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The seconds that each moment draws on: its own, and those before they were rounded to frame edges."""
        first = np.where(self._is_behind, self.start, np.minimum(self.start, self.number / MOMENT_RATE))
        return first, np.maximum(self.end, (self.number + 1) / MOMENT_RATE)

    def rows(self, video: str) -> slice:
        """Empty for a video that was not analysed."""
        return self._rows.get(video, slice(0, 0))

    def at(self, video: str, time: float) -> int | None:
        rows = self.rows(video)
        row = int(rows.start + np.searchsorted(self.end[rows], time, side="right"))
        return row if row < rows.stop and self.start[row] <= time else None

    def runs(self, values: NDArray[Any]) -> tuple[Indices, Indices]:
        """The first and last row of each unbroken, non-empty run of one value other than zero."""
        first = np.flatnonzero(np.concatenate([[True], (values[1:] != values[:-1]) | self._gaps]))
        last = np.append(first[1:], len(self)) - 1
        kept = (values[first] != 0) & (self.start[first] < self.end[last])
        return first[kept], last[kept]

    def spans(self, chosen: Mask | Indices) -> list[tuple[str, float, float]]:
        """The chosen rows as (video, start, end), neighbours joined."""
        mask = np.zeros(len(self), bool)
        mask[chosen] = True
        first, last = self.runs(mask)
        names = [self.videos[index] for index in self.video[first]]
        return list(zip(names, self.start[first].tolist(), self.end[last].tolist(), strict=True))

    def named_as(self, videos: Sequence[VideoEntry]) -> "Moments":
        """With the videos' present names. One that has left the project goes by its owner key, as its name is free."""
        names = {owner_of(video): video.name for video in videos}
        present = tuple(names.get(owner, owner) for owner in self.owners)
        return self if present == self.videos else replace(self, videos=present)

    def visible_in(self, videos: Sequence[VideoEntry]) -> Mask:
        """False for the rows of videos that are not among these, and of their excluded time."""
        visible = np.zeros(len(self), bool)
        for video in videos:
            if (rows := self.rows(video.name)).stop:
                for stretch in stretches_of(video):
                    first, stop = rows.start + np.searchsorted(self.number[rows], [stretch.first, stretch.stop])
                    visible[first:stop] = True
        return visible

    @cached_property
    def _is_behind(self) -> Mask:
        """In time-lapse footage, a moment's number counts frames, and falls behind its time."""
        return (self.start < self.end) & ((self.number + 1) / MOMENT_RATE < self.start)

    @cached_property
    def _gaps(self) -> Mask:
        gaps: Mask = (self.start[1:] != self.end[:-1]) | (self.video[1:] != self.video[:-1])
        return gaps

    @cached_property
    def _rows(self) -> dict[str, slice]:
        edges = np.searchsorted(self.video, np.arange(len(self.videos) + 1)).tolist()
        return {name: slice(*pair) for name, pair in zip(self.videos, pairwise(edges), strict=True)}
