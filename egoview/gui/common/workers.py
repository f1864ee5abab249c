"""Threads that keep slow work off the event loop."""

import logging
import queue
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, Signal

from egoview.errors import EgoviewError
from egoview.folders import log_file

T = TypeVar("T")
# macOS gives a thread 512 KB, which OpenBLAS overflows.
_STACK_BYTES = 16 << 20
log = logging.getLogger(__name__)


def sentence(error: BaseException) -> str:
    """What to tell the user. An error that was not foreseen goes to the log in full."""
    if isinstance(error, EgoviewError):
        return str(error)
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong inside egoview ({type(error).__name__}). The details are in {log_file()}."


class Worker(QThread):
    """Runs jobs one after another, and hands each outcome to the thread that made the worker."""

    _ready = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self.pending = 0
        """Jobs whose outcome has not been handed over yet."""
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue()
        self._outcomes: deque[Callable[[], object]] = deque()
        self._ready.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(self, work: Callable[[], T], then: Callable[[T], object], failed: Callable[[Exception], object]) -> None:
        def job() -> None:
            try:
                self._outcomes.append(partial(then, work()))
            except Exception as error:
                self._outcomes.append(partial(failed, error))

        self.pending += 1
        self._jobs.put(job)
        self.start()

    def settle(self) -> None:
        """Wait for every job, those that outcomes submit included, and hand their outcomes over now."""
        while self.pending:
            self._jobs.join()
            self._deliver()

    def stop(self) -> None:
        """Let the jobs end, drop their outcomes, and end the thread."""
        if self.isRunning():
            self._jobs.put(None)
            self.wait()
        self._outcomes.clear()
        self.pending = 0

    def run(self) -> None:
        while job := self._jobs.get():
            job()
            del job
            self._jobs.task_done()
            self._ready.emit()
        self._jobs.task_done()

    def _deliver(self) -> None:
        while self._outcomes:
            self.pending -= 1
            self._outcomes.popleft()()


class Queries(QObject):
    """Numbered requests on named channels, a thread each. Only a channel's latest request is answered."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._workers: dict[str, Worker] = {}
        self._latest: dict[str, int] = {}

    @property
    def pending(self) -> bool:
        return any(worker.pending for worker in self._workers.values())

    def forget(self, channel: str) -> None:
        self._latest[channel] = self._latest.get(channel, 0) + 1

    def request(
        self, channel: str, work: Callable[[], T], then: Callable[[T], object], failed: Callable[[Exception], object]
    ) -> Callable[[], None]:
        """Number a request now, which drops the channel's earlier ones. Calling the result starts it."""
        self.forget(channel)
        number = self._latest[channel]

        def unless_late(call: Callable[..., Any]) -> Callable[..., Any]:
            return lambda *outcome: call(*outcome) if self._latest[channel] == number else None

        if channel not in self._workers:
            self._workers[channel] = Worker(self)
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
