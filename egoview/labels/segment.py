"""Segments, and the tracks and classes that they belong to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Source = Literal["manual", "imported", "accepted", "cluster", "suggested"]
Span = tuple[float, float]

DEFAULT_TRACK = "action"


@dataclass(frozen=True, slots=True)
class Segment:
    """A labelled span of one video, in seconds from its first shown frame, end excluded."""

    video: str
    start: float
    end: float
    label: str
    source: Source = "manual"
    track: str = DEFAULT_TRACK
    id: str = ""
    coder: str = ""
    edited: str = ""
    """When it last changed, as ISO 8601 in UTC."""
    confidence: float | None = None
    note: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class LabelClass:
    """One possible answer to a track's question."""

    name: str
    colour: str = ""
    """As #rrggbb."""
    key: str = ""
    definition: str = ""
    id: str = ""


@dataclass(frozen=True)
class Track:
    """One question about the footage, such as action or posture."""

    name: str
    classes: tuple[LabelClass, ...] = ()
    id: str = ""
