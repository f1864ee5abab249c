"""The frames on both sides of an action's onset, above a strip of those around it."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from egoview.gui.common import QtSession, painting, theme, widgets
from egoview.gui.common.stills import Stills
from egoview.gui.common.theme import ink_on
from egoview.labels import NOTHING, Segment
from egoview.labels.colours import NOTHING_COLOUR
from egoview.session.guided_pass import GuidedPass
from egoview.wording import timecode

_TILES = 5
"""In the strip, on each side of the onset."""
_AHEAD = 4
"""Steps beyond the strip that are decoded before they are asked for."""
_SEAM = 8
_UNDERLINE = 4


class Tile(NamedTuple):
    area: QRectF
    offset: int
    """Its frame, counted from the action's first."""
    large: bool


class EdgeView(QWidget):
    """A click on a small frame makes it the action's first. A click on a large one moves the onset past it."""

    def __init__(self, session: QtSession, guided: GuidedPass) -> None:
        super().__init__(minimumHeight=120, accessibleName="The frames around the onset")
        widgets.configure(self, focusPolicy=Qt.FocusPolicy.ClickFocus, cursor=Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.stills = Stills(session, "edge stills", self)
        self._session, self._guided = session, guided
        self.stills.changed.connect(self.update)
        guided.changed.connect(self._follow)
        session.playhead.playback.scanned.connect(self._follow)

    def tiles(self) -> list[Tile]:
        action, step = self._guided.action, self._guided.step_frames()
        if action is None or action.video != self._session.playhead.video:
            return []
        width, height = self._session.snapshot.video(action.video).size
        middle, pitch = self.width() / 2, (self.width() - _SEAM) / (2 * _TILES)
        strip = min((pitch - 2) * height / width, self.height() / 4) + _UNDERLINE
        room = QSizeF(middle - _SEAM / 2, self.height() - strip - widgets.GAP)
        size = QSizeF(width, height).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        top = room.height() - size.height()
        tiles = [
            Tile(QRectF(QPointF(middle - _SEAM / 2 - size.width(), top), size), -1, True),
            Tile(QRectF(QPointF(middle + _SEAM / 2, top), size), 0, True),
        ]
        for place in range(-_TILES, _TILES):
            left = middle + place * pitch + (_SEAM / 2 + 2 if place >= 0 else -_SEAM / 2)
            tiles.append(Tile(QRectF(left, self.height() - strip, pitch - 2, strip), place * step, False))
        return tiles

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for tile in (tile for tile in self.tiles() if tile.area.contains(event.position())):
            self._guided.move_onset((tile.offset or 1) if tile.large else tile.offset)

    def paintEvent(self, event: QPaintEvent) -> None:
        action, before, tiles = self._guided.action, self._guided.before, self.tiles()
        if action is None or not tiles:
            return
        with painting.smooth_painter(self) as painter:
            painter.setFont(painting.small_font(self, bold=True))
            for tile in tiles:
                self._draw(painter, tile, action, action if tile.offset >= 0 else before)
            seam = QRectF(self.width() / 2 - 1.5, tiles[0].area.top(), 3, self.height() - tiles[0].area.top())
            painting.fill(painter, seam, theme.colours.line if self._guided.merging else theme.colours.accent, 1.5)

    def _draw(self, painter: QPainter, tile: Tile, action: Segment, owner: Segment | None) -> None:
        time, area = (
            self._session.playhead.frame_from(action.start, tile.offset),
            tile.area.adjusted(0, 0, 0, 0 if tile.large else -_UNDERLINE),
        )
        painting.fill(painter, area, theme.colours.sunken, 0)
        if time is None:
            if tile.large:
                painting.write(painter, area, "The video starts here", theme.colours.muted, painting.CENTRE)
            return
        if image := self.stills.images.get((action.video, time)):
            painter.drawImage(painting.fitted(QSizeF(image.size()), area), image)
        colour = QColor(self._session.label_colours().get(owner.label if owner else "", NOTHING_COLOUR))
        if tile.large:
            name = "not checked" if owner is None else "nothing" if owner.label == NOTHING else owner.label
            words = f"Last frame before: {name}" if tile.offset else f"First frame of {name} · {timecode(time, 2)}"
            painting.caption_picture(painter, area, words, colour, ink_on(colour))
        else:
            painter.fillRect(QRectF(area.bottomLeft(), QSizeF(area.width(), _UNDERLINE)), colour)

    def _follow(self) -> None:
        self.update()
        if (action := self._guided.action) is None or not (tiles := self.tiles()) or not self.isVisible():
            return
        step, reach = self._guided.step_frames(), _TILES + _AHEAD
        ahead = [place * step + side for place in range(-reach, reach) for side in (-1, 0)]
        shown, frame_from = [tile.offset for tile in tiles], self._session.playhead.frame_from
        # This action's end will be the next one's onset.
        batches = (action.start, shown), (action.start, ahead), (action.end, shown)
        times = ([t for offset in own if (t := frame_from(edge, offset)) is not None] for edge, own in batches)
        box = (tiles[0].area.size() * self.devicePixelRatioF()).toSize()
        self.stills.want([(action.video, own) for own in times], (box.width(), box.height()))
