"""Threads that keep slow work off the session's thread."""

import logging
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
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
        # Not a QThread, to which macOS gives too small a stack for OpenBLAS.
        self._pool = ThreadPoolExecutor(1)
        self._jobs: deque[tuple[Future[Any], Callable[[Any], object], Callable[[Any], object]]] = deque()
        self._runtime = runtime

    @property
    def pending(self) -> bool:
        """Whether a job's outcome has not been handed over yet."""
        return bool(self._jobs)

    def submit(self, work: Callable[[], T], then: Callable[[T], object], failed: Callable[[Exception], object]) -> None:
        future = self._pool.submit(work)
        self._jobs.append((future, then, failed))
        future.add_done_callback(lambda _: self._runtime.post(self._deliver))

    def settle(self) -> None:
        """Wait for every job, those that outcomes submit included, and hand their outcomes over now."""
        while self._jobs:
            wait([future for future, _, _ in self._jobs])
            self._deliver()

    def stop(self) -> None:
        """Let the jobs end, drop their outcomes, and end the thread. A later job starts another."""
        self._pool.shutdown()
        self._jobs.clear()
        self._pool = ThreadPoolExecutor(1)

    def _deliver(self) -> None:
        while self._jobs and self._jobs[0][0].done():
            future, then, failed = self._jobs.popleft()
            if (error := future.exception()) is None:
                then(future.result())
            else:
                failed(error)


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
