"""One cluster's card: its clips, mark, name and figures."""

import math

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QEnterEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QToolTip, QWidget

from egoview.gui.common import QtSession, icon, keys, painting, theme
from egoview.gui.common.loop_player import LoopPlayer
from egoview.gui.common.widgets import LabelField, row_of, tool_button, tooltip
from egoview.session.clustering import cluster_mark
from egoview.session.coverage import ClusterCover
from egoview.session.loop import Loop
from egoview.wording import percent

PLAY_KEY, SPLIT_KEY, MEMBERS_KEY, ENLARGE_KEY = "Ctrl+P", "Ctrl+D", "Ctrl+B", "Ctrl+G"
TYPICAL_CLIPS = 3
_PAD = 4
_PIP = 5
_SHORTEST_TURN = 24
"""Beats. A shorter clip repeats before the next one starts."""


class NameField(LabelField):
    cleared = Signal()
    """Enter on an empty field."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # While the list of completions is open, keys come straight here, past any binding.
        if keys.chord(event) != "Return" or self.text().strip():
            super().keyPressEvent(event)
            return
        if (completer := self.completer()) and (popup := completer.popup()):
            popup.hide()
        self.cleared.emit()


class Card(QWidget):
    """Plays its clips one after another. Enlarged, it plays them side by side."""

    clicked = Signal(object)
    """The `Loop` under the mouse, or None."""
    double_clicked = Signal()
    hovered = Signal(int)
    """Its cluster's number, and 0 once the mouse has left."""

    def __init__(self, session: QtSession, player: LoopPlayer, parent: QWidget) -> None:
        super().__init__(parent)
        self.number = 0
        self.cover = ClusterCover(0, 0, "", 0, "", "")
        self.loops: list[Loop] = []
        self.least_typical: Loop | None = None
        self.merged: list[int] = []
        """The other clusters of the same name."""
        self.current = self.at_playhead = self.enlarged = False
        self._session = session
        self._player = player
        self._turns: list[int] = []
        """How many beats each clip plays."""
        self._began = 0
        """The beat at which the first clip started."""
        self.field = NameField(session)
        self.field.setParent(self)
        self.play_button = tool_button("play", f"Play only this cluster ({keys.native(PLAY_KEY)})")
        self.split_button = tool_button("call-split", f"Split this cluster in two ({keys.native(SPLIT_KEY)})")
        members_tip = f"See all members, and leave some out ({keys.native(MEMBERS_KEY)})"
        self.members_button = tool_button("view-grid-outline", members_tip)
        self.enlarge_button = tool_button("arrow-expand", f"Enlarge, or back to all cards ({keys.native(ENLARGE_KEY)})")
        self.tools = QFrame(self)
        self.tools.setProperty("role", "card")
        self.tools.setLayout(
            row_of(self.play_button, self.split_button, self.members_button, self.enlarge_button, spacing=0)
        )
        self.tools.hide()

    def show_examples(self, typical: list[Loop], least_typical: Loop | None) -> None:
        loops = [*typical, *filter(None, [least_typical])]
        if loops != self.loops:
            self.loops, self._began = loops, self._player.beat.count
            self._turns = [loop.beats * math.ceil(_SHORTEST_TURN / loop.beats) for loop in loops]
        self.least_typical = least_typical

    def show_cover(self, number: int, cover: ClusterCover, merged: list[int]) -> None:
        """What the user is typing stays, for as long as this is the same cluster's card."""
        typing = self.field.isModified() and number == self.number
        self.number, self.cover, self.merged = number, cover, merged
        if not typing and self.field.text() != cover.name:
            self.field.setText(cover.name)
            self.field.setCursorPosition(0)
            if self.field.hasFocus():
                self.field.selectAll()
        some = cover.leader and not cover.name
        self.field.setPlaceholderText(
            f"{percent(cover.leader_share)} is {cover.leader}" if some else "Name this cluster"
        )
        self.field.setAccessibleName(f"Name of cluster {number}")
        self.setAccessibleDescription(self.figures())
        self.update()

    def mark(self, *, current: bool, at_playhead: bool) -> None:
        if (current, at_playhead) != (self.current, self.at_playhead):
            self.current, self.at_playhead = current, at_playhead
            self.update()

    def enlarge(self, enlarged: bool) -> None:
        if enlarged != self.enlarged:
            self.enlarged = enlarged
            self.enlarge_button.setIcon(icon("arrow-collapse" if enlarged else "arrow-expand"))
            self._offer_tools(self.underMouse())
            self._arrange()

    def turn_to(self, loop: Loop) -> None:
        """Play this clip next, from its start."""
        self._began = self._player.beat.count - sum(self._turns[: self.loops.index(loop)])

    def figures(self) -> str:
        cover = self.cover
        parts = [f"{percent(cover.share)} of the footage", f"{percent(cover.labelled)} labelled"]
        if self.merged:
            parts.append(f"merged with {', '.join(map(cluster_mark, self.merged))}")
        return " · ".join(parts)

    def heightForWidth(self, width: int) -> int:
        return (width - 2 * _PAD) * 9 // 16 + self.field.sizeHint().height() + 3 * _PAD

    def clip_areas(self) -> list[tuple[Loop, QRectF]]:
        """The clips that show now."""
        whole = QRectF(_PAD, _PAD, self.width() - 2 * _PAD, self._foot().top() - 2 * _PAD)
        if not self.enlarged:
            return [(self.loops[self._turn()[0]], whole)] if self.loops else []
        first = QRectF(_PAD, _PAD, (whole.width() - _PAD) // 2, (whole.height() - _PAD) // 2)
        across, down = first.width() + _PAD, first.height() + _PAD
        return [(loop, first.translated(i % 2 * across, i // 2 * down)) for i, loop in enumerate(self.loops)]

    def event(self, event: QEvent) -> bool:
        analysis = self._session.analysis
        if isinstance(event, QHelpEvent) and analysis:
            lines = self.figures().split(" · ")
            if loop := self._loop_at(QPointF(event.pos())):
                kind = "The least typical member" if loop == self.least_typical else "A typical member"
                lines.append(f"{kind}: {painting.place_of(analysis.moments, loop.middle)}")
            QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)))
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._offer_tools(True)
        self.hovered.emit(self.number)

    def leaveEvent(self, event: QEvent) -> None:
        self._offer_tools(False)
        self.hovered.emit(0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._loop_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area, colour = theme.colours, QRectF(self.rect()), QColor(self.cover.colour)
        with painting.smooth_painter(self) as painter:
            painting.fill(painter, area, colours.chosen if self.at_playhead else colours.raised, 8)
            painting.outline(painter, area, colours.accent if self.current else colours.line, 1 + self.current, 8)
            painter.setFont(painting.small_font(self, bold=True))
            mark = QRectF(self._foot().topLeft(), QPointF(self.field.x() - _PAD, self._foot().bottom() + 1))
            painting.draw_group_tag(painter, mark, cluster_mark(self.number), colour, named=bool(self.cover.name))
            painter.setFont(painting.small_font(self))
            if self.enlarged:
                self._draw_side_by_side(painter)
            elif self.loops:
                self._draw_in_turn(painter)

    def _draw_side_by_side(self, painter: QPainter) -> None:
        for loop, place in self.clip_areas():
            self._draw_clip(painter, place, loop, None)
        line = QRectF(self._foot())
        line.setLeft(self.field.geometry().right() + 3 * _PAD)
        line.setRight(self.tools.x() - _PAD)
        painting.write(painter, line, self.figures(), theme.colours.muted)

    def _draw_in_turn(self, painter: QPainter) -> None:
        [(loop, place)], (index, beat) = self.clip_areas(), self._turn()
        self._draw_clip(painter, place, loop, beat)
        self._player.prepare(place, self.loops[(index + 1) % len(self.loops)])
        share = percent(self.cover.share)
        tag = QRectF(place.topLeft() + QPointF(3, 3), painting.tag_size(painter, share, place.width()))
        painting.draw_tag(painter, tag, share, painting.SHADE, painting.WHITE)
        plate = QRectF(0, 0, (_PIP + 3) * len(self.loops) + 5, _PIP + 6)
        plate.moveBottomRight(place.bottomRight() - QPointF(3, 3))
        painting.fill(painter, plate, painting.SHADE, plate.height() / 2)
        for each in range(len(self.loops)):
            pip = QRectF(plate.left() + 4 + each * (_PIP + 3), plate.top() + 3, _PIP, _PIP)
            painting.fill(painter, pip, painting.faded(painting.WHITE, 1 if each == index else 0.35), _PIP / 2)

    def _draw_clip(self, painter: QPainter, place: QRectF, loop: Loop, beat: int | None) -> None:
        self._player.draw(painter, place, loop, beat)
        if loop == self.least_typical:
            painting.caption_picture(painter, place, "least typical")

    def _turn(self) -> tuple[int, int]:
        """Which clip plays now, and the beat within it."""
        index, beat = 0, (self._player.beat.count - self._began) % sum(self._turns)
        while beat >= self._turns[index]:
            index, beat = index + 1, beat - self._turns[index]
        return index, beat

    def _foot(self) -> QRect:
        height = self.field.sizeHint().height()
        return QRect(_PAD, self.height() - _PAD - height, self.width() - 2 * _PAD, height)

    def _arrange(self) -> None:
        foot, tools = self._foot(), QRect(self.rect().topLeft(), self.tools.sizeHint())
        field = foot.adjusted(self.fontMetrics().horizontalAdvance("#100") + 2 * _PAD, 0, 0, 0)
        if self.enlarged:
            field.setWidth(field.width() * 2 // 7)
            tools.moveBottomRight(foot.bottomRight())
        else:
            tools.moveTo(self.width() - _PAD - 3 - tools.width(), _PAD + 3)
        self.field.setGeometry(field)
        self.tools.setGeometry(tools)

    def _offer_tools(self, under_mouse: bool) -> None:
        """They lie over the clip, so they stay away from a card that is only being named."""
        self.tools.setVisible(under_mouse or self.enlarged)

    def _loop_at(self, point: QPointF) -> Loop | None:
        return next((loop for loop, area in self.clip_areas() if area.contains(point)), None)
