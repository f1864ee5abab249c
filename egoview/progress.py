"""How long jobs report to their caller.

An inner loop calls a `Report`. `stage_report` names it, which makes it a `Tick`, and the analysis's `ProgressTracker`
sums the ticks of all stages into a `Progress`. A callback cancels the job by raising `Cancelled`.
"""

from collections.abc import Callable
from dataclasses import dataclass

Report = Callable[[float], None]
"""Called with the fraction done, from 0 to 1."""
Tick = Callable[[str, float, float], None]
"""Called with (stage, done, total) after every batch of work."""


def ignore_tick(*_: object) -> None:
    """The `Tick` or `Report` of a caller who neither watches nor cancels."""


def stage_report(tick: Tick, stage: str) -> Report:
    return lambda fraction: tick(stage, fraction, 1)


def share(report: Report, index: int, count: int) -> Report:
    """The report for one of `count` equal parts of the work."""
    return lambda fraction: report((index + fraction) / count)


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
