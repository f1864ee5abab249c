"""The clock that animates looping clips."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from egoview.clip import MOMENT_RATE


class Beat(QTimer):
    """Repaints a widget `rate` times a second while it shows, and counts the repaints."""

    def __init__(self, widget: QWidget, rate: int = MOMENT_RATE) -> None:
        super().__init__(widget, interval=1000 // rate, timerType=Qt.TimerType.PreciseTimer)
        self.count = 0
        self._widget = widget
        self.timeout.connect(self._advance)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.start()
        elif event.type() == QEvent.Type.Hide:
            self.stop()
        return False

    def _advance(self) -> None:
        self.count += 1
        self._widget.update()
