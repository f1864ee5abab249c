"""The timeline's picture, without the playhead and the gesture under way."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from egoview.gui.common import painting
from egoview.gui.common.theme import theme
from egoview.gui.timeline import blocks
from egoview.gui.timeline.gestures import TimelineContext
from egoview.gui.timeline.viewport import GUTTER, Strip
from egoview.gui.timeline.waveform import Waveform
from egoview.labels import NOTHING, Segment
from egoview.labels.lanes import overlapping
from egoview.project import Analysis, VideoEntry
from egoview.session.playhead import INSTANT
from egoview.wording import timecode

_STEPS = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 18000, 36000, 360000)
_TICK_PIXELS = 86
_FRAME_PIXELS = 7
_MOST_OUTLINES = 300
_CONCEALED = "Hidden during the spot check, so that nothing sways your answer."


class Drawing:
    def __init__(
        self, painter: QPainter, context: TimelineContext, strips: Sequence[Strip], waveform: Waveform
    ) -> None:
        self._waveform = waveform
        self._painter = painter
        self._session = context.session
        self._bands = bands = context.bands
        self._view = view = context.view
        self._strips = strips
        self._body = QRectF(GUTTER, strips[1].top, view.width, strips[-1].top + strips[-1].height - strips[1].top)
        self._videos = bands.axis.between(view.start, view.end - view.seconds_in(0.5))

    def draw(self) -> None:
        painter, view = self._painter, self._view
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for strip in self._strips[1:]:
            self._name(strip)
            painter.fillRect(self._area(strip), theme.colours.sunken)
        painter.setClipRect(QRectF(GUTTER, 0, view.width, self._body.bottom() + 2))
        for video in self._videos:
            self._ruler(video, self._strips[0])
        if self._session.concealed:
            self._hint(self._area(self._strips[1]), _CONCEALED)
            return
        for strip in self._strips[1:]:
            area = self._area(strip)
            if strip.kind == "track":
                band = self._bands.track(strip.track)
                blocks.draw_band(painter, band, area, view.start, view.end, blocks.action_block)
                marked = [self._marks(video.name, strip.track, area) for video in self._videos]
                if not (len(band.starts) or any(marked)) and strip.track == self._session.track:
                    self._hint(area, "Drag here to mark an action. Then type its label, or press the label’s key.")
            elif strip.kind == "clusters":
                self._clusters(area)
            elif strip.kind == "sound":
                self._sound(area)
            elif self._session.analysis is not None:
                self._film(self._session.analysis, area)
        self._frame_lines()
        blocks.shade(painter, self._bands.unassigned, self._body, view.start, view.end)
        for video in self._videos:
            self._bounds(video)
        self._selection()

    def _area(self, strip: Strip) -> QRectF:
        return QRectF(GUTTER, strip.top, self._view.width, strip.height)

    def _x(self, video: str, time: float) -> float:
        return min(max(self._view.x_of(self._bands.axis.offsets[video] + time), 0), self._body.right() + GUTTER)

    def _hint(self, area: QRectF, text: str) -> None:
        painting.write(self._painter, area.adjusted(10, 0, 0, 0), text, theme.colours.muted)

    def _name(self, strip: Strip) -> None:
        analysis, colours = self._session.analysis, theme.colours
        text, colour = strip.track or strip.kind.capitalize(), colours.muted
        if strip.kind == "clusters" and analysis and analysis.provisional:
            text, colour = "Provisional", colours.warning
        if strip.track == self._session.track:
            colour = colours.text
            self._painter.fillRect(QRectF(0, strip.top + 4, 3, strip.height - 8), colours.accent)
        painting.write(self._painter, QRectF(8, strip.top, GUTTER - 12, strip.height), text, colour)

    def _ruler(self, video: VideoEntry, strip: Strip) -> None:
        painter, view, colours = self._painter, self._view, theme.colours
        free, right = max(self._x(video.name, 0), GUTTER) + 4, self._x(video.name, video.duration)
        if len(self._videos) > 1 and right - free > 24:
            painting.write(painter, QRectF(free, 0, right - free - 4, strip.height - 2), video.name, colours.text)
            free += painter.fontMetrics().horizontalAdvance(video.name) + 8
        step = next((step for step in _STEPS if step >= view.seconds_in(_TICK_PIXELS)), _STEPS[-1])
        offset = self._bands.axis.offsets[video.name]
        first, last = max(view.start - offset, 0), min(view.end - offset, video.duration)
        for count in range(math.ceil(first / step - 1e-9), math.floor(last / step) + 1):
            x = round(self._x(video.name, count * step)) + 0.5
            text = timecode(count * step, 0 if step >= 1 else 1 if step >= 0.1 else 2)
            if free - 5 <= x < min(right, self._body.right()) - 7.5 * len(text):
                painter.setPen(colours.faint)
                painter.drawLine(QLineF(x, strip.height - 14, x, strip.height))
                painter.setPen(colours.muted)
                painter.drawText(QPointF(x + 4, strip.height - 6), text)

    def _film(self, analysis: Analysis, area: QRectF) -> None:
        """Tiles keep to a grid in time, so that they do not flicker in a pan."""
        painter, view, axis = self._painter, self._view, self._bands.axis
        width = round(area.height() * 16 / 9)
        step = view.seconds_in(width)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        first, last = (
            axis.offsets[self._videos[0].name],
            axis.offsets[self._videos[-1].name] + self._videos[-1].duration,
        )
        for count in range(math.floor(view.start / step), math.ceil(view.end / step)):
            # A tile that is cut off by the view shows a video that is in the view.
            positions = (min(max((count + part) * step, first + INSTANT), last - INSTANT) for part in (0.5, 0.05, 0.95))
            rows = (analysis.moment_at(*axis.locate(position)) for position in positions)
            row = next((row for row in rows if row is not None), None)
            if row is not None and (picture := self._session.thumbnails.get(row)):
                tile = QRectF(round(view.x_of(count * step)), area.top(), width - 1, area.height())
                part = QRectF(QPointF(), tile.size().scaled(picture.size(), Qt.AspectRatioMode.KeepAspectRatio))
                part.moveCenter(QRectF(picture.rect()).center())
                painter.drawPixmap(tile, picture, part)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _marks(self, video: str, track: str, area: QRectF) -> bool:
        """Checked blanks as a line, answers as ticks and point events as diamonds. Returns whether there are any."""
        painter, snapshot, colours = self._painter, self._session.snapshot, theme.colours
        start, end = (edge - self._bands.axis.offsets[video] for edge in (self._view.start, self._view.end))
        blanks = [s for s in overlapping(snapshot.lane(video, track, "checked"), start, end) if s.label == NOTHING]
        for left, right in {(round(self._x(video, s.start)), round(self._x(video, s.end))) for s in blanks}:
            painter.fillRect(QRectF(left, area.center().y() - 1, max(right - left - 1, 1), 2), colours.muted)
        ticks = {round(self._x(video, a.time)) for a in snapshot.answers_in(video, track) if start <= a.time < end}
        for x in ticks:
            painter.fillRect(QRectF(x - 1, area.top(), 2, 6), colours.text)
        points = {round(self._x(video, p.start)): p for p in snapshot.points(video, track) if start <= p.start < end}
        for x, point in points.items():
            self._point(point, x, area)
        return bool(blanks or ticks or points)

    def _point(self, point: Segment, x: int, area: QRectF, *, selected: bool = False) -> None:
        colour = QColor(self._session.snapshot.label_class(point.label, point.track).colour)
        blocks.draw_point(self._painter, x, area.bottom(), colour, selected=selected)

    def _sound(self, area: QRectF) -> None:
        columns = round(area.width() * self._painter.device().devicePixelRatioF())
        blocks.draw_waveform(self._painter, area, self._waveform.columns(columns))
        self._hint(area, self._waveform.remark())

    def _clusters(self, area: QRectF) -> None:
        analysis = self._session.analysis
        if analysis is None:
            self._hint(area, "Clusters appear here once the footage has been analysed.")
            return
        self._painter.setOpacity(0.6 if analysis.provisional else 1)
        view, block = self._view, partial(blocks.cluster_block, self._bands.covers)
        blocks.draw_band(self._painter, self._bands.clusters, area, view.start, view.end, block)
        self._painter.setOpacity(1)

    def _frame_lines(self) -> None:
        playhead, view = self._session.playhead, self._view
        if playhead.table is None or playhead.video not in self._bands.axis.offsets:
            return
        offset = self._bands.axis.offsets[playhead.video]
        frames = playhead.table.frames_in(view.start - offset, view.end - offset)
        if len(frames) * _FRAME_PIXELS < view.width and view.span < 10:
            self._painter.setPen(painting.faded(theme.colours.muted, 0.27))
            for edge in playhead.table.edges[frames.start : frames.stop].tolist():
                x = round(view.x_of(offset + edge)) - 0.5
                self._painter.drawLine(QLineF(x, self._strips[2].top, x, self._body.bottom()))

    def _bounds(self, video: VideoEntry) -> None:
        body = self._body
        for start, end in video.excluded:
            left, right = max(self._x(video.name, start), body.left()), min(self._x(video.name, end), body.right())
            if left < right:
                blocks.draw_excluded(self._painter, QRectF(left, body.top(), max(right - left, 1), body.height()))
        if video is not self._videos[0]:
            x = round(self._x(video.name, 0))
            self._painter.fillRect(QRectF(x - 2, 0, 3, body.bottom()), theme.colours.panel)
            self._painter.fillRect(QRectF(x - 1, 2, 1, body.bottom() - 2), theme.colours.muted)

    def _selection(self) -> None:
        painter, view, selection = self._painter, self._view, self._session.selection
        band, accent = self._bands.selected, theme.colours.accent
        if not selection:
            return
        track = selection.segments[0].track if selection.segments else self._session.track
        area = self._area(next((strip for strip in self._strips if strip.track == track), self._strips[-1]))
        for x, point in {round(self._x(s.video, s.start)): s for s in selection.segments if s.is_point}.items():
            self._point(point, x, area, selected=True)
        indices = band.between(view.start, view.end)
        blocks.highlight(
            painter, band, QRectF(GUTTER, self._body.top() - 4, view.width, 3), view.start, view.end, accent
        )
        if not selection.segments:
            blocks.highlight(painter, band, self._body, view.start, view.end, painting.faded(accent, 0.27))
            blocks.highlight(painter, band, area, view.start, view.end, painting.faded(accent, 0.27))
        if len(indices) > _MOST_OUTLINES:
            blocks.highlight(painter, band, area, view.start, view.end, painting.faded(theme.colours.text, 0.43))
        elif not len(selection.rows):
            colour = theme.colours.text if selection.segments else accent
            for index in indices:
                left, right = (min(max(view.x_of(edges[index]), 0), 1e4) for edges in (band.starts, band.ends))
                box = QRectF(round(left), area.top(), max(right - left - 1, 1), area.height())
                blocks.outline_block(painter, box, colour)
