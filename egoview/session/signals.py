"""Signals without Qt: psygnal's, made to behave like Qt's where the views rely on that."""

import inspect
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import psygnal


class BoundSignal(psygnal.SignalInstance):
    """Calls its slots directly, so emit it only on the session's thread. Other threads use `Runtime.post`.

    A slot's exception goes to `sys.excepthook`, where the window shows it, and the remaining slots still run.
    """

    receiver_exists: ClassVar[Callable[[Any], bool]] = lambda receiver: True
    """The window replaces this: a deleted widget can live on as a Python object, and its slots must not be called."""

    def connect(self, slot: Any = None, **options: Any) -> Any:
        """A method written in C or C++ has no signature to inspect, so it is passed all of the signal's arguments."""
        if inspect.isbuiltin(slot):
            options |= {"check_nargs": False, "on_ref_error": "ignore"}
        return super().connect(slot, **options)

    def _run_emit_loop(self, args: tuple[Any, ...]) -> None:
        for slot in tuple(self._slots):
            target = slot.dereference()
            if target is not None and BoundSignal.receiver_exists(getattr(target, "__self__", target)):
                try:
                    slot.cb(args)
                except Exception as error:
                    sys.excepthook(type(error), error, error.__traceback__)


Signal = partial(psygnal.Signal, signal_instance_class=BoundSignal)
