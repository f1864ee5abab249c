"""All videos at once, a strip each."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from egoview.gui.common import painting, theme
from egoview.gui.timeline import blocks
from egoview.gui.timeline.gestures import TimelineContext
from egoview.project import VideoEntry
from egoview.session.playhead import INSTANT

ROW = 22
_NAMES = 150


def draw_video_strip(
    painter: QPainter, context: TimelineContext, video: VideoEntry, area: QRectF, *, clusters: bool
) -> None:
    """One whole video across `area`: its actions, and a line under what is checked.

    With `clusters`, those are in a thinner line above.
    """
    start = context.bands.axis.offsets.get(video.name)
    if start is None or video.duration <= 0:
        return
    end, labels = start + video.duration, QRectF(area)
    painter.fillRect(area, painting.faded(theme.colours.faint, 0.27))
    if context.session.concealed:
        return
    if clusters and not context.session.blind:
        labels.setTop(area.top() + 6)
        blocks.draw_band(painter, context.bands.clusters, QRectF(area.left(), area.top(), area.width(), 5), start, end)
    blocks.draw_band(painter, context.bands.track(context.session.track), labels, start, end)
    under = QRectF(area.left(), area.bottom() + 1, area.width(), 2)
    blocks.highlight(painter, context.bands.checked(video.name), under, 0, video.duration, theme.colours.muted)
    blocks.shade(painter, context.bands.unassigned, area, start, end)
    for first, last in video.excluded:
        left, width = (area.width() * seconds / video.duration for seconds in (first, last - first))
        blocks.draw_excluded(painter, QRectF(area.left() + left, area.top(), width, area.height()), named=False)
    if len(context.session.selection.rows):
        blocks.highlight(painter, context.bands.selected, labels, start, end, theme.colours.accent)


class Overview(QWidget):
    def __init__(self, context: TimelineContext) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="All videos")
        self._context = context
        self._row = 0
        context.bands.changed.connect(self._follow)
        context.session.playhead.moved.connect(self._on_moved)
        context.session.playhead.video_changed.connect(self.update)
        self._follow()

    def area_of(self, index: int) -> QRectF:
        """All strips have one scale, so that their lengths compare."""
        videos = self._context.bands.axis.videos
        share = videos[index].duration / (max(video.duration for video in videos) or 1)
        return QRectF(_NAMES, index * ROW + 2, max(round((self.width() - _NAMES) * share), 2), ROW - 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        videos, playhead, colours = self._context.bands.axis.videos, self._context.session.playhead, theme.colours
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours.panel)
            for index in range(event.rect().top() // ROW, min(event.rect().bottom() // ROW + 1, len(videos))):
                video, area = videos[index], self.area_of(index)
                current = video.name == playhead.video
                name = QRectF(8, area.top(), _NAMES - 14, area.height())
                painting.write(painter, name, video.name, colours.text if current else colours.muted)
                draw_video_strip(painter, self._context, video, area, clusters=True)
                if current:
                    x = area.left() + area.width() * playhead.time / (video.duration or 1)
                    painter.fillRect(QRectF(x - 1, area.top() - 2, 2, ROW), colours.danger)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._row = int(event.position().y()) // ROW
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        videos = self._context.bands.axis.videos
        if (
            event.buttons() & Qt.MouseButton.LeftButton
            and self._row < len(videos)
            and not self._context.session.concealed
        ):
            video, area = videos[self._row], self.area_of(self._row)
            share = (event.position().x() - area.left()) / area.width()
            self._context.session.playhead.seek(video.name, share * video.duration)

    def _follow(self) -> None:
        self.setMinimumHeight(ROW * len(self._context.bands.axis.videos))
        self.update()

    def _on_moved(self) -> None:
        if self.isVisible():
            row = self._context.bands.axis.index_at(self._context.view.playhead + INSTANT)
            self.update(0, row * ROW, self.width(), ROW)
