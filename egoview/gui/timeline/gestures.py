"""What the mouse does on the timeline, from a press to its release."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt

from egoview.gui.common import QtSession
from egoview.gui.timeline.bands import Bands
from egoview.gui.timeline.blocks import POINT_RADIUS
from egoview.gui.timeline.viewport import Strip, Viewport
from egoview.labels import Segment
from egoview.labels.lanes import holds, segment_at
from egoview.session.playhead import INSTANT

_GRIP_PIXELS = 5
_SNAP_PIXELS = 6
_DRAG_PIXELS = 4
Modifiers = Qt.KeyboardModifier


@dataclass(frozen=True)
class TimelineContext:
    """What a gesture reads and acts on."""

    session: QtSession
    bands: Bands
    view: Viewport

    def segment_under(self, x: float, track: str) -> Segment | None:
        band = self.bands.track(track)
        index = band.at(self.view.position_at(x))
        return None if index is None else band.items[index]

    def point_under(self, place: QPointF, strip: Strip) -> Segment | None:
        """The point event whose diamond is at that place. Of several at one time, the one drawn on top."""
        if not strip.track or place.y() < strip.top + strip.height - 2 * POINT_RADIUS - 1:
            return None
        axis, position, reach = self.bands.axis, self.view.position_at(place.x()), self.view.seconds_in(POINT_RADIUS)
        videos = axis.between(position - reach, position + reach)
        points = (point for video in videos for point in self.session.snapshot.points(video.name, strip.track))
        near = {abs(axis.offsets[point.video] + point.start - position): point for point in points}
        return near[min(near)] if near and min(near) <= reach else None

    def edge_under(self, x: float, track: str) -> tuple[Segment | None, Segment | None]:
        """The actions that end and start at an edge near the pointer. If one of two is selected, only that one."""
        band, position, reach = self.bands.track(track), self.view.position_at(x), self.view.seconds_in(_GRIP_PIXELS)
        near = band.between(position - reach, position + reach)
        # Where blocks are narrow, a click must still be able to select them.
        near = near[band.ends[near] - band.starts[near] > 2.5 * reach]
        edges = np.concatenate([band.starts[near], band.ends[near]])
        if not len(edges) or abs((edge := edges[np.argmin(np.abs(edges - position))]) - position) > reach:
            return None, None
        left, right = (
            band.items[index] if index < len(own) and abs(own[index] - edge) < 1e-7 else None
            for own in (band.ends, band.starts)
            for index in [int(np.searchsorted(own, edge - 1e-7))]
        )
        beyond = (position - edge) * (1 if left else -1)
        # Just outside an action, a drag starts the next span and leaves the edge alone.
        if not (left and right) and beyond > self.view.seconds_in(1):
            return None, None
        if left and right and left.video != right.video:
            return (left, None) if position < edge else (None, right)
        if left and right and len(chosen := self.session.selection.segments) == 1 and chosen[0] in (left, right):
            return (left, None) if chosen[0] == left else (None, right)
        return left, right

    def snapped(self, x: float, video: str, modifiers: Modifiers, *, away_from: float = -1.0) -> float:
        """A frame edge of the playhead's video: a nearby boundary of a cluster or action, unless Alt is held."""
        time = self.view.position_at(x) - self.bands.axis.offsets[video]
        if not modifiers & Modifiers.AltModifier:
            row, clusters = (
                self.session.row(video),
                [] if self.session.blind else [self.session.clusters.edges_in(video)],
            )
            for edges in (np.concatenate([row.starts, row.ends]), *clusters):
                distances = np.where(edges == away_from, np.inf, np.abs(edges - time))
                if len(edges) and distances.min() <= self.view.seconds_in(_SNAP_PIXELS):
                    return float(edges[distances.argmin()])
        return self.session.playhead.nearest_edge(time)


class Gesture:
    def __init__(self, context: TimelineContext, x: float) -> None:
        self.context = context
        self.pressed = x
        self.dragged = False
        self.preview: list[Segment] = []
        """Actions as they would be if the button were released now."""

    def move(self, x: float, modifiers: Modifiers) -> None:
        self.dragged = self.dragged or abs(x - self.pressed) >= _DRAG_PIXELS
        if self.dragged:
            self.drag(x, modifiers)

    def drag(self, x: float, modifiers: Modifiers) -> None:
        """Called on each move, once the pointer is far enough from the press to count as a drag."""

    def release(self, modifiers: Modifiers) -> None:
        """The gesture is over."""


class Scrub(Gesture):
    def __init__(self, context: TimelineContext, x: float) -> None:
        super().__init__(context, x)
        self.move(x, Modifiers.NoModifier)

    def move(self, x: float, modifiers: Modifiers) -> None:
        view = self.context.view
        position = min(max(view.position_at(x), view.start + INSTANT), view.end - INSTANT)
        self.context.session.playhead.seek(*self.context.bands.axis.locate(position))


