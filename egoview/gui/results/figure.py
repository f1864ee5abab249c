"""A figure on screen. It is drawn in the background, by the function that also draws it for a file."""

import io
from collections.abc import Mapping
from typing import Any

from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QScrollArea

from egoview.gui.common import QtSession, painting, theme, widgets
from egoview.project import Project
from egoview.reports.look import MM_PER_INCH, Look

Request = Mapping[str, Any]
"""Arguments of `Project.save_figure`."""

_PIXELS_PER_INCH = 120
"""At this, a figure's text is about the size of the window's."""
_LEAST_WIDTH = 400
_SCROLL_BAR = 12


class FigureView(QScrollArea):
    def __init__(self, session: QtSession, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self._session, self._channel = session, f"figure: {name}"
        self._request: Request | None = None
        self._drawn_for = self.size()
        self.picture = widgets.text_label("Drawing…", "muted", wrap=True, align=painting.CENTRE)
        self.setWidget(self.picture)
        theme.changed.connect(self._draw)

    def show_figure(self, request: Request) -> None:
        if request != self._request:
            self.picture.setText("Drawing…")
        self._request = request
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.size() != self._drawn_for:
            self._draw()

    def _draw(self) -> None:
        if (request := self._request) is None:
            return
        self._drawn_for = self.size()
        ratio, colours, millimetres = self.devicePixelRatioF(), theme.colours, MM_PER_INCH / _PIXELS_PER_INCH
        width, height = max(self.width() - _SCROLL_BAR, _LEAST_WIDTH) * millimetres, (self.height() - 2) * millimetres
        look = Look(width, _PIXELS_PER_INCH * ratio, colours.text.name(), colours.panel.name(), height)

        def draw(project: Project) -> QImage:
            project.save_figure(file := io.BytesIO(), look=look, **request)
            image = QImage.fromData(file.getvalue())
            image.setDevicePixelRatio(ratio)
            return image

        self._session.query(self._channel, draw, self._show, self.picture.setText)

    def _show(self, image: QImage) -> None:
        self.picture.setPixmap(QPixmap.fromImage(image))
