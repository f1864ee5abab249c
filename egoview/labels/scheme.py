"""A track, and its scheme: the labels and modifiers that it may use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from egoview.labels.colours import NOTHING_COLOUR

Kind = Literal["state", "point"]

DEFAULT_TRACK = "action"
NOTHING = "(nothing to code)"
"""Stands in for a label wherever one is given. It teaches the model like a label, and leaves the time blank."""


@dataclass(frozen=True)
class LabelClass:
    """One possible answer to a track's question."""

    name: str
    colour: str = ""
    """As #rrggbb."""
    key: str = ""
    definition: str = ""
    id: str = ""
    kind: Kind = "state"
    """A state lasts for a span. A point event is one instant, may fall inside a state, and trains nothing."""


@dataclass(frozen=True)
class Modifier:
    """A further question about an action, such as the object or the hand."""

    name: str
    values: tuple[str, ...] = ()
    labels: tuple[str, ...] | None = None
    """The labels that it is asked of; None for all."""

    def applies_to(self, label: str) -> bool:
        return self.labels is None or label in self.labels


@dataclass(frozen=True)
class Track:
    """One question about the footage, such as action or posture."""

    name: str
    classes: tuple[LabelClass, ...] = ()
    id: str = ""
    modifiers: tuple[Modifier, ...] = ()
    locked: bool = False
    """Whether labels and modifiers' values are fixed, so that a typo cannot become one."""
    suggestions: bool = False
    """The switch by which the window shows, counts and exports suggestions."""
    first_coding: str = ""
    """For a second coding, the id of the track whose scheme it shares. A second coding has no model."""
    coder: str = ""
    """Whose second coding it is."""
    blind: bool = False
    """Whether it is a second coding whose coder is at work, and must not see the other codings."""

    @property
    def scheme_id(self) -> str:
        return self.first_coding or self.id

    @cached_property
    def with_nothing(self) -> tuple[LabelClass, ...]:
        """All that can be said of a moment: NOTHING, then the classes. The model numbers them in this order."""
        return (LabelClass(NOTHING, NOTHING_COLOUR, id=f"nothing {self.scheme_id}"), *self.classes)
