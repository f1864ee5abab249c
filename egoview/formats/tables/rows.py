"""Reading each of a table's rows by a mapping, and joining samples of time into actions."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from egoview.formats.details import FIELD
from egoview.formats.events import EventKind
from egoview.formats.model import Ambiguous, LabelFile, Row, Unreadable
from egoview.formats.table import Table
from egoview.formats.tables.columns import event_kind, time_heading
from egoview.formats.tables.mapping import TableMapping
from egoview.formats.tables.reshaping import titled_videos
from egoview.formats.times import PER_SECOND, time_reader

_MINUTES_DOT_SECONDS = re.compile(r"(\d+)(?:[.,](\d{1,2})(?:[.,](\d+))?)?")
_MARKS = {"": False, "0": False, "false": False, "1": True, "true": True, "x": True}
_MISSING = ("NA", "NaN", "nan", "#N/A")
"""How R, pandas and Excel write a sample that has no label."""
_GAP = 1.5
"""Samples that lie this many steps apart have a gap between them."""


class Entry(NamedTuple):
    kind: EventKind
    row: Row
    cells: list[str]


def entries(
    table: Table, mapping: TableMapping, rate: float | None, found: LabelFile, is_video: Callable[[str], bool] | None
) -> list[Entry]:
    """One for each row and label column. Rows that cannot be read go among the problems of `found`.

    With `is_video`, titles may name the videos of a table that has no column for them.
    """
    _require_settled(mapping, table)
    place = {name: index for index, name in enumerate(table.names)}
    roles, sampled = mapping.roles(), mapping.rows in ("samples", "changes")
    track, coder, event = (_getter(table, name) for name in (mapping.track, mapping.coder, mapping.event))
    modifiers = {name: place[name] for name in mapping.columns("modifiers")}
    others = {name: i for name, i in place.items() if not (name in roles or name.startswith(FIELD))}
    span, labels = _span_reader(table, mapping, rate), _label_reader(table, mapping)

    by_titles = is_video and mapping.start and not mapping.video and titled_videos(table, mapping.start, is_video)

    read = []
    for (where, cells), video in zip(table.records, by_titles or _videos(table, mapping), strict=True):
        if video is None:
            continue
        given = [
            (own, "" if sampled and label in _MISSING else label) for own, label in labels(cells) if label or sampled
        ]
        kind = event_kind(event(cells)) if mapping.event else "POINT" if mapping.rows == "points" else "WHOLE"
        try:
            if not given:
                raise Unreadable(f"{where} has no label")
            if kind is None:
                raise Unreadable(f"{where} has {event(cells)!r:.60} where START, STOP or POINT belongs")
            start, end = span(cells, where)
        except Ambiguous:
            raise
        except Unreadable as error:
            found.problems.append(f"{error}. It is left out")
            continue
        for column, label in given:
            row = Row(where, start, end, label, (video,) if video else (), column or track(cells), coder=coder(cells))
            row.note = cells[place[mapping.note]] if mapping.note else ""
            row.modifiers = {name: value for name, i in modifiers.items() if (value := cells[i].strip())}
            row.attributes = {name: cells[i] for name, i in others.items() if cells[i].strip()}
            read.append(Entry("WHOLE" if kind == "START" and mapping.rows != "events" else kind, row, cells))
    return list(_runs(read, mapping)) if sampled else read


def _require_settled(mapping: TableMapping, table: Table) -> None:
    listed = f"Its columns are {', '.join(table.names):.300}"
    frames, ended = mapping.unit == "frames", mapping.end or mapping.duration
    start = _getter(table, mapping.start)
    counted = mapping.rows == "samples" and not mapping.unit and not time_heading(mapping.start or "").role
    for open_, question, choice, example in (
        (not mapping.start, f"it is not clear which column holds the start. {listed}", "start", "COLUMN"),
        (not mapping.label, f"it is not clear which column holds the label. {listed}", "label", "COLUMN"),
        (
            mapping.video is None,
            f"a column may tell several videos apart. Choose it as the video, or leave it out. {listed}",
            "video",
            "COLUMN, or --map video= for none",
        ),
        (
            not mapping.rows,
            "it has no end or duration. A row could be a point, or last until the next",
            "rows",
            "changes",
        ),
        (
            counted and all(start(cells).isdecimal() for _, cells in table.records),
            "its rows are numbered, and the numbers have no unit",
            "unit",
            "frames",
        ),
        (mapping.rows == "spans" and not ended, f"it has no column for the end. {listed}", "end", "COLUMN"),
        (mapping.rows == "events" and not mapping.event, "no column says START or STOP", "event", "COLUMN"),
        (frames and mapping.first_frame is None, "it counts frames, and the first could be 0 or 1", "first_frame", "0"),
        (
            frames and mapping.rows == "spans" and mapping.end and not mapping.end_frame,
            "an action's end frame could be its last one, or the one after it",
            "end_frame",
            "included",
        ),
    ):
        if open_:
            raise Ambiguous(question, choice, example)


def _getter(table: Table, name: str | None) -> Callable[[list[str]], str]:
    return table.getter_at(table.names.index(name) if name else None)


def _videos(table: Table, mapping: TableMapping) -> Iterator[str]:
    """Where each video is named only once, as in merged cells, it stands for the blank cells below it."""
    video = _getter(table, mapping.video)
    names = [video(cells) for _, cells in table.records]
    named = list(filter(None, names))
    once, last = len(set(named)) in (1, len(named)), ""
    for name in names:
        yield (last := name or last if once else name)


def _label_reader(table: Table, mapping: TableMapping) -> Callable[[list[str]], list[tuple[str, str]]]:
    """A row's labels, each with the track that its column gives it. A column of marks is called after its label."""
    getters = {name: _getter(table, name) for name in mapping.columns("label")}
    if len(getters) == 1:
        [only] = getters.values()
        return lambda cells: [("", only(cells))]
    marks = {name for name, cell in getters.items() if all(cell(cells).lower() in _MARKS for _, cells in table.records)}
    return lambda cells: [
        ("", name * _MARKS[cell(cells).lower()]) if name in marks else (name, cell(cells))
        for name, cell in getters.items()
    ]


