"""What an analysis publishes, and how that is kept in the cache."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from egoview.cluster import Clusters, load_clusters
from egoview.errors import InputError
from egoview.options import ACTION, MAX_CLUSTERS, VIEWS, ClusterBy, Options
from egoview.project.analysis.cache import Codes, is_sound
from egoview.project.analysis.moments import Mask, Moments
from egoview.project.analysis.pictures import Pictures
from egoview.project.snapshot import VideoEntry

RESULT_VERSION = 1
EMBEDDING = "embedding.npy"
COLUMNS = ("video", "number", "start", "end")


@dataclass(frozen=True, eq=False)
class Analysis:
    """Immutable, and safe to read from any thread. Every array has a row per moment."""

    key: str
    """The same for two analyses that differ only in `visible`."""
    options: Options
    moments: Moments
    views: Mapping[str, Codes]
    """(moments, columns) by name, the action view first. An analysis by release 0.1.0 has that one alone."""
    clusters: Clusters
    map: NDArray[np.float32]
    """(moments, 2), within [0, 1]."""
    visible: Mask
    """False for moments that were excluded, or whose video was removed, after the analysis."""
    jpeg: Callable[[int], bytes | None]
    model: str = ""
    """Identifies the weights that gave the embedding."""
    provisional: bool = False
    """A first look from keyframes, whose moments are many seconds long."""
    cluster_by: ClusterBy = "all"

    @property
    def embedding(self) -> Codes:
        return self.views[ACTION]

    def following(self, videos: Sequence[VideoEntry]) -> "Analysis":
        """Under these videos' present names, and hiding all time that they do not keep."""
        moments = self.moments.named_as(videos)
        return replace(self, moments=moments, visible=moments.visible_in(videos))

    def cluster_numbers(self, count: int, splits: Sequence[int] = ()) -> NDArray[np.int16]:
        """Each moment's cluster, from 1, and 0 where hidden. Each number in `splits` splits that cluster once more."""
        labels = self.clusters.labels(checked_count(count), split_ids(count, splits))
        return np.where(self.visible, labels + 1, 0).astype(np.int16)

    def can_split(self, number: int, count: int, splits: Sequence[int] = ()) -> bool:
        return self.clusters.can_split(number - 1, count, split_ids(count, splits))

    def typicality(self, count: int, splits: Sequence[int] = ()) -> NDArray[np.float32]:
        """Higher for moments nearer to the middle of their own cluster."""
        return self.clusters.typicality(self.clusters.labels(count, split_ids(count, splits)))

    def moment_at(self, video: str, time: float) -> int | None:
        row = self.moments.at(video, time)
        return row if row is not None and self.visible[row] else None


def checked_count(count: int) -> int:
    if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_CLUSTERS:
        raise InputError(f"The number of clusters must be a whole number from 1 to {MAX_CLUSTERS}, not {count!r}.")
    return int(count)


def split_ids(count: int, splits: Sequence[int]) -> tuple[int, ...]:
    """From the user's cluster numbers, which start at 1."""
    for earlier, number in enumerate(splits):
        if not 1 <= number <= count + earlier:
            raise InputError(f"There is no cluster {number} to split: they are numbered from 1 to {count + earlier}.")
    return tuple(number - 1 for number in splits)


def save_views(folder: Path, views: Mapping[str, Codes]) -> None:
    for name, view in views.items():
        np.save(_view_file(folder, name), view)


def _view_file(folder: Path, name: str) -> Path:
    return folder / (EMBEDDING if name == ACTION else f"{name}.npy")


def save_result(
    folder: Path,
    options: Options,
    model: str,
    moments: Moments,
    clusters: Clusters,
    positions: NDArray[np.float32],
    cluster_by: ClusterBy = "all",
) -> None:
    """Complete a folder that already holds the views."""
    about = {"options": asdict(options), "model": model, "videos": moments.videos, "owners": moments.owners}
    (folder / "about.json").write_text(json.dumps({"version": RESULT_VERSION, "cluster_by": cluster_by, **about}))
    np.savez(folder / "moments.npz", map=positions, **{name: getattr(moments, name) for name in COLUMNS})
    clusters.save(folder / "clusters.npz")


def load_result(folder: Path, pictures: Pictures) -> Analysis | None:
    """None if the folder is damaged, or from another version."""
    try:
        about = json.loads((folder / "about.json").read_bytes())
        if about["version"] != RESULT_VERSION or not is_sound(folder):
            return None
        with np.load(folder / "moments.npz") as arrays:
            moments = Moments(tuple(about["videos"]), tuple(about["owners"]), *(arrays[name] for name in COLUMNS))
            positions = arrays["map"]
        # Read, not mapped: Windows cannot delete or move a mapped file, and any view may still hold this analysis.
        views = {name: np.load(path) for name in VIEWS if (path := _view_file(folder, name)).exists()}
        clusters = load_clusters(folder / "clusters.npz", views[ACTION])
        options = Options(**about["options"])
    except (OSError, ValueError, KeyError, TypeError):
        return None

    def jpeg(row: int) -> bytes | None:
        return pictures.jpeg(moments.owners[moments.video[row]], int(moments.number[row]))

    visible, by = np.ones(len(moments), bool), about.get("cluster_by", "all")
    return Analysis(
        folder.stem, options, moments, views, clusters, positions, visible, jpeg, about["model"], cluster_by=by
    )
