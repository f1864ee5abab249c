"""A scheme as a file of its own: a sheet with a row for each label and each modifier, or a plain list of labels."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from egoview.errors import InputError
from egoview.formats import xlsx
from egoview.formats.folders import Exporter
from egoview.formats.loading import decoded, load_bytes, reading, split_lines
from egoview.formats.model import Unreadable
from egoview.formats.table import Table, dump_table, find_table
from egoview.formats.values import as_class
from egoview.labels import LabelClass, Modifier, Track

MAX_CLASSES = 10_000
_HEADER = ("label", "kind", "key", "colour", "definition", "values", "asked of")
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
        data = load_bytes(path)
        if data.startswith(xlsx.SIGNATURE):
            table = next(iter(xlsx.find_tables(data, _is_header).values()), None)
            scheme = _from_table(table) if table else Track("")
        elif table := find_table(text := decoded(data), _is_header):
            scheme = _from_table(table)
        else:
            lines = (line.strip().partition("\t") for line in split_lines(text))
            listed: dict[str, str] = {}
            for name, _, rest in lines:
                listed.setdefault(name.strip(), rest.strip())
            scheme = Track("", tuple(LabelClass(name, definition=listed[name]) for name in listed if name))
        if len(scheme.classes) > MAX_CLASSES:
            raise Unreadable(f"it lists more than {MAX_CLASSES:,} labels, which is the limit")
        if not (scheme.classes or scheme.modifiers):
            raise Unreadable("it lists no labels")
    return scheme


def _is_header(headings: set[str]) -> bool:
    return "label" in headings and not headings.isdisjoint(_HEADER[1:])


def _from_table(table: Table) -> Track:
    name, kind, key, colour, definition, values, asked = map(table.getter, _HEADER)
    classes, modifiers = [], []
    for _, cells in table.records:
        if kind(cells).lower() == "modifier":
            labels = () if asked(cells) == _NO_LABEL else _split(asked(cells)) or None
            modifiers.append(Modifier(name(cells), _split(values(cells)), labels))
        elif name(cells):
            classes.append(as_class(name(cells), colour(cells), key(cells), definition(cells), kind(cells).lower()))
    return Track("", tuple(classes), modifiers=tuple(modifiers))


def _joined(items: Iterable[str]) -> str:
    return "; ".join('"{}"'.format(item.replace('"', '""')) if set(item) & set(';"\r\n') else item for item in items)


def _split(cell: str) -> tuple[str, ...]:
    rows = csv.reader(io.StringIO(cell, newline=""), delimiter=";", skipinitialspace=True)
    return tuple(dict.fromkeys(item.strip() for row in rows for item in row if item.strip()))
