"""Painting the map's dots, tags and legend."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from egoview.gui.common import painting, theme
from egoview.gui.map.colouring import Colouring, blended
from egoview.gui.map.dots import Dots, Rows
from egoview.gui.map.tags import Tag, place_tags

_WIDEST_NAME = 110
_KEY = 14
_OPACITIES = (1.0, 0.5, 0.2)
"""Of a plain dot, a suggested one, and one outside the selection."""

Legend = list[tuple[QRectF, str, str | None]]
"""Each entry's place from the legend's corner, its text, and its colour."""


def draw_dots(painter: QPainter, area: QRectF, dots: Dots, colouring: Colouring, selected: Rows) -> None:
    background = theme.colours.sunken
    groups, strength = colouring.groups_of(dots.drawn), np.zeros(len(dots.drawn), np.intp)
    if colouring.pale is not None:
        strength[colouring.pale[dots.drawn]] = 1
    if len(selected):
        chosen = np.zeros(len(dots.analysis.visible), bool)
        chosen[selected] = True
        strength = np.where(chosen[dots.drawn], 0, 2)
    palettes = blended(colouring.colours, background, _OPACITIES)
    painter.drawImage(area, dots.picture(palettes[strength, groups], background.rgb()))


def lay_out_tags(painter: QPainter, dots: Dots, colouring: Colouring) -> list[Tag]:
    if not colouring.tags:
        return []
    # Clusters of one name share a colour, so the largest of them speaks for all.
    first: dict[str, tuple[int, QPointF]] = {}
    for group, anchor in dots.densest(colouring.groups_of(dots.drawn)):
        if group in colouring.tags:
            first.setdefault(colouring.tags[group], (group, anchor))
    anchors = list(first.values())
    sizes = {group: painting.tag_size(painter, colouring.tags[group], _WIDEST_NAME) for group, _ in anchors}
    return place_tags(anchors, sizes, dots.covered)


def draw_tags(painter: QPainter, tags: list[Tag], colouring: Colouring) -> None:
    """A hairline leads from each tag to its group."""
    painter.setPen(QPen(painting.faded(theme.colours.text, 0.45), 0.8))
    for tag in tags:
        painter.drawLine(tag.area.center(), tag.anchor)
    for tag in tags:
        text, colour = colouring.tags[tag.group], QColor(colouring.colours[tag.group])
        painting.draw_group_tag(painter, tag.area, text, colour, named=tag.group not in colouring.unnamed)


def lay_out_legend(entries: list[tuple[str, str]], metrics: QFontMetrics, width: int, most_lines: int) -> Legend:
    """Entries that do not fit are counted in a last one."""
    legend: Legend = []
    left, line, height = 8, 0, metrics.height() + 1
    for index, (text, colour) in enumerate(entries):
        wide = min(metrics.horizontalAdvance(text) + 2, _WIDEST_NAME) + _KEY
        if left + wide > width - 8 and line + 1 < most_lines:
            left, line = 8, line + 1
        rest = f"{len(entries) - index} more"
        reserved = metrics.horizontalAdvance(rest) + 12 if line + 1 == most_lines and index + 1 < len(entries) else 0
        if left + wide + reserved > width - 8:
            return [*legend, (QRectF(left, line * height, width - left, height), rest, None)]
        legend.append((QRectF(left, line * height, wide, height), text, colour))
        left += wide + 8
    return legend


def legend_height(legend: Legend) -> int:
    return int(legend[-1][0].bottom()) + 4 if legend else 0


def draw_legend(painter: QPainter, top: float, legend: Legend) -> None:
    for place, text, colour in legend:
        area = place.translated(0, top)
        if colour is not None:
            painting.fill(painter, QRectF(area.left(), area.center().y() - 4.5, 9, 9), QColor(colour), 4.5)
        painting.write(painter, area.adjusted(_KEY * (colour is not None), 0, 0, 0), text, theme.colours.muted)
