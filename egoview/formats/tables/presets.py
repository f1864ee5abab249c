"""The tables of known tools. Each is a mapping, and some say more than a mapping can, such as how videos are queued."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from egoview.formats.events import paired
from egoview.formats.model import LabelFile, Row
from egoview.formats.table import Table
from egoview.formats.tables import boris, own
from egoview.formats.tables.columns import Columns, time_heading
from egoview.formats.tables.mapping import TableMapping
from egoview.formats.tables.proposing import are_numbered, are_spans
from egoview.formats.tables.reshaping import plain
from egoview.formats.tables.rows import Entry

_EPIC_ROUNDING = 0.005
_DATAVYU_TIME = re.compile(r"(.+)[._]onset", re.IGNORECASE)
_ELAN_HEADING = re.compile(r"(begin time|end time|duration) - .+|.+ - (hh:mm:ss\.ms|ss\.msec|msec)", re.IGNORECASE)
_ELAN_MEDIA = re.compile(r"#(.+?) -- offset: (-?\d{1,12})")
_ELAN_STYLES = {r"\d+:\d\d:\d\d\.\d+": "seconds", r"\d+\.\d+": "seconds", r"\d+": "milliseconds"}
_AUDACITY_TIME = re.compile(r"\d+[.,]\d{6}")


def _paired_rows(table: Table, entries: list[Entry], found: LabelFile) -> list[Row]:
    return paired(((kind, row) for kind, row, _ in entries), found)


@dataclass(frozen=True)
class Preset:
    format: str
    description: str
    mapping: Callable[[Columns], TableMapping | None]
    """None if the table is not that tool's."""
    gather: Callable[[Table, list[Entry], LabelFile], list[Row]] = _paired_rows


def reshaped(table: Table) -> Table:
    """Datavyu's columns, each with its own times, one below another. Any other table is made `plain`."""
    place = {name.lower(): index for index, name in enumerate(table.names)}
    prefixes = [name[: -len("onset")] for name in table.names if _DATAVYU_TIME.fullmatch(name)]
    prefixes = [p for p in prefixes if f"{p.lower()}offset" in place and ("." in p or f"{p.lower()}ordinal" in place)]
    if not prefixes or "start" in table.headings:
        return plain(table)
    groups = {p: {name[len(p) :]: i for i, name in enumerate(table.names) if name.startswith(p)} for p in prefixes}
    codes = {
        p: [code for code in own if code.lower() not in ("ordinal", "onset", "offset")] for p, own in groups.items()
    }
    further = list(dict.fromkeys(code for own in codes.values() for code in own[1:]))
    # The export by frames begins with the frame and its time, which say nothing about a cell.
    shared = [
        i for i, name in enumerate(table.names) if not (name.startswith(tuple(prefixes)) or time_heading(name).role)
    ]
    shared = [i for i in shared if "frame" not in table.headings[i]]
    records: dict[tuple[str, ...], str] = {}
    for prefix, columns in groups.items():
        for where, cells in table.records:
            onset, offset = (cells[place[prefix.lower() + end]] for end in ("onset", "offset"))
            label = cells[columns[codes[prefix][0]]] if codes[prefix] else prefix[:-1]
            values = [cells[columns[code]] if code in codes[prefix][1:] else "" for code in further]
            if onset.strip():
                records.setdefault((prefix[:-1], onset, offset, label, *values, *(cells[i] for i in shared)), where)
    header = ["Datavyu column", "onset", "offset", "first code", *further, *(table.header[i] for i in shared)]
    rows = [(where, list(cells)) for cells, where in records.items()]
    return replace(table, header=header, records=rows, codes=tuple(further))


def _datavyu(columns: Columns) -> TableMapping | None:
    if columns.table.codes is None:
        return None
    track, start, end, label, *further = columns.names[: 4 + len(columns.table.codes)]
    modifiers = tuple(name for name in further if not columns.headings[name].startswith(("note", "comment")))
    # Datavyu writes no fractions, so a script has converted such times.
    unit = None if any("." in cell for cell in columns.cells(start) + columns.cells(end)) else "milliseconds"
    return TableMapping(track=track, start=start, end=end, label=(label,), modifiers=modifiers, unit=unit)


def _datavyu_rows(table: Table, entries: list[Entry], found: LabelFile) -> list[Row]:
    """Of two touching cells, the first ends a millisecond before the second."""
    rows = _paired_rows(table, entries, found)
    starts = {(row.media, row.track, round(row.start, 3)) for row in rows}
    for row in rows:
        if row.start < row.end and (row.media, row.track, later := round(row.end + 0.001, 3)) in starts:
            row.end = later
    return rows


def _epic(columns: Columns) -> TableMapping | None:
    """Its frame columns assume a rate that many videos lack, so the timestamps count."""
    names = columns.called("video id", "start timestamp", "stop timestamp", "narration")
    return TableMapping(video=names[0], start=names[1], end=names[2], label=(names[3],)) if len(names) == 4 else None


def _epic_rows(table: Table, entries: list[Entry], found: LabelFile) -> list[Row]:
    return [replace(row, rounding=_EPIC_ROUNDING) for row in _paired_rows(table, entries, found)]


