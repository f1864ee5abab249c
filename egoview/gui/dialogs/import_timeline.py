"""What an import would put on each video, below what the project has there."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from operator import attrgetter

from PySide6.QtCore import QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QStyle

from egoview.formats import ImportPlan
from egoview.gui.common import painting, widgets
from egoview.gui.common.theme import ink_on, theme
from egoview.labels import Segment
from egoview.labels.colours import colour_at
from egoview.project import Project
from egoview.wording import timecode

_HEIGHT = 62
_NAMES = 190
"""Pixels for the video's and the track's name."""


@dataclass
class Strip:
    video: str
    track: str
    duration: float
    new: list[Segment]
    old: list[Segment]
    colours: dict[str, str]


def strips_of(project: Project, plan: ImportPlan, *, with_old: bool) -> list[Strip]:
    """One for each video and track that gets anything. It reads the project, so is for a worker's thread."""
    state, strips = project.snapshot, []
    new: dict[str, dict[str, list[Segment]]] = defaultdict(lambda: defaultdict(list))
    for segment in plan.segments:
        new[segment.track][segment.video].append(segment)
    for track in plan.tracks:
        first, coder = plan.second_codings.get(track.name, (track.name, ""))
        old: dict[str, list[Segment]] = defaultdict(list)
        colours = {label.name: label.colour for label in state.track(first).classes} if first in project.tracks else {}
        for segment in project.labels(track=first) if colours and with_old else ():
            old[segment.video].append(segment)
        taken = set(colours.values())
        free = (colour for index in count() if (colour := colour_at(index)) not in taken or index > len(taken))
        colours |= {label.name: label.colour or next(free) for label in track.classes if label.name not in colours}
        title = f"{first} ({coder})" if coder else first
        for video, own in new[track.name].items():
            strips.append(
                Strip(video, title, state.video(video).duration, _points_last(own), _points_last(old[video]), colours)
            )
    return sorted(strips, key=attrgetter("video"))


def _points_last(segments: list[Segment]) -> list[Segment]:
    return sorted(segments, key=attrgetter("is_point"))


class ImportTimeline(QListView):
    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True)
        widgets.configure(self, accessibleName="The result on the timeline", minimumHeight=_HEIGHT + 6)
        self.setProperty("role", "boxed")
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.strips: list[Strip] = []
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setItemDelegate(widgets.Delegate(self, lambda: QSize(0, _HEIGHT), self._draw))

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_strips(self, strips: list[Strip]) -> None:
        self.strips = strips
        self._names.setStringList([f"{strip.video}, {strip.track}" for strip in strips])

    def _draw(self, painter: QPainter, area: QRectF, _: QStyle.StateFlag, row: int) -> None:
        strip, colours = self.strips[row], theme.colours
        painting.write(painter, QRectF(area.left() + 8, area.top() + 8, _NAMES - 60, 20), strip.video, colours.text)
        painter.setFont(painting.small_font(self))
        painting.write(painter, QRectF(area.left() + 8, area.top() + 26, _NAMES - 60, 18), strip.track, colours.muted)
        band = QRectF(area.left() + _NAMES, area.top() + 5, area.width() - _NAMES - 10, 40)
        halves = {"Now": (strip.old, band.adjusted(0, 0, 0, -23)), "Import": (strip.new, band.adjusted(0, 19, 0, 0))}
        for name, (segments, lane) in (halves if strip.old else {"": (strip.new, band)}).items():
            painting.write(
                painter, QRectF(lane.left() - 56, lane.top(), 50, lane.height()), name, colours.muted, painting.RIGHT
            )
            painting.fill(painter, lane, colours.sunken, 3)
            _draw_lane(painter, lane, segments, strip)
        for share, align in ((0, painting.LEFT), (0.5, painting.CENTRE), (1, painting.RIGHT)):
            axis = QRectF(band.left(), band.bottom(), band.width(), 16)
            painting.write(painter, axis, timecode(share * strip.duration, 1), colours.muted, align)


def _draw_lane(painter: QPainter, lane: QRectF, segments: list[Segment], strip: Strip) -> None:
    """At most one action and one point event for each pixel, however many there are."""
    scale, index = lane.width() / strip.duration, 0
    while index < len(segments) and scale > 0:
        s = segments[index]
        colour = QColor(strip.colours[s.label])
        block = QRectF(lane.left() + s.start * scale, lane.top(), max((s.end - s.start) * scale - 1, 1), lane.height())
        if s.is_point:
            painting.fill(painter, block.adjusted(-2, -2, 2, 2), theme.colours.text, 2)
            painting.fill(painter, block.adjusted(-1, -1, 1, 1), colour, 1)
        else:
            painting.fill(painter, block, colour if s.checked else painting.faded(colour, 0.55), 3)
        if block.width() > 28:
            painting.write(painter, block.adjusted(4, 0, -2, 0), s.label, ink_on(colour))
        beyond = s.is_point, s.start + 1 / scale
        index = bisect_right(segments, beyond, index + 1, key=attrgetter("is_point", "end"))
