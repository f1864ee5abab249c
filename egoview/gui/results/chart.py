"""The summary as bars: one for each label, then one for each video."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from egoview.gui.common import painting, theme
from egoview.labels.summary import Tally
from egoview.wording import length

_PICTURE_WIDTH = 640
_PICTURE_MARGIN = 16


class Measure(NamedTuple):
    of: Callable[[Tally], float]
    written: Callable[[float], str]
    adds_up: bool


MEASURES = {
    "Time": Measure(lambda tally: tally.seconds, length, True),
    "Count": Measure(lambda tally: tally.count, "{:,.0f}".format, True),
    "Mean length": Measure(lambda tally: tally.mean_seconds, length, False),
}


class Bar(NamedTuple):
    """A heading has no parts."""

    name: str
    value: str = ""
    parts: Sequence[tuple[str, float]] = ()
    """Colours, each with its share of the longest bar."""


def bars_of(
    tallies: Sequence[Tally], video: str | None, measure_name: str, colours: Mapping[str, str], note: str
) -> list[Bar]:
    """The labels of one video, or of all and then the videos themselves. `note` ends each heading."""
    measure = MEASURES[measure_name]
    labels = sorted((tally for tally in tallies if tally.video == video), key=measure.of, reverse=True)
    heading = f"{measure_name} per label{f' in {video}' if video else ''}{note}"
    bars = [Bar(heading), *_scaled([(tally.label, [tally]) for tally in labels], measure, colours)]
    ranks = {tally.label: rank for rank, tally in enumerate(labels)}
    videos = [(name, list(own)) for name, own in groupby(tallies, lambda tally: tally.video) if name is not None]
    if video is None and len(videos) > 1:
        if measure.adds_up:
            stacks = [(name, sorted(own, key=lambda tally: ranks[tally.label])) for name, own in videos]
        else:
            stacks = [(name, [_together(own)]) for name, own in videos]
        bars += [Bar(f"{measure_name} per video{note}"), *_scaled(stacks, measure, colours)]
    return bars


def _together(tallies: list[Tally]) -> Tally:
    return Tally(None, "", "", sum(tally.seconds for tally in tallies), sum(tally.count for tally in tallies))


def _scaled(stacks: list[tuple[str, list[Tally]]], measure: Measure, colours: Mapping[str, str]) -> list[Bar]:
    totals = [sum(map(measure.of, own)) for _, own in stacks]
    longest = max(totals, default=1)
    bars = []
    for (name, own), total in zip(stacks, totals, strict=True):
        parts = [(colours.get(tally.label, ""), measure.of(tally) / longest) for tally in own]
        bars.append(Bar(name, measure.written(total), parts))
    return bars


class Chart(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Chart of the summary")
        self.bars: list[Bar] = []

    def show_bars(self, bars: list[Bar]) -> None:
        self.bars = bars
        self.setMinimumHeight(len(bars) * self._pitch())
        self.update()

    def picture(self) -> QImage:
        size = QSize(_PICTURE_WIDTH, self.minimumHeight() + 2 * _PICTURE_MARGIN)
        image = QImage(size * 2, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(2)
        image.fill(theme.colours.panel)
        with painting.smooth_painter(image) as painter:
            painter.translate(_PICTURE_MARGIN, _PICTURE_MARGIN)
            self._draw(painter, _PICTURE_WIDTH - 2 * _PICTURE_MARGIN, range(len(self.bars)))
        return image

    def paintEvent(self, event: QPaintEvent) -> None:
        first, last = (y // self._pitch() for y in (event.rect().top(), event.rect().bottom()))
        with painting.smooth_painter(self) as painter:
            self._draw(painter, self.width() - 4, range(first, min(last + 1, len(self.bars))))

    def _pitch(self) -> int:
        return self.fontMetrics().height() + 7

    def _draw(self, painter: QPainter, width: int, which: range) -> None:
        colours, metrics, bold = theme.colours, self.fontMetrics(), self.font()
        bold.setBold(True)
        widest = max((metrics.horizontalAdvance(bar.name) for bar in self.bars if bar.parts), default=0)
        names = min(widest + 10, width * 0.38)
        values = max((metrics.horizontalAdvance(bar.value) for bar in self.bars), default=0) + 10
        for index in which:
            bar, line = self.bars[index], QRectF(0, index * self._pitch(), width, self._pitch())
            painter.setFont(self.font() if bar.parts else bold)
            if not bar.parts:
                painting.write(painter, line.translated(0, 2 * bool(index)), bar.name, colours.text)
                continue
            painting.write(painter, line.adjusted(0, 0, names - width - 6, 0), bar.name, colours.text)
            painting.write(painter, line, bar.value, colours.muted, painting.RIGHT)
            room = line.adjusted(names, 5, -values, -5)
            painting.fill(painter, room, colours.sunken, 3)
            left = room.left()
            for colour, share in bar.parts:
                part = QRectF(left, room.top(), max(share * room.width(), 1), room.height())
                painting.fill(painter, part, QColor(colour or colours.muted), 3 if len(bar.parts) == 1 else 1)
                left += share * room.width()
