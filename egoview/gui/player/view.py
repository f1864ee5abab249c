"""The widget that shows the picture and the labels over it."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from egoview.gui.common import painting, theme
from egoview.gui.player.worker import Picture
from egoview.session.playhead import Clip
from egoview.video.pixels import fit

_MESSAGE_INK = QColor("#c9ced8")
_MESSAGE_PLATE = QColor(16, 18, 22, 215)
_PRIVATE_MESSAGE = "This part is private, and is not shown."
_MARGIN = 12
_PILL_GAP = 6
_BAR = 5
_FRAMED_SECONDS = 0.15


class PictureView(QWidget):
    resized = Signal(int, int)
    """The new size in device pixels."""
    scrubbed = Signal(float)
    """The time in the clip that was clicked on its bar."""

    def __init__(self) -> None:
        super().__init__(minimumSize=QSize(160, 90), accessibleName="Video")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.picture: Picture | None = None
        self.caption: list[tuple[str, QColor]] = []
        self.message = ""
        self.clip: Clip | None = None

    def show_picture(self, picture: Picture | None) -> None:
        self.picture = picture
        self.update()

    def set_caption(self, pills: Iterable[tuple[str, QColor | str]]) -> None:
        self.caption = [(" ".join(text.split()), QColor(colour)) for text, colour in pills]
        self.update()

    def set_message(self, text: str) -> None:
        self.message = text
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(640, 360)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange):
            self.resized.emit(*self._device_size())
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.clip and self.picture and self.picture.image:
            bar = _bar_in(self._area_of(self.picture.image))
            if abs(event.position().y() - bar.center().y()) < 2 * _MARGIN:
                share = min(max((event.position().x() - bar.left()) / bar.width(), 0), 0.999)
                self.scrubbed.emit(self.clip.start + share * (self.clip.end - self.clip.start))

    mouseMoveEvent = mousePressEvent

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting.smooth_painter(self) as painter:
            painter.fillRect(self.rect(), painting.BACKDROP)
            if self.picture is not None and self.picture.image is not None:
                area = self._area_of(self.picture.image)
                painter.drawImage(area, self.picture.image)
                self._paint_caption(painter, area)
                if self.clip is not None:
                    _paint_clip(painter, area, self.clip, self.picture.time)
            if text := self.message or (_PRIVATE_MESSAGE if self.picture and self.picture.private else ""):
                self._paint_message(painter, text)

    def _device_size(self) -> tuple[int, int]:
        ratio = self.devicePixelRatioF()
        return round(self.width() * ratio), round(self.height() * ratio)

    def _area_of(self, image: QImage) -> QRectF:
        """On whole device pixels, so that a picture made for this size is copied and not resampled."""
        ratio, (room_x, room_y) = self.devicePixelRatioF(), self._device_size()
        width, height = fit((image.width(), image.height()), (room_x, room_y))
        return QRectF((room_x - width) // 2 / ratio, (room_y - height) // 2 / ratio, width / ratio, height / ratio)

    def _paint_caption(self, painter: QPainter, area: QRectF) -> None:
        font = QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        metrics = painter.fontMetrics()
        height = metrics.height() + 8
        start, end = area.left() + _MARGIN, self.width() - _MARGIN
        left, top = start, area.bottom() - _MARGIN * (3 if self.clip else 1) - height
        for text, colour in self.caption:
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(end - start - height))
            width = metrics.horizontalAdvance(text) + height
            if left > start and left + width > end:
                left, top = start, top - height - _PILL_GAP
            pill = QRectF(left, top, width, height)
            painting.fill(painter, pill, colour, height / 2)
            brightness = 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF()
            painting.write(painter, pill, text, QColor("black" if brightness > 0.55 else "white"), painting.CENTRE)
            left += width + _PILL_GAP

    def _paint_message(self, painter: QPainter, text: str) -> None:
        painter.setFont(self.font())
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        room = QRectF(self.rect()).adjusted(2 * _MARGIN, _MARGIN, -2 * _MARGIN, -_MARGIN)
        plate = painter.boundingRect(room, flags, text).adjusted(-_MARGIN, -8, _MARGIN, 8)
        painting.fill(painter, plate, _MESSAGE_PLATE, 8)
        painter.setPen(_MESSAGE_INK)
        painter.drawText(room, flags, text)


def _bar_in(area: QRectF) -> QRectF:
    return QRectF(area.left() + _MARGIN, area.bottom() - _MARGIN - _BAR, area.width() - 2 * _MARGIN, _BAR)


def _paint_clip(painter: QPainter, area: QRectF, clip: Clip, time: float) -> None:
    """A bar for how far the clip has played, with a pin at its mark. The picture is framed as it passes the mark."""
    bar = _bar_in(area)
    scale, accent = bar.width() / (clip.end - clip.start), theme.colours.accent
    painting.fill(painter, bar.adjusted(-1, -1, 1, 1), painting.SHADE, 3)
    played = min(max((time - clip.start) * scale, 0), bar.width())
    painting.fill(painter, QRectF(bar.left(), bar.top(), played, _BAR), painting.WHITE, _BAR / 2)
    pin = QRectF(bar.left() + (clip.mark - clip.start) * scale - 4, bar.top() - 5, 8, _BAR + 10)
    painting.fill(painter, pin, accent, 4)
    painting.outline(painter, pin, painting.WHITE, 1, 4)
    if abs(time - clip.mark) < _FRAMED_SECONDS:
        painting.outline(painter, area, accent, 4, 0)
