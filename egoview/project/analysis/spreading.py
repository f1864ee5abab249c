"""Working on several parts of the footage at once, on this machine's cores."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Lock
from typing import TypeVar

from egoview.errors import Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")
Advance = Callable[[int], None]
"""Called with the moments just done. It raises to stop the work."""

# A part keeps about two cores busy, between its decoder, its flow and the networks. A second part fills their gaps.
_THREADS = min(max(2, (os.cpu_count() or 1) // 2), 8)


def side_by_side(
    work: Callable[[Item, Advance], Result], items: Sequence[Item], report: Advance
) -> Generator[Result, None, None]:
    """The results in order. `report` gets the moments done in all. Closing the generator stops the threads."""
    stopping, counting, done = Event(), Lock(), 0

    def advance(moments: int) -> None:
        nonlocal done
        if stopping.is_set():
            raise Cancelled
        with counting:
            done += moments
            report(done)

    with ThreadPoolExecutor(_THREADS, "egoview-part") as pool:
        try:
            yield from pool.map(lambda item: work(item, advance), items)
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
