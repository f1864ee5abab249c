"""The labels or values on offer, each with its key."""

from collections.abc import Sequence
from typing import NamedTuple

from egoview.labels import LabelClass

MOST_CHOICES = 12


class Choice(NamedTuple):
    name: str
    keys: str
    colour: str = ""
    definition: str = ""


def label_choices(classes: Sequence[LabelClass], ranking: Sequence[str]) -> list[Choice]:
    """In the scheme's order, so that each keeps its place. Of too many, the first in `ranking`.

    Labels with no key borrow Alt+1 and onward.
    """
    states = [label for label in classes if label.kind == "state"]
    names = [label.name for label in states]
    shown = list(dict.fromkeys([*filter(set(names).__contains__, ranking), *names]))[:MOST_CHOICES]
    spare = (f"Alt+{number}" for number in range(1, 10))
    return [
        Choice(label.name, label.key.upper() or next(spare, ""), label.colour, label.definition)
        for label in states
        if label.name in shown
    ]


def value_choices(values: Sequence[str]) -> list[Choice]:
    """The first ten have the digits."""
    return [Choice(value, "1234567890"[place : place + 1]) for place, value in enumerate(values[:MOST_CHOICES])]
