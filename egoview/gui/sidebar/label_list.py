"""The current track's labels, and the choice of track."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QPainter

from egoview.gui.common import Action, Keys, QtSession, painting, theme, widgets
from egoview.gui.common.theme import ink_on
from egoview.gui.dialogs.forms import choice
from egoview.gui.sidebar.label_commands import LabelCommands
from egoview.gui.sidebar.name_list import NameList
from egoview.session.editing import Editing

_EMPTY = "No labels yet. Name a cluster, or mark a span and type its label."


class LabelList(widgets.Surface):
    def __init__(self, session: QtSession, vocabulary: LabelCommands) -> None:
        super().__init__()
        self._session, self._vocabulary = session, vocabulary
        self.track = widgets.configure(choice({}), accessibleName="Track", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.track.activated.connect(lambda: session.set_track(self.track.currentText()))
        self.list = NameList("Labels", 26, self._draw)
        self.setFocusProxy(self.list)
        self.list.itemClicked.connect(self._pick)
        self.list.itemDoubleClicked.connect(self.edit_current)
        Keys(self.list, self._action_for)
        self._empty = widgets.text_label(_EMPTY, "muted", wrap=True, align=Qt.AlignmentFlag.AlignTop)
        self._empty.setContentsMargins(6, 0, 6, 0)
        session.labels_changed.connect(self._fill)

    def arrange(self, actions: Mapping[str, QAction]) -> None:
        names = ("edit label", "delete label", "vocabulary", "new track", "rename track", "delete track")
        heading = self.list.heading("More about labels and tracks", actions["new label"], [actions[n] for n in names])
        widgets.pack(self.column, heading, self.track, self._empty, stretch=self._empty)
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
            self._session.in_order(partial(Editing(self._session).apply_label, self.list.current))

    def _action_for(self, event: QKeyEvent) -> Action | None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            return self.edit_current
        return self.delete_current if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) else None

    def _fill(self) -> None:
        classes, tracks = self._session.classes(), [track.name for track in self._session.snapshot.tracks]
        self.list.fill({label.name: f"{label.name}\n{label.definition}".strip() for label in classes})
        self.list.setVisible(bool(classes))
        self._empty.setVisible(not classes)
        self.track.clear()
        self.track.addItems(tracks)
        self.track.setCurrentIndex(tracks.index(self._session.track))
        self.track.setVisible(len(tracks) > 1)

    def _draw(self, painter: QPainter, area: QRectF, name: str) -> None:
        label = self._session.snapshot.label_class(name, self._session.track)
        cap, colour = QRectF(area.left(), area.center().y() - 9, 18, 18), QColor(label.colour)
        painting.fill(painter, cap, colour, 4)
        if label.key.lower() in self._vocabulary.keys:
            painter.setPen(ink_on(colour))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, label.key.upper())
        painting.write(painter, area.adjusted(26, 0, 0, 0), name, theme.colours.text)
