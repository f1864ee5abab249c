"""A scheme as a file of its own: a sheet with a row for each label and each modifier, or a plain list of labels."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from egoview.errors import InputError
from egoview.formats import xlsx
from egoview.formats.folders import Exporter
from egoview.formats.loading import decoded, load_bytes, reading, split_lines
from egoview.formats.model import Unreadable
from egoview.formats.schemes import merged_modifiers
from egoview.formats.table import Table, dump_table, heading
from egoview.formats.tables.columns import LABELS
from egoview.formats.tables.finding import split_records, table_in_sheet, table_in_text, within_limit
from egoview.formats.values import as_class
from egoview.labels import LabelClass, Modifier, Track

MAX_CLASSES = 10_000
_NAMES = ("label", "labels", "label name", "class name", "behavior code", "behaviour code", "name", *LABELS)
_COLUMNS = {
    "kind": ("kind", "behavior type", "behaviour type", "type"),
    "key": ("key", "shortcut", "hotkey"),
    "colour": ("colour", "color"),
    "definition": ("definition", "description", "meaning", "explanation", "definitions", "notes", "comment"),
    "values": ("values",),
    "asked of": ("asked of",),
}
"""Each with the headings that it may have."""
_HEADER = ("label", *_COLUMNS)
_FURTHER = {name for names in _COLUMNS.values() for name in names} | {"id", "index", "no", "number", "class id"}
_DEFINES = re.compile(r"\b(d[eé]fini[tczç]\w+|descri[pçz]\w+|beschreibung|bedeutung|omschrijving|meaning|means)\b")
_NUMBERED = re.compile(r"(\d{1,6})(?:[.:,)][ \t]*(?!\d)|[ \t]+)([^\t]+)")
_NO_LABEL = "(none)"


def write_scheme(track: Track, path: Path) -> None:
    rows: list[tuple[str, ...]] = [
        (own.name, own.kind, own.key, own.colour, own.definition, "", "") for own in track.classes
    ]
    for modifier in track.modifiers:
        asked = "" if modifier.labels is None else _joined(modifier.labels) or _NO_LABEL
        rows.append((modifier.name, "modifier", "", "", "", _joined(modifier.values), asked))
    if path.suffix.lower() == ".xlsx":
        data = xlsx.dump_workbook("scheme", _HEADER, rows)
    elif path.suffix.lower() == ".csv":
        data = dump_table(_HEADER, rows).encode(errors="replace")
    else:
        raise InputError(f"A scheme is saved as .xlsx or .csv, and {path.name} is neither.")
    Exporter().write_file(path, data)


def read_scheme(path: Path) -> Track:
    with reading(path):
        table = _table_of(load_bytes(path), sheet=path.suffix.lower() in (".csv", ".tsv"))
        if len(table.records) > MAX_CLASSES:
            raise Unreadable(f"it lists more than {MAX_CLASSES:,} labels, which is the limit")
        if table.problems:
            raise Unreadable(table.problems[0])
        scheme = _from_table(table)
        if not (scheme.classes or scheme.modifiers):
            raise Unreadable("it lists no labels")
    return scheme


def _table_of(data: bytes, *, sheet: bool) -> Table:
    """Without a header, a row is a label and its definition. In plain text, only a tab divides the two."""
    problems: list[str] = []
    if data.startswith(xlsx.SIGNATURE):
        sheets, sheet = [rows for rows in xlsx.sheets(data).values() if rows], True
        table = next(filter(None, (table_in_sheet(rows, _is_header, timed=False) for rows in sheets)), None)
        records = next(iter(sheets), [])
    else:
        text = decoded(data)
        if "\0" in text or text.lstrip().startswith(("<?xml", '{"', "{\n")):
            raise Unreadable("it is neither a sheet nor a list of labels. To take a label file's scheme, import it")
        table, lines = table_in_text(text, _is_header, timed=False), split_lines(text)
        records = [(f"line {number}", line.strip().split("\t", 1)) for number, line in enumerate(lines, 1)]
        if sheet and not table:
            splits = {d: list(split_records(lines[:200], d, [])) for d in "\t;,"}
            delimiter = max(splits, key=lambda d: sum(len(cells) > 1 for _, cells in splits[d]))
            records = list(split_records([f"{line}\n" for line in lines], delimiter, problems))
    if table:
        return table
    records = within_limit(records)
    if sheet and records and list(filter(None, map(heading, records[0][1]))) in ([name] for name in _NAMES):
        del records[0]
    rows = [[cell.strip() for cell in cells if cell.strip()] for _, cells in records]
    if rows and len(set(map(heading, rows[0])) & _FURTHER) > 1:
        raise Unreadable('its header has no column called "label"')
    rows = _without_numbers(rows)
    listed = [(where, [*cells, ""][:2]) for (where, _), cells in zip(records, rows, strict=True)]
    return Table(["label", "definition"], listed, problems=problems)


def _without_numbers(rows: list[list[str]]) -> list[list[str]]:
    """Data sets number their labels upwards, before or after them.

    A 1 with one cell after it, though, is more likely a label with its definition.
    """
    split = [[*found.groups(), *row[1:]] if (found := _NUMBERED.fullmatch(row[0])) else row for row in rows]
    if len(rows) < 2 or min(map(len, split)) < 2:
        return rows
    for place in (0, -1):
        numbers = [int(row[place]) for row in split if row[place].isdecimal() and len(row[place]) < 7]
        highest_first = 0 if place == 0 and max(map(len, rows)) == 2 else 1
        if (
            len(numbers) == len(rows)
            and numbers == sorted(numbers)
            and numbers[0] <= highest_first
            and numbers[0] < numbers[-1]
        ):
            return [row[:-1] if place else row[1:] for row in split]
    return rows


def _is_header(cells: list[str]) -> bool:
    """Whether it has two usual headings, or among short ones that of the definitions or the ids."""
    headings = set(map(heading, cells)) - {""}
    if not headings.isdisjoint(_NAMES) and len(headings & {*_NAMES, *_FURTHER}) > 1:
        return True
    telling = any(own in ("id", "class id") or _DEFINES.search(own) for own in headings)
    short = all(len(own.split()) <= (3 if headings & {*_NAMES} else 1) or own in _FURTHER for own in headings)
    return len(headings) > 1 and telling and short


def _label_column(table: Table) -> Callable[[list[str]], str]:
    """The one with the likeliest heading, or else the first that is nothing else."""
    keys = table.getter("key")
    # EPIC-KITCHENS calls its labels keys, and groups them in categories.
    worded = table.records and all(len(keys(cells)) > 1 for _, cells in table.records)
    others = (own for own in table.headings if own and own not in _FURTHER and not _DEFINES.search(own))
    likely = [own for own in _NAMES if own in table.headings and not (worded and own == "category")]
    if not (name := next(iter([*likely, *["key"] * bool(worded), *others]), "")):
        raise Unreadable('its header has no column called "label"')
    return table.getter(name)


def _from_table(table: Table) -> Track:
    name = _label_column(table)
    defining = (*_COLUMNS["definition"], *filter(_DEFINES.search, table.headings))
    columns = _COLUMNS | {"definition": defining}
    kind, key, colour, definition, values, asked = (table.getter(*names) for names in columns.values())
    classes: dict[str, LabelClass] = {}
    modifiers = []
    for where, cells in table.records:
        word = next(iter(heading(kind(cells)).split()), "")
        if word not in ("", "state", "point", "modifier") and "kind" in table.headings:
            raise Unreadable(f"{where} has the kind {kind(cells)!r:.60}, which is not state, point or modifier")
        if word and not name(cells):
            raise Unreadable(f"{where} has a kind, but no name")
        if word == "modifier":
            labels = () if asked(cells) == _NO_LABEL else _split(asked(cells)) or None
            modifiers.append(Modifier(name(cells), _split(values(cells)), labels))
        elif name(cells):
            shade = f"#{colour(cells).removeprefix('#')}"
            classes.setdefault(name(cells), as_class(name(cells), shade, key(cells), definition(cells), word))
    return Track("", tuple(classes.values()), modifiers=merged_modifiers(modifiers))


def _joined(items: Iterable[str]) -> str:
    return "; ".join('"{}"'.format(item.replace('"', '""')) if set(item) & set(';"\r\n') else item for item in items)


def _split(cell: str) -> tuple[str, ...]:
    rows = csv.reader(io.StringIO(cell, newline=""), delimiter=";", skipinitialspace=True)
    return tuple(dict.fromkeys(item.strip() for row in rows for item in row if item.strip()))
