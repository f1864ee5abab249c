"""Fitted clusters for every count: cuts of a tree, or the paper's flat k-means over splices. Also their file."""

import json
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.clip import MOMENT_RATE
from egoview.cluster.flat import find_centres
from egoview.cluster.points import Indices, Labels, Points, chunks, compact, group_means, nearest
from egoview.errors import InputError, ProjectError
from egoview.files import replacing
from egoview.numerics import stratified
from egoview.options import MAX_CLUSTERS, Options

# Bounds on the time of a step of the slider, set by hand.
_MOST_SPLICES = 5000
_KMEANS_RUNS = 5


@dataclass(eq=False)
class Clusters(ABC):
    """`splits` lists the clusters that the user split further, in order. Each adds the next id."""

    points: Points
    """(moments, few): the embedding's principal components."""
    leaves: Labels
    """(moments,): the finest groups, numbered from left to right of the tree."""
    suggested_count: int

    def labels(self, count: int, splits: Sequence[int] = ()) -> Labels:
        """Each moment's cluster, from 0. There are fewer than `count` if the footage has no more to tell apart."""
        if not 1 <= count <= MAX_CLUSTERS:
            raise InputError(f"The number of clusters must be from 1 to {MAX_CLUSTERS}, not {count}.")
        return self._labels(count, splits)

    def can_split(self, cluster: int, count: int, splits: Sequence[int] = ()) -> bool:
        """Whether a split would add a cluster. `labels` skips one that would not."""
        return bool(self.labels(count, [*splits, cluster]).max() > self.labels(count, splits).max())

    def typicality(self, labels: Indices) -> NDArray[np.float32]:
        """Minus each moment's squared distance from the mean of its cluster."""
        means = group_means(self.points, labels)[0].astype(np.float32)
        offsets = (self.points[rows] - means[labels[rows]] for rows in chunks(len(labels)))
        return -np.concatenate([np.einsum("ij,ij->i", offset, offset) for offset in offsets])

    def save(self, path: Path) -> None:
        shared: dict[str, Any] = {"points": self.points, "leaves": self.leaves, "suggested_count": self.suggested_count}
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, **self._arrays() | shared)

    @abstractmethod
    def _labels(self, count: int, splits: Sequence[int]) -> Labels: ...

    @abstractmethod
    def _arrays(self) -> dict[str, Any]: ...


@dataclass(eq=False)
class NestedClusters(Clusters):
    """Cuts of one tree: one more cluster splits one, whose larger half keeps its id."""

    _turns: Indices
    """(leaves - 1,): the number of the split that parts each leaf from the next."""

    def _labels(self, count: int, splits: Sequence[int]) -> Labels:
        ids = np.zeros(len(self._turns) + 1, np.int16)

        def open_gap(gap: int) -> None:
            right = ids[gap + 1 :]
            right[right == ids[gap]] = ids.max() + 1

        for gap in np.argsort(self._turns)[: count - 1]:
            open_gap(gap)
        for cluster in splits:
            if len(gaps := np.flatnonzero(ids == cluster)[:-1]):
                open_gap(gaps[self._turns[gaps].argmin()])
        return ids.take(self.leaves)

    def _arrays(self) -> dict[str, Any]:
        return {"turns": self._turns}


@dataclass(eq=False)
class SpliceClusters(Clusters):
    """The paper's method: splices are clustered anew for each count, when it is first asked for."""

    _embedding: Points
    _starts: Indices
    _options: Options
    _known: dict[tuple[int, ...], Labels] = field(default_factory=dict)

    def _labels(self, count: int, splits: Sequence[int]) -> Labels:
        lengths = np.diff(self._starts, append=len(self.points))
        return np.repeat(self._splice_labels((count, *splits)), lengths)

    def _splice_labels(self, request: tuple[int, ...]) -> Labels:
        if request not in self._known:
            if len(request) == 1:
                labels = self._partition(self._starts, request[0])
            else:
                labels = self._splice_labels(request[:-1]).copy()
                if len(members := np.flatnonzero(labels == request[-1])):
                    labels[members[self._partition(self._starts[members], 2) == 1]] = labels.max() + 1
            self._known[request] = labels
        return self._known[request]

    def _partition(self, rows: Indices, count: int) -> Labels:
        """Clusters of those rows, the largest first."""
        options = self._options
        vectors = self._embedding[rows[stratified(len(rows), _MOST_SPLICES, options.seed)]]
        centres = find_centres(vectors, count, options.clusterer, options.seed, _KMEANS_RUNS)
        labels = compact(np.concatenate([nearest(self._embedding[rows[part]], centres) for part in chunks(len(rows))]))
        return np.argsort(np.argsort(-np.bincount(labels), kind="stable")).astype(np.int16)[labels]

    def _arrays(self) -> dict[str, Any]:
        return {"starts": self._starts, "options": json.dumps(asdict(self._options))}


def splice_starts(bounds: Indices, options: Options) -> Indices:
    """The first row of each of the paper's splices, given the edges of the stretches."""
    length = round(options.splice_seconds * MOMENT_RATE)
    return np.concatenate([np.arange(first, stop, length) for first, stop in pairwise(bounds)])


def load_clusters(path: Path, embedding: Points) -> Clusters:
    """What `Clusters.save` wrote, for the embedding that it was fitted on."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            points, leaves, suggested = arrays["points"], arrays["leaves"], int(arrays["suggested_count"])
            if len(points) != len(embedding):
                raise ProjectError(f"The clusters in {path} belong to other footage.")
            if "turns" in arrays:
                return NestedClusters(points, leaves, suggested, arrays["turns"])
            options = Options(**json.loads(str(arrays["options"])))
            return SpliceClusters(points, leaves, suggested, embedding, arrays["starts"], options)
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise ProjectError(f"The clusters in {path} are missing or damaged ({error}).") from error
