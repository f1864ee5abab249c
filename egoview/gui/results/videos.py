"""Choosing some of the videos."""

from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from egoview.errors import InputError
from egoview.gui.common import QtSession, widgets
from egoview.gui.dialogs.forms import Form


class VideoChecklist(QWidget):
    def __init__(self, session: QtSession, ticked: Collection[str] | None = None) -> None:
        """`ticked` are names, and None is all of them."""
        super().__init__()
        self.list = widgets.configure(QListWidget(), accessibleName="Videos", minimumHeight=170)
        self.list.setProperty("role", "boxed")
        for video in session.snapshot.videos:
            QListWidgetItem(video.name, self.list)
        self._tick(ticked)
        self.none = widgets.button("None", lambda: self._tick(()))
        widgets.column_in(
            self, self.list, widgets.row_of(widgets.button("All", lambda: self._tick(None)), self.none, None)
        )

    def chosen(self) -> list[str]:
        names = [item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked]
        if not names:
            raise InputError("Tick at least one video.")
        return names

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(row) for row in range(self.list.count())]

    def _tick(self, names: Collection[str] | None) -> None:
        for item in self._items():
            item.setCheckState(
                Qt.CheckState.Checked if names is None or item.text() in names else Qt.CheckState.Unchecked
            )


def ask_videos(
    parent: QWidget, session: QtSession, ticked: Collection[str] | None, then: Callable[[list[str]], object]
) -> None:
    form = Form(parent, "Choose videos", "Choose", "The tables, the figures and the report count only these.")
    videos = VideoChecklist(session, ticked)
    form.fields.addRow(videos)

    def submit() -> None:
        then(videos.chosen())
        form.accept()

    form.submit = submit
    form.open()
