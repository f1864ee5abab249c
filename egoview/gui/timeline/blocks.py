"""Drawing bands: a block for each span that is wide enough to see, and a line of pixels for the rest."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from egoview.gui.common import painting
from egoview.gui.common.theme import ink_on, theme
from egoview.gui.timeline.bands import Band
from egoview.labels import Segment
from egoview.session.clustering import cluster_mark
from egoview.session.coverage import ClusterCover
from egoview.wording import timecode

_SOURCES = {
    "manual": "Set by hand",
    "imported": "Imported",
    "accepted": "Confirmed",
    "cluster": "From your names and answers",
    "suggested": "Suggested",
}
_NARROWEST_BLOCK = 7
_NARROWEST_TEXT = 22
_RADIUS = 3
POINT_RADIUS = 6

Block = Callable[[QPainter, QRectF, QColor, Any], None]


def draw_band(
    painter: QPainter, band: Band, area: QRectF, start: float, end: float, block: Block | None = None
) -> None:
    """Draw the part of a band from `start` to `end` across `area`."""
    indices, scale = band.between(start, end), area.width() / (end - start)
    wide = (band.ends[indices] - band.starts[indices]) * scale >= (_NARROWEST_BLOCK if block else np.inf)
    if not wide.all():
        pixels = round(area.width() * painter.device().devicePixelRatioF())
        painter.drawImage(area, band.raster(indices[~wide], start, end, pixels))
    if block is not None:
        indices = indices[wide]
        lefts, rights = (
            (area.left() + np.clip(np.round((edges[indices] - start) * scale), -3, area.width() + 3)).tolist()
            for edges in (band.starts, band.ends)
        )
        top, height = area.top(), area.height()
        for index, left, right, rgb in zip(
            indices.tolist(), lefts, rights, band.colours[indices].tolist(), strict=True
        ):
            block(painter, QRectF(left, top, right - left - 1, height), QColor.fromRgb(rgb), band.items[index])


def highlight(painter: QPainter, band: Band, area: QRectF, start: float, end: float, colour: QColor) -> None:
    """Cover a band's spans with one colour."""
    tinted = Band(band.starts, band.ends, np.full(len(band.starts), colour.rgba(), np.uint32))
    draw_band(painter, tinted, area, start, end)


def cluster_block(
    covers: Mapping[int, ClusterCover], painter: QPainter, box: QRectF, colour: QColor, number: int
) -> None:
    """With its mark, and its name where that fits too."""
    _fill(painter, box, colour)
    mark = cluster_mark(number)
    for text in (f"{mark} {covers[number].name}".strip(), mark) if box.width() > 2 * _NARROWEST_BLOCK else ():
        if (spare := box.width() - painter.fontMetrics().horizontalAdvance(text)) >= 2:
            painter.setPen(ink_on(colour))
            painter.drawText(box.adjusted(min(6, spare / 2), 0, 0, 0), painting.LEFT, text)
            break


def action_block(painter: QPainter, box: QRectF, colour: QColor, segment: Segment) -> None:
    """Checked actions are solid. Drafts are pale with a bar below, or hatched if they are only suggested."""
    ink = ink_on(colour)
    if not segment.checked:
        ink = theme.colours.text
        _fill(painter, box, painting.faded(colour, 0.16 if segment.source == "suggested" else 0.41))
        if segment.source == "suggested":
            painter.fillRect(box, painting.hatching(painting.faded(colour, 0.53).rgba()))
        else:
            painter.fillRect(QRectF(box.left(), box.bottom() - 4, box.width(), 4), colour)
    else:
        _fill(painter, box, colour)
    if segment.note or segment.attributes or segment.modifiers:
        painter.fillRect(QRectF(box.right() - 6, box.top() + 2, 4, 4), ink)
    if box.width() >= _NARROWEST_TEXT:
        sure = f" {segment.confidence:.0%}" if segment.source == "suggested" and segment.confidence is not None else ""
        whole = segment.label + sure
        text = whole if painter.fontMetrics().horizontalAdvance(whole) < box.width() - 8 else segment.label
        painting.write(painter, box.adjusted(6 if box.width() > 50 else 3, 0, -1, 0), text, ink)


def draw_point(painter: QPainter, x: float, bottom: float, colour: QColor, *, selected: bool = False) -> None:
    """A point event, as a diamond that stands on `bottom`."""
    reach = POINT_RADIUS - 1 + 2 * selected
    painter.setPen(QPen(theme.colours.text, 1 + selected))
    painter.setBrush(colour)
    corners = (0, -reach), (reach, 0), (0, reach), (-reach, 0)
    painter.drawPolygon([QPointF(x + right, bottom - POINT_RADIUS + down) for right, down in corners])


def draw_waveform(painter: QPainter, area: QRectF, levels: NDArray[np.uint8]) -> None:
    """`levels` has one value for each column of device pixels, and 255 fills the height."""
    height = round(area.height() * painter.device().devicePixelRatioF())
    from_middle = np.abs(np.linspace(-255, 255, height))[:, None]
    pixels = np.where(from_middle < levels, np.uint32(theme.colours.muted.rgba()), np.uint32(0))
    painter.drawImage(area, QImage(pixels.data, len(levels), height, QImage.Format.Format_ARGB32_Premultiplied))


def shade(painter: QPainter, band: Band, area: QRectF, start: float, end: float) -> None:
    """Push a band's time into the background."""
    highlight(painter, band, area, start, end, painting.faded(theme.colours.line, 0.7))


def times_of(action: Segment) -> str:
    return timecode(action.start) if action.is_point else f"{timecode(action.start)} – {timecode(action.end)}"


def origin(segment: Segment) -> str:
    sure = "" if segment.confidence is None else f", {segment.confidence:.0%} sure"
    source = "Pinned" if segment.pinned and segment.source == "accepted" else _SOURCES[segment.source]
    return f"{segment.status.capitalize()}: {source.lower()}{sure}" + (f" ({segment.coder})" if segment.coder else "")


def draw_excluded(painter: QPainter, box: QRectF, *, named: bool = True) -> None:
    painter.fillRect(box, theme.colours.panel)
    painter.fillRect(box, painting.hatching(theme.colours.line.rgba()))
    if named and box.width() > 70:
        painting.write(painter, box, "Excluded", theme.colours.muted, painting.CENTRE)


def outline_block(painter: QPainter, box: QRectF, colour: QColor) -> None:
    painting.outline(painter, box.adjusted(-1, -1, 1, 1), colour, 2, _RADIUS)


def _fill(painter: QPainter, box: QRectF, colour: QColor) -> None:
    if box.width() < _NARROWEST_TEXT:
        painter.fillRect(box, colour)
    else:
        painting.fill(painter, box, colour, _RADIUS)
