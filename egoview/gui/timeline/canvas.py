"""The timeline's widget."""

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QToolTip, QWidget

from egoview.gui.common import painting, theme, widgets
from egoview.gui.timeline import blocks
from egoview.gui.timeline.drawing import Drawing
from egoview.gui.timeline.gestures import Gesture, Mark, MoveEdge, MovePoint, Pan, Scrub, TimelineContext
from egoview.gui.timeline.viewport import GUTTER, Strip, least_height, shown_rows, strips_in
from egoview.gui.timeline.waveform import Waveform
from egoview.labels import Segment
from egoview.labels.colours import NOTHING_COLOUR
from egoview.session.clustering import cluster_mark

_ZOOM_PER_NOTCH = 1.35
_NOTCH = 120
_PINCH = Qt.NativeGestureType.ZoomNativeGesture


class Timeline(QWidget):
    label_wanted = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, context: TimelineContext) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="Timeline")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.context = context
        self._gesture: Gesture | None = None
        self._picture: QPixmap | None = None
        self.waveform = Waveform(context, self)
        self.waveform.changed.connect(self._redraw)
        session = context.session
        for signal in (context.bands.changed, context.view.changed, session.playhead.playback.scanned, theme.changed):
            signal.connect(self._redraw)
        session.playhead.video_changed.connect(self._redraw)
        session.playhead.moved.connect(self.update)
        session.edited.connect(self._on_edited)
        self._redraw()

    @property
    def rows(self) -> list[Strip]:
        return shown_rows(self.context.session, sound=self.waveform.shown)

    @property
    def strips(self) -> list[Strip]:
        return strips_in(self.height(), self.rows)

    def picture(self, ratio: float) -> QPixmap:
        """The rows as they show, without the playhead, at `ratio` pixels to a point."""
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(theme.colours.panel)
        if self.context.bands.axis.videos:
            with QPainter(picture) as painter:
                painter.setFont(self.font())
                Drawing(painter, self.context, self.strips, self.waveform).draw()
        return picture

    def abandon_gesture(self) -> bool:
        """End the gesture without applying it. Returns whether there was one."""
        gesture, self._gesture, self.context.view.held = self._gesture, None, False
        self.update()
        return gesture is not None

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self.picture(self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if self.context.bands.axis.videos:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setClipRect(GUTTER - 1, 0, self.width(), self.height())
                if not self.context.session.concealed:
                    self._paint_open_span(painter)
                    self._paint_preview(painter)
                self._paint_playhead(painter)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self.context.view.width = max(self.width() - GUTTER, 1)
        self._redraw()

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        context, x, strip = self.context, event.position().x(), self._strip_at(event.position())
        if self._gesture is not None or not context.bands.axis.videos or context.session.concealed:
            return
        if strip.track and event.button() != Qt.MouseButton.MiddleButton:
            context.session.set_track(strip.track)
        if x < GUTTER:
            return
        context.view.held = True
        if event.button() == Qt.MouseButton.MiddleButton:
            self._gesture = Pan(context, x)
        elif event.button() != Qt.MouseButton.LeftButton:
            self._open_menu(event.position(), strip, event.globalPosition().toPoint())
        elif point := context.point_under(event.position(), strip):
            self._gesture = MovePoint(context, x, point)
        elif strip.track and any(edge := context.edge_under(x, strip.track)):
            self._gesture = MoveEdge(context, x, strip, *edge)
        else:
            self._gesture = Scrub(context, x) if strip.kind in ("ruler", "film", "sound") else Mark(context, x, strip)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        x, strip = event.position().x(), self._strip_at(event.position())
        if self._gesture is not None:
            self._gesture.move(x, event.modifiers())
            self.update()
        elif x < GUTTER or not strip.track or self.context.session.concealed:
            self.unsetCursor()
        elif self.context.point_under(event.position(), strip):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            on_edge = any(self.context.edge_under(x, strip.track))
            self.setCursor(Qt.CursorShape.SplitHCursor if on_edge else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        gesture = self._gesture
        if self.abandon_gesture() and gesture is not None:
            gesture.release(event.modifiers())

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.context.session.selection:
            self.label_wanted.emit()

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        view, turn = self.context.view, event.angleDelta()
        if event.position().x() < GUTTER:
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            view.show(view.start - view.span * (turn.x() or turn.y()) / _NOTCH / 10, view.span)
        else:
            view.zoom(_ZOOM_PER_NOTCH ** (turn.y() / _NOTCH), view.position_at(event.position().x()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QtGui.QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), widgets.tooltip(self.describe(QPointF(event.pos()))), self)
            return True
        if isinstance(event, QtGui.QNativeGestureEvent) and event.gestureType() == _PINCH:
            self.context.view.zoom(1 + event.value(), self.context.view.position_at(event.position().x()))
            return True
        return super().event(event)

    def describe(self, point: QPointF) -> str:
        context, bands, strip = self.context, self.context.bands, self._strip_at(point)
        position = context.view.position_at(point.x())
        if point.x() < GUTTER:
            return strip.track
        if context.session.concealed:
            return ""
        if strip.kind == "clusters" and (index := bands.clusters.at(position)) is not None:
            number = bands.clusters.items[index]
            return f"Cluster {cluster_mark(number)}\n{bands.covers[number].name}".strip()
        if strip.track and (
            action := context.point_under(point, strip) or context.segment_under(point.x(), strip.track)
        ):
            return _described(action)
        return "" if bands.unassigned.at(position) is None else "You are not asked to code this time."

    def _strip_at(self, point: QPointF) -> Strip:
        strips = self.strips
        return next((strip for strip in strips if point.y() < strip.top + strip.height + 1), strips[-1])

    def _open_menu(self, place: QPointF, strip: Strip, where: QPoint) -> None:
        context, x, point = self.context, place.x(), self.context.point_under(place, strip)
        if point:
            inside = point in context.session.selection.segments
        else:
            inside = context.bands.selected.at(context.view.position_at(x)) is not None
        gesture = MovePoint(context, x, point) if point else Mark(context, x, strip)
        if not inside:
            gesture.release(Qt.KeyboardModifier.NoModifier)
        context.view.held = False
        self.menu_wanted.emit(where)

    def _box(self, video: str, track: str, start: float, end: float) -> QRectF:
        strip, offset = next(s for s in self.strips if s.track == track), self.context.bands.axis.offsets[video]
        left, right = (min(max(self.context.view.x_of(offset + time), 0), self.width() + 9) for time in (start, end))
        return QRectF(round(left), strip.top, round(right) - round(left), strip.height)

    def _paint_open_span(self, painter: QPainter) -> None:
        """From its start to the playhead. In live coding it already has a label, and wears its colour."""
        session, accent = self.context.session, theme.colours.accent
        if not session.selection.mark:
            return
        (video, start), label = session.selection.mark, session.selection.running
        end = session.playhead.frame_end if video == session.playhead.video else start
        box = self._box(video, session.track, start, end)
        if label and end > start:
            colour = QColor(session.label_colours().get(label, NOTHING_COLOUR))
            blocks.action_block(
                painter,
                box.intersected(QRectF(GUTTER, 0, self.width(), self.height())),
                colour,
                Segment(video, start, end, label),
            )
        else:
            painter.fillRect(box, painting.faded(accent, 0.43))
        painter.setPen(QPen(accent, 2))
        painter.drawLine(QLineF(box.left(), self.strips[2].top, box.left(), box.bottom()))

    def _paint_preview(self, painter: QPainter) -> None:
        for action in self._gesture.preview if self._gesture else ():
            box = self._box(action.video, action.track, action.start, action.end).adjusted(0, 0, -1, 0)
            colour = QColor(self.context.session.label_colours()[action.label])
            if action.is_point:
                blocks.draw_point(painter, box.left(), box.bottom(), colour, selected=True)
            else:
                painter.fillRect(box, theme.colours.sunken)
                blocks.action_block(painter, box, colour, action)
                blocks.outline_block(painter, box, theme.colours.text)

    def _paint_playhead(self, painter: QPainter) -> None:
        view, playhead, colour = self.context.view, self.context.session.playhead, theme.colours.danger
        x, last = view.x_of(view.playhead), self.strips[-1]
        if -self.width() < x < self.width():
            x, bottom = round(x), last.top + last.height
            frame = (playhead.frame_end - playhead.time) / view.seconds_in(1)
            painter.fillRect(QRectF(x, 14, min(frame, 1e4), bottom - 14), painting.faded(colour, 0.18))
            painter.fillRect(QRectF(x - 1, 14, 2, bottom - 14), colour)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPolygon([QPointF(x - 6, 13), QPointF(x + 6, 13), QPointF(x, 22)])

    def _on_edited(self) -> None:
        if isinstance(self._gesture, MoveEdge | MovePoint):
            self.abandon_gesture()

    def _redraw(self) -> None:
        self._picture = None
        self.setMinimumHeight(least_height(self.rows))
        self.update()


def _described(segment: Segment) -> str:
    lines = [segment.label, blocks.times_of(segment), blocks.origin(segment), segment.note]
    lines += [f"{name}: {value}" for name, value in (*segment.modifiers.items(), *segment.attributes.items())]
    return "\n".join(filter(None, lines))