class Pan(Gesture):
    def __init__(self, context: TimelineContext, x: float) -> None:
        super().__init__(context, x)
        self._start = context.view.start

    def drag(self, x: float, modifiers: Modifiers) -> None:
        view = self.context.view
        view.show(self._start - view.seconds_in(x - self.pressed), view.span)


class Mark(Gesture):
    """A drag marks a span, or with Shift selects the actions in it. A click selects what is under it."""

    def __init__(self, context: TimelineContext, x: float, strip: Strip) -> None:
        super().__init__(context, x)
        self._strip = strip
        self._video, self._time = context.bands.axis.locate(context.view.position_at(x))
        context.session.playhead.seek(self._video, self._time)

    def drag(self, x: float, modifiers: Modifiers) -> None:
        context, video = self.context, self._video
        session = context.session
        start, end = sorted(context.snapped(each, video, modifiers) for each in (self.pressed, x))
        if modifiers & Modifiers.ShiftModifier and self._strip.track:
            session.selection.select_segments(session.lane(video)[session.row(video).between(start, end)])
        else:
            session.selection.select_span(video, start, end)
        if x > self.pressed:
            session.playhead.seek_before(video, end)
        else:
            session.playhead.seek(video, start)

    def release(self, modifiers: Modifiers) -> None:
        session = self.context.session
        if not self.dragged and self._strip.track:
            session.in_order(partial(self._click_track, modifiers))
        elif not self.dragged:
            session.in_order(partial(session.select_cluster_run, self._video, self._time))

    def _click_track(self, modifiers: Modifiers) -> None:
        session = self.context.session
        segment = segment_at(session.lane(self._video), self._time)
        chosen = [other for other in session.selection.segments if other.track == session.track]
        if segment and modifiers & Modifiers.ControlModifier:
            chosen = _toggled(chosen, segment)
        elif segment and chosen and modifiers & Modifiers.ShiftModifier:
            everything = session.labels()
            first, last = sorted(map(everything.index, (chosen[0], segment)))
            chosen = [chosen[0], *(other for other in everything[first : last + 1] if not other.is_point)]
        else:
            chosen = [segment] if segment else []
        session.selection.select_segments(chosen)


class MoveEdge(Mark):
    """Moves the end of `left` and the start of `right`. Either may be None."""

    def __init__(
        self, context: TimelineContext, x: float, strip: Strip, left: Segment | None, right: Segment | None
    ) -> None:
        super().__init__(context, x, strip)
        self._left, self._right = left, right
        self._owner = left.video if left else right.video if right else self._video
        self._from = self._to = left.end if left else right.start if right else 0.0

    def drag(self, x: float, modifiers: Modifiers) -> None:
        playhead, left, right = self.context.session.playhead, self._left, self._right
        if playhead.video != self._owner:
            playhead.seek(self._owner, self._from)
        edge = self.context.snapped(x, self._owner, modifiers, away_from=self._from)
        if left:
            edge = max(edge, min(playhead.edge_after(left.start), left.end))
        if right:
            edge = min(edge, max(playhead.edge_before(right.end), right.start))
        self._to = edge
        self.preview = [replace(left, end=edge)] if left else []
        self.preview += [replace(right, start=edge)] if right else []
        (playhead.seek if right else playhead.seek_before)(self._owner, edge)

    def release(self, modifiers: Modifiers) -> None:
        super().release(modifiers)
        left, right, edge = self._left, self._right, self._to
        if edge == self._from:
            return
        # Of two touching actions, resize the one that grows: that also trims the other.
        if left and (not right or edge > self._from):
            self.context.session.edit(lambda project: project.resize(left, left.start, edge))
        elif right:
            self.context.session.edit(lambda project: project.resize(right, edge, right.end))


class MovePoint(Gesture):
    """A click selects a point event, and a drag moves it to another frame of its video."""

    def __init__(self, context: TimelineContext, x: float, point: Segment) -> None:
        super().__init__(context, x)
        self._point = point
        context.session.playhead.seek(point.video, point.start)

    def drag(self, x: float, modifiers: Modifiers) -> None:
        session, point = self.context.session, self._point
        session.playhead.seek(point.video, self.context.snapped(x, point.video, modifiers))
        # In excluded time, the event would vanish.
        if not holds(session.snapshot.video(point.video).excluded, time := session.playhead.time):
            self.preview = [replace(point, start=time, end=time)]

    def release(self, modifiers: Modifiers) -> None:
        session, point = self.context.session, self._point
        adding = modifiers & Modifiers.ControlModifier and not self.dragged
        session.selection.select_segments(_toggled(list(session.selection.segments), point) if adding else [point])
        if self.preview and (time := self.preview[0].start) != point.start:
            session.edit(lambda project: project.resize(point, time, time))


def _toggled(chosen: list[Segment], action: Segment) -> list[Segment]:
    return [other for other in chosen if other != action] if action in chosen else [*chosen, action]
