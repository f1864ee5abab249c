"""The map's surface: what it shows, and what the mouse does on it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from egoview.gui.common import painting
from egoview.gui.common.keys import Action, Keys
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import theme
from egoview.gui.map import drawing
from egoview.gui.map.colouring import Colouring, by_cluster
from egoview.gui.map.dots import Dots
from egoview.session.coverage import Coverage
from egoview.session.loop import Loop

_REACH = 14
_TRAIL = 10
_ZOOM_STEP = 1.3
_PREVIEW = QSize(128, 72)
_LEGEND_LINES = 2


class MapCanvas(QWidget):
    def __init__(self, session: QtSession) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Map of all moments")
        self.setMinimumHeight(80)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.hovered: int | None = None
        self.trail = range(0)
        """The playhead's row, last, and those just before it."""
        self._session = session
        self._coverage = Coverage(session)
        self._colour: Callable[[QtSession, Coverage], Colouring] = by_cluster
        self._dots: Dots | None = None
        self._colouring: Colouring | None = None
        self._laid_out: object = None
        self._still: QImage | None = None
        self._lasso: list[QPointF] = []
        self._grip: QPointF | None = None
        Keys(self, self._action_for)
        session.analysis_changed.connect(self._on_analysis)
        for changed in (session.clusters.changed, session.labels_changed, theme.changed):
            changed.connect(self._recolour)
        session.selection.changed.connect(self._redraw)
        session.playhead.moved.connect(self._follow_playhead)

    @property
    def dots(self) -> Dots:
        """Laid out as on the screen."""
        return self._arrange(self.size(), self.devicePixelRatioF(), _LEGEND_LINES)[0]

    def colour_by(self, colour: Callable[[QtSession, Coverage], Colouring]) -> None:
        self._colour = colour
        self._recolour()

    def zoom(self, factor: float, point: QPointF | None = None) -> None:
        self.dots.zoom_at(QRectF(self.rect()).center() if point is None else point, factor)
        self.hovered = None
        self._redraw()

    def show_all(self) -> None:
        self.zoom(0)

    def picture(self, size: QSize, pixel_ratio: float, legend_lines: int) -> QImage:
        """The dots, tags and legend."""
        dots, colouring, legend, room = self._arrange(size, pixel_ratio, legend_lines)
        image = QImage(size * pixel_ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(pixel_ratio)
        image.fill(theme.colours.sunken)
        with QPainter(image) as painter:
            painter.setRenderHints(painting.SMOOTH)
            painter.setFont(painting.small_font(self, bold=True))
            drawing.draw_dots(painter, room, dots, colouring, self._session.selection.rows)
            painter.setFont(painting.small_font(self))
            drawing.draw_legend(painter, room.height(), legend)
        return image

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._session.analysis is None:
            return
        ratio = self.devicePixelRatioF()
        if self._still is None or self._still.size() != self.size() * ratio:
            self._still = self.picture(self.size(), ratio, _LEGEND_LINES)
        self.trail = self._trail_now()
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._still)
            painter.setRenderHints(painting.SMOOTH)
            painting.round_corners(painter, QRectF(self.rect()))
            self._draw_trail(painter)
            if len(self._lasso) > 1:
                painter.setPen(QPen(theme.colours.accent, 1.5))
                painter.setBrush(painting.faded(theme.colours.accent, 0.15))
                painter.drawPolygon(self._lasso)
            elif self.hovered is not None:
                self._draw_preview(painter, self.hovered)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lasso = [event.position()]
        else:
            self._grip, self.hovered = event.position(), None
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._grip is not None:
            self.dots.pan(point - self._grip)
            self._grip = point
            self._redraw()
        elif self._lasso:
            least = 2 if len(self._lasso) > 1 else QApplication.startDragDistance()
            if (point - self._lasso[-1]).manhattanLength() >= least:
                self._lasso.append(point)
                self.update()
        elif (row := self.dots.nearest(point, _REACH)) != self.hovered:
            self.hovered = row
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        lasso, self._lasso, self._grip = self._lasso, [], None
        self.setCursor(Qt.CursorShape.CrossCursor)
        if len(lasso) > 2:
            self._select(lasso, event.modifiers())
        elif lasso and (row := self.dots.nearest(lasso[0], _REACH)) is not None:
            Loop(row, row).seek(self._session)
        elif lasso and len(self._session.selection.rows):
            self._session.selection.clear()
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._lasso:
            self.zoom(_ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self.update()

    def _action_for(self, event: QKeyEvent) -> Action | None:
        if event.key() == Qt.Key.Key_Home:
            return self.show_all
        steps = {"+": 2, "=": 2, "-": -2}.get(event.text())
        return partial(self.zoom, _ZOOM_STEP**steps) if steps else None

    def _select(self, lasso: list[QPointF], modifiers: Qt.KeyboardModifier) -> None:
        selection, rows = self._session.selection, self.dots.within(lasso)
        chosen = np.zeros(len(self.dots.analysis.visible), bool)
        removes = bool(modifiers & Qt.KeyboardModifier.ControlModifier)
        chosen[selection.rows] = removes or bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        chosen[rows] = not removes
        self.hovered = None
        selection.select_moments(np.flatnonzero(chosen))

    def _arrange(self, size: QSize, ratio: float, legend_lines: int) -> tuple[Dots, Colouring, drawing.Legend, QSize]:
        """The dots, their colours, the legend, and the room that it leaves for the dots."""
        analysis, old = self._session.analysis, self._dots
        assert analysis is not None
        dots = self._dots = old if old is not None and old.analysis is analysis else Dots(analysis)
        if old is not None and old.analysis.key == analysis.key:
            dots.zoom, dots.centre = old.zoom, old.centre
        colouring = self._colouring = self._colouring or self._colour(self._session, self._coverage)
        metrics = QFontMetrics(painting.small_font(self))
        legend = drawing.lay_out_legend(colouring.legend, metrics, size.width(), legend_lines)
        room = QSize(size.width(), max(size.height() - drawing.legend_height(legend), 1))
        if (layout := (dots, room, ratio, dots.zoom, dots.centre.x(), dots.centre.y())) != self._laid_out:
            self._laid_out = layout
            dots.lay_out(room, ratio)
        return dots, colouring, legend, room

    def _on_analysis(self) -> None:
        self.hovered, self._lasso, self._grip = None, [], None
        self._recolour()

    def _recolour(self) -> None:
        self._colouring = None
        self._redraw()

    def _redraw(self) -> None:
        self._still = None
        self.update()

    def _trail_now(self) -> range:
        analysis, playhead = self._session.analysis, self._session.playhead
        row = analysis.moment_at(playhead.video, playhead.time) if analysis and playhead.video else None
        return range(0) if analysis is None or row is None else range(Loop.around(analysis, row, _TRAIL).first, row + 1)

    def _follow_playhead(self) -> None:
        if self.isVisible() and self._trail_now() != self.trail:
            self.update()

    def _draw_trail(self, painter: QPainter) -> None:
        points, colours = self.dots.points(self.trail), theme.colours
        for index in range(1, len(points)):
            age = (len(points) - 1 - index) / _TRAIL
            painter.setPen(QPen(painting.faded(colours.text, 0.75 * (1 - age)), 2 - age, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(points[index - 1], points[index])
        if points:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for colour, width in ((colours.sunken, 4), (colours.text, 2)):
                painter.setPen(QPen(colour, width))
                painter.drawEllipse(points[-1], 6, 6)

    def _draw_preview(self, painter: QPainter, row: int) -> None:
        point, colours = self.dots.points([row])[0], theme.colours
        painting.outline(painter, QRectF(point.x() - 5, point.y() - 5, 10, 10), colours.accent, 2, 5)
        painter.setFont(painting.small_font(self))
        card = QRectF(0, 0, _PREVIEW.width() + 8, _PREVIEW.height() + 9 + painter.fontMetrics().height())
        left = point.x() + 14 if point.x() + 16 + card.width() < self.width() else point.x() - 14 - card.width()
        card.moveTo(round(left), round(max(min(point.y() - card.height() / 2, self.height() - card.height() - 2), 2)))
        painting.fill(painter, card, colours.raised, 7)
        painting.outline(painter, card, colours.line, 1, 7)
        picture = QRectF(card.topLeft() + QPointF(4, 4), _PREVIEW)
        painting.draw_picture(painter, picture, self._session.thumbnails.get(row))
        _, colouring, *_ = self._arrange(self.size(), self.devicePixelRatioF(), _LEGEND_LINES)
        if name := colouring.tags.get(int(colouring.groups_of(np.array([row]))[0])):
            painting.caption_picture(painter, picture, name)
        below = QRectF(picture.bottomLeft(), card.bottomRight()).adjusted(1, 0, -4, -1)
        painting.write(painter, below, painting.place_of(self.dots.analysis.moments, row), colours.text)
