"""A grid of looping clips, each with a tick."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QWidget

from egoview.gui.common import painting
from egoview.gui.common.keys import bind
from egoview.gui.common.loop_player import LoopPlayer, columns_in
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import ink_on, theme
from egoview.gui.common.widgets import Delegate
from egoview.session.coverage import Coverage
from egoview.session.loop import Loop
from egoview.wording import length, timecode

_PAD = 3


class Gallery(QListView):
    """A click or Space ticks a clip, and with Shift all since the last. The playhead follows the current clip."""

    ticks_changed = Signal()

    def __init__(self, session: QtSession, field: QWidget, channel: str, *, dims_unticked: bool = False) -> None:
        """Return moves the focus to `field`. The clips are decoded on the session's `channel`."""
        super().__init__(flow=QListView.Flow.LeftToRight, isWrapping=True, uniformItemSizes=True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Clips")
        self.loops: list[Loop] = []
        self.ticks: NDArray[np.bool_] = np.zeros(0, bool)
        self.coverage = Coverage.of(session)
        self._session = session
        self._dims_unticked = dims_unticked
        self._anchor = 0
        self._captions = QStringListModel(self)
        self.player = LoopPlayer(session, self.viewport(), channel)
        self.setModel(self._captions)
        self.setItemDelegate(Delegate(self, self.gridSize, self._draw_tile))
        toggle, toggle_run = partial(self._toggle, False), partial(self._toggle, True)
        bind(self, {"Space": toggle, "Shift+Space": toggle_run, "Ctrl+A": self.toggle_all, "Return": field.setFocus})

    def show_loops(self, loops: Sequence[Loop], ticks: Sequence[bool]) -> None:
        self.loops, self.ticks, self._anchor = list(loops), np.array(ticks, bool), 0
        self._captions.setStringList([self._caption(loop) for loop in loops])
        self.ticks_changed.emit()

    def rows(self, ticked: bool = True) -> NDArray[np.intp]:
        """The moments of the ticked clips, or of the others."""
        chosen = np.flatnonzero(self.ticks == ticked)
        return np.array([row for index in chosen for row in self.loops[index].rows], np.intp)

    def tick_all(self, ticked: bool) -> None:
        self._tick(slice(None), ticked)

    def toggle_all(self) -> None:
        self.tick_all(not self.ticks.all())

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width() - 2
        width = room // columns_in(room)
        self.setGridSize(QSize(width, (width - 2 * _PAD) * 9 // 16 + 2 * _PAD + self.fontMetrics().height()))
        self.verticalScrollBar().setSingleStep(self.gridSize().height() // 3)
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid():
            self.setCurrentIndex(index)
            self.loops[index.row()].seek(self._session)
            if event.button() == Qt.MouseButton.LeftButton:
                self._toggle(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    mouseDoubleClickEvent = mousePressEvent

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        super().keyPressEvent(event)
        if self.currentIndex() != before:
            self.loops[self.currentIndex().row()].seek(self._session)

    def keyboardSearch(self, search: str) -> None:
        """Typing is for labels."""

    def _draw_tile(self, painter: QPainter, area: QRectF, state: QStyle.StateFlag, index: int) -> None:
        loop, ticked, colours = self.loops[index], bool(self.ticks[index]), theme.colours
        if self.hasFocus() and index == self.currentIndex().row():
            painting.fill(painter, area, colours.chosen)
        picture = area.adjusted(_PAD, _PAD, -_PAD, -_PAD - self.fontMetrics().height())
        painter.setRenderHints(painting.SMOOTH)
        painter.setFont(painting.small_font(self))
        painter.setOpacity(0.3 if self._dims_unticked and not ticked else 1)
        self.player.draw(painter, picture, loop)
        painter.setOpacity(1)
        if label := self.coverage.label_at(loop.middle):
            painting.caption_picture(painter, picture, label.name, QColor(label.colour), ink_on(QColor(label.colour)))
        if ticked and not self._dims_unticked:
            painting.outline(painter, picture, colours.accent, 2.5)
        _draw_tick(painter, QRectF(picture.right() - 21, picture.top() + 5, 16, 16), ticked)
        below = QRectF(picture.bottomLeft(), area.bottomRight()).adjusted(1, 0, -_PAD, 0)
        painting.write(painter, below, self._captions.index(index).data(), colours.muted)

    def _caption(self, loop: Loop) -> str:
        assert self._session.analysis is not None
        moments = self._session.analysis.moments
        start, end, video = moments.start[loop.first], moments.end[loop.last], moments.video[loop.first]
        return f"{timecode(start, 0)} · {length(end - start)} · {moments.videos[video]}"

    def _toggle(self, since_last: bool) -> None:
        if (index := self.currentIndex().row()) >= 0:
            first, last = sorted((self._anchor if since_last else index, index))
            self._anchor = index
            self._tick(slice(first, last + 1), not self.ticks[index])

    def _tick(self, which: slice, ticked: bool) -> None:
        self.ticks[which] = ticked
        self.viewport().update()
        self.ticks_changed.emit()


def _draw_tick(painter: QPainter, box: QRectF, ticked: bool) -> None:
    painting.fill(painter, box, theme.colours.accent if ticked else painting.faded(painting.SHADE, 0.4), 4)
    painting.outline(painter, box, painting.WHITE, 1, 4)
    if ticked:
        painter.setPen(QPen(theme.colours.on_accent, 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline([box.topLeft() + QPointF(x, y) for x, y in ((4.5, 8.5), (7, 11), (11.5, 5.5))])