def _observer(columns: Columns) -> TableMapping | None:
    times = columns.called("time relative sf", "time relative hmsf", "relative time", "time relative hms")
    if not (times and (events := columns.called("event type"))):
        return None
    restated = tuple(name for name, own in columns.headings.items() if own.startswith(("time ", "date ")))
    track = "".join(columns.called("subject")[:1])
    mapping = TableMapping(start=times[0], end="", event=events[0], track=track, unit="seconds")
    return mapping.filled_from(TableMapping(ignore=restated))


def _elan(columns: Columns) -> TableMapping | None:
    """With a header, each tier has a column. Without, a row is a tier, perhaps a participant, times and a value."""
    names = columns.names
    files = [name for name in columns.texts if columns.mostly(name, lambda cell: cell.lower().endswith(".eaf"))]
    rest = [name for name in names if name not in files and (columns.headings[name] or columns.mostly(name, bool))]
    if times := list(filter(_ELAN_HEADING.fullmatch, names)):
        by_rows = columns.called("tier", "label", "annotation")
        mapping = TableMapping(label=None if by_rows else tuple(name for name in rest if name not in times))
    elif (
        not columns.table.header_row and len(rest) > 3 and names[0] in columns.texts and not columns.videos_in(names[0])
    ):
        times = [name for name in rest[:-1] if name in columns.times]
        mapping = TableMapping(track=names[0], label=(rest[-1],))
        # Data sets list their videos in the same way, but without ELAN's column for the participant.
        if names[1] in times and are_numbered(columns.cells(names[0])):
            return None
    else:
        return None
    for style, unit in _ELAN_STYLES.items():
        ends = [name for name in times if columns.mostly(name, re.compile(style).fullmatch)]
        if len(ends) > 1 and (len(times) > 2 or columns.table.header_row or columns.table.delimiter == "\t"):
            # Whole numbers are ELAN's milliseconds only if something else shows that the table is ELAN's.
            sure = unit == "seconds" or len(times) > 2 or columns.table.header_row or files
            role = time_heading(ends[1]).role
            if not role and not are_spans(columns, *ends[:2]):
                return None
            second = {"duration" if role == "duration" else "end": ends[1]}
            chosen = TableMapping.of({"start": ends[0], **second, "video": "".join(files[:1]) or None})
            return chosen.filled_from(replace(mapping, ignore=(*times, *files), unit=unit if sure else None))
    return None


def _elan_rows(table: Table, entries: list[Entry], found: LabelFile) -> list[Row]:
    """A line above the table may name the video, and the millisecond of it at which ELAN's time begins."""
    rows = _paired_rows(table, entries, found)
    linked = next(filter(None, (_ELAN_MEDIA.match(cells[0]) for cells in table.above if cells)), None)
    if not linked or any(row.media for row in rows):
        return rows
    if offset := int(linked[2]) / 1000:
        found.remarks.append(
            f"its video has an offset of {offset:g} s, which is added. If ELAN has added it already, "
            f"give {offset:g} as the video's start"
        )
    return [replace(row, media=(linked[1],), start=row.start + offset, end=row.end + offset) for row in rows]


def _audacity(columns: Columns) -> TableMapping | None:
    if (
        columns.table.header_row
        or len(columns.names) != 3
        or not columns.mostly(columns.names[0], _AUDACITY_TIME.match)
    ):
        return None
    start, end, label = columns.names
    return TableMapping(start=start, end=end, label=(label,), video="", unit="seconds")


def _audacity_rows(table: Table, entries: list[Entry], found: LabelFile) -> list[Row]:
    """A line that begins with a backslash has the frequencies of the label above it."""
    spectral = {where for where, cells in table.records if cells[0] == "\\"}
    found.problems = [problem for problem in found.problems if " ".join(problem.split()[:2]) not in spectral]
    return [replace(row, point=row.start == row.end) for row in _paired_rows(table, entries, found)]


def _solomon(columns: Columns) -> TableMapping | None:
    """A row for each step of time from 0, and a column for each group of behaviours."""
    first, *others = columns.names
    times = [cell.replace(",", ".").strip("0.") for cell in columns.cells(first, 3)]
    if first != "Time" or times != ["", "2", "4"] or not set(others).isdisjoint(columns.times):
        return None
    return TableMapping(start=first, rows="samples", unit="seconds")


PRESETS = (
    Preset("csv", "", own.exported_mapping, own.exported_rows),
    Preset("boris-table", "BORIS table", boris.mapping, boris.gather),
    Preset("epic", "EPIC-KITCHENS-100", _epic, _epic_rows),
    Preset("datavyu-table", "Datavyu table", _datavyu, _datavyu_rows),
    Preset("observer", "Observer XT event log", _observer),
    Preset("elan-text", "ELAN's tab-delimited text", _elan, _elan_rows),
    Preset("audacity", "Audacity labels", _audacity, _audacity_rows),
    Preset("solomon", "Solomon Coder sheet", _solomon),
    Preset("csv", "", own.plain_mapping, own.plain_rows),
)
"""The first that fits a table is taken, and the last fits all."""
