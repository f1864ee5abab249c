"""What the window shows while no project is open."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar, QVBoxLayout, QWidget

from egoview.gui.common import icon, painting, preferences, theme
from egoview.gui.common.widgets import Surface, button, configure, pack, row_of, text_label, tooltip
from egoview.gui.dialogs.help import logo
from egoview.project.footage.places import folder_title

_PITCH = (
    "egoview finds the actions that recur in first-person video. You name them, fix the edges and export. "
    "Nothing leaves this computer."
)
_SHOWN_RECENT = 5


class Welcome(QWidget):
    def __init__(self, actions: Mapping[str, QAction], open_project: Callable[[Path], None]) -> None:
        super().__init__()
        card = configure(Surface(36), fixedWidth=620)
        card.column.setSpacing(12)
        self.title = text_label(role="title", align=painting.CENTRE)
        picture = configure(logo(72), alignment=painting.CENTRE)
        pitch = text_label(_PITCH, "muted", wrap=True, align=painting.CENTRE)
        videos = button("Open videos…", actions["open"].trigger, "movie-open-outline", primary=True)
        folder = button("Open a folder…", actions["open folder"].trigger, "folder-open-outline")
        demo = button("Try the demo", actions["demo"].trigger, "play-circle-outline")
        self._choices = configure(QWidget(), layout=row_of(None, videos, folder, demo, None, spacing=10))
        self._bar = QProgressBar(maximum=0)
        self._heading = text_label("Recent projects", "heading")
        self._heading.setContentsMargins(4, 14, 0, 0)
        self.recent = configure(QListWidget(), horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for chosen in (self.recent.itemClicked, self.recent.itemActivated):
            chosen.connect(lambda item: open_project(Path(item.data(Qt.ItemDataRole.UserRole))))
        pack(card.column, picture, self.title, pitch, 8, self._choices, self._bar, self._heading, self.recent)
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
