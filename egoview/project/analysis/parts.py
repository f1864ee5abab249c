"""Which moments an analysis covers, cut into parts that are encoded and cached one by one."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from egoview.clip import MOMENT_RATE
from egoview.labels import Span
from egoview.labels.spans import subtract, union
from egoview.project.analysis.cache import digest
from egoview.project.footage.time_lapse import pace_of
from egoview.project.snapshot import VideoEntry
from egoview.video import moment_count

PART_MOMENTS = 240 * MOMENT_RATE
"""The most work that an interruption or an exclusion loses."""
_ROUNDING = 1e-6
_PACED = "_paced"


@dataclass(frozen=True)
class Part:
    """Consecutive moments of one video."""

    owner: str
    first: int
    stop: int
    continues: bool = False
    """Whether the moment before it is kept too, and so may be looked at."""

    def __len__(self) -> int:
        return self.stop - self.first

    @property
    def key(self) -> str:
        return f"{self.owner}-{self.first}-{self.stop}"

    def cut(self, length: int) -> list["Part"]:
        """Cut at the video's multiples of `length`, so that a change in one place leaves the other cuts alone."""
        edges = [self.first, *range(self.first // length * length + length, self.stop, length), self.stop]
        return [Part(self.owner, first, stop, self.continues or first > self.first) for first, stop in pairwise(edges)]


def owner_of(video: VideoEntry) -> str:
    """The key of a video and its present content, as used in the cache's file names."""
    # Release 0.1.0 numbered the moments of time-lapse footage by its seconds, so what it cached must not match.
    return digest(video.id, video.content) + _PACED * pace_of(video).is_time_lapse


def unpaced(owner: str) -> str:
    """The owner key that a snapshot's entry gives, which does not know its pace."""
    return owner.removesuffix(_PACED)


def moments_of(video: VideoEntry) -> int:
    """How many it has, excluded ones included."""
    return moment_count(float(pace_of(video).paced(video.duration)))


def seconds_of(video: VideoEntry, moments: Iterable[Span]) -> list[Span]:
    """Runs of moments as spans of the video's own time."""
    return [(start, end) for start, end in pace_of(video).real(np.array(list(moments)) / MOMENT_RATE).tolist()]


def stretches_of(video: VideoEntry) -> list[Part]:
    """The runs of moments that touch no excluded time."""
    touched = union(
        (math.floor(start * MOMENT_RATE + _ROUNDING), math.ceil(end * MOMENT_RATE - _ROUNDING))
        for start, end in pace_of(video).paced(video.excluded).tolist()
    )
    runs = subtract((0, moments_of(video)), touched)
    return [Part(owner_of(video), int(first), int(stop)) for first, stop in runs]


def parts_of(video: VideoEntry) -> list[Part]:
    return [part for stretch in stretches_of(video) for part in stretch.cut(PART_MOMENTS)]


def keeping_only(video: VideoEntry, parts: Iterable[Part]) -> VideoEntry:
    """The video with all its time excluded but that of its own among these parts."""
    owner = owner_of(video)
    kept = union(seconds_of(video, ((part.first, part.stop) for part in parts if part.owner == owner)))
    return replace(video, excluded=tuple(subtract((0, video.duration), kept)))


def joined(parts: Iterable[Part]) -> list[Part]:
    """Neighbouring parts as one."""
    runs: list[Part] = []
    for part in parts:
        if runs and (runs[-1].owner, runs[-1].stop) == (part.owner, part.first):
            runs[-1] = replace(runs[-1], stop=part.stop)
        else:
            runs.append(part)
    return runs


def covers(have: Iterable[Part], wanted: Iterable[Part]) -> bool:
    wanted = list(wanted)
    runs: dict[str, list[tuple[float, float]]] = {part.owner: [] for part in wanted}
    for part in have:
        if part.owner in runs:
            runs[part.owner].append((part.first, part.stop))
    runs = {owner: union(spans) for owner, spans in runs.items()}
    return not any(subtract((part.first, part.stop), runs[part.owner]) for part in wanted)
