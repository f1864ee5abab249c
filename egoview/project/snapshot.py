"""All that the user has done, as one immutable value."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from egoview.errors import InputError
from egoview.labels import LabelClass, Segment, Span, Track
from egoview.labels.lanes import Lane, Layer, paint, resolve

LaneKey = tuple[str, str, Layer]
"""Video name, track name and layer."""


def content_key(fingerprints: Iterable[str]) -> str:
    """Identifies a recording by what its files hold, wherever they lie."""
    return hashlib.sha256(" ".join(fingerprints).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class VideoEntry:
    id: str
    name: str
    files: tuple[Path, ...]
    fingerprints: tuple[str, ...]
    duration: float
    """The header's estimate until the frame table is built."""
    size: tuple[int, int]
    started: str | None = None
    """Clock time of the first frame, as ISO 8601."""
    fields: Mapping[str, str] = field(default_factory=dict, hash=False)
    excluded: tuple[Span, ...] = ()
    former_contents: tuple[str, ...] = ()
    """The content keys of footage that the user has replaced, such as by a converted copy."""

    @cached_property
    def content(self) -> str:
        return content_key(self.fingerprints)

    @cached_property
    def keys(self) -> set[str]:
        """Every content key that stands for it: of the whole, of each chapter, and of footage that it had before."""
        return {self.content, *(content_key([own]) for own in self.fingerprints), *self.former_contents}


@dataclass(frozen=True)
class Answer:
    id: str
    video: str
    track: str
    time: float
    label: str | None
    """None where the question was skipped, or, if there is a confidence, where a spot check's label was deleted."""
    random: bool = False
    """Whether the moment was drawn at random, as a spot check."""
    guess: str | None = None
    """What the project showed at that moment before it learned from this answer."""
    confidence: float | None = None
    """The confidence of that guess."""
    coder: str = ""
    edited: str = ""


@dataclass(frozen=True)
class Snapshot:
    """Safe to read from any thread. Parts that an edit leaves alone are shared with the snapshot before it."""

    videos: tuple[VideoEntry, ...] = ()
    tracks: tuple[Track, ...] = ()
    lanes: Mapping[LaneKey, Lane] = field(default_factory=dict)
    answers: tuple[Answer, ...] = ()
    """In the order given."""

    @cached_property
    def _videos_by_name(self) -> dict[str, VideoEntry]:
        return {video.name: video for video in self.videos}

    @cached_property
    def footage(self) -> tuple[object, ...]:
        """What an analysis depends on: it differs between two snapshots if videos or exclusions do."""
        return tuple((video.id, video.name, video.files, video.content, video.excluded) for video in self.videos)

    def video(self, name: str) -> VideoEntry:
        if name not in self._videos_by_name:
            alike = " or ".join(repr(video.name) for video in self.videos if video.name.endswith(f"/{name}"))
            raise InputError(f"The project has no video named {name!r}." + (alike and f" Do you mean {alike}?"))
        return self._videos_by_name[name]

    def twins(self, name: str) -> list[VideoEntry]:
        """The video, and any other of the same content, as a project from egoview 0.1.0 can hold."""
        return [video for video in self.videos if video.content == self.video(name).content]

    def track(self, name: str | None = None) -> Track:
        """The track of that name, or the first one."""
        for track in self.tracks:
            if name in (None, track.name):
                return track
        raise InputError(f"The project has no track named {name!r}.")

    def label_class(self, name: str, track: str | None = None) -> LabelClass:
        owner = self.track(track)
        for label_class in owner.classes:
            if label_class.name == name:
                return label_class
        raise InputError(f"The track {owner.name!r} has no label named {name!r}.")

    def lane(self, video: str, track: str, layer: Layer) -> Lane:
        """Stored segments, those in excluded time included."""
        return self.lanes.get((video, track, layer), ())

    def shown(self, video: str, track: str, suggestions: Lane | None = None) -> Lane:
        """One video's labels with the layers resolved. Suggestions show only if some, or `()`, are passed."""
        suggested = () if suggestions is None else paint(self.lane(video, track, "suggested"), suggestions)
        user, cluster = self.lane(video, track, "user"), self.lane(video, track, "cluster")
        return resolve(user, cluster, suggested, self.video(video).excluded)

    def labels(self, track: str | None = None, suggestions: Mapping[str, Lane] | None = None) -> list[Segment]:
        """`shown` for every video, in order. `suggestions` is keyed by video."""
        name = self.track(track).name
        return [
            segment
            for video in self.videos
            for segment in self.shown(
                video.name, name, None if suggestions is None else suggestions.get(video.name, ())
            )
        ]
