"""Running a generator on its own thread, a bounded distance ahead of its reader."""

import queue
import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from typing import TypeVar

T = TypeVar("T")


def run_ahead(produce: Callable[[threading.Event], Generator[T, None, None]], depth: int) -> Generator[T, None, None]:
    """Yield what `produce` yields and raise what it raises. Closing sets its event, and waits for its thread."""
    stopping = threading.Event()
    results: queue.Queue[tuple[T] | BaseException | None] = queue.Queue(depth)

    def work() -> None:
        ending: BaseException | None = None
        try:
            with closing(produce(stopping)) as items:
                for item in items:
                    results.put((item,))
                    if stopping.is_set():
                        break
        except BaseException as error:
            ending = error
        results.put(ending)

    thread = threading.Thread(target=work, name="egoview-decode", daemon=True)
    thread.start()
    try:
        while (result := results.get()) is not None:
            if isinstance(result, BaseException):
                raise result
            yield result[0]
    finally:
        stopping.set()
        while thread.is_alive():
            with suppress(queue.Empty):
                while True:
                    results.get_nowait()
            thread.join(0.01)
