"""All that the user has done, as one immutable value."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from egoview.errors import InputError
from egoview.labels import Answer, LabelClass, Modifier, Segment, Span, Track
from egoview.labels.coding import actions_of
from egoview.labels.draft import NO_PREDICTION, Evidence, Prediction
from egoview.labels.lanes import Lane, Layer, erase, holds, in_order, segment_at, spans_of
from egoview.labels.spans import intersect, subtract, union

LaneKey = tuple[str, str, Layer]
"""Video name, track name and layer."""
ComparisonLayer = Literal["assigned", "compared", "compared points", "settled"]
"""What a second coding keeps beside its actions: the time that its coder is to code, the first coding as it stood
when the settling began, and the time that has been settled."""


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

    @property
    def included(self) -> list[Span]:
        """All its time that is not excluded."""
        return subtract((0.0, self.duration), self.excluded)

    @cached_property
    def content(self) -> str:
        return content_key(self.fingerprints)

    @cached_property
    def keys(self) -> set[str]:
        """Every content key that stands for it: of the whole, of each chapter, and of footage that it had before."""
        return {self.content, *(content_key([own]) for own in self.fingerprints), *self.former_contents}


@dataclass(frozen=True)
class Snapshot:
    """Safe to read from any thread. Parts that an edit leaves alone are shared with the snapshot before it."""

    videos: tuple[VideoEntry, ...] = ()
    tracks: tuple[Track, ...] = ()
    lanes: Mapping[LaneKey, Lane] = field(default_factory=dict)
    answers: tuple[Answer, ...] = ()
    """In the order given."""
    turn: int = field(default=0, compare=False)
    """The highest turn of any segment or answer."""
    comparisons: Mapping[tuple[str, str, ComparisonLayer], Lane] = field(default_factory=dict)
    """By video, second coding and layer. They are part of no coding."""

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

    def codings(self, track: str | None = None) -> list[Track]:
        """The tracks that share this one's scheme: the first coding, then the second ones."""
        return [other for other in self.tracks if other.scheme_id == self.track(track).scheme_id]

    def label_class(self, name: str, track: str | None = None, *, or_nothing: bool = False) -> LabelClass:
        owner = self.track(track)
        for label_class in owner.with_nothing if or_nothing else owner.classes:
            if label_class.name == name:
                return label_class
        raise InputError(f"The track {owner.name!r} has no label named {name!r}.")

    def modifier(self, name: str, track: str | None = None) -> Modifier:
        for modifier in self.track(track).modifiers:
            if modifier.name == name:
                return modifier
        raise InputError(f"The track {self.track(track).name!r} has no modifier named {name!r}.")

    def lane(self, video: str, track: str, layer: Layer) -> Lane:
        """Stored segments, those in excluded time included."""
        return self.lanes.get((video, track, layer), ())

    def comparison(self, video: str, track: str, layer: ComparisonLayer) -> Lane:
        return self.comparisons.get((video, track, layer), ())

    def assigned(self, track: str) -> list[tuple[str, float, float]]:
        """The (video, start, end) that a second coder is to code, in order. Empty if none were chosen."""
        return [
            (video.name, start, end)
            for video in self.videos
            for start, end in intersect(union(spans_of(self.comparison(video.name, track, "assigned"))), video.included)
        ]

    def answers_in(self, video: str, track: str) -> tuple[Answer, ...]:
        """Those that are evidence, by time and then turn. Those in excluded time are not."""
        return self._standing_answers.get(track, {}).get(video, ())

    def contradictions(self, track: str) -> Mapping[int, set[str]]:
        """For the turn of each naming in bulk, the ids of the later answers that give its time another label."""
        return self._contradictions.get(track, {})

    def evidence(self, video: str, track: str) -> Evidence:
        checked, pinned, named = (self.lane(video, track, layer) for layer in ("checked", "pinned", "named"))
        contested = self.contradictions(track).keys() if named else ()
        return Evidence(checked, pinned, named, self.answers_in(video, track), contested, self.video(video).excluded)

    def needs_model(self, track: str, suggested: bool) -> bool:
        """Whether the coding depends on the model's predictions. Without suggestions, only answers bring them in."""
        return suggested or track in self._standing_answers

    def actions(self, video: str, track: str, prediction: Prediction | None, suggested: bool) -> Lane:
        """One video's coding, less its point events."""
        own, used = self.track(track), prediction if self.needs_model(track, suggested) else None
        key = f"{self.video(video).id[:8]}{own.id[:4]}"
        return actions_of(video, key, own, self.evidence(video, track), used or NO_PREDICTION, suggested)

    def points(self, video: str, track: str) -> Lane:
        return erase(self.lane(video, track, "points"), self.video(video).excluded)

    def labels(self, track: str, predictions: Mapping[str, Prediction], suggested: bool) -> list[Segment]:
        """The actions and point events of every video, in order. `predictions` is keyed by video."""
        return [
            segment
            for name in self._videos_by_name
            for segment in in_order(
                self.actions(name, track, predictions.get(name), suggested), self.points(name, track)
            )
        ]

    @cached_property
    def _standing_answers(self) -> dict[str, dict[str, tuple[Answer, ...]]]:
        grouped: defaultdict[str, defaultdict[str, list[Answer]]] = defaultdict(lambda: defaultdict(list))
        for answer in sorted(self.answers, key=lambda answer: (answer.span or (0, 0), answer.turn)):
            if answer.span and not holds(self.video(answer.video).excluded, answer.time):
                grouped[answer.track][answer.video].append(answer)
        return {track: {video: tuple(own) for video, own in videos.items()} for track, videos in grouped.items()}

    @cached_property
    def _contradictions(self) -> dict[str, dict[int, set[str]]]:
        found: dict[str, dict[int, set[str]]] = {}
        for answer in (a for videos in self._standing_answers.values() for own in videos.values() for a in own):
            name = segment_at(self.lane(answer.video, answer.track, "named"), answer.time)
            if name and name.turn < answer.turn and name.label != answer.label:
                found.setdefault(answer.track, {}).setdefault(name.turn, set()).add(answer.id)
        return found
