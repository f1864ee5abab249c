"""Turns the ticks of many stages into one fraction and a time left, and carries cancellation back to them."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from egoview.progress import Progress, Tick

_REPORT_SECONDS = 0.1
_SETTLING_SECONDS = 2.0


class ProgressTracker:
    def __init__(self, report: Callable[[Progress], object] | None, check: Callable[[], None]) -> None:
        """For one thread. `check` is called at every tick, and raises to stop the job."""
        self.device = ""
        self.seconds: defaultdict[str, float] = defaultdict(float)
        """Time taken by each phase."""
        self._report = report
        self._check = check
        self._costs: Mapping[str, float] = {}
        self._spent = self._fraction = self._reported = 0.0
        self._stage = ""
        self._began = time.monotonic()

    def plan(self, costs: Mapping[str, float]) -> None:
        """Expect these phases, with a rough cost in seconds for each."""
        self._costs, self._spent, self._began = costs, 0.0, time.monotonic()

    @contextmanager
    def phase(self, name: str) -> Iterator[Tick]:
        cost, began = self._costs.get(name, 0.0), time.monotonic()

        def tick(stage: str, done: float, total: float) -> None:
            self._check()
            self._publish(stage, self._spent + cost * min(done / (total or 1), 1))

        tick(name, 0, 1)
        yield tick
        self._spent += cost
        self.seconds[name] += time.monotonic() - began

    def finish(self) -> None:
        if self._report:
            self._report(Progress("Done", 1.0, 0.0, self.device))

    def _publish(self, stage: str, spent: float) -> None:
        now, total = time.monotonic(), sum(self._costs.values())
        if not self._report or (stage == self._stage and now - self._reported < _REPORT_SECONDS):
            return
        self._stage, self._reported = stage, now
        self._fraction = max(self._fraction, min(spent / total, 0.999) if total else 0.0)
        elapsed, left = now - self._began, None
        if total and elapsed >= _SETTLING_SECONDS:
            # Five seconds at the planned speed are added to the measured one, so that early estimates do not swing.
            left = total * (1 - self._fraction) * (elapsed + 5) / (total * self._fraction + 5)
        self._report(Progress(stage, self._fraction, left, self.device))
