"""Starting Qt, and what holds for the whole process while the window is open."""

import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from egoview.gui.common.preferences import preferences
from egoview.gui.common.theme import RESOURCES, theme
from egoview.gui.shell.window import MainWindow
from egoview.session.workers import sentence

_COLLECT_MS = 250
_SWITCH_SECONDS = 0.0005


def main(paths: Sequence[Path], demo: bool) -> int:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    window = start(paths, demo)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    return application.exec()


def start(paths: Sequence[Path], demo: bool = False) -> MainWindow:
    """Set the process up and show the window. A QApplication must exist."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    QApplication.setApplicationName("egoview")
    QApplication.setDesktopFileName("egoview")
    QApplication.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    theme.apply(preferences().theme)
    window = MainWindow()
    Housekeeping(window).install(application)
    if demo:
        window.open_demo()
    else:
        window.open_paths(paths)
    window.show()
    return window


class Housekeeping(QObject):
    _caught = Signal(str)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._caught.connect(window.notice.complain)

    def install(self, application: QApplication) -> None:
        sys.excepthook = self.report
        # Each of Qt's calls into Python waits this long for the interpreter while a worker computes.
        sys.setswitchinterval(_SWITCH_SECONDS)
        # Qt's objects must be freed on this thread, so no other may collect garbage.
        gc.disable()
        gc.freeze()
        timer = QTimer(self, interval=_COLLECT_MS)
        timer.timeout.connect(self._collect_new)
        timer.start()
        application.applicationStateChanged.connect(self._collect_all)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        self._caught.emit(sentence(error))

    def _collect_new(self) -> None:
        """Survivors are set aside: going through all of torch's objects would stop the window for half a second."""
        gc.collect()
        gc.freeze()

    def _collect_all(self, state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive:
            gc.unfreeze()
            self._collect_new()
