"""Threads that keep slow work off the session's thread."""

import logging
import queue
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from egoview.errors import EgoviewError
from egoview.folders import log_file
from egoview.session.runtime import Call, Runtime

T = TypeVar("T")
log = logging.getLogger(__name__)


def sentence(error: BaseException) -> str:
    """What to tell the user. An error that was not foreseen goes to the log in full."""
    if isinstance(error, EgoviewError):
        return str(error)
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong inside egoview ({type(error).__name__}). The details are in {log_file()}."


class Worker:
    """Runs jobs one after another on a thread of its own, and hands each outcome to the session's thread."""

    def __init__(self, runtime: Runtime) -> None:
        self.pending = 0
        """Jobs whose outcome has not been handed over yet."""
        self._jobs: queue.Queue[Call | None] = queue.Queue()
        self._outcomes: deque[Call] = deque()
        self._runtime = runtime
        self._join: Call | None = None

    def submit(self, work: Callable[[], T], then: Callable[[T], object], failed: Callable[[Exception], object]) -> None:
        def job() -> None:
            try:
                self._outcomes.append(partial(then, work()))
            except Exception as error:
                self._outcomes.append(partial(failed, error))

        self.pending += 1
        self._jobs.put(job)
        self._join = self._join or self._runtime.start_thread(self._run)

    def settle(self) -> None:
        """Wait for every job, those that outcomes submit included, and hand their outcomes over now."""
        while self.pending:
            self._jobs.join()
            self._deliver()

    def stop(self) -> None:
        """Let the jobs end, drop their outcomes, and end the thread."""
        if self._join:
            self._jobs.put(None)
            self._join()
        self._outcomes.clear()
        self.pending, self._join = 0, None

    def _run(self) -> None:
        while job := self._jobs.get():
            job()
            del job
            self._jobs.task_done()
            self._runtime.post(self._deliver)
        self._jobs.task_done()

    def _deliver(self) -> None:
        while self._outcomes:
            self.pending -= 1
            self._outcomes.popleft()()


class Queries:
    """Numbered requests on named channels, a thread each. Only a channel's latest request is answered."""

    def __init__(self, runtime: Runtime) -> None:
        self._workers: defaultdict[str, Worker] = defaultdict(partial(Worker, runtime))
        self._latest: Counter[str] = Counter()

    @property
    def pending(self) -> bool:
        return any(worker.pending for worker in self._workers.values())

    def forget(self, channel: str) -> None:
        self._latest[channel] += 1

    def request(
        self, channel: str, work: Callable[[], T], then: Callable[[T], object], failed: Callable[[Exception], object]
    ) -> Call:
        """Number a request now, which drops the channel's earlier ones. Calling the result starts it."""
        self.forget(channel)
        number = self._latest[channel]

        def unless_late(call: Callable[..., Any]) -> Callable[..., Any]:
            return lambda *outcome: call(*outcome) if self._latest[channel] == number else None

        submit = partial(self._workers[channel].submit, unless_late(work), unless_late(then), unless_late(failed))
        return unless_late(submit)

    def settle(self) -> None:
        for worker in list(self._workers.values()):
            worker.settle()

    def stop(self) -> None:
        for channel in self._workers:
            self.forget(channel)
        for worker in self._workers.values():
            worker.stop()
