"""What a session needs from the program that hosts it: an event queue and the user's settings."""

import threading
from collections import deque
from collections.abc import Callable

Call = Callable[[], object]


class Runtime:
    """The plain Python version, which has no event loop: posted calls run in `Session.settle`."""

    def __init__(self) -> None:
        self._posted: deque[Call] = deque()

    def post(self, call: Call) -> None:
        """Queue a call for the session's thread. Any thread may do so."""
        self._posted.append(call)

    def post_later(self, milliseconds: int, call: Call) -> None:
        timer = threading.Timer(milliseconds / 1000, self.post, [call])
        timer.daemon = True
        timer.start()

    def run_posted(self) -> None:
        while self._posted:
            self._posted.popleft()()

    def settings(self) -> dict[str, str]:
        """The user's choices that hold for every analysis, as arguments of `Project.analyze`."""
        return {"device": "auto", "encoder_folder": ""}


class Timer:
    """Calls once, some time after the latest `start`."""

    def __init__(self, runtime: Runtime, milliseconds: int, call: Call) -> None:
        self._runtime, self._milliseconds, self._call = runtime, milliseconds, call
        self._run: object = None

    @property
    def active(self) -> bool:
        return self._run is not None

    def start(self) -> None:
        run = self._run = object()

        def time_out() -> None:
            if run is self._run:
                self.stop()
                self._call()

        self._runtime.post_later(self._milliseconds, time_out)

    def stop(self) -> None:
        self._run = None
