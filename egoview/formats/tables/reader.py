"""From a file's tables to its actions."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from egoview.formats.details import ATTRIBUTE
from egoview.formats.model import Ambiguous, LabelFile
from egoview.formats.table import Table
from egoview.formats.tables.columns import Columns
from egoview.formats.tables.mapping import TableMapping
from egoview.formats.tables.presets import PRESETS, Preset, reshaped
from egoview.formats.tables.proposing import proposed, with_names
from egoview.formats.tables.rows import Entry, entries

_SHOWN_ROWS = 20
_ROUND = re.compile(r"\d+:\d\d:00(\.0+)?")


@dataclass(frozen=True)
class TablePreview:
    """A table's first rows, and how egoview would read it."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    mapping: TableMapping
    """The given choices, and those that egoview proposes."""
    header_row: int
    sheets: tuple[str, ...]
    """Of a workbook, those that hold a table."""
    encoding: str = ""
    """Of a text that is not Unicode."""


def preview(tables: dict[str, Table], given: TableMapping, is_video: Callable[[str], bool]) -> TablePreview:
    table = reshaped(tables[_sheets(tables, given, is_video)[0]])
    try:
        mapping = _mapped(table, given, is_video)[1]
    except Ambiguous:  # A mapping that was made for another table. Reading says which column is missing.
        mapping = TableMapping()
    rows = tuple(tuple(cells) for _, cells in table.records[:_SHOWN_ROWS])
    return TablePreview(tuple(table.names), rows, mapping, table.header_row, tuple(filter(None, tables)))


def read(
    tables: dict[str, Table], given: TableMapping, is_video: Callable[[str], bool], rate: float | None
) -> LabelFile:
    """`tables` are by the name of their sheet, which is empty for a text."""
    found = LabelFile("csv")
    for sheet in (sheets := _sheets(tables, given, is_video)):
        table = reshaped(tables[sheet])
        if len(sheets) > 1:
            table.records = [(f"{where} of {sheet}", cells) for where, cells in table.records]
        preset, mapping = _mapped(table, given, is_video)
        found.mapping = found.mapping or mapping
        found.format = "xlsx" if sheet and preset.format == "csv" else preset.format
        found.problems += [f"{problem}. It is left out" for problem in table.problems]
        # What a tool writes above its table is for its preset to read.
        rows = entries(table, mapping, rate, found, is_video if preset is PRESETS[-1] else None)
        for row in preset.gather(table, rows, found):
            row.attributes = {name.removeprefix(ATTRIBUTE): value for name, value in row.attributes.items()}
            row.media = row.media or ((sheet,) if sheet and is_video(sheet) else ())
            found.add(replace(row, rounding=0.5 / rate) if rate and mapping.unit == "frames" else row)
        units = {None: "unstated", "clock": "clock", "frames": "seconds" if rate else "frames"}
        found.unit = units.get(mapping.unit, "seconds")
        if mapping.unit == "seconds" and not given.unit and _is_round(table, mapping, rows):
            found.unit = "round"
        if mapping.rows == "points" and not given.rows and found.rows:
            found.remarks.append('its rows are point events. If each lasts until the next, set "rows" to "changes"')
    if not given.sheet:
        found.remarks += [
            f'the sheet {name} is left out. To read it, set "sheet"' for name in tables if name not in sheets
        ]
    return found


def _is_round(table: Table, mapping: TableMapping, rows: list[Entry]) -> bool:
    places = [table.names.index(name) for name in (mapping.start, mapping.end) if name]
    return all(_ROUND.fullmatch(entry.cells[place].strip()) for entry in rows for place in places)


def _sheets(tables: dict[str, Table], given: TableMapping, is_video: Callable[[str], bool]) -> list[str]:
    """The chosen one, or those that are called after videos, or else the first."""
    if given.sheet and "" not in tables:
        if given.sheet not in tables:
            raise Ambiguous(f"it has no table on a sheet called {given.sheet!r}, but on {', '.join(tables)}", "sheet")
        return [given.sheet]
    return [name for name in tables if name and is_video(name)] or list(tables)[:1]


def _mapped(table: Table, given: TableMapping, is_video: Callable[[str], bool]) -> tuple[Preset, TableMapping]:
    columns = Columns(table, is_video)
    preset, own = next((preset, own) for preset in PRESETS if (own := preset.mapping(columns)))
    given = with_names(given, columns)
    if given.duration and given.end is None:
        given = replace(given, end="")
    return preset, proposed(given.filled_from(own), columns)
