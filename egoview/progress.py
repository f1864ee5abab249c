"""How long jobs report to their caller."""

from collections.abc import Callable
from dataclasses import dataclass

Tick = Callable[[str, float, float], None]
"""Called with (stage, done, total) after every batch of work. It raises `Cancelled` to stop the job."""


def ignore_tick(stage: str, done: float, total: float) -> None:
    """The `Tick` of a caller who neither watches nor cancels."""


@dataclass(frozen=True)
class Progress:
    """What a `progress=` callback receives."""

    stage: str
    fraction: float
    """Of the whole job, from 0 to 1."""
    seconds_left: float | None
    device: str = ""
