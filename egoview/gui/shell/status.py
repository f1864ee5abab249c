"""The line at the foot of the window, and the notice at its head."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QWidget

from egoview.gui.common import icon, painting, theme
from egoview.gui.common.widgets import ElidedLabel, button, configure, literal, row_of, text_label, tool_button, tooltip
from egoview.session.analyser import Analyser
from egoview.wording import counted, length

_REMARK_MS = 8000
_LONGEST_NOTICE = 600
_PLACE_PIXELS = 300


class StatusLine(QWidget):
    def __init__(self, analyser: Analyser, show_in_folder: Callable[[], object]) -> None:
        super().__init__()
        self._analyser = analyser
        self.stage = text_label(role="muted")
        self.bar = configure(QProgressBar(), fixedWidth=160)
        self.left = configure(text_label(role="muted"), minimumWidth=120)
        self.cancel = button("Cancel", analyser.cancel)
        self.start = button("Analyse", analyser.start)
        self.remark = configure(ElidedLabel(), alignment=painting.RIGHT)
        self.device = text_label(role="muted")
        self.place = tool_button("folder-outline", "Show the project in its folder", show_in_folder)
        self.place.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setFixedHeight(self.cancel.sizeHint().height())
        parts = (self.stage, self.bar, self.left, self.cancel, self.start, self.remark, self.device, self.place)
        self.setLayout(row_of(8, *parts, 8, spacing=10))
        self._fading = QTimer(self, singleShot=True, interval=_REMARK_MS)
        self._fading.timeout.connect(self.remark.clear)
        analyser.changed.connect(self._follow)
        analyser.session.edited.connect(self._follow)
        analyser.session.told.connect(self._tell)
        analyser.session.moved.connect(self._show_place)
        self._follow()
        self._show_place()

    def _show_place(self) -> None:
        path = str(self._analyser.session.state.path)
        self.place.setText(literal(self.fontMetrics().elidedText(path, Qt.TextElideMode.ElideMiddle, _PLACE_PIXELS)))
        self.place.setToolTip(tooltip(f"The project is in {path}\nClick to show it."))

    def _tell(self, remark: str) -> None:
        self.remark.setText(remark)
        self._fading.start()

    def _follow(self) -> None:
        analyser, progress = self._analyser, self._analyser.progress
        videos, running = analyser.session.snapshot.videos, analyser.running
        if running and progress:
            self.stage.setText("Stopping…" if analyser.stopping else progress.stage)
            self.bar.setMaximum(1000 if progress.fraction else 0)
            self.bar.setValue(round(1000 * progress.fraction))
            self.left.setText(progress.time_left)
        else:
            size = f"{counted(len(videos), 'video')}, {length(sum(video.duration for video in videos))}"
            saving = "open for viewing" if analyser.session.project.read_only else "saved as you work"
            self.stage.setText(f"{size} · {'not all analysed' if analyser.needed else saving}")
        # Fixed widths keep Cancel under the pointer while the texts change.
        self.stage.setMinimumWidth(230 * running)
        for part in (self.bar, self.left, self.cancel):
            part.setVisible(running)
        self.start.setVisible(analyser.needed and not running)
        self.device.setText(progress.device if progress else "")
        self.device.setToolTip(tooltip(" ".join(analyser.report.notes) if analyser.report else ""))


class Notice(QFrame):
    """A message bar that stays until it is dismissed, and does not block the window."""

    complained = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self._sign = QLabel()
        self.label = text_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        dismiss = tool_button("close", "Dismiss (Esc)", self.hide)
        row = row_of(self._sign, self.label, dismiss, spacing=10, stretch=self.label)
        row.setContentsMargins(12, 5, 6, 5)
        self.setLayout(row)
        self.hide()

    def inform(self, sentence: str, *, trouble: bool = False) -> None:
        sign = icon("alert-circle", theme.colours.danger) if trouble else icon("information", theme.colours.accent)
        self._sign.setPixmap(sign.pixmap(18))
        self.label.setText(sentence if len(sentence) <= _LONGEST_NOTICE else f"{sentence[:_LONGEST_NOTICE]}…")
        self.label.setToolTip(tooltip(sentence) if len(sentence) > _LONGEST_NOTICE else "")
        self.show()

    def complain(self, sentence: str) -> None:
        self.inform(sentence, trouble=True)
        self.complained.emit(sentence)
