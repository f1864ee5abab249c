"""Painting the map's dots, tags and legend."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from egoview.gui.common import painting, theme
from egoview.gui.map.colouring import Colouring, blended
from egoview.gui.map.dots import Dots, Rows

_WIDEST_NAME = 110
_KEY = 14
_TAGGED_SHARE = 0.2
"""How much of the map the tags may cover."""
_OPACITIES = (1.0, 0.5, 0.14)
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
    if colouring.tags:
        _draw_tags(painter, area, dots.densest(groups), colouring)


def _draw_tags(painter: QPainter, area: QRectF, centres: list[tuple[int, QPointF]], colouring: Colouring) -> None:
    """A tag moves a line up or down to find room, and is left out if there is none."""
    tags = {group: colouring.tags.get(group, "") for group, _ in centres}
    budget = _TAGGED_SHARE * area.width() * area.height() / painter.fontMetrics().height()
    if colouring.numbered and sum(painting.tag_size(painter, t, _WIDEST_NAME).width() for t in tags.values()) > budget:
        tags = {group: str(group) for group in tags}
    taken = np.zeros((int(area.height()) + 1, int(area.width()) + 1), bool)
    for group, centre in centres:
        text = tags[group]
        size = painting.tag_size(painter, text, _WIDEST_NAME)
        width, height = int(size.width()), int(size.height())
        left = int(max(min(centre.x() - width / 2, area.width() - width - 2), 2))
        for shift in (0, -0.7, 0.7) if text and budget > 0 else ():
            top = int(max(min(centre.y() + (shift - 0.5) * height, area.height() - height - 2), 2))
            room = taken[top : top + height, left : left + width]
            if not room.any():
                room[:], budget = True, budget - width
                tag = QRectF(left, top, width, height)
                painting.fill(painter, tag.adjusted(-1, -1, 1, 1), theme.colours.sunken)
                painting.draw_tag(painter, tag, text, QColor(colouring.colours[group]))
                break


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
