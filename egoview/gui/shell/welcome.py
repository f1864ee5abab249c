"""What the window shows while no project is open."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar, QVBoxLayout, QWidget

from egoview.gui.common.preferences import preferences
from egoview.gui.common.theme import icon, theme
from egoview.gui.common.widgets import Surface, button, row_of, text_label, tooltip
from egoview.gui.dialogs.help import logo
from egoview.project.footage.places import folder_title

_PITCH = (
    "egoview finds the actions that recur in first-person video. You name them, fix the edges and export. "
    "Nothing leaves this computer."
)
_SHOWN_RECENT = 5


class Welcome(QWidget):
    project_chosen = Signal(Path)

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        card = Surface(36)
        card.setFixedWidth(620)
        card.column.setSpacing(12)
        self.title = text_label(role="title")
        pitch = text_label(_PITCH, "muted", wrap=True)
        for part in (logo(72), self.title, pitch):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
            card.column.addWidget(part)
        self._choices = QWidget()
        self._choices.setLayout(
            row_of(
                None,
                button("Open videos…", actions["open"].trigger, "movie-open-outline", primary=True),
                button("Open a folder…", actions["open folder"].trigger, "folder-open-outline"),
                button("Try the demo", actions["demo"].trigger, "play-circle-outline"),
                None,
                spacing=10,
            )
        )
        self._bar = QProgressBar(maximum=0)
        self._heading = text_label("Recent projects", "heading")
        self._heading.setContentsMargins(4, 14, 0, 0)
        self.recent = QListWidget()
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.itemClicked.connect(self._choose)
        self.recent.itemActivated.connect(self._choose)
        card.column.addSpacing(8)
        for widget in (self._choices, self._bar, self._heading, self.recent):
            card.column.addWidget(widget)
        page = QVBoxLayout(self)
        page.addStretch(2)
        page.addLayout(row_of(None, card, None))
        page.addStretch(3)
        self.show_state()

    def show_state(self, busy: str = "") -> None:
        """`busy` says what the user is waiting for."""
        self.title.setText(busy or "Drop videos or a folder here")
        self._bar.setVisible(bool(busy))
        self._choices.setVisible(not busy)
        self.recent.clear()
        for path in [] if busy else preferences().recent[:_SHOWN_RECENT]:
            item = QListWidgetItem(icon("history", theme.colours.muted), folder_title(path), self.recent)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
            item.setToolTip(tooltip(str(path)))
        self.recent.ensurePolished()
        self.recent.setFixedHeight(max(self.recent.count() * self.recent.sizeHintForRow(0), 0) + 2)
        for part in (self._heading, self.recent):
            part.setVisible(self.recent.count() > 0)

    def _choose(self, item: QListWidgetItem) -> None:
        self.project_chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))
