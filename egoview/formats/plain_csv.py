"""A row per segment: our own CSV, and one typed in a spreadsheet."""

import math
from collections.abc import Callable
from pathlib import Path

from egoview.formats.model import LabelFile, LabelSet, Row, Unreadable
from egoview.formats.table import Table, dump_table, heading
from egoview.formats.values import SOURCES, as_confidence, as_fingerprint, as_source, dump_fingerprint

_COLUMNS = ("video", "start", "end", "label", "source", "track", "coder", "edited", "confidence", "note", "segment_id")
_FINGERPRINT = "fingerprint"
_FIELD = "video."
_ATTRIBUTE = "attribute."


def _with_units(*names: str) -> tuple[str, ...]:
    return tuple(f"{name}{word}{unit}" for unit in ("", " ms") for name in names for word in ("", " time", "time"))


_HEADINGS = {
    "video": ("video", "video name", "video file", "video id", "file", "file name", "filename"),
    "start": _with_units("start", "begin", "onset", "from", "time"),
    "end": _with_units("end", "stop", "offset", "to", "duration"),
    "label": ("label", "action", "behavior", "behaviour", "activity", "class", "annotation", "code", "event"),
    "track": ("track", "tier"),
    "note": ("note", "notes", "comment", "comments"),
    "coder": ("coder",),
    "edited": ("edited",),
    "segment id": ("segment id",),
}


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    fields = list(dict.fromkeys(name for video in labels.videos for name in video.fields))
    attributes = list(dict.fromkeys(name for segment in labels.segments for name in segment.attributes))
    header = [*_COLUMNS, *(_FIELD + name for name in fields), *map(_attribute_column, attributes), _FINGERPRINT]
    rows = (
        [
            *(s.video, _rounded_up(s.start), _rounded_up(s.end), s.label, s.source, s.track),
            *(s.coder, s.edited, s.confidence, s.note, s.id),
            *(video.fields.get(name) for name in fields),
            *(s.attributes.get(name) for name in attributes),
            dump_fingerprint(video.fingerprint),
        ]
        for video in labels.videos
        for s in labels.of(video)
    )
    return {path: dump_table(header, rows)}


def is_ours(headings: set[str]) -> bool:
    return headings >= {"start", "end", "label"}


def is_header(headings: set[str]) -> bool:
    """A table of points has a time; any other needs both ends."""
    needed = ("label",) if "time" in headings else ("start", "end", "label")
    return all(headings.intersection(_HEADINGS[role]) for role in needed)


def read(table: Table) -> LabelFile:
    used = {role: next((name for name in names if name in table.headings), "?") for role, names in _HEADINGS.items()}
    if used["end"] == "?" and used["start"] != "time":
        raise Unreadable("its header has a start but no end")
    cell = {role: table.getter(name) for role, name in used.items()}
    span = _span_reader(table, used["start"], used["end"])
    note = table.column(used["note"])
    others = {
        column: name.removeprefix(_ATTRIBUTE)
        for column, name in table.other_columns(used.values()).items()
        if not name.startswith(_FIELD)
    }
    source, confidence = table.column("source"), table.column("confidence")

    found = LabelFile("csv")
    for where, cells in table.records:
        if not cell["label"](cells):
            found.leave_out(where, "it has no label")
            continue
        video = cell["video"](cells)
        row = Row(where, *span(cells, where), cell["label"](cells), (video,) if video else (), cell["track"](cells))
        row.coder, row.edited = cell["coder"](cells), cell["edited"](cells)
        row.note = "" if note is None else cells[note]
        for column, name in others.items():
            value = cells[column]
            if column == source and value.strip().lower() in SOURCES:
                row.source = as_source(value.strip().lower())
            elif column == confidence and (number := as_confidence(value.replace(",", "."))) is not None:
                row.confidence = number
            elif table.headings[column] == _FINGERPRINT and (fingerprint := as_fingerprint(value)):
                row.fingerprint = fingerprint
            elif value.strip():
                row.attributes[name] = value
        found.add(row)
    return found


def _span_reader(table: Table, first: str, second: str) -> Callable[[list[str], str], tuple[float, float]]:
    start_cell, end_cell = table.getter(first), table.getter(second)
    seconds = table.time_reader(start_cell, end_cell)
    start_unit, end_unit = (1000 if name.endswith(" ms") else 1 for name in (first, second))

    def span(cells: list[str], where: str) -> tuple[float, float]:
        start = seconds(start_cell(cells), where) / start_unit
        if not end_cell(cells):
            return start, start
        end = seconds(end_cell(cells), where) / end_unit
        if second.startswith("duration"):
            end = round(start + end, 9)
        if end < start:
            raise Unreadable(f"{where} ends at {end:g} s, before it starts at {start:g} s")
        return start, end

    return span


def _attribute_column(name: str) -> str:
    taken = heading(name) in map(heading, (*_COLUMNS, _FINGERPRINT)) or name.startswith((_FIELD, _ATTRIBUTE))
    return _ATTRIBUTE + name if taken else name


def _rounded_up(seconds: float) -> float:
    return math.ceil(seconds * 1e6 - 1e-3) / 1e6
