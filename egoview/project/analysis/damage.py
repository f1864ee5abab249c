"""The time in each video whose frames are lost. An analysis treats it like excluded time, but its labels stay."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from egoview.labels import Span
from egoview.labels.spans import union
from egoview.project.analysis.cache import CacheFolder, is_sound
from egoview.project.analysis.parts import owner_of, unpaced
from egoview.project.snapshot import VideoEntry

_SUFFIX = "-damage"
_SPANS_LISTED = 5


class Damage:
    """Cached with the codes: if those are deleted, encoding again also finds the damage again."""

    def __init__(self, project: Path) -> None:
        self._cache = CacheFolder(project, "cache", "codes")
        self._spans: dict[str, list[Span]] = {}
        for key, path in self._cache.entries(f"*{_SUFFIX}").items():
            with suppress(OSError, EOFError, ValueError, TypeError):
                if is_sound(path):
                    self._spans[key] = union((float(a), float(b)) for a, b in np.load(path))

    def of(self, video: VideoEntry) -> list[Span]:
        return self._spans.get(damage_key(owner_of(video)), [])

    def add(self, owner: str, spans: Iterable[Span], *, afresh: bool = False) -> None:
        known = self._spans.get(key := damage_key(owner), [])
        if (joined := union(spans if afresh else [*known, *spans])) != known:
            with self._cache.writing(key) as path, path.open("wb") as file:
                np.save(file, np.array(joined))
            self._spans[key] = joined

    def left_out(self, videos: Iterable[VideoEntry]) -> list[VideoEntry]:
        """The videos with their damaged time excluded."""
        return [excluding(video, spans) if (spans := self.of(video)) else video for video in videos]


def damage_key(owner: str) -> str:
    return unpaced(owner) + _SUFFIX


def excluding(video: VideoEntry, spans: Iterable[Span]) -> VideoEntry:
    return replace(video, excluded=tuple(union([*video.excluded, *((start, end) for start, end in spans)])))


def describe_damage(name: str, decoded: Iterable[Span], scanned: Iterable[Span]) -> str:
    """Empty for an intact video. An empty span in `scanned` is footage that is lost beyond a file's frames."""
    scanned, sentences = list(scanned), []
    if spans := union([*decoded, *scanned]):
        listed = [f"from {start:.1f} to {end:.1f} s" for start, end in spans[:_SPANS_LISTED]]
        if more := spans[_SPANS_LISTED:]:
            listed.append(f"and in {len(more)} more up to {more[-1][1]:.1f} s")
        sentences.append(f"{name} is damaged {', '.join(listed)}. That time gets no clusters or suggestions.")
    if places := [f"at {start:.1f} s" for start, end in scanned if start == end]:
        sentences.append(
            f"Footage of {name} is lost {' and '.join(places)}, where a file's start or end cannot be read. "
            "Its times count only what can be read."
        )
    return " ".join(sentences)
