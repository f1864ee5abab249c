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

    @property
    def time_left(self) -> str:
        """Such as "about 20 s left"; empty while there is no estimate."""
        seconds = self.seconds_left
        if seconds is None:
            return ""
        if seconds < 88:
            return f"about {max(5, 5 * round(seconds / 5))} s left"
        return f"about {round(seconds / 60)} min left" if seconds < 5400 else f"about {seconds / 3600:.1f} h left"
