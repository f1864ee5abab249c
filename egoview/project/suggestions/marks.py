"""A track's stored segments and answers as arrays with a value for each moment."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from egoview.assist import NONE
from egoview.assist.arrays import Classes, Rows
from egoview.labels import Segment, Track
from egoview.labels.lanes import Lane
from egoview.labels.sampling import covering
from egoview.project.analysis.moments import Moments
from egoview.project.snapshot import Snapshot


class Marks(NamedTuple):
    """Each moment's class, as its place among the track's classes, or NONE."""

    said: Classes
    accepted: Classes
    named: Classes


class Marker:
    """Turns one track's lanes into marks, and redoes only the videos whose lanes have changed."""

    def __init__(self, moments: Moments) -> None:
        self._moments = moments
        self._numbers: dict[str, int] = {}
        self._lanes: dict[str, tuple[Lane, Lane]] = {}
        self._marks = Marks(*np.full((3, len(moments)), NONE, np.int32))

    def marks(self, state: Snapshot, track: Track) -> Marks:
        numbers = {label_class.name: number for number, label_class in enumerate(track.classes)}
        if not self._numbers.items() <= numbers.items():
            self._lanes = {}
        self._numbers = numbers
        marks = Marks(*(array.copy() for array in self._marks))
        for video in self._moments.videos:
            user, cluster = (state.lane(video, track.name, layer) for layer in ("user", "cluster"))
            old_user, old_cluster = self._lanes.get(video, (None, None))
            rows = self._moments.rows(video)
            if user is not old_user:
                marks.said[rows] = self._marked(rows, [s for s in user if s.source != "accepted"], numbers)
                marks.accepted[rows] = self._marked(rows, [s for s in user if s.source == "accepted"], numbers)
            if cluster is not old_cluster:
                marks.named[rows] = self._marked(rows, cluster, numbers)
            self._lanes[video] = user, cluster
        self._marks = marks
        return marks

    def _marked(self, rows: slice, segments: Sequence[Segment], numbers: Mapping[str, int]) -> Classes:
        moments = self._moments
        times = moments.time[rows]
        if not segments:
            return np.full(len(times), NONE, np.int32)
        starts, ends = np.array([(segment.start, segment.end) for segment in segments]).T
        classes = np.array([numbers[segment.label] for segment in segments], np.int32)
        marked = np.append(classes, NONE)[covering(starts, ends, times)]
        # A segment as short as an answer's frame can miss the time that its moment shows.
        brief = np.searchsorted(times, starts) == np.searchsorted(times, ends)
        places = _places(moments, rows, (starts[brief] + ends[brief]) / 2)
        free = (places != NONE) & (marked[places] == NONE)
        marked[places[free]] = classes[brief][free]
        return marked


def rows_at(moments: Moments, points: Iterable[tuple[str, float]]) -> Rows:
    """The rows that hold any of these (video, time) points, ascending."""
    times: defaultdict[str, list[float]] = defaultdict(list)
    for video, time in points:
        times[video].append(time)
    found = [np.zeros(0, np.intp)]
    for video, own in times.items():
        if (rows := moments.rows(video)).stop:
            places = _places(moments, rows, np.array(own))
            found.append(rows.start + places[places != NONE])
    return np.unique(np.concatenate(found))


def _places(moments: Moments, rows: slice, times: np.ndarray) -> Rows:
    """Where each time lies among one video's rows, or NONE."""
    starts, ends = moments.start[rows], moments.end[rows]
    places = np.minimum(np.searchsorted(ends, times, side="right"), len(ends) - 1)
    return np.where((starts[places] <= times) & (times < ends[places]), places, NONE)
