"""What an action has besides its span and label, as a JSON object or as named columns."""

from collections.abc import Iterable
from typing import Any

from egoview.formats.drafts import dump_checksum
from egoview.formats.model import LabelSet, Row
from egoview.formats.table import heading
from egoview.formats.values import as_attributes, as_source, as_text
from egoview.labels import Segment

DETAILS = ("source", "status", "checksum", "note", "modifiers", "attributes")
FIELD, MODIFIER, ATTRIBUTE = "video.", "modifier.", "attribute."


def dump_details(segment: Segment) -> dict[str, Any]:
    state = segment.source, segment.status, dump_checksum(segment)
    return dict(zip(DETAILS, (*state, segment.note, dict(segment.modifiers), dict(segment.attributes)), strict=True))


def read_details(row: Row, entry: Any) -> None:
    row.source = as_source(entry.get("source"))
    row.status, row.checksum, row.note = (as_text(entry.get(key)) for key in ("status", "checksum", "note"))
    row.modifiers = as_attributes(entry.get("modifiers") or {})
    row.attributes |= as_attributes(entry.get("attributes") or {})


def detail_columns(labels: LabelSet, others: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The column of each modifier, and of each attribute: its own name, with a prefix where that is taken."""
    taken = set(map(heading, others))

    def columns(names: Iterable[str], prefix: str) -> dict[str, str]:
        own = {
            name: prefix + name if heading(name) in taken or name.startswith((FIELD, MODIFIER, ATTRIBUTE)) else name
            for name in dict.fromkeys(names)
        }
        taken.update(map(heading, own.values()))
        return own

    return (
        columns((modifier.name for track in labels.tracks for modifier in track.modifiers), MODIFIER),
        columns((name for segment in labels.segments for name in segment.attributes), ATTRIBUTE),
    )
