"""One track's coding together with the time that it is about: what every result is computed from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from egoview.evaluation import Agreement
from egoview.labels import LabelClass, Segment, Span, Track
from egoview.labels.colours import colour_at
from egoview.labels.selecting import by_video, within
from egoview.labels.spans import total_seconds


@dataclass(frozen=True)
class ObservedVideo:
    name: str
    spans: Sequence[Span]
    """The observed time, in order: all that is not excluded, or else what a second coder was assigned."""
    actions: Sequence[Segment]
    """In order, with point events, and all within `spans`."""
    checked_seconds: float = 0.0
    """Checked blanks included."""
    fields: Mapping[str, str] = field(default_factory=dict)

    @property
    def seconds(self) -> float:
        return total_seconds(self.spans)

    @property
    def states(self) -> list[Segment]:
        return [action for action in self.actions if not action.is_point]


@dataclass(frozen=True)
class Observed:
    track: Track
    videos: Sequence[ObservedVideo]

    @classmethod
    def of(cls, track: Track, segments: Iterable[Segment], spans: Mapping[str, Sequence[Span]]) -> Self:
        """`spans` are the observed time of each video."""
        own = by_video(segments)
        return cls(track, [ObservedVideo(name, time, within(own.get(name, ()), time)) for name, time in spans.items()])

    @property
    def actions(self) -> list[Segment]:
        return [action for video in self.videos for action in video.actions]

    @property
    def draft_share(self) -> float:
        """How much of the observed time has a draft label."""
        draft = sum(s.end - s.start for s in self.actions if not s.checked)
        return round(draft / sum(video.seconds for video in self.videos), 6)


@dataclass(frozen=True)
class Comparison:
    """Two codings of the same time, with one scheme."""

    first: Observed
    second: Observed
    agreement: Agreement

    @property
    def names(self) -> tuple[str, str]:
        return self.first.track.name, self.second.track.name


def completed_scheme(classes: Sequence[LabelClass], segments: Iterable[Segment]) -> tuple[LabelClass, ...]:
    """With a class added for each further label that the segments use, as those of a file may."""
    known = {label.name: label for label in classes}
    for s in segments:
        if s.label not in known:
            known[s.label] = LabelClass(s.label, colour_at(len(known)), kind="point" if s.is_point else "state")
    return tuple(known.values())
