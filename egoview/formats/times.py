"""Times as people and programs write them in a table's cells."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cache

from egoview.formats.model import Ambiguous, FrameRateNeeded, Unreadable
from egoview.formats.values import as_number, clock_seconds

DAY = 86400
PER_SECOND = {
    **{"microseconds": 1e6, "milliseconds": 1000, "seconds": 1},
    **{"minutes": 1 / 60, "hours": 1 / 3600, "days": 1 / DAY},
}
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_PLAIN = re.compile(r"[-+]?(?=[.,]?\d)\d*(?:(?P<mark>[.,])\d*)?(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<group>[.,'’\s])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))(?P<mark>[.,])\d+)?")
_SUFFIX = re.compile(r"(.*\d)\s*(?:(?P<thousandths>ms|msec)|s|secs?|seconds?)", re.IGNORECASE)
_SPELLED = re.compile(r"(?=\d+ ?[hm])(?:(\d{1,6}) ?h ?)?(?:(\d{1,6}) ?m(?:in)? ?)?(?:(\d{1,6}(?:[.,]\d+)?) ?s(?:ec)?)?")
_FOUR_PARTS = re.compile(r"(\d{1,6}:\d\d:\d\d)[:;](\d{2,3})")
_TWELVE_HOURS = re.compile(r"(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)?\s?([ap])m", re.IGNORECASE)
_WITH_DAYS = re.compile(r"(\d{1,3}) days?,? (.+)")
_DATED = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:.+")


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell) or _GROUPED.fullmatch(cell))


def is_time(cell: str) -> bool:
    return is_number(_number_in(cell)) or bool(_FOUR_PARTS.fullmatch(cell)) or written_seconds(cell) is not None


def is_time_of_day(cell: str) -> bool:
    """Whether it can be nothing else. 14:03:21 could also be a time in a long video."""
    return bool(_DATED.fullmatch(cell) or _TWELVE_HOURS.fullmatch(cell))


def written_seconds(cell: str) -> float | None:
    """For 1:02.5, 1 min 2.5 s, 2:03:21 pm and pandas' 0 days 00:01:02. A date counts from 1970, whatever its zone."""
    if (seconds := clock_seconds(cell.removeprefix("-"))) is not None:
        return -seconds if cell[0] == "-" else seconds
    if (found := _WITH_DAYS.fullmatch(cell)) and (seconds := clock_seconds(found[2])) is not None:
        return int(found[1]) * DAY + seconds
    if found := _SPELLED.fullmatch(cell):
        hours, minutes, rest = (float((part or "0").replace(",", ".")) for part in found.groups())
        return hours * 3600 + minutes * 60 + rest
    if found := _TWELVE_HOURS.fullmatch(cell):
        return clock_seconds(f"{int(found[1]) % 12 + 12 * (found[4] in 'pP')}:{found[2]}{found[3] or ':00'}")
    try:
        return datetime.fromisoformat(cell).replace(tzinfo=UTC).timestamp() if _DATED.fullmatch(cell) else None
    except ValueError:
        return None


def time_reader(
    cells: Iterable[str], marks: str, *, decimal: str | None = None, per_second: float = 1, rate: float | None = None
) -> Callable[[str, str], float]:
    """A function from a cell and its place to seconds. A bare number is divided by `per_second`.

    What 1,250 means is settled by `decimal`, or by the other `cells`, or else by the `marks` that are likely to be
    decimal ones. `rate` is for time codes that end in a frame.
    """

    @cache
    def decimals() -> str:
        numbers = (number for number in map(_number_in, set(cells)) if not _THOUSANDS_OR_DECIMAL.fullmatch(number))
        forms = filter(None, (_PLAIN.fullmatch(number) or _GROUPED.fullmatch(number) for number in numbers))
        return "".join({form["mark"] or "" for form in forms}) or marks

    def number(text: str, where: str) -> float | None:
        if _THOUSANDS_OR_DECIMAL.fullmatch(text) and (mark := text[-4]) not in (decimal or decimals()):
            if not decimal:
                question = f'{where} has the time {text}, where "{mark}" could mark decimals or thousands'
                raise Ambiguous(question, "decimal", mark)
            return float(text.replace(mark, ""))
        if _PLAIN.fullmatch(text):
            return as_number(text.replace(",", "."), where)
        found = _GROUPED.fullmatch(text)
        return found and as_number(text.replace(found["group"], "").replace(",", "."), where)

    def seconds(cell: str, where: str) -> float:
        # Keyboards for East Asian languages type digits and signs in full width.
        cell = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
        if (value := number(cell, where)) is not None:
            return value / per_second if per_second >= 1 else round(value / per_second, 9)
        if (found := _SUFFIX.fullmatch(cell)) and (value := number(found[1], where)) is not None:
            return value / 1000 if found["thousandths"] else value
        if (found := _FOUR_PARTS.fullmatch(cell)) and (value := clock_seconds(found[1])) is not None:
            # Datavyu ends a time with its milliseconds, and video editors with its frame.
            if not (parts := 1000 if len(found[2]) == 3 else rate):
                raise FrameRateNeeded(f"The time code {cell} in {where} ends in a frame. Give the frame rate.")
            return round(value + int(found[2]) / parts, 9)
        if (value := written_seconds(cell)) is None:
            raise Unreadable(f"{where} has {cell!r:.60} where a time belongs. Write it as 62.5 or as 1:02.5")
        return value

    return seconds


def _number_in(cell: str) -> str:
    return found[1] if (found := _SUFFIX.fullmatch(cell)) else cell
