"""The looping clip of a review."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from egoview.gui.common import QtSession, painting, theme, widgets
from egoview.gui.review.clips import Clips
from egoview.session.shot import FRAME_RATE, Shot

_HELD_BEATS = 7
_LEAST_BOX = (640, 360)
_BAR = 5


class Screen(QWidget):
    """Starts at the marked moment, and pauses there in each loop. Shows thumbnails until the frames are decoded."""

    drawn = Signal()
    """The shot, or the reason that it cannot be shown, was painted."""
    clicked = Signal()

    def __init__(self, session: QtSession) -> None:
        super().__init__(minimumHeight=90, accessibleName="The clip to judge")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.clips = Clips(session, self)
        self.shot: Shot | None = None
        self._session = session
        self._caption = ""
        self._times: list[float] = []
        self._beat = widgets.Beat(self, FRAME_RATE)
        self.clips.changed.connect(self._follow_clip)

    def show_shot(self, shot: Shot | None, caption: str, upcoming: Shot | None) -> None:
        ratio = self.devicePixelRatioF()
        box = max(round(self.width() * ratio), _LEAST_BOX[0]), max(round(self.height() * ratio), _LEAST_BOX[1])
        self.clips.want([each for each in (shot, upcoming) if each], box)
        self._caption = caption
        if shot != self.shot:
            self.shot, self._beat.count = shot, 0
            self._follow_clip()
        self.update()

    def picture_at(self, time: float) -> QImage | None:
        if self.shot is None:
            return None
        if frames := self.clips.frames.get(self.shot):
            return min(frames, key=lambda frame: abs(frame.time - time)).image
        analysis = self._session.analysis
        row = analysis.moment_at(self.shot.video, time) if analysis else None
        thumbnail = None if row is None else self._session.thumbnails.get(row)
        return thumbnail.toImage() if thumbnail else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, shot = QRectF(self.rect()), self.shot
        with painting.smooth_painter(self) as painter:
            painting.fill(painter, area, painting.BACKDROP, 0)
            if shot is not None:
                self._draw_shot(painter, area, shot)
            painting.round_corners(painter, area)

    def _draw_shot(self, painter: QPainter, area: QRectF, shot: Shot) -> None:
        time = self._times[self._beat.count % len(self._times)]
        image, problem = self.picture_at(time), self.clips.problems.get(shot)
        if image is not None:
            painter.drawImage(painting.fitted(QSizeF(image.size()), area), image)
        elif problem:
            painter.setPen(painting.WHITE)
            painter.drawText(area.adjusted(16, 8, -16, -8), painting.CENTRE | Qt.TextFlag.TextWordWrap, problem)
        bar = QRectF(10, area.bottom() - 10 - _BAR, area.width() - 20, _BAR)
        scale = bar.width() / (shot.end - shot.start)
        painting.fill(painter, bar.adjusted(-1, -1, 1, 1), painting.SHADE, 3)
        painting.fill(painter, QRectF(bar.topLeft(), QSizeF((time - shot.start) * scale, _BAR)), painting.WHITE, 2.5)
        painter.setFont(painting.small_font(self))
        caption = "Thumbnails only: the video cannot be read" if problem and image else self._caption
        if caption:
            tag = QRectF(area.topLeft(), painting.tag_size(painter, caption, area.width() * 0.7))
            tag.moveTopRight(area.topRight() + QPointF(-10, 10))
            painting.draw_tag(painter, tag, caption, painting.SHADE, painting.WHITE)
        if shot.mark is not None:
            self._draw_mark(painter, area, bar, time == shot.mark)
        if image is not None or problem:
            self.drawn.emit()

    def _draw_mark(self, painter: QPainter, area: QRectF, bar: QRectF, reached: bool) -> None:
        accent = theme.colours.accent
        pin = QRectF(bar.center().x() - 4, bar.top() - 5, 8, _BAR + 10)
        painting.fill(painter, pin, accent, 4)
        painting.outline(painter, pin, painting.WHITE, 1, 4)
        if reached:
            painting.outline(painter, area, accent, 3, 6)
            painter.setFont(painting.small_font(self, bold=True))
            tag = QRectF(area.topLeft(), painting.tag_size(painter, "This moment", area.width())).translated(10, 10)
            painting.draw_tag(painter, tag, "This moment", accent, theme.colours.on_accent)

    def _follow_clip(self) -> None:
        shot = self.shot
        self.setToolTip(widgets.tooltip(self.clips.problems.get(shot, "Click for the player") if shot else ""))
        if shot is None:
            return
        times = [frame.time for frame in self.clips.frames.get(shot, [])]
        if not times:
            every = np.concatenate(shot.excerpts()).tolist()
            times = [time for time in every if self.picture_at(time) is not None] or every
        if shot.mark in times:
            at = times.index(shot.mark)
            times = [*[times[at]] * _HELD_BEATS, *times[at:], *times[:at]]
        self._times = times
        self.update()
