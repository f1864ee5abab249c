"""Painting helpers for every hand-painted widget: fills, outlines, text, tags and pictures."""

from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QImage, QPainter, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from egoview.gui.common.theme import INK, ink_on, theme
from egoview.project import Moments
from egoview.video.pixels import Image
from egoview.wording import timecode

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
SHADE = QColor(16, 18, 22, 190)
"""Behind white text on a picture."""
WHITE = QColor("white")
BACKDROP = QColor("#101216")
"""Around a video."""
RADIUS = 5
_HATCH = 8
"""Pixels from one stripe to the next."""
_HATCH_SCALE = 4


def place_of(moments: Moments, row: int) -> str:
    return f"{timecode(moments.time[row], 1)} in {moments.videos[moments.video[row]]}"


def to_qimage(image: Image) -> QImage:
    """A copy that owns its pixels, in the format that Qt paints fastest."""
    height, width = image.shape[:2]
    borrowed = QImage(image.data, width, height, image.strides[0], QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)


def smooth_painter(device: QWidget | QImage | QPixmap) -> QPainter:
    painter = QPainter(device)
    painter.setRenderHints(SMOOTH)
    return painter


def small_font(widget: QWidget, *, bold: bool = False) -> QFont:
    font = QFont(widget.font())
    font.setPixelSize(round(widget.fontInfo().pixelSize() * 0.88))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def faded(colour: QColor | str, opacity: float) -> QColor:
    copy = QColor(colour)
    copy.setAlphaF(opacity)
    return copy


@lru_cache(512)
def hatching(rgba: int) -> QBrush:
    """Diagonal stripes. The tile is drawn enlarged, so that it stays sharp on HiDPI screens."""
    side = _HATCH * _HATCH_SCALE
    tile = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    tile.fill(0)
    with QPainter(tile) as painter:
        painter.setPen(QPen(QColor.fromRgba(rgba), 2 * _HATCH_SCALE))
        for shift in (-side, 0, side):
            painter.drawLine(QLineF(shift - side, 2 * side, shift + 2 * side, -side))
    brush = QBrush(tile)
    brush.setTransform(QTransform.fromScale(1 / _HATCH_SCALE, 1 / _HATCH_SCALE))
    return brush


def fill(painter: QPainter, area: QRectF, brush: QColor | QBrush, radius: float = RADIUS) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(area, radius, radius)


def outline(painter: QPainter, area: QRectF, colour: QColor, width: float = 1, radius: float = RADIUS) -> None:
    """Drawn inside `area`."""
    painter.setPen(QPen(colour, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area.adjusted(width / 2, width / 2, -width / 2, -width / 2), radius, radius)


def round_corners(painter: QPainter, area: QRectF) -> None:
    """Paint the panel's colour over the corners of what was drawn."""
    outline(painter, area.adjusted(-4, -4, 4, 4), theme.colours.panel, 4, 9)


def write(painter: QPainter, area: QRectF, text: str, colour: QColor, align: Qt.AlignmentFlag = LEFT) -> None:
    """One line, cut short if it does not fit."""
    line = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, int(area.width()))
    painter.setPen(colour)
    painter.drawText(area, align, line)


def tag_size(painter: QPainter, text: str, widest: float) -> QSizeF:
    metrics = painter.fontMetrics()
    return QSizeF(min(max(metrics.horizontalAdvance(text) + 10, metrics.height() + 2), widest), metrics.height() + 2)


def draw_tag(painter: QPainter, area: QRectF, text: str, colour: QColor, ink: QColor = INK) -> None:
    fill(painter, area, colour, 4)
    write(painter, area.adjusted(3, 0, -3, 0), text, ink, CENTRE)


def draw_group_tag(painter: QPainter, area: QRectF, text: str, colour: QColor, *, named: bool) -> None:
    """Only a label's tag is solid. That of a cluster without a name is an outline."""
    if named:
        draw_tag(painter, area, text, colour, ink_on(colour))
    else:
        draw_tag(painter, area, text, theme.colours.panel, theme.colours.text)
        outline(painter, area, colour, 2, 4)


def caption_picture(painter: QPainter, picture: QRectF, text: str, colour: QColor = SHADE, ink: QColor = WHITE) -> None:
    """A tag in a picture's lower left corner."""
    size = tag_size(painter, text, picture.width() - 6)
    draw_tag(painter, QRectF(picture.bottomLeft() + QPointF(3, -3 - size.height()), size), text, colour, ink)


def fitted(size: QSizeF, area: QRectF) -> QRectF:
    """The largest rectangle of that shape in the middle of `area`."""
    inner = QRectF(QPointF(), size.scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    inner.moveCenter(area.center())
    return inner


def draw_picture(painter: QPainter, area: QRectF, picture: QPixmap | None) -> None:
    """The whole picture, with round corners, on a plate that fills `area`."""
    fill(painter, area, theme.colours.hover)
    if picture is not None:
        inner, brush = fitted(QSizeF(picture.size()), area), QBrush(picture)
        scale = inner.width() / picture.width()
        brush.setTransform(QTransform(scale, 0, 0, scale, inner.left(), inner.top()))
        fill(painter, inner, brush)
