"""A label's mark in lists: a square of its colour for a state, and a diamond for a point event."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from egoview.gui.common import painting
from egoview.gui.common.theme import ink_on


def draw_label_mark(painter: QPainter, area: QRectF, colour: QColor, point: bool, key: str = "") -> None:
    side = area.width() * (0.86 if point else 1)
    painter.save()
    painter.translate(area.center())
    painter.rotate(45 if point else 0)
    painting.fill(painter, QRectF(-side / 2, -side / 2, side, side), colour, side / (8 if point else 4.5))
    painter.restore()
    painter.setPen(ink_on(colour))
    painter.drawText(area, painting.CENTRE, key.upper())
