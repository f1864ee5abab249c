"""Marking a draft in an export, and telling on import whether it was corrected in the other tool.

A draft is written with a checksum of its label, edges, note and modifiers. A row that no longer matches was edited.
"""

import json
import re
import zlib
from typing import get_args

from egoview.formats.model import LabelFile, Row
from egoview.formats.values import GUESSES, SOURCES, as_source, milliseconds
from egoview.labels import Segment, Status

STATUSES: tuple[Status, ...] = get_args(Status)
# The letter keeps a spreadsheet from reading the digits as a number.
CHECKSUM = re.compile(r"c[0-9a-f]{8}")

_MARK = re.compile(rf"\n?\[((?i:{'|'.join(STATUSES)})): ({'|'.join(SOURCES)})(?: ({CHECKSUM.pattern}))?\]")
_SPACING = re.compile(r"[\s\x00-\x1f\ufffd-\uffff]+")


def dump_checksum(segment: Segment) -> str:
    """Empty for a checked action, which stays checked whatever is done to it."""
    return "" if segment.checked else _checksum(segment)


def dump_mark(segment: Segment) -> str:
    """Status, source and checksum for a format that has only free text, such as "[draft: suggested c1a2b3c4d]"."""
    words = f"{segment.status}: {segment.source} {dump_checksum(segment)}"
    return f"[{words.strip()}]" if segment.source in GUESSES else ""


def take_mark(row: Row, text: str) -> str:
    """Give the row the mark that is in `text`, if any, and return the rest of the text."""
    if mark := _MARK.search(text):
        row.status, row.source, row.checksum = mark[1], as_source(mark[2]), mark[3] or ""
    return _MARK.sub("", text)


def settle_statuses(found: LabelFile) -> None:
    """Leave a draft as a draft only if nobody has edited it or called it checked."""
    for row in found.rows:
        status = row.status.strip().lower()
        if not row.checksum:
            row.confirmed = status == "checked" and row.source in GUESSES
        elif status == "checked" or row.checksum != _checksum(row):
            row.source, row.checksum, row.confidence, row.edited = "imported", "", None, ""
        elif row.source not in GUESSES:
            row.source = "suggested"
        if status and status not in STATUSES:
            found.remarks.append(f"{row.where} has the status {row.status!r:.60}, which is neither checked nor draft")


def _checksum(row: Segment | Row) -> str:
    """Blind to what tools change unasked: spacing, line ends, control characters, and rounding to 0.01 s."""
    hundredths = [(milliseconds(time) + 5) // 10 for time in (row.start, row.end)]
    texts = [row.label, row.note, *(text for pair in sorted(row.modifiers.items()) for text in pair)]
    content = json.dumps([hundredths, [_SPACING.sub(" ", text).strip() for text in texts]])
    return f"c{zlib.crc32(content.encode()):08x}"
