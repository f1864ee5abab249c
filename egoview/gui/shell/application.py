"""Starting Qt, and what holds for the whole process while the window is open."""

import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, SignalInstance
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from egoview.gui.common import preferences, theme
from egoview.gui.common.theme import RESOURCES
from egoview.gui.shell.window import MainWindow

_SWITCH_SECONDS = 0.0005
_TICK_MS = 250
_TICKS_PER_FULL_COLLECTION = 120
_HEAVY_IMPORT_MODULES = 50


def main(paths: Sequence[Path], demo: bool) -> int:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    window = start(paths, demo)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    return application.exec()


def start(paths: Sequence[Path], demo: bool = False) -> MainWindow:
    """Set the process up and show the window. A QApplication must exist."""
    QApplication.setApplicationName("egoview")
    QApplication.setDesktopFileName("egoview")
    QApplication.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    theme.apply(preferences().theme)
    window = MainWindow()
    prepare_process(window)
    if demo:
        window.open_demo()
    else:
        window.open_paths(paths)
    window.show()
    return window


def prepare_process(window: MainWindow) -> None:
    """Show errors that nothing caught, on any thread, and tune the interpreter for a window with workers."""
    sys.excepthook = window.report
    # While a worker runs Python code, each call from Qt into Python waits up to this long for the GIL.
    sys.setswitchinterval(_SWITCH_SECONDS)
    GarbageCollector(window, window.workspace_deleted)


class GarbageCollector(QTimer):
    """Collects on the window's thread. Python collects on any, and freeing a Qt object on another can crash.

    Scanning the objects of torch and the other libraries would stop the window for a quarter of a second, so they are
    frozen (`gc.freeze`) as they load. That also freezes whatever the open project holds just then, so everything is
    thawed and scanned once after `project_closed`.
    """

    def __init__(self, parent: QObject, project_closed: SignalInstance) -> None:
        super().__init__(parent, interval=_TICK_MS)
        self._ticks = 0
        gc.disable()
        self._freeze()
        project_closed.connect(self._thaw, Qt.ConnectionType.QueuedConnection)
        self.timeout.connect(self._collect)
        self.start()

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
