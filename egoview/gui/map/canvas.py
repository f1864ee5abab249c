"""The map's widget: mouse and keys, and the trail, lasso and preview that are drawn over the plot."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmapCache, QWheelEvent
from PySide6.QtWidgets import QApplication

from egoview.gui.common import Action, Keys, QtSession, painting, theme, widgets
from egoview.gui.map.dots import Dots
from egoview.gui.map.plot import MapPlot
from egoview.session.loop import Loop

_REACH = 14
"""Pixels within which the pointer finds a dot."""
_TRAIL = 10
"""Moments drawn behind the playhead."""
_ZOOM_STEP = 1.3
_PREVIEW = QSize(128, 72)
_CACHE_KB = 64_000


class MapCanvas(pg.GraphicsView):  # type: ignore[misc]
    lassoed = Signal()

    def __init__(self, session: QtSession) -> None:
        super().__init__(background=None)
        widgets.configure(self, accessibleName="Map of all moments", minimumHeight=80, acceptDrops=False)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.hovered: int | None = None
        self.trail = range(0)
        """The playhead's row, last, and those just before it."""
        self._session = session
        self._lasso: list[QPointF] = []
        self._grip: QPointF | None = None
        self.plot = MapPlot(session)
        self.setCentralItem(self.plot)
        # The plot is painted from a cache while only the foreground changes. The default cache is too small for HiDPI.
        self.plot.setCacheMode(self.plot.CacheMode.DeviceCoordinateCache)
        QPixmapCache.setCacheLimit(_CACHE_KB)
        Keys(self, self._action_for)
        session.analysis_changed.connect(self._on_analysis)
        session.playhead.moved.connect(self._follow_playhead)
        self.plot.view.sigRangeChanged.connect(self._drop_preview)

    @property
    def dots(self) -> Dots:
        """Laid out as on the screen."""
        self.plot.arrange(self.devicePixelRatioF())
        return self.plot.dots

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._session.analysis is not None:
            self.plot.arrange(self.devicePixelRatioF())
            super().paintEvent(event)

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        self.trail = self._trail_now()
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
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._grip is not None:
            view = self.plot.view
            view.translateBy(view.mapSceneToView(self._grip) - view.mapSceneToView(point))
            self._grip = point
        elif self._lasso:
            least = 2 if len(self._lasso) > 1 else QApplication.startDragDistance()
            if (point - self._lasso[-1]).manhattanLength() >= least:
                self._lasso.append(point)
                self.viewport().update()
        elif (row := self.dots.nearest(point, _REACH)) != self.hovered:
            self.hovered = row
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        lasso, self._lasso, self._grip = self._lasso, [], None
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        if len(lasso) > 2:
            self._select(lasso, event.modifiers())
        elif lasso and (row := self.dots.nearest(lasso[0], _REACH)) is not None:
            Loop(row, row).seek(self._session)
        elif lasso and len(self._session.selection.rows):
            self._session.selection.clear()
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._lasso:
            self.plot.view.zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._drop_preview()

    def _action_for(self, event: QKeyEvent) -> Action | None:
        if event.key() == Qt.Key.Key_Home:
            return self.plot.view.show_all
        steps = {"+": 2, "=": 2, "-": -2}.get(event.text())
        return partial(self.plot.view.zoom_by, _ZOOM_STEP**steps) if steps else None

    def _select(self, lasso: list[QPointF], modifiers: Qt.KeyboardModifier) -> None:
        selection, rows = self._session.selection, self.dots.within(lasso)
        self.hovered = None
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            selection.remove_moments(rows)
        elif modifiers & Qt.KeyboardModifier.ShiftModifier:
            selection.add_moments(rows)
        else:
            selection.select_moments(rows)
        if len(selection.rows):
            self.lassoed.emit()

    def _on_analysis(self) -> None:
        self.hovered, self._lasso, self._grip = None, [], None

    def _drop_preview(self) -> None:
        self.hovered = None
        self.viewport().update()

    def _trail_now(self) -> range:
        analysis, playhead = self._session.analysis, self._session.playhead
        row = analysis.moment_at(playhead.video, playhead.time) if analysis and playhead.video else None
        return range(0) if analysis is None or row is None else range(Loop.around(analysis, row, _TRAIL).first, row + 1)

    def _follow_playhead(self) -> None:
        if self.isVisible() and self._trail_now() != self.trail:
            self.viewport().update()

    def _draw_trail(self, painter: QPainter) -> None:
        points, colours = self.plot.dots.points(self.trail), theme.colours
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
        point, colours = self.plot.dots.points([row])[0], theme.colours
        painting.outline(painter, QRectF(point.x() - 5, point.y() - 5, 10, 10), colours.accent, 2, 5)
        painter.setFont(painting.small_font(self))
        card = QRectF(0, 0, _PREVIEW.width() + 8, _PREVIEW.height() + 9 + painter.fontMetrics().height())
        left = point.x() + 14 if point.x() + 16 + card.width() < self.width() else point.x() - 14 - card.width()
        card.moveTo(round(left), round(max(min(point.y() - card.height() / 2, self.height() - card.height() - 2), 2)))
        painting.fill(painter, card, colours.raised, 7)
        painting.outline(painter, card, colours.line, 1, 7)
        picture = QRectF(card.topLeft() + QPointF(4, 4), _PREVIEW)
        painting.draw_picture(painter, picture, self._session.thumbnails.get(row))
        colouring = self.plot.colouring
        if name := colouring.tags.get(int(colouring.groups_of(np.array([row]))[0])):
            painting.caption_picture(painter, picture, name)
        below = QRectF(picture.bottomLeft(), card.bottomRight()).adjusted(1, 0, -4, -1)
        painting.write(painter, below, painting.place_of(self.plot.dots.analysis.moments, row), colours.text)
