"""Which of a folder's pictures form a sequence, in what order, and what their names say of their times."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

PICTURE_SUFFIXES = frozenset((".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm"))
_DIGITS = re.compile(r"([0-9]+)")
# Such as 20150223_070647, or 2015-02-23T07.06.47.250.
_DATE = re.compile(
    r"(?<!\d)((?:199|20\d)\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_ T]| at )?(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)"
    r"(?:[-_.,]?(\d{3}|\d{6}|\d{9})|\.(\d{1,9}))?(?!\d)"
)
# Such as 2015-02-23_07-06, or 201502230706. Four digits by themselves after a date are more often a counter.
_DATE_TO_MINUTE = re.compile(
    r"(?<!\d)((?:199|20\d)\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_ T](?=\d\d\D))?(\d\d)[-_.:h]?(\d\d)(?!\d)"
)
# Unix time from 2001 to 2036, in seconds or in their thousandths, millionths or billionths.
_UNIX_TIME = re.compile(r"(?<![\d.])((?:1\d|20)\d{8})(?:(\d{3}|\d{6}|\d{9})|\.(\d{1,9}))?(?!\d)")
_TIME_OF_DAY = re.compile(r"([01]\d|2[0-3])([0-5]\d)([0-5]\d)")
# Many more pictures under one second are the numbered frames of a video that was named after its date.
_MAX_PICTURES_A_SECOND = 240


@dataclass(frozen=True, eq=False)
class PictureSequence:
    names: tuple[str, ...]
    """In the order of showing."""
    clock: tuple[datetime, ...] = ()
    """Each picture's time, if the names give it."""
    others: tuple[str, ...] = ()
    """The folder's pictures that are named in another way."""

    def slots(self) -> NDArray[np.int64]:
        """Each picture's place by its number, from 0. A picture that is missing leaves its place empty."""
        columns = zip(*(_DIGITS.findall(name) for name in self.names), strict=False)
        counters = [column for column in columns if len(set(column)) > 1]
        if len(counters) != 1 or max(map(len, counters[0])) > 15:
            return np.arange(len(self.names))
        steps = np.diff([int(number) for number in counters[0]])
        usual = max(median_low(steps.tolist()), 1)
        return np.concatenate([[0], np.cumsum(np.maximum(np.round(steps / usual), 1))]).astype(np.int64)

    def times_of_day(self) -> list[int]:
        """Seconds from midnight, where the names are times such as 093015 and cannot be a count of frames."""
        found = [_TIME_OF_DAY.fullmatch(name.rpartition(".")[0]) for name in self.names]
        times = [int(time[1]) * 3600 + int(time[2]) * 60 + int(time[3]) for time in found if time]
        is_clock = len(times) == len(found) and times[0] >= 3600 and times[0] // 60 < times[-1] // 60
        return times if is_clock and any(time % 60 for time in times) else []


def natural_order(name: str) -> list[str | int]:
    """A key that sorts "2" before "10"."""
    return [int(part) if place % 2 else part for place, part in enumerate(_DIGITS.split(name.casefold()))]


def is_picture(name: str) -> bool:
    return not name.startswith(".") and name[name.rfind(".") :].lower() in PICTURE_SUFFIXES


def sequence_in(folder: Path) -> PictureSequence:
    return sequence_of(os.listdir(folder))  # noqa: PTH208


def sequence_of(names: Iterable[str]) -> PictureSequence:
    """The largest group of pictures whose names differ only in their numbers, or in what follows their dates."""
    return _sequence(frozenset(names))


@lru_cache(maxsize=4)
def _sequence(listed: frozenset[str]) -> PictureSequence:
    pictures = sorted(filter(is_picture, listed), key=lambda name: (natural_order(name), name))
    # A counter after a date can pass for a time up to 000059, so a name has a time only if all its like have one.
    found = {name: _time_in(name) for name in pictures}
    undated = {_DIGITS.sub("/", name) for name, time in found.items() if time is None}
    times = {name: time for name, time in found.items() if time and _DIGITS.sub("/", name) not in undated}
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for name in filter(_DIGITS.search, pictures):
        pattern = name[: times[name][1]] + "/" + Path(name).suffix if name in times else name
        groups[_DIGITS.sub("/", pattern.casefold())].append(name)
    # Data sets keep optical flow, depth and masks beside the pictures, under longer names.
    names = max(groups.values(), key=lambda group: (len(group), -len(group[0])), default=[])
    others = tuple(sorted(set(pictures).difference(names)))
    if not (names and all(name in times for name in names) and _tell_time([times[name][0] for name in names])):
        return PictureSequence(tuple(names), (), others)
    names.sort(key=lambda name: times[name][0])
    return PictureSequence(tuple(names), tuple(times[name][0] for name in names), others)


def _time_in(name: str) -> tuple[datetime, int] | None:
    """The time in a name, and where in the name it starts."""
    try:
        if found := _DATE.search(name) or _DATE_TO_MINUTE.search(name):
            year, month, day, hour, minute, second = map(int, (*found.groups(), "0")[:6])
            time, decimals = datetime(year, month, day, hour, minute, second), found.groups()[6:]
        elif found := _UNIX_TIME.search(name):
            time, decimals = datetime.fromtimestamp(int(found[1]), UTC).replace(tzinfo=None), found.groups()[1:]
        else:
            return None
    except ValueError:
        return None
    return time.replace(microsecond=microseconds("".join(filter(None, decimals)))), found.start()


def microseconds(decimals: str) -> int:
    """From the digits that follow the point in a number of seconds."""
    return int(decimals.ljust(6, "0")[:6]) if decimals.isdecimal() else 0


def _tell_time(times: Sequence[datetime]) -> bool:
    seconds = len({time.replace(microsecond=0) for time in times})
    if seconds == 1:
        # Within one second, digits after the date may be a counter, which rises by one.
        return len(times) > 1 and (max(times) - min(times)).total_seconds() * _MAX_PICTURES_A_SECOND >= len(times)
    return len(times) <= seconds * _MAX_PICTURES_A_SECOND
