"""Starting Qt, and what holds for the whole process while the window is open."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from egoview.gui.common.preferences import preferences
from egoview.gui.common.theme import RESOURCES, theme
from egoview.gui.shell.garbage import GarbageCollector
from egoview.gui.shell.window import MainWindow
from egoview.session.workers import sentence

_SWITCH_SECONDS = 0.0005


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
    Housekeeping(window).install()
    if demo:
        window.open_demo()
    else:
        window.open_paths(paths)
    window.show()
    return window


class Housekeeping(QObject):
    """Shows errors that nothing caught, on any thread, and tunes the interpreter for a window with workers."""

    _caught = Signal(str)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._caught.connect(window.notice.complain)

    def install(self) -> None:
        sys.excepthook = self.report
        # While a worker runs Python code, each call from Qt into Python waits up to this long for the GIL.
        sys.setswitchinterval(_SWITCH_SECONDS)
        GarbageCollector(self._window, self._window.workspace_deleted)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        self._caught.emit(sentence(error))
