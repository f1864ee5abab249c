"""The current track's labels, and the choice of track."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from egoview.gui.common import Action, Keys, QtSession, icon, painting, theme, widgets
from egoview.gui.common.label_marks import draw_label_mark
from egoview.gui.dialogs.forms import choice
from egoview.gui.sidebar.label_commands import LabelCommands
from egoview.gui.sidebar.name_list import NameList
from egoview.session.editing import Editing
from egoview.session.scheme import unused_labels

_EMPTY = "No labels yet. Enter your scheme, or make labels as you go by typing them."
_ROW_HEIGHTS = 19, 26
_CAP = 17


class LabelList(widgets.Surface):
    def __init__(self, session: QtSession, vocabulary: LabelCommands) -> None:
        super().__init__()
        self._session, self._vocabulary = session, vocabulary
        self.track = widgets.configure(choice({}), accessibleName="Track", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.track.setMinimumContentsLength(3)
        self.track.view().setMinimumWidth(180)
        self.track.activated.connect(lambda: session.set_track(self.track.currentText()))
        self.list = NameList("Labels", _ROW_HEIGHTS, self._draw)
        self.setFocusProxy(self.list)
        self.list.itemClicked.connect(self._pick)
        self.list.itemDoubleClicked.connect(self.edit_current)
        Keys(self.list, self._action_for)
        self.scheme = widgets.tool_button("pencil-outline", "Edit the scheme", vocabulary.edit_scheme)
        self.begin = widgets.button("Enter a scheme…", vocabulary.edit_scheme)
        self._empty = QWidget()
        words = widgets.text_label(_EMPTY, "muted", wrap=True)
        widgets.column_in(self._empty, words, self.begin, None).setContentsMargins(6, 0, 6, 0)
        self.unused: set[str] = set()
        session.labels_changed.connect(self._fill)
        session.edited.connect(self._look_for_unused)
        session.track_changed.connect(self._look_for_unused)
        self._look_for_unused()

    def arrange(self, actions: Mapping[str, QAction]) -> None:
        names = ("edit label", "delete label", "vocabulary", "new track", "rename track", "delete track")
        heading = self.list.heading(
            "More about labels and tracks", actions["new label"], [actions[n] for n in names], self.scheme
        )
        heading.insertWidget(1, self.track, 1)
        widgets.pack(self.column, heading, self._empty, stretch=self._empty)
        self.column.addWidget(self.list, 1)
        self._fill()

    def edit_current(self) -> None:
        self._vocabulary.edit_scheme(self.list.current or "")

    def delete_current(self) -> None:
        if name := self.list.current:
            self._vocabulary.delete_label(name)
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
        choosing = len(tracks) > 1 and not self._session.blind
        widgets.configure(self.track, visible=choosing, toolTip=widgets.tooltip(f"Track: {self._session.track}"))
        self.list.title.setVisible(not choosing)
        locked = self._session.snapshot.track(self._session.track).locked
        self.scheme.setIcon(icon("lock", theme.colours.accent) if locked else icon("pencil-outline"))
        self.scheme.setToolTip("The scheme is locked. Open its editor" if locked else "Edit the scheme")

    def _look_for_unused(self) -> None:
        state, track = self._session.snapshot, self._session.track

        def show(unused: list[str]) -> None:
            self.unused = set(unused)
            self.list.viewport().update()

        self._session.query("unused labels", lambda _: unused_labels(state, track), show)

    def _draw(self, painter: QPainter, area: QRectF, name: str) -> None:
        label = self._session.snapshot.label_class(name, self._session.track)
        cap, colours = QRectF(area.left(), area.center().y() - _CAP / 2, _CAP, _CAP), theme.colours
        words = area.adjusted(_CAP + 8, 0, 0, 0)
        painter.setFont(painting.small_font(self, bold=True))
        draw_label_mark(painter, cap, QColor(label.colour), label.kind == "point", label.key)
        painter.setFont(painting.small_font(self))
        unused = name in self.unused and not self._session.concealed
        if remark := "unused" if unused else "point" if label.kind == "point" else "":
            painting.write(painter, words, remark, colours.muted, painting.RIGHT)
            words.setRight(words.right() - painter.fontMetrics().horizontalAdvance(remark) - widgets.GAP)
        painter.setFont(self.font())
        painting.write(painter, words, name, colours.text)
