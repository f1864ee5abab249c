"""The labels on offer for a prompt, each with its key."""

from collections.abc import Sequence
from typing import NamedTuple

from egoview.labels import LabelClass

_MOST_LIKELY = 6
MOST_CHOICES = 12


class Choice(NamedTuple):
    label: LabelClass
    keys: str
    chance: float | None
    guessed: bool


def own_key(label: LabelClass) -> str:
    """The label's usual key, unless that is a letter: in a review, letters type a name."""
    return "" if label.key.isalpha() or label.kind == "point" else label.key


def choices_for(classes: Sequence[LabelClass], likely: Sequence[tuple[str, float | None]]) -> list[Choice]:
    """The likeliest first. Without a guess, the track's own order. Labels with no key borrow Alt+1 and onward."""
    by_name, chances = {label.name: label for label in classes if label.kind == "state"}, dict(likely)
    names = [name for name in dict.fromkeys([*chances, *by_name]) if name in by_name]
    guess = likely[0][0] if likely else None
    spare = (f"Alt+{number}" for number in range(1, 10))
    return [
        Choice(label, own_key(label) or next(spare, ""), chances.get(label.name), label.name == guess)
        for label in (by_name[name] for name in names[: _MOST_LIKELY if likely else MOST_CHOICES])
    ]
