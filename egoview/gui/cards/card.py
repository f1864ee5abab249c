"""One cluster's card: its number, name, figures and clips."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from egoview.gui.common import QtSession, keys, painting, theme
from egoview.gui.common.widgets import GAP, Beat, LabelField, row_of, tool_button, tooltip
from egoview.labels.colours import colour_at
from egoview.session.coverage import ClusterCover
from egoview.session.loop import Loop
from egoview.wording import percent

PLAY_KEY, SPLIT_KEY, MEMBERS_KEY = "Ctrl+P", "Ctrl+D", "Ctrl+B"
TYPICAL_CLIPS = 3
_MEMBERS_TIP = "See all members, and leave some out"
_NUMBER_WIDTH = 30
_CLIP_GAP = 4
_TALLEST_CLIP = 72


class Card(QWidget):
    clicked = Signal(object)
    """The `Loop` under the mouse, or None."""

    def __init__(self, session: QtSession, beat: Beat, parent: QWidget) -> None:
        super().__init__(parent)
        self.number = 0
        self.cover = ClusterCover(0, 0, "", 0)
        self.typical: list[Loop] = []
        self.least_typical: Loop | None = None
        self.merged: list[int] = []
        """The other clusters of the same name."""
        self.current = self.at_playhead = False
        self._session = session
        self._beat = beat
        self.field = LabelField(session)
        self.play_button = tool_button("play", f"Play only this cluster ({keys.native(PLAY_KEY)})")
        self.split_button = tool_button("call-split", f"Split this cluster in two ({keys.native(SPLIT_KEY)})")
        self.members_button = tool_button("view-grid-outline", f"{_MEMBERS_TIP} ({keys.native(MEMBERS_KEY)})")
        header = row_of(self.field, self.play_button, self.split_button, self.members_button, stretch=self.field)
        header.setSpacing(2)
        header.setContentsMargins(2 * GAP + _NUMBER_WIDTH, GAP, GAP, 0)
        header.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(header)

    @property
    def loops(self) -> list[Loop]:
        return [*self.typical, *filter(None, [self.least_typical])]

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
        hint = f"Name it ({percent(cover.leader_share)} is {cover.leader})" if some else "Name this cluster"
        self.field.setPlaceholderText(hint)
        self.field.setAccessibleName(f"Name of cluster {number}")
        self.setAccessibleDescription(self.figures())
        self.update()

    def figures(self) -> str:
        cover = self.cover
        parts = [f"{percent(cover.share)} of the footage", f"{percent(cover.labelled)} labelled"]
        if self.merged:
            parts.append(f"merged with {', '.join(map(str, self.merged))}")
        return " · ".join(parts)

    def heightForWidth(self, width: int) -> int:
        return int(self._slot(0, width).bottom()) + self.fontMetrics().height() + 4

    def clip_areas(self) -> list[tuple[Loop, QRectF]]:
        areas = [(loop, self._slot(index, self.width())) for index, loop in enumerate(self.typical)]
        return [*areas, (self.least_typical, self._slot(TYPICAL_CLIPS, self.width()))] if self.least_typical else areas

    def event(self, event: QEvent) -> bool:
        analysis = self._session.analysis
        if isinstance(event, QHelpEvent) and analysis and (loop := self._loop_at(QPointF(event.pos()))):
            kind = "The least typical member" if loop is self.least_typical else "A typical member"
            QToolTip.showText(event.globalPos(), tooltip(f"{kind}\n{painting.place_of(analysis.moments, loop.middle)}"))
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._loop_at(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = theme.colours, QRectF(self.rect())
        with painting.smooth_painter(self) as painter:
            painting.fill(painter, area, colours.chosen if self.at_playhead else colours.raised, 8)
            painting.outline(painter, area, colours.accent if self.current else colours.line, 1, 8)
            font = self.font()
            font.setBold(True)
            painter.setFont(font)
            number = QRectF(GAP - 1, self.field.y(), _NUMBER_WIDTH + 2, self.field.height())
            painting.draw_tag(painter, number, str(self.number), QColor(colour_at(self.number - 1)))
            painter.setFont(painting.small_font(self))
            for loop, place in self.clip_areas():
                painting.draw_picture(painter, place, self._session.thumbnails.get(loop.row_at(self._beat.count)))
            last = self._slot(TYPICAL_CLIPS, self.width())
            line = QRectF(QPointF(GAP + 1, last.bottom()), QPointF(last.left() - GAP, area.bottom() - 2))
            painting.write(painter, line, self.figures(), colours.muted)
            if self.least_typical:
                under = QRectF(last.left(), line.top(), last.width(), line.height())
                painting.write(painter, under, "least typical", colours.muted, painting.CENTRE)

    def _slot(self, index: int, width: int) -> QRectF:
        """The least typical clip stands a little apart."""
        wide = (width - 3 * GAP - TYPICAL_CLIPS * _CLIP_GAP) // (TYPICAL_CLIPS + 1)
        left = GAP + index * (wide + _CLIP_GAP) if index < TYPICAL_CLIPS else width - GAP - wide
        return QRectF(left, GAP + self.field.sizeHint().height() + 5, wide, min(wide * 9 // 16, _TALLEST_CLIP))

    def _loop_at(self, point: QPointF) -> Loop | None:
        return next((loop for loop, area in self.clip_areas() if area.contains(point)), None)
