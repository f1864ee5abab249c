"""A long job that the user waits for, and may cancel."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from egoview.errors import Cancelled
from egoview.gui.dialogs.forms import Form
from egoview.gui.widgets import text_label
from egoview.gui.workers import Worker, sentence
from egoview.progress import Tick

_POLL_MS = 100


class JobDialog(Form):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        work: Callable[[Tick], Any],
        then: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        super().__init__(parent, title, "")
        self.ok.hide()
        self.stage = text_label(f"{title}…")
        self.bar = QProgressBar(maximum=0)
        self.fields.addRow(self.stage)
        self.fields.addRow(self.bar)
        self._then, self._failed = then, failed
        self._cancelled = threading.Event()
        self._latest: tuple[str, float, float] | None = None
        self._worker = Worker(self)
        self._worker.submit(lambda: work(self._tick), self._on_done, self._on_failed)
        poll = QTimer(self, interval=_POLL_MS)
        poll.timeout.connect(self._show_progress)
        poll.start()

    def reject(self) -> None:
        self._cancelled.set()
        self.stage.setText("Stopping…")
        self.cancel.setEnabled(False)

    def stop(self) -> None:
        """Cancel, wait for the job to end, and tell nobody."""
        self._cancelled.set()
        self._worker.stop()
        self.accept()

    def _tick(self, stage: str, done: float, total: float) -> None:
        if self._cancelled.is_set():
            raise Cancelled("Cancelled.")
        self._latest = stage, done, total

    def _show_progress(self) -> None:
        if self._latest and not self._cancelled.is_set():
            stage, done, total = self._latest
            self.stage.setText(stage)
            self.bar.setMaximum(1000)
            self.bar.setValue(round(1000 * done / (total or 1)))

    def _on_done(self, result: object) -> None:
        self.stop()
        self._then(result)

    def _on_failed(self, error: Exception) -> None:
        self.stop()
        if not isinstance(error, Cancelled):
            self._failed(sentence(error))
