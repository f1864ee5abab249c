"""An action, and an answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from egoview.labels.scheme import DEFAULT_TRACK

Source = Literal["manual", "imported", "accepted", "cluster", "suggested"]
Status = Literal["checked", "draft"]
Span = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Segment:
    """A labelled span of one video, in seconds from its first shown frame, end excluded.

    A point event has `start == end`. An action that excluded time interrupts is two segments with one `id`.
    """

    video: str
    start: float
    end: float
    label: str
    source: Source = "manual"
    """`cluster` is a label that the user gave and egoview spread: from a cluster's name, a lasso or an answer."""
    track: str = DEFAULT_TRACK
    id: str = ""
    coder: str = ""
    edited: str = ""
    """When it last changed, as ISO 8601 in UTC."""
    confidence: float | None = None
    note: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    modifiers: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The value of each of the scheme's modifiers that has one."""
    confirmed: bool = False
    """Whether the user has checked what began as a draft."""
    pinned: bool = False
    """Whether it is a draft that no longer changes as the model learns."""
    turn: int = field(default=0, compare=False, repr=False)
    """Orders all that the user has said in a project: a later word has a higher turn."""

    @property
    def checked(self) -> bool:
        return self.confirmed or self.source in ("manual", "imported")

    @property
    def status(self) -> Status:
        return "checked" if self.checked else "draft"

    @property
    def is_point(self) -> bool:
        return self.start == self.end


@dataclass(frozen=True)
class Answer:
    """What the user said happens at one instant. It is evidence for the action around it, and no row of its own."""

    id: str
    video: str
    track: str
    time: float
    label: str | None
    """None where the question was skipped, or, if there is a confidence, where a spot check's label was deleted."""
    random: bool = False
    """Whether the moment was drawn at random, as a spot check."""
    guess: str | None = None
    """What the model suggested at that moment before it learned from this answer."""
    confidence: float | None = None
    """The confidence of that guess."""
    coder: str = ""
    edited: str = ""
    span: Span | None = None
    """The frames around `time` that have its label whatever the model says.

    None for a skip, and once a later edit has cleared or relabelled that time. It is then no longer evidence.
    """
    turn: int = 0
