"""The columns that egoview adds to a table, which a home-made one may have too."""

import re

from egoview.formats.details import MODIFIER
from egoview.formats.drafts import CHECKSUM, STATUSES
from egoview.formats.events import paired
from egoview.formats.model import LabelFile, Row
from egoview.formats.table import Table
from egoview.formats.tables.columns import Columns
from egoview.formats.tables.mapping import TableMapping
from egoview.formats.tables.rows import Entry
from egoview.formats.values import SOURCES, as_confidence, as_fingerprint, as_source


def plain_mapping(columns: Columns) -> TableMapping:
    return TableMapping(ignore=tuple(columns.called("segment id")) or None)


def plain_rows(table: Table, entries: list[Entry], found: LabelFile) -> list[Row]:
    """Such a column stays an attribute if it does not hold what egoview would write."""
    names = dict(zip(reversed(table.headings), reversed(table.names), strict=True))
    source, confidence, fingerprint, edited = (
        names.get(own, "") for own in ("source", "confidence", "fingerprint", "edited")
    )
    for _, row, _ in entries:
        row.edited = row.attributes.pop(edited, "").strip()
        if row.attributes.get(source, "").strip().lower() in SOURCES:
            row.source = as_source(row.attributes.pop(source).strip().lower())
        if (number := as_confidence(row.attributes.get(confidence, "").replace(",", "."))) is not None:
            row.confidence = number
            del row.attributes[confidence]
        if as_fingerprint(row.attributes.get(fingerprint)):
            row.fingerprint = as_fingerprint(row.attributes.pop(fingerprint))
    return paired(((kind, row) for kind, row, _ in entries), found)


def exported_mapping(columns: Columns) -> TableMapping | None:
    """Anyone's table may have a column called status. Ours has a checksum, or a source and an id, beside it."""

    def values(heading: str) -> set[str]:
        return {cell.lower() for name in columns.called(heading) for cell in columns.cells(name)}

    identified = columns.called("segment id") or any(map(as_fingerprint, values("fingerprint")))
    stated = identified and not values("status").isdisjoint(STATUSES) and not values("source").isdisjoint(SOURCES)
    if not (stated or any(map(CHECKSUM.fullmatch, values("checksum")))):
        return None
    named = {role: columns.called(role)[:1] for role in ("video", "start", "end", "duration", "label")}
    return TableMapping.of(
        {role: names[0] for role, names in named.items() if names}
        | {"unit": "seconds", "modifiers": list(_modifiers(columns.table))}
        | {"ignore": columns.called("segment id", "status", "checksum", "modifier columns")}
    )


def exported_rows(table: Table, entries: list[Entry], found: LabelFile) -> list[Row]:
    status, checksum, modifiers = table.getter("status"), table.getter("checksum"), _modifiers(table)
    for _, row, cells in entries:
        row.status, row.checksum, row.point = status(cells), checksum(cells), row.start == row.end
        row.modifiers = {modifiers.get(name, name): value for name, value in row.modifiers.items()}
    return plain_rows(table, entries, found)


def _modifiers(table: Table) -> dict[str, str]:
    """The modifier of each column that `modifier_columns` lists."""
    listing = table.getter("modifier columns")
    listed = "|".join({listing(cells) for _, cells in table.records})
    found = ((name, re.search(rf"\|({re.escape(name)})\|", f"|{listed}|", re.IGNORECASE)) for name in table.names)
    return {name: match[1].removeprefix(MODIFIER) for name, match in found if match}
