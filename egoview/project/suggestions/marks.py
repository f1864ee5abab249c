"""A track's evidence as arrays with a value for each moment."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from egoview.assist import NONE
from egoview.assist.arrays import Classes, Floats, Mask, Rows
from egoview.labels import Segment, Track
from egoview.labels.draft import Evidence
from egoview.labels.sampling import covering
from egoview.project.analysis.moments import Moments
from egoview.project.snapshot import Snapshot


class Marks(NamedTuple):
    """Each moment's class, as its place in `Track.with_nothing`, or NONE."""

    said: Classes
    """By a checked action or an answer."""
    pinned: Classes
    named: Classes
    offsets: Floats
    """Not a class: how many moments after the moment's start a checked edge lies, if that is the nearest start."""
    random: Mask
    """Whether the moment holds a spot check's answer."""


class Marker:
    """Turns one track's evidence into marks, and redoes only the videos whose evidence has changed."""

    def __init__(self, moments: Moments) -> None:
        self._moments = moments
        self._numbers: dict[str, int] = {}
        self._evidence: dict[str, Evidence] = {}
        said, pinned, named = np.full((3, len(moments)), NONE, np.int32)
        self._marks = Marks(said, pinned, named, np.zeros(len(moments), np.float32), np.zeros(len(moments), bool))

    def marks(self, state: Snapshot, track: Track) -> Marks:
        numbers = {label_class.name: number for number, label_class in enumerate(track.with_nothing)}
        if not self._numbers.items() <= numbers.items():
            self._evidence = {}
        self._numbers = numbers
        moments, marks = self._moments, deepcopy(self._marks)
        for video in (video.name for video in state.videos if moments.rows(video.name).stop):
            new, old, rows = state.evidence(video, track.name), self._evidence.get(video), moments.rows(video)
            if not old or (new.checked, new.answers) != (old.checked, old.answers):
                answered = np.full(rows.stop - rows.start + 1, NONE, np.int32)
                places = _places(moments, rows, np.array([answer.time for answer in new.answers]))
                answered[places] = [numbers[str(answer.label)] for answer in new.answers]
                checked = classes_at(moments, rows, new.checked, numbers)
                marks.said[rows] = np.where(checked == NONE, answered[:-1], checked)
                random = places[[answer.random for answer in new.answers]]
                marks.random[rows] = np.isin(np.arange(rows.stop - rows.start), random)
                marks.offsets[rows] = _offsets(moments, rows, new.checked)
            if not old or new.pinned is not old.pinned:
                marks.pinned[rows] = classes_at(moments, rows, new.pinned, numbers)
            if not old or new.named is not old.named:
                marks.named[rows] = classes_at(moments, rows, new.named, numbers)
            self._evidence[video] = new
        self._marks = marks
        return marks


def classes_at(moments: Moments, rows: slice, segments: Sequence[Segment], numbers: Mapping[str, int]) -> Classes:
    """The class of each of one video's moments."""
    times = moments.time[rows]
    if not segments:
        return np.full(len(times), NONE, np.int32)
    starts, ends = np.array([(segment.start, segment.end) for segment in segments]).T
    classes = np.array([numbers[segment.label] for segment in segments], np.int32)
    marked: Classes = np.append(classes, NONE)[covering(starts, ends, times)]
    # A segment of a frame or two can miss the time that its moment shows.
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


def _offsets(moments: Moments, rows: slice, checked: Sequence[Segment]) -> Floats:
    edges, starts = np.array([time for s in checked for time in (s.start, s.end)]), moments.start[rows]
    places = np.minimum(moments.time[rows].searchsorted(edges), len(starts) - 1)
    offsets, lengths = np.zeros(len(starts), np.float32), moments.end[rows] - starts
    offsets[places] = ((edges - starts[places]) / lengths[places].clip(1e-6)).clip(-0.5, 0.5)
    return offsets


def _places(moments: Moments, rows: slice, times: np.ndarray) -> Rows:
    """Where each time lies among one video's rows, or NONE."""
    starts, ends = moments.start[rows], moments.end[rows]
    places = np.minimum(np.searchsorted(ends, times, side="right"), len(ends) - 1)
    return np.where((starts[places] <= times) & (times < ends[places]), places, NONE)
