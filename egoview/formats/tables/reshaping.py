"""Home-made layouts in which one column is not one thing, and their plain equivalents."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from egoview.formats.table import Table
from egoview.formats.tables.columns import Columns, event_kind, time_heading
from egoview.formats.times import PER_SECOND, is_time

_RANGE = re.compile(r"(\d[\d:.,]*) ?(?:-{1,2}>?|\u2013|\u2014|to) ?(\d[\d:.,]*)")
_JOINER = re.compile(r"[ _:-]+")
_PARTS = {("hours", "minutes"): 60, ("minutes", "seconds"): 60, ("seconds", "milliseconds"): 1000}
_PART = re.compile(r"\d{0,9}(?:[.,]\d{1,9})?")


def plain(table: Table) -> Table:
    for step in (_joined_parts, _joined_fractions, _split_ranges, _split_events):
        table = step(Columns(table, lambda _: False))
    return table


def titled_videos(table: Table, start: str, is_video: Callable[[str], bool]) -> Iterator[str | None]:
    """For each row, the video that the latest title names, above the table or within it. None for such a title."""
    place = table.names.index(start)
    above = {cell.strip() for cells in table.above for cell in cells if _names_video(cell, is_video)}
    video = above.pop() if len(above) == 1 else ""
    for _, cells in table.records:
        titled = not cells[place][:1].isdigit() or not is_time(cells[place].strip())
        if titled and (named := [cell.strip() for cell in cells if _names_video(cell, is_video)]):
            video = named[0]
            yield None
        else:
            yield video


def _names_video(cell: str, is_video: Callable[[str], bool]) -> bool:
    return bool(cell.strip()) and not is_time(cell.strip()) and is_video(cell.strip())


def _joined_parts(columns: Columns) -> Table:
    """Columns such as "start min" and "start sec" are one time, unless the second restates the first."""
    runs: list[list[str]] = []
    for first, second in pairwise(columns.names):
        one, other = time_heading(first), time_heading(second)
        base = _PARTS.get((one.unit or "", other.unit or ""))
        if base and one.role and one.role == other.role and _are_parts(columns, first, second, base):
            runs.append([*(runs.pop() if runs and runs[-1][-1] == first else [first]), second])
    table = columns.table
    for run in runs:
        scales = [PER_SECOND[time_heading(name).unit or ""] for name in run]
        times = [
            [f"{sum(_number(cell) / scale for cell, scale in zip(cells, scales, strict=True)):.6f}" * any(cells)]
            for cells in zip(*map(columns.cells, run), strict=True)
        ]
        table = _replaced(table, run, [f"{time_heading(run[0]).role} (s)"], times)
    return table


def _joined_fractions(columns: Columns) -> Table:
    """The Observer can write a time as whole seconds, under "hms", with its milliseconds beside it, under "f"."""
    table, headings = columns.table, columns.headings
    for whole, part in pairwise(columns.names):
        stem = headings[whole].removesuffix(" hms")
        if (headings[whole], headings[part]) == (
            f"{stem} hms",
            f"{stem} f",
        ) and f"{stem} hmsf" not in headings.values():
            pairs = zip(columns.cells(whole), columns.cells(part), strict=True)
            table = _replaced(
                table, [whole, part], [f"{whole}f"], [[time and f"{time}.{ms:0>3}"] for time, ms in pairs]
            )
    return table


def _are_parts(columns: Columns, first: str, second: str, base: int) -> bool:
    pairs = zip(columns.cells(first), columns.cells(second), strict=True)
    return all(
        _PART.fullmatch(large) and _PART.fullmatch(small) and _number(large).is_integer() and _number(small) < base
        for large, small in pairs
    )


def _number(cell: str) -> float:
    return float(cell.replace(",", ".") or 0)


def _split_ranges(columns: Columns) -> Table:
    """A column of times such as 0:12-0:15 is a start and an end."""
    for name in columns.names:
        if time_heading(name).role == "time" and columns.mostly(name, _RANGE.fullmatch):
            ends = [list(m.groups()) if (m := _RANGE.fullmatch(cell)) else [cell, ""] for cell in columns.cells(name)]
            return _replaced(columns.table, [name], [f"start {name}", f"end {name}"], ends)
    return columns.table


def _split_events(columns: Columns) -> Table:
    """Beside a single time, labels such as stir_start and stir_end are a label and an event."""
    possible = len(columns.times) == 1 and not any(columns.mostly(name, event_kind) for name in columns.texts)
    for name in columns.texts if possible else ():
        if columns.mostly(name, lambda cell: _label_and_event(cell)[1] != "POINT"):
            pairs = [list(_label_and_event(cell)) for cell in columns.cells(name)]
            started, stopped = ({label for label, own in pairs if own == kind} for kind in ("START", "STOP"))
            if 2 * len(started & stopped) > len(started | stopped):
                return _replaced(columns.table, [name], [name, "start or stop"], pairs)
    return columns.table


def _label_and_event(cell: str) -> tuple[str, str]:
    if joints := list(_JOINER.finditer(cell)):
        first, last = joints[0], joints[-1]
        for label, word in ((cell[: last.start()], cell[last.end() :]), (cell[first.end() :], cell[: first.start()])):
            if word.isalpha() and (kind := event_kind(word)) in ("START", "STOP"):
                return label, kind
    return cell, "POINT"


def _replaced(table: Table, old: list[str], new: list[str], rows: list[list[str]]) -> Table:
    """With new columns, whose cells are `rows`, in place of neighbouring old ones."""
    first = table.names.index(old[0])
    after = first + len(old)
    records = [
        (where, [*cells[:first], *own, *cells[after:]]) for (where, cells), own in zip(table.records, rows, strict=True)
    ]
    return replace(table, header=[*table.header[:first], *new, *table.header[after:]], records=records)
