"""What a table's columns and rows mean."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from egoview.errors import InputError
from egoview.files import StrPath
from egoview.formats.folders import Exporter
from egoview.formats.loading import load_text, parse_json, reading

ROLES = ("video", "track", "label", "modifiers", "start", "end", "duration", "event", "note", "coder", "ignore")
"""The choices that name columns."""
SEVERAL = ("label", "modifiers", "ignore")
"""Those of them that can name more than one."""
OPTIONS: Mapping[str, tuple[Any, ...]] = {
    "rows": ("spans", "events", "samples", "changes", "points"),
    "unit": (
        *("seconds", "milliseconds", "microseconds", "minutes", "hours", "days"),
        *("frames", "clock", "mm:ss", "mm.ss"),
    ),
    "first_frame": (0, 1),
    "end_frame": ("included", "excluded"),
    "decimal": (".", ","),
}


@dataclass(frozen=True)
class TableMapping:
    """Where a choice is None, egoview proposes one. A column is given by its heading, or its number from 1."""

    video: str | None = None
    """Empty, like any other column's, to say that there is none."""
    track: str | None = None
    label: tuple[str, ...] | None = None
    """Several columns give a track each."""
    modifiers: tuple[str, ...] | None = None
    start: str | None = None
    end: str | None = None
    duration: str | None = None
    event: str | None = None
    """The column that says START, STOP or POINT."""
    note: str | None = None
    coder: str | None = None
    ignore: tuple[str, ...] | None = None
    """Any further columns become attributes."""
    rows: str | None = None
    unit: str | None = None
    """If nothing states it, numbers are seconds, provided that they then fit the video and look like actions."""
    first_frame: int | None = None
    end_frame: str | None = None
    decimal: str | None = None
    header: int | None = None
    """The number of the header's row, or 0 for none."""
    sheet: str | None = None
    encoding: str | None = None

    @classmethod
    def of(cls, given: "MappingSource") -> Self:
        """From choices by name, or from the file that `save` wrote."""
        if isinstance(given, cls):
            return given
        choices: Any = given or {}
        if not isinstance(choices, Mapping):
            with reading(path := Path(choices)):
                choices = dict(parse_json(load_text(path)))
        known = [field.name for field in fields(cls)]
        if unknown := [name for name in choices if name not in known]:
            raise InputError(f"A mapping has no choice called {unknown[0]!r}. It has {', '.join(known)}.")
        return cls(**{name: _checked(name, value) for name, value in choices.items() if value is not None})

    def save(self, path: StrPath) -> None:
        Exporter().write_file(Path(path), (json.dumps(self.choices(), indent=2) + "\n").encode())

    def choices(self) -> dict[str, Any]:
        """Those that are made."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def columns(self, role: str) -> tuple[str, ...]:
        chosen = getattr(self, role) or ()
        return (chosen,) if isinstance(chosen, str) else chosen

    def roles(self) -> dict[str, str]:
        """The role of each column that has one."""
        return {column: role for role in reversed(ROLES) for column in self.columns(role)}

    def with_columns(self, role: str, columns: tuple[str, ...]) -> Self:
        change: dict[str, Any] = {role: columns if role in SEVERAL else "".join(columns[:1])}
        return replace(self, **change)

    def filled_from(self, other: "TableMapping") -> Self:
        """With the other's choices where these are open, less the columns that these use."""
        taken = self.roles()
        for role in ROLES:
            if (own := other.columns(role)) and (free := tuple(c for c in own if c not in taken)) != own:
                other = other.with_columns(role, free)
        return replace(self, **(other.choices() | self.choices()))

    def describe(self) -> str:
        shown = {name: value for name, value in self.choices().items() if value not in ("", ()) and name != "ignore"}
        return ", ".join(f"{name}={' + '.join(v) if isinstance(v, tuple) else v}" for name, v in shown.items())


MappingSource = TableMapping | Mapping[str, Any] | StrPath | None


def _checked(name: str, value: Any) -> Any:
    if name in SEVERAL:
        return tuple(filter(None, map(str, value if isinstance(value, list | tuple) else [value])))
    if name in OPTIONS:
        if str(value) not in (options := {str(option): option for option in OPTIONS[name]}):
            raise InputError(f"A mapping's {name} is one of {', '.join(map(repr, options))}, not {value!r}.")
        return options[str(value)]
    if name == "header" and not str(value).isdecimal():
        raise InputError(f"A mapping's header is the number of a row, or 0 for none, not {value!r}.")
    return int(value) if name == "header" else str(value)
