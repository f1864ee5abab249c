"""A row per action: our own CSV, and one typed in a spreadsheet."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from egoview.formats.details import ATTRIBUTE, FIELD, MODIFIER, detail_columns
from egoview.formats.drafts import CHECKSUM, STATUSES, dump_checksum
from egoview.formats.model import LabelFile, LabelSet, Row, Unreadable
from egoview.formats.table import Table, dump_table
from egoview.formats.values import SOURCES, as_confidence, as_fingerprint, as_source, dump_fingerprint

_FIRST = ("video", "start", "end", "label", "source", "track")
_FURTHER = ("coder", "edited", "confidence", "note", "segment_id", "duration", "status")
_FINGERPRINT = "fingerprint"
_MODIFIER_COLUMNS = "modifier_columns"
"""Says which columns are modifiers and not attributes, so that the columns may be put in any order."""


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
    return {path: dump_table(*tabulate(labels))}


def tabulate(labels: LabelSet, extra: Mapping[str, Sequence[str]] = {}) -> tuple[list[str], list[list[object]]]:
    """The header and the rows. Each `extra` column has a cell for each of the segments, in their order."""
    fixed = [*_FIRST, *extra, *_FURTHER]
    modifiers, attributes = detail_columns(labels, [*fixed, _MODIFIER_COLUMNS, "checksum", _FINGERPRINT])
    fields = list(dict.fromkeys(name for video in labels.videos for name in video.fields))
    listing = {_MODIFIER_COLUMNS: "|".join(modifiers.values())} if modifiers else {}
    header = [*fixed, *modifiers.values(), *(FIELD + name for name in fields), *attributes.values()]
    videos = {video.name: video for video in labels.videos}
    rows: list[list[object]] = []
    for number, s in enumerate(labels.segments):
        video = videos[s.video]
        start, end = video.short_span(s)
        rows.append(
            [
                *(s.video, start, end, s.label, s.source, s.track),
                *(cells[number] for cells in extra.values()),
                *(s.coder, s.edited, s.confidence, s.note, s.id, round(end - start, 6), s.status),
                *map(s.modifiers.get, modifiers),
                *map(video.fields.get, fields),
                *map(s.attributes.get, attributes),
                *(*listing.values(), dump_checksum(s), dump_fingerprint(video.fingerprint)),
            ]
        )
    return [*header, *listing, "checksum", _FINGERPRINT], rows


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
    if exported := _has_our_status(table):
        used |= {name: name for name in ("status", "checksum", "duration", "modifier columns")}
    cell = {role: table.getter(name) for role, name in used.items()}
    span = _span_reader(table, used["start"], used["end"])
    by_duration = _span_reader(table, used["start"], "duration") if exported else span
    note = table.column(used["note"])
    others = {column: name for column, name in table.other_columns(used.values()).items() if not name.startswith(FIELD)}
    listed = "|".join({cell["modifier columns"](cells) for _, cells in table.records} if exported else ())
    modifiers = {
        column: match[1].removeprefix(MODIFIER)
        for column, name in others.items()
        if (match := re.search(rf"\|({re.escape(name)})\|", f"|{listed}|", re.IGNORECASE))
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
        if exported:
            if not cell["end"](cells) and cell["duration"](cells):
                row.start, row.end = by_duration(cells, where)
            row.status, row.checksum, row.point = cell["status"](cells), cell["checksum"](cells), row.start == row.end
        for column, name in others.items():
            value = cells[column]
            if column in modifiers:
                row.modifiers[modifiers[column]] = value
            elif column == source and value.strip().lower() in SOURCES:
                row.source = as_source(value.strip().lower())
            elif column == confidence and (number := as_confidence(value.replace(",", "."))) is not None:
                row.confidence = number
            elif table.headings[column] == _FINGERPRINT and (fingerprint := as_fingerprint(value)):
                row.fingerprint = fingerprint
            elif value.strip():
                row.attributes[name.removeprefix(ATTRIBUTE)] = value
        found.add(row)
    return found


def _has_our_status(table: Table) -> bool:
    """Anyone's table may have a column called status. Ours has a checksum or a source and an id beside it."""

    def cells(name: str) -> set[str]:
        columns = [column for column, own in enumerate(table.headings) if own == name]
        return {cells[column].strip().lower() for column in columns for _, cells in table.records}

    if any(map(CHECKSUM.fullmatch, cells("checksum"))):
        return True
    identified = "segment id" in table.headings or any(map(as_fingerprint, cells(_FINGERPRINT)))
    return identified and not cells("status").isdisjoint(STATUSES) and not cells("source").isdisjoint(SOURCES)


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
