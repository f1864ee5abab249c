"""EPIC-KITCHENS-100 annotations. Their frame columns assume a rate that many videos lack, so the timestamps count."""

from egoview.formats.model import LabelFile, Row
from egoview.formats.table import Table

_USED = ("video id", "start timestamp", "stop timestamp", "narration")
_ROUNDING = 0.005


def is_header(headings: set[str]) -> bool:
    return headings.issuperset(_USED)


def read(table: Table) -> LabelFile:
    video, start, stop, narration = map(table.getter, _USED)
    seconds = table.time_reader(start, stop)
    others = table.other_columns(_USED)
    found = LabelFile("epic")
    for where, cells in table.records:
        span = seconds(start(cells), where), seconds(stop(cells), where)
        attributes = {name: cells[column] for column, name in others.items() if cells[column]}
        found.add(Row(where, *span, narration(cells), (video(cells),), attributes=attributes, rounding=_ROUNDING))
    return found