def _span_reader(
    table: Table, mapping: TableMapping, rate: float | None
) -> Callable[[list[str], str], tuple[float, float]]:
    """In seconds, or without a `rate` in frames from 0 if the table counts frames."""
    spans = mapping.rows == "spans"
    names = mapping.start, (spans and mapping.end) or None, (spans and mapping.duration) or None
    start_cell, end_cell, duration_cell = getters = [_getter(table, name) for name in names]
    written = {getter(cells) for _, cells in table.records for getter in getters}
    frame, start_unit = 1 / (rate or 1), time_heading(mapping.start or "").unit

    def reader(name: str | None) -> Callable[[str, str], float]:
        """A column keeps a unit that its heading sets apart from the start's."""
        own = time_heading(name or "").unit
        unit = own if own not in (None, start_unit) else mapping.unit
        if (unit == "frames") != (mapping.unit == "frames") and not rate:
            raise Ambiguous(f"of {mapping.start} and {name}, only one counts frames", "end")
        per_second = (rate or 1) if unit == "frames" else PER_SECOND.get(unit or "", 1)
        marks = "" if unit in ("frames", "milliseconds", "microseconds") else table.decimal_marks
        seconds = time_reader(written, marks, decimal=mapping.decimal, per_second=per_second, rate=rate)
        readers: dict[str | None, Callable[[str, str], float]] = {
            "mm:ss": lambda cell, where: seconds(cell, where) / 60,
            "mm.ss": lambda cell, where: seconds(_with_colon(cell), where),
            "hours": lambda cell, where: seconds(cell + ":00" * (cell.count(":") == 1), where),
        }
        return readers.get(unit, seconds)

    start_of, end_of, duration_of = map(reader, names)
    zero = frame * (mapping.first_frame or 0) if mapping.unit == "frames" else 0
    extra = frame if mapping.unit == "frames" and mapping.end_frame == "included" else 0

    def span(cells: list[str], where: str) -> tuple[float, float]:
        start = end = start_of(start_cell(cells), where) - zero
        if cell := end_cell(cells):
            end = end_of(cell, where) - zero + extra
        elif cell := duration_cell(cells):
            end = round(start + duration_of(cell, where), 9)
        if end < start:
            raise Unreadable(f"{where} ends at {end:g}, before it starts at {start:g}")
        return start, end

    return span


def _with_colon(cell: str) -> str:
    """1:30 for 1.30, and for the 1.3 that a spreadsheet makes of it."""
    found = _MINUTES_DOT_SECONDS.fullmatch(cell)
    return f"{found[1]}:{found[2] or '':0<2}.{found[3] or 0}" if found else cell


def _runs(samples: list[Entry], mapping: TableMapping) -> Iterator[Entry]:
    """A row lasts until the next, or, for samples, no longer than their usual step. Equal neighbours are one action."""
    timelines: dict[tuple[object, ...], list[Entry]] = defaultdict(list)
    for entry in samples:
        timelines[entry.row.media, entry.row.track].append(entry)
    for own in timelines.values():
        times = sorted({entry.row.start for entry in own})
        steps = [later - earlier for earlier, later in pairwise(times)]
        step = math.inf if mapping.rows == "changes" else median(steps or [0])
        ends = {a: b if b - a < _GAP * step else round(a + step, 9) for a, b in pairwise([*times, math.inf])}
        latest: dict[tuple[object, ...], Row] = {}
        for entry in sorted((entry for entry in own if entry.row.label), key=lambda entry: entry.row.start):
            row, key = entry.row, (entry.row.label, *entry.row.modifiers.items())
            if key in latest and latest[key].end >= row.start:
                latest[key].end = ends[row.start]
            else:
                latest[key] = replace(row, end=ends[row.start])
                yield entry._replace(row=latest[key])
