"""Garbage collection on the window's thread, since freeing a Qt object on another can crash."""

import gc
import sys

from PySide6.QtCore import QObject, Qt, QTimer, SignalInstance

_TICK_MS = 250
_TICKS_PER_FULL_COLLECTION = 120
_HEAVY_IMPORT_MODULES = 50


class GarbageCollector(QObject):
    """Replaces Python's automatic collection, which runs on whichever thread allocates, with a timer.

    Scanning the objects of torch and the other libraries would stop the window for a quarter of a second, so they are
    frozen (`gc.freeze`) as they load. That also freezes whatever the open project holds just then, so everything is
    thawed and scanned once after `project_closed`.
    """

    def __init__(self, parent: QObject, project_closed: SignalInstance) -> None:
        super().__init__(parent)
        self._ticks = 0
        gc.disable()
        self._freeze()
        project_closed.connect(self._thaw, Qt.ConnectionType.QueuedConnection)
        timer = QTimer(self, interval=_TICK_MS)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        self._ticks += 1
        gc.collect(1 if self._ticks % _TICKS_PER_FULL_COLLECTION else 2)
        if len(sys.modules) > self._modules + _HEAVY_IMPORT_MODULES:
            self._freeze()

    def _freeze(self) -> None:
        self._modules = len(sys.modules)
        gc.freeze()

    def _thaw(self) -> None:
        gc.unfreeze()
        gc.collect()
        self._freeze()
