"""Running jobs on a pool of threads, with one progress report and one way to cancel."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from threading import Event
from typing import TypeVar

from egoview.errors import Cancelled
from egoview.progress import Report

T = TypeVar("T")
_REPORT_SECONDS = 0.05


def side_by_side(
    jobs: Sequence[Callable[[Report], T]],
    threads: int,
    report: Report,
    *,
    sizes: Sequence[int] | None = None,
    initializer: Callable[[], object] | None = None,
) -> Generator[T]:
    """Yield the jobs' results in order. `sizes` weigh each job's progress in the whole.

    `report` is called on the caller's thread only. If it raises, or the generator is closed, every job stops at its
    next report, and the threads are joined.
    """
    weights, done, stopping = sizes or [1] * len(jobs), [0.0] * len(jobs), Event()

    def note(index: int, fraction: float) -> None:
        if stopping.is_set():
            raise Cancelled
        done[index] = fraction * weights[index]

    pool = ThreadPoolExecutor(threads, "egoview-job", initializer)
    try:
        futures = deque(pool.submit(job, partial(note, index)) for index, job in enumerate(jobs))
        while futures:
            finished = wait([futures[0]], _REPORT_SECONDS).done
            report(sum(done) / (sum(weights) or 1))
            if finished:
                yield futures.popleft().result()
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
