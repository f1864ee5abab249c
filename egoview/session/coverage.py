"""Which label lies on each moment, and so on each cluster."""

import weakref
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from egoview.labels import LabelClass
from egoview.labels.colours import muted_colour_at
from egoview.labels.sampling import covering
from egoview.project import Moments
from egoview.session.resolved import ShownLane
from egoview.session.session import Session

_NAMING_SHARE = 0.5


class ClusterCover(NamedTuple):
    share: float
    """Of all the footage."""
    labelled: float
    """The share of the cluster that has a label. Suggestions do not count."""
    leader: str
    """The label that covers more of it than any other, or ""."""
    leader_share: float
    name: str
    """The leader, if it covers at least half of the cluster."""
    colour: str
    """Its name's colour. Without a name, a muted colour that no label is given."""


class Coverage:
    """Reads the session when asked, and works only on the videos that changed since."""

    _shared: ClassVar[weakref.WeakKeyDictionary[Session, "Coverage"]] = weakref.WeakKeyDictionary()

    @classmethod
    def of(cls, session: Session) -> "Coverage":
        """The one that all views of a session share, so that each change is worked through once."""
        if session not in cls._shared:
            cls._shared[session] = cls(weakref.proxy(session))
        return cls._shared[session]

    def __init__(self, session: Session) -> None:
        self._session = session
        self._covers: tuple[NDArray[np.int16], dict[int, ClusterCover]] | None = None
        """With the cluster numbers that they are of. None once a label has changed."""
        self._moments: Moments | None = None
        self._classes: tuple[LabelClass, ...] = ()
        self._rows: dict[str, ShownLane] = {}
        self._labels: NDArray[np.int32] = np.zeros(0, np.int32)
        self._seconds: NDArray[np.float64] = np.zeros(0)

    def labels(self) -> NDArray[np.int32]:
        """Each moment's class, from 1, in the current track. Negative where it is only suggested, and 0 for none."""
        session = self._session
        assert session.analysis is not None
        moments, classes = session.analysis.moments, session.classes()
        if moments is not self._moments or classes != self._classes:
            self._moments, self._classes, self._rows, self._covers = moments, classes, {}, None
            self._labels, self._seconds = np.zeros(len(moments), np.int32), moments.end - moments.start
        numbers = {label_class.name: number for number, label_class in enumerate(classes, 1)}
        for video in session.snapshot.videos:
            row, own = session.row(video.name), moments.rows(video.name)
            if self._rows.get(video.name) is not row:
                self._rows[video.name], self._covers = row, None
                given = _labels_at(row.plain, moments.time[own], numbers)
                shown = given if row is row.plain else _labels_at(row, moments.time[own], numbers)
                self._labels[own] = np.where(given, given, -shown)
        return self._labels

    def label_at(self, row: int) -> LabelClass | None:
        """A moment's class as of the last call to `labels`, unless it is only suggested."""
        return self._classes[self._labels[row] - 1] if self._labels[row] > 0 else None

    def clusters(self) -> dict[int, ClusterCover]:
        """By number, for the clusters that have visible time."""
        labels, numbers = self.labels(), self._session.clusters.numbers
        if self._covers is None or self._covers[0] is not numbers:
            self._covers = numbers, self._count(np.maximum(labels, 0), numbers)
        return self._covers[1]

    def _count(self, labels: NDArray[np.int32], numbers: NDArray[np.int16]) -> dict[int, ClusterCover]:
        names = ["", *(label_class.name for label_class in self._classes)]
        shape = int(numbers.max(initial=0)) + 1, len(names)
        cells = numbers.astype(np.intp) * len(names) + labels
        seconds = np.bincount(cells, self._seconds, shape[0] * shape[1]).reshape(shape)
        seconds[0] = 0
        sizes, total = seconds.sum(1), seconds.sum()
        unlabelled, seconds[:, 0] = seconds[:, 0].copy(), 0

        def cover(number: int) -> ClusterCover:
            leader, size = int(seconds[number].argmax()), sizes[number]
            share = seconds[number, leader] / size
            name = names[leader] if share >= _NAMING_SHARE else ""
            colour = self._classes[leader - 1].colour if name else muted_colour_at(number - 1)
            return ClusterCover(size / total, 1 - unlabelled[number] / size, names[leader], share, name, colour)

        return {number: cover(number) for number in np.flatnonzero(sizes).tolist()}


def _labels_at(lane: ShownLane, times: NDArray[np.float64], numbers: dict[str, int]) -> NDArray[np.int32]:
    return np.array([*(numbers[s.label] for s in lane.segments), 0], np.int32)[covering(lane.starts, lane.ends, times)]


def same_name(covers: dict[int, ClusterCover], number: int) -> list[int]:
    """The other clusters that have this one's name, and so count as merged with it."""
    name = covers[number].name
    return [other for other, cover in covers.items() if name and cover.name == name and other != number]
