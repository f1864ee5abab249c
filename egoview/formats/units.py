"""Whether times that a table leaves open to doubt can be taken as they stand."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from egoview.formats.axes import Stretch
from egoview.formats.model import FrameRateNeeded, MappingNeeded, Row, VideoInfo
from egoview.formats.table import heading
from egoview.wording import length

Timed = Sequence[tuple[Row, list[Stretch]]]
"""Rows, each with the axis that lays it along the videos."""

_RATE = re.compile(r"\d+(?:[.,]\d+)?")
_FAR = 2.5
"""Times this many videos long are more likely in another unit than made for a longer cut of the footage."""
_LIKE_FRAMES = 48
"""Two seconds of film. Few schemes have a typical action of this many seconds."""
_LIKE_MILLISECONDS = 200
"""About the shortest action that people code."""
_TOO_SHORT = 0.005
"""Seconds. As a part of a day, this is seven minutes."""


def require_seconds(rows: Timed, path: Path) -> None:
    """Ask for the unit of bare numbers if, as seconds, they do not fit the video or do not look like actions."""
    if not rows:
        return
    shares = _shares(rows)
    times = {time for row, _ in rows for time in (row.start, row.end) if math.isfinite(time)}
    typical = median([row.end - row.start for row, _ in rows if row.start < row.end < math.inf] or [0])
    # Only seconds would end where the video does, and only a person would round every time to five.
    ends_with_video = 0.95 <= max(shares) <= 1.02
    usual = _LIKE_MILLISECONDS if all(time % 5 == 0 for time in times) and max(shares) <= 1 else _LIKE_FRAMES
    others, example = "milliseconds or frames", "milliseconds"
    if median(shares) > _FAR:
        doubt = _beyond(rows, shares)
    elif typical >= usual and not ends_with_video and all(time % 1 == 0 for time in times):
        doubt = f"a typical action would last {length(typical)}, and all are whole numbers"
        example = "seconds"
    elif 0 < typical < _TOO_SHORT and max(times) < 1:
        doubt, others, example = "all would lie in the first second", "days, as Excel counts time", "days"
    else:
        return
    question = f"{path} needs a choice: its times have no unit. As seconds, {doubt}, so they may be {others}."
    raise MappingNeeded(question, "unit", example)


def require_hours(rows: Timed, path: Path) -> None:
    """For times that all end in :00. Excel makes 1:30:00 of 1:30, which puts a row sixty times too late."""
    if 1.02 < max(shares := _shares(rows), default=0) <= 61:
        raise MappingNeeded(
            f"{path} needs a choice: all its times end in :00, and {_beyond(rows, shares)}, so Excel may have taken "
            "minutes for hours.",
            "unit",
            "mm:ss",
        )


def require_own_rate(row: Row, video: VideoInfo, path: Path) -> None:
    """A table's frames are not the video's own if a column of it states another rate."""
    for name, cell in row.attributes.items():
        stated = heading(name) in ("fps", "frame rate", "framerate") and _RATE.fullmatch(cell.strip())
        if stated and not math.isclose(float(stated[0].replace(",", ".")), video.mean_rate, rel_tol=0.02):
            raise FrameRateNeeded(
                f"{path} states {stated[0]} frames a second, and {video.name} has {video.mean_rate:.4g}. "
                "Give the frame rate at which it was labelled."
            )


def _shares(rows: Timed) -> list[float]:
    """Where each row ends, in lengths of its video."""
    return [
        ((row.start if math.isinf(row.end) else row.end) + axis[-1].shift) / axis[-1].video.duration
        for row, axis in rows
    ]


def _beyond(rows: Timed, shares: list[float]) -> str:
    row, axis = rows[shares.index(max(shares))]
    return f"{row.where} would lie beyond {axis[-1].video.name}, which lasts {length(axis[-1].video.duration)}"
