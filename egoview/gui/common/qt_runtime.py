"""The session's runtime on Qt's threads and event loop."""

import shiboken6
from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal

from egoview.gui.common.preferences import preferences
from egoview.session.runtime import AnalysisSettings, Call, Runtime
from egoview.session.signals import BoundSignal

# macOS gives a thread 512 KB, which OpenBLAS overflows.
_STACK_BYTES = 16 << 20

BoundSignal.receiver_exists = shiboken6.isValid


class QtRuntime(QObject, Runtime):
    _queued = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._queued.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def start_thread(self, run: Call) -> Call:
        thread = _Thread(run, self)
        thread.start()
        return thread.wait

    def post(self, call: Call) -> None:
        self._queued.emit(call)

    def post_later(self, milliseconds: int, call: Call) -> None:
        QTimer.singleShot(milliseconds, self, call)

    def settings(self) -> AnalysisSettings:
        chosen = preferences()
        return AnalysisSettings(chosen.device, chosen.encoder_folder)

    def _call(self, call: Call) -> None:
        call()


class _Thread(QThread):
    def __init__(self, run: Call, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self._run = run

    def run(self) -> None:
        self._run()
