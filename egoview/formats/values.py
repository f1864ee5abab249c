"""Single values: checking those that a file gives, and spelling those that we write."""

import json
import math
import re
from typing import Any, cast, get_args

from egoview.formats.model import Unreadable
from egoview.labels import LabelClass, Source

SOURCES: tuple[Source, ...] = get_args(Source)
GUESSES: tuple[Source, ...] = ("accepted", "cluster", "suggested")
"""The sources that began as the model's word."""

_MARKED = re.compile(rf"(.+) \[({'|'.join(SOURCES)})\]", re.DOTALL)
_CLOCK = re.compile(r"(?:(\d{1,6}):(?=[0-5]?\d:))?(\d{1,6}):([0-5]?\d(?:[.,]\d+)?)")
# The prefix keeps a spreadsheet from reading a digest as a number, and sets it apart from a user's own text.
_FINGERPRINT = "egoview:"
_SURROGATE = re.compile("[\ud800-\udfff]")


def as_text(value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, str | int | float) or _SURROGATE.search(text := str(value)):
        raise Unreadable(f"it has {value!r:.60} where text belongs")
    return text


def as_number(value: Any, where: str) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if isinstance(value, bool) or not abs(number) < 1e12:
        raise Unreadable(f"{where} has {value!r:.60} where a time or a number belongs")
    return number


def as_source(value: Any) -> Source:
    return cast(Source, value) if value in SOURCES else "imported"


def as_confidence(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number <= 1 else None


def as_fingerprint(value: Any) -> str:
    """Empty for anything but what `dump_fingerprint` wrote."""
    text = value.strip().lower() if isinstance(value, str) else ""
    return text.removeprefix(_FINGERPRINT) if text.startswith(_FINGERPRINT) else ""


def dump_fingerprint(fingerprint: str) -> str:
    return fingerprint and _FINGERPRINT + fingerprint


def as_attributes(entry: Any, known: tuple[str, ...] = ()) -> dict[str, str]:
    """The filled entries of a JSON object, other than the `known` ones, as text."""
    return {
        as_text(key): json.dumps(value) if isinstance(value, list | dict) else as_text(value)
        for key, value in entry.items()
        if key not in known and value not in (None, "")
    }


def as_class(name: Any, colour: Any, key: Any, definition: Any, kind: Any) -> LabelClass:
    colour, key = as_text(colour).lower(), as_text(key)
    colour = colour if re.fullmatch("#[0-9a-f]{6}", colour) else ""
    key = key if len(key) == 1 else ""
    return LabelClass(as_text(name), colour, key, as_text(definition), kind="point" if kind == "point" else "state")


def clock_seconds(text: str) -> float | None:
    """The seconds in m:ss or h:mm:ss, with any fraction. None for other text."""
    if not (found := _CLOCK.fullmatch(text)):
        return None
    hours, minutes, seconds = found.groups()
    return round(int(hours or 0) * 3600 + int(minutes) * 60 + float(seconds.replace(",", ".")), 9)


def milliseconds(seconds: float) -> int:
    """Rounded up, so that a tool which shows the frame at that time shows the one that starts there."""
    return math.ceil(seconds * 1000 - 1e-6)


def unmarked(name: str) -> tuple[str, Source]:
    """The track and source of a tier or subject such as "action [suggested]", on which version 0.1.0 put guesses."""
    found = _MARKED.fullmatch(name)
    return (found[1], as_source(found[2])) if found else (name, "imported")


def dump_json(document: Any) -> str:
    """In ASCII, as BORIS opens files in the system's encoding."""
    return json.dumps(document, allow_nan=False) + "\n"
