"""A row per action: writing our own CSV. `tables` reads it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from egoview.formats.details import FIELD, detail_columns
from egoview.formats.drafts import dump_checksum
from egoview.formats.model import LabelSet
from egoview.formats.table import dump_table
from egoview.formats.values import dump_fingerprint

_FIRST = ("video", "start", "end", "label", "source", "track")
_FURTHER = ("coder", "edited", "confidence", "note", "segment_id", "duration", "status")
_FINGERPRINT = "fingerprint"
_MODIFIER_COLUMNS = "modifier_columns"
"""Says which columns are modifiers and not attributes, so that the columns may be put in any order."""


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
