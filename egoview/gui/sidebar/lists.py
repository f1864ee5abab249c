"""The lists of videos and of labels."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QItemSelectionModel, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolButton

from egoview.gui.common import painting
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import ink_on, theme
from egoview.gui.common.widgets import Index, Surface, action_button, row_of, text_label, tool_button, tooltip
from egoview.gui.dialogs.forms import choice
from egoview.gui.sidebar.label_commands import LabelCommands
from egoview.gui.timeline.gestures import TimelineContext
from egoview.gui.timeline.overview import draw_video_strip
from egoview.project import Project, VideoEntry
from egoview.session.wording import length


class _Rows(QStyledItemDelegate):
    def __init__(self, parent: QListWidget, height: int, draw: Callable[[QPainter, QRectF, str], None]) -> None:
        super().__init__(parent)
        self._height, self._draw = height, draw

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, self._height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, state, colours = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), option.state, theme.colours
        selected = state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(colours.accent if state & QStyle.StateFlag.State_HasFocus else Qt.PenStyle.NoPen)
            painter.setBrush(colours.chosen if selected else colours.hover)
            painter.drawRoundedRect(area, 6, 6)
        self._draw(painter, QRectF(option.rect).adjusted(7, 0, -7, 0), index.data())
        painter.restore()


class NameList(QListWidget):
    """Rows that its owner draws. A click leaves the focus where it is, so the window's keys go on working."""

    key_pressed = Signal(int)

    def __init__(self, name: str, height: int, draw: Callable[[QPainter, QRectF, str], None]) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Rows(self, height, draw))
        self.setMinimumHeight(2 * height)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._tips: dict[str, str] = {}

    @property
    def current(self) -> str | None:
        return self.currentItem().text() if self.selectedItems() else None

    def fill(self, tips: dict[str, str]) -> None:
        """A row for each name, with its tooltip."""
        if list(tips.items()) != list(self._tips.items()):
            self._tips, current, scrolled = tips, self.current, self.verticalScrollBar().value()
            self.blockSignals(True)
            self.clear()
            self.addItems(list(tips))
            for row, tip in enumerate(tips.values()):
                self.item(row).setToolTip(tooltip(tip))
            self.blockSignals(False)
            self.choose(current)
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def choose(self, name: str | None) -> None:
        self.blockSignals(True)
        self.setCurrentRow(list(self._tips).index(name) if name in self._tips else -1)
        self.blockSignals(False)

    def offer(self, menu: QMenu) -> None:
        def show(point: QPoint) -> None:
            menu.popup(self.viewport().mapToGlobal(point))

        self.customContextMenuRequested.connect(show)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.setCurrentRow(self.currentRow(), QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        self.key_pressed.emit(event.key())


def _menu_button(panel: Surface, tip: str, actions: Sequence[QAction]) -> QToolButton:
    made, menu = tool_button("dots-horizontal", tip), QMenu(panel)
    menu.addActions(actions)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


class VideoList(Surface):
    def __init__(self, context: TimelineContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self._videos: object = None
        self.trouble: dict[str, str] = {}
        """The status of each video that cannot be read."""
        self.list = NameList("Videos", 36, self._draw)
        self.list.currentTextChanged.connect(self._open)
        self._session.edited.connect(self._fill)
        self._session.playhead.video_changed.connect(self._follow_playhead)
        self._session.playhead.problem_changed.connect(self._check_footage)
        self._session.labels_changed.connect(self.list.viewport().update)
        self._session.selection.changed.connect(self.list.viewport().update)
        self._fill()

    def arrange(self, actions: Mapping[str, QAction]) -> None:
        names = ("add folder", "details", "relink", "replace", "remove", "purge")
        more = _menu_button(self, "More about videos", [actions[name] for name in names])
        self.list.offer(more.menu())
        self.list.itemDoubleClicked.connect(actions["details"].trigger)
        heading = text_label("Videos", "heading")
        self.column.addLayout(row_of(6, heading, None, action_button(actions["add videos"]), more, spacing=0))
        self.column.addWidget(self.list)

    def labelled_share(self, video: VideoEntry) -> float:
        """Of the time that is not excluded."""
        kept = video.duration - sum(end - start for start, end in video.excluded)
        return min(self._session.row(video.name).labelled_seconds / kept, 1) if kept > 1e-6 else 0

    def _fill(self) -> None:
        videos = self._session.snapshot.videos
        if videos is not self._videos:
            self._videos = videos
            self.list.fill(
                {video.name: f"{video.name}\n{length(video.duration)}\n{video.files[0]}" for video in videos}
            )
            self._follow_playhead()
            self._check_footage()

    def _check_footage(self) -> None:
        def look(project: Project) -> dict[str, str]:
            return {video: status for video in project.videos if (status := project.footage_status(video)) != "ready"}

        def show(trouble: dict[str, str]) -> None:
            self.trouble = trouble
            self.list.viewport().update()

        # It fails only if a video is removed meanwhile, and that edit asks again.
        self._session.query("footage", look, show, lambda _: None)

    def _follow_playhead(self) -> None:
        self.list.choose(self._session.playhead.video)

    def _open(self, name: str) -> None:
        if name and name != self._session.playhead.video:
            self._session.playhead.seek(name, 0)

    def _draw(self, painter: QPainter, area: QRectF, name: str) -> None:
        video, colours = self._session.snapshot.video(name), theme.colours
        line = QRectF(area.left(), area.top() + 3, area.width(), 20)
        # Rounded down, so that 100% means all of it.
        status = self.trouble.get(name) or f"{int(100 * self.labelled_share(video) + 1e-6)}%"
        painter.setPen(colours.danger if name in self.trouble else colours.muted)
        painter.drawText(line, painting.RIGHT, status)
        painting.write(
            painter, line.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(status) - 8, 0), name, colours.text
        )
        draw_video_strip(
            painter, self._context, video, QRectF(area.left(), area.top() + 25, area.width(), 5), clusters=False
        )


class LabelList(Surface):
    picked = Signal(str)
    """A label to give to the selection."""

    def __init__(self, session: QtSession, vocabulary: LabelCommands) -> None:
        super().__init__()
        self._session, self._vocabulary = session, vocabulary
        self.track = choice({})
        self.track.setAccessibleName("Track")
        self.track.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.track.activated.connect(lambda: session.set_track(self.track.currentData()))
        self.list = NameList("Labels", 26, self._draw)
        self.setFocusProxy(self.list)
        self.list.itemClicked.connect(self._pick)
        self.list.itemDoubleClicked.connect(self.edit_current)
        self.list.key_pressed.connect(self._on_key)
        self._empty = text_label(
            "No labels yet. Name a cluster, or mark a span and type its label.", "muted", wrap=True
        )
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._empty.setContentsMargins(6, 0, 6, 0)
        session.labels_changed.connect(self._fill)

    def arrange(self, actions: Mapping[str, QAction]) -> None:
        names = ("edit label", "delete label", "vocabulary", "new track", "rename track", "delete track")
        more = _menu_button(self, "More about labels and tracks", [actions[name] for name in names])
        self.list.offer(more.menu())
        heading = text_label("Labels", "heading")
        self.column.addLayout(row_of(6, heading, None, action_button(actions["new label"]), more, spacing=0))
        self.column.addWidget(self.track)
        self.column.addWidget(self._empty, 1)
        self.column.addWidget(self.list, 1)
        self._fill()

    def edit_current(self) -> None:
        self._with_current(self._vocabulary.edit_label)

    def delete_current(self) -> None:
        self._with_current(self._vocabulary.delete_label)

    def _with_current(self, act: Callable[[str], None]) -> None:
        if name := self.list.current:
            act(name)
        else:
            self._session.told.emit("Choose a label in the list first.")

    def _pick(self) -> None:
        if self.list.current and self._session.selection:
            self.picked.emit(self.list.current)

    def _on_key(self, key: int) -> None:
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self.edit_current()
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_current()

    def _fill(self) -> None:
        classes, tracks = self._session.classes(), [track.name for track in self._session.snapshot.tracks]
        self.list.fill({label.name: f"{label.name}\n{label.definition}".strip() for label in classes})
        self.list.setVisible(bool(classes))
        self._empty.setVisible(not classes)
        self.track.clear()
        for name in tracks:
            self.track.addItem(name, name)
        self.track.setCurrentIndex(tracks.index(self._session.track))
        self.track.setVisible(len(tracks) > 1)

    def _draw(self, painter: QPainter, area: QRectF, name: str) -> None:
        label = self._session.snapshot.label_class(name, self._session.track)
        cap, colour = QRectF(area.left(), area.center().y() - 9, 18, 18), QColor(label.colour)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(cap, 4, 4)
        if label.key.lower() in self._vocabulary.keys:
            painter.setPen(ink_on(colour))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, label.key.upper())
        painting.write(painter, area.adjusted(26, 0, 0, 0), name, theme.colours.text)
