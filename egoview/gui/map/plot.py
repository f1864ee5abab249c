"""The map as a pyqtgraph item: its dots, tags and legend, and the range that is in view."""

import numpy as np
import pyqtgraph as pg
from pyqtgraph.exporters import ImageExporter
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetrics, QImage, QPainter

from egoview.gui.common import QtSession, painting, theme
from egoview.gui.map import drawing
from egoview.gui.map.colouring import Colouring, Scheme, by_cluster
from egoview.gui.map.dots import Dots
from egoview.gui.map.tags import Tag
from egoview.session.coverage import Coverage

_WHOLE = QRectF(-0.04, -0.06, 1.08, 1.12)
"""The unit square that holds the dots, with a margin."""
_MAX_ZOOM = 200
_PICTURE_SIZE = QSize(800, 600)
_PICTURE_RATIO = 2


class MapView(pg.ViewBox):  # type: ignore[misc]
    """Pans and zooms, within the whole map."""

    def __init__(self, parent: pg.GraphicsWidget) -> None:
        super().__init__(parent, invertY=True, enableMenu=False)
        self.setLimits(xMin=_WHOLE.left(), xMax=_WHOLE.right(), yMin=_WHOLE.top(), yMax=_WHOLE.bottom())
        self.show_all()

    @property
    def zoom(self) -> float:
        return float(_WHOLE.width() / self.viewRect().width())

    def show_all(self) -> None:
        self.setRange(_WHOLE, padding=0)

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        """`around` is a point of the scene that keeps its place."""
        # With ViewBox's own limit on the zoom, further turns of the wheel would pan the map.
        scale = max(1 / factor, self.zoom / _MAX_ZOOM)
        self.scaleBy((scale, scale), None if around is None else self.mapSceneToView(around))


class MapPlot(pg.GraphicsWidget):  # type: ignore[misc]
    """Paints itself, since a ScatterPlotItem needs 50 ms for each new sample or colouring of 24,000 dots."""

    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self.view = MapView(self)
        self._session = session
        self._coverage = Coverage.of(session)
        self._scheme: Scheme = by_cluster
        self._dots: Dots | None = None
        self._colouring: Colouring | None = None
        self._legend: drawing.Legend = []
        self._singled_out = 0
        self.tags: list[Tag] = []
        """As last painted."""
        for changed in (session.analysis_changed, session.clusters.changed, session.labels_changed, theme.changed):
            changed.connect(self.recolour)
        session.selection.changed.connect(self._redraw)
        self.view.sigRangeChanged.connect(self._redraw)

    @property
    def dots(self) -> Dots:
        """Of the session's analysis, which must exist. A newly fitted map is shown whole."""
        analysis, old = self._session.analysis, self._dots
        assert analysis is not None
        if old is not None and old.analysis is analysis:
            return old
        if old is not None and old.analysis.key != analysis.key:
            self.view.show_all()
        self._dots = Dots(analysis)
        return self._dots

    @property
    def colouring(self) -> Colouring:
        self._colouring = self._colouring or self._scheme(self._session, self._coverage)
        return self._colouring

    def recolour(self, scheme: Scheme | None = None) -> None:
        """Compute the colours again before the next paint, by a new scheme if one is given."""
        self._scheme, self._colouring = scheme or self._scheme, None
        self.update()

    def single_out(self, cluster: int) -> None:
        """Dim the dots of all other clusters. 0 shows them again."""
        self._singled_out = cluster
        self.update()

    def arrange(self, pixel_ratio: float, legend_lines: int = 2) -> None:
        """Lay the legend out, and the dots in the room that it leaves. Must precede `paint`."""
        dots, metrics, width = self.dots, QFontMetrics(painting.small_font(self.getViewWidget())), int(self.width())
        self._legend = drawing.lay_out_legend(self.colouring.legend, metrics, width, legend_lines)
        room = QSize(width, max(int(self.height()) - drawing.legend_height(self._legend), 1))
        self.view.resize(room)
        dots.lay_out(self.view.viewRect(), room, pixel_ratio)

    def paint(self, painter: QPainter, *_: object) -> None:
        room = self.view.rect()
        painter.fillRect(self.rect(), theme.colours.sunken)
        painter.setRenderHints(painting.SMOOTH)
        painter.setFont(painting.small_font(self.getViewWidget(), bold=True))
        session, cluster = self._session, self._singled_out
        bright = np.flatnonzero(session.clusters.numbers == cluster) if cluster else session.selection.rows
        drawing.draw_dots(painter, room, self.dots, self.colouring, bright)
        self.tags = drawing.lay_out_tags(painter, self.dots, self.colouring)
        drawing.draw_tags(painter, self.tags, self.colouring)
        painter.setFont(painting.small_font(self.getViewWidget()))
        drawing.draw_legend(painter, room.height(), self._legend)

    def picture(self) -> QImage:
        """The part in view at a fixed size, with room for a long legend."""
        on_screen = self.size()
        try:
            self.resize(_PICTURE_SIZE)
            self.arrange(_PICTURE_RATIO, legend_lines=10)
            exporter = ImageExporter(self)
            exporter.parameters()["width"] = _PICTURE_SIZE.width() * _PICTURE_RATIO
            image: QImage = exporter.export(toBytes=True)
            return image
        finally:
            self.resize(on_screen)

    def _redraw(self) -> None:
        self.update()
