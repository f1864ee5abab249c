"""What a column's heading says, and what its cells hold."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from egoview.formats.events import EventKind
from egoview.formats.table import Table, heading
from egoview.formats.times import is_number, is_time

LABELS = (
    *("label", "action", "behavior", "behaviour", "activity", "class", "annotation", "code", "event"),
    *("labels", "action name", "behavior name", "behaviour name", "gesture", "step", "phase", "task", "category"),
)
"""Headings, the likeliest first."""
_TIME_WORDS = {
    "start": (
        *("start", "begin", "onset", "from", "beginning", "started", "first", "in"),
        *("von", "beginn", "anfang", "anfangs", "début", "inicio", "início", "inizio"),
    ),
    "end": (
        *("end", "stop", "offset", "to", "finish", "until", "ended", "last", "out"),
        *("bis", "ende", "fin", "fim", "fine", "eind", "einde"),
    ),
    "duration": ("duration", "dur", "length", "dauer", "durée", "duración", "duração", "duur", "durata"),
}
_UNITS = {
    "seconds": (
        *("s", "sec", "secs", "second", "seconds", "ss", "sf", "hms", "hmsf"),
        *("sek", "sekunde", "sekunden", "seconde", "secondes", "seg", "segundos"),
    ),
    "milliseconds": ("ms", "msec", "msecs", "millis", "millisecond", "milliseconds", "millisekunden"),
    "microseconds": ("us", "\u03bcs", "usec", "microsecond", "microseconds"),
    "hours": ("h", "hh", "hr", "hrs", "hour", "hours"),
    "minutes": ("min", "mins", "minute", "minutes", "mm", "minuten", "minutos"),
    "frames": ("frame", "frames", "bild", "bilder", "fotograma"),
}
"""The first that a heading has is its unit, so hh:mm:ss is in seconds and hh:mm in hours."""
_NO_TIME_ALONE = (None, "hours", "microseconds")
_MINUTES_DOT_SECONDS = re.compile(r"\b(m|mm|min)[.,](s|ss|sec)\b", re.IGNORECASE)
_OF_THE_FOOTAGE = {"video", "media", "file", "total", "recording", "observation", "session", "coding"}
_MEANS_TIME = ("time", "timestamp", "timecode", "t", "zeit", "temps", "tiempo", "tempo", "tijd")
_FILLERS = {*_MEANS_TIME, "ff", "at", "relative", "index", "idx", "number", "no", "id"}
_FILLERS.update(*_UNITS.values())
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?i:(?<=[a-z])(?=(time|frame|zeit|tijd|bild)\b))")
_EVENTS: dict[str, EventKind] = {
    **dict.fromkeys(("start", "begin", "on", "onset", "started", "state start", "beginn", "début", "1"), "START"),
    **dict.fromkeys(("stop", "end", "off", "offset", "stopped", "state stop", "ende", "fin", "0"), "STOP"),
    **dict.fromkeys(("point", "point event", "state point"), "POINT"),
    "state": "WHOLE",
}
_SAMPLED_ROWS = 500
_MAX_VIDEOS = 5000


class TimeHeading(NamedTuple):
    role: str
    """start, end, duration, time for a single instant, or nothing."""
    unit: str | None
    exact: bool
    """Whether it has no further word, as "Comment start" has."""


def time_heading(cell: str) -> TimeHeading:
    words = re.findall(r"[^\W_]+(?:['’]s)?", _JOINT.sub(" ", cell).casefold())
    unit = next((unit for unit, names in _UNITS.items() if not set(words).isdisjoint(names)), None)
    unit = "mm.ss" if _MINUTES_DOT_SECONDS.search(cell) and set(words).isdisjoint(_UNITS["hours"]) else unit
    rest = [
        w for w, after in zip(words, [*words[1:], ""], strict=False) if w not in _FILLERS and not (w == "in" and after)
    ]
    if not rest:
        timed = unit not in _NO_TIME_ALONE or not set(words).isdisjoint(_MEANS_TIME)
        return TimeHeading("time" if timed else "", unit, True)
    role = next((role for role, names in _TIME_WORDS.items() if len(rest) < 3 and set(rest) & set(names)), "")
    role = "" if role == "duration" and _OF_THE_FOOTAGE.intersection(rest) else role
    return TimeHeading(role, unit, len(rest) == 1)


def is_header(cells: list[str]) -> bool:
    """Whether a row names a start or a time, and a label or an end."""
    words = [cell for cell in cells if any(map(str.isalpha, cell))]
    roles = {found.role for found in map(time_heading, words) if found.exact}
    labelled = not set(map(heading, words)).isdisjoint(LABELS)
    if roles >= {"start", "end"}:
        return True
    return labelled and not roles.isdisjoint(("start", "time")) and not any(is_time(cell.strip()) for cell in cells)


def event_kind(cell: str) -> EventKind | None:
    return _EVENTS.get(cell.lower()) or _EVENTS.get(heading(cell))


class Columns:
    """A table's columns, by their `Table.names`. `is_video` knows the names of the project's videos."""

    def __init__(self, table: Table, is_video: Callable[[str], bool]) -> None:
        self.table = table
        self.names = table.names
        self.headings = dict(zip(self.names, table.headings, strict=True))
        self._places = {name: place for place, name in enumerate(self.names)}
        self._is_video = is_video

    def cells(self, name: str, limit: int | None = None) -> list[str]:
        place = self._places[name]
        return [cells[place].strip() for _, cells in self.table.records[:limit]]

    def called(self, *headings: str) -> list[str]:
        """In the order of the headings."""
        return [name for wanted in headings for name, own in self.headings.items() if own == wanted]

    def mostly(self, name: str, test: Callable[[str], object]) -> bool:
        """Whether half or more of the column's first filled cells pass."""
        filled = list(filter(None, self.cells(name, _SAMPLED_ROWS))) or list(filter(None, self.cells(name)))
        return bool(filled) and 2 * sum(bool(test(cell)) for cell in filled) >= len(filled)

    @cached_property
    def times(self) -> list[str]:
        return [name for name in self.names if self.mostly(name, is_time)]

    @cached_property
    def texts(self) -> list[str]:
        return [name for name in self.names if name not in self.times and self.mostly(name, bool)]

    def is_numeric(self, name: str) -> bool:
        return self.mostly(name, is_number)

    def videos_in(self, name: str) -> bool:
        values: Iterable[str] = list(dict.fromkeys(filter(None, self.cells(name))))[:_MAX_VIDEOS]
        return any(map(self._is_video, values))
