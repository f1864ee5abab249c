"""Choosing videos to join, and their order."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from egoview.gui.common import QtSession, widgets
from egoview.gui.dialogs.forms import Form
from egoview.project import VideoEntry
from egoview.wording import length

_INTRO = (
    "Tick the videos that should play as one, from top to bottom. Their labels, answers and excluded time go along. "
    "No file is changed, and Undo parts them again."
)
_VIDEO = Qt.ItemDataRole.UserRole


class JoinDialog(Form):
    """Starts with the video in the player ticked."""

    def __init__(self, parent: QWidget, session: QtSession) -> None:
        super().__init__(parent, "Join videos", "Join", _INTRO, width=520)
        self._session = session
        self.list = widgets.configure(QListWidget(), accessibleName="Videos to join", minimumHeight=180)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        for video in session.snapshot.videos:
            item = QListWidgetItem(f"{video.name}  ({length(video.duration)})", self.list)
            item.setData(_VIDEO, video.name)
            item.setCheckState(Qt.CheckState.Unchecked)
            if video.name == session.playhead.video:
                item.setCheckState(Qt.CheckState.Checked)
                self.list.setCurrentItem(item)
        self._videos = {video.name: video for video in session.snapshot.videos}
        self.up = widgets.button("Move up", lambda: self._move(-1))
        self.down = widgets.button("Move down", lambda: self._move(1))
        self.name = QLineEdit()
        self.fields.addRow(self.list)
        self.fields.addRow(widgets.row_of(self.up, self.down, None, spacing=8))
        self.fields.addRow("Name", self.name)
        self.list.itemChanged.connect(self._show_choice)
        self.list.model().rowsMoved.connect(self._show_choice)
        self._show_choice()
        self.list.setFocus()
        self.submit = self._join

    def _chosen(self) -> list[VideoEntry]:
        items = map(self.list.item, range(self.list.count()))
        return [self._videos[item.data(_VIDEO)] for item in items if item.checkState() == Qt.CheckState.Checked]

    def _move(self, places: int) -> None:
        row = self.list.currentRow()
        if row >= 0 and 0 <= row + places < self.list.count():
            self.list.insertItem(row + places, self.list.takeItem(row))
            self.list.setCurrentRow(row + places)
            self._show_choice()

    def _show_choice(self, *_: object) -> None:
        chosen = self._chosen()
        total = length(sum(video.duration for video in chosen))
        self.name.setPlaceholderText(chosen[0].name if chosen else "")
        self.ok.setText(f"Join {len(chosen)} videos ({total})" if len(chosen) > 1 else "Join")
        self.ok.setEnabled(len(chosen) > 1)

    def _join(self) -> None:
        session, names = self._session, [video.name for video in self._chosen()]
        name = self.name.text().strip() or names[0]

        def show() -> None:
            session.playhead.seek(name, 0)
            session.told.emit(f"Joined {len(names)} videos into {name}")

        self.save(session, lambda project: project.join_videos(names, name=name), show)
