"""A dialog whose work takes long enough to show progress, and to cancel."""

import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from egoview.errors import Cancelled
from egoview.gui.common.qt_session import QtRuntime
from egoview.gui.common.widgets import configure, row_of, text_label
from egoview.gui.dialogs.forms import Form
from egoview.progress import Tick
from egoview.session.workers import Worker, sentence

T = TypeVar("T")
_POLL_MS = 100
_CANCELLED = "Cancelled. What was written so far stays."


class JobForm(Form):
    """While a job runs, Cancel stops the job and leaves the dialog open."""

    def __init__(self, parent: QWidget, title: str, verb: str, *, width: int) -> None:
        super().__init__(parent, title, verb, width=width)
        self._stage = text_label(role="muted")
        self._bar = QProgressBar()
        self._progress = configure(QWidget(), layout=row_of(self._stage, self._bar, spacing=14), visible=False)
        self.column.addWidget(self._progress)
        self._cancelled = threading.Event()
        self._fraction: float | None = None
        self._worker = Worker(QtRuntime(self))
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        self.finished.connect(self._abandon)

    @property
    def working(self) -> bool:
        return self._worker.pending

    def run(self, doing: str, work: Callable[[Tick], T], then: Callable[[T], object]) -> None:
        def succeed(result: T) -> None:
            self._set_working(False)
            if self._cancelled.is_set():
                self.complain("It was too late to cancel: that step had finished.")
            else:
                then(result)

        def fail(error: Exception) -> None:
            self._set_working(False)
            self.complain(_CANCELLED if isinstance(error, Cancelled) else sentence(error))

        self._cancelled.clear()
        self._fraction = None
        self._stage.setText(f"{doing}…")
        self._bar.setMaximum(0)
        self.complain("")
        self._set_working(True)
        self._worker.submit(lambda: work(self._tick), succeed, fail)

    def reject(self) -> None:
        if self.working:
            self._cancelled.set()
            self._stage.setText("Stopping…")
        else:
            super().reject()

    def _set_working(self, working: bool) -> None:
        self._progress.setVisible(working)
        self.ok.setEnabled(not working)
        self.body.setEnabled(not working)
        if working:
            self._poll.start()
        else:
            self._poll.stop()
            self.ok.setFocus()

    def _abandon(self) -> None:
        self._cancelled.set()
        self._worker.stop()

    def _tick(self, stage: str, done: float, total: float) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        self._fraction = done / (total or 1)

    def _show_progress(self) -> None:
        if self._fraction is not None:
            self._bar.setMaximum(1000)
            self._bar.setValue(round(1000 * self._fraction))
