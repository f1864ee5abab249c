"""Excel workbooks, with the columns of our CSV. openpyxl is slow to load, so it is imported where it is used."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import time, timedelta
from pathlib import Path

from egoview.formats import plain_csv
from egoview.formats.loading import MAX_BYTES, TOO_LARGE
from egoview.formats.model import LabelSet, Unreadable
from egoview.formats.table import FORMULA, Record
from egoview.formats.tables.finding import within_limit

SIGNATURE = b"PK\x03\x04"
# A workbook spells a character that XML cannot hold as _x0007_, so text of that shape needs an escape too.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_COLUMN_WIDTH = 14


def render(labels: LabelSet, path: Path) -> dict[Path, bytes]:
    return {path: dump_workbook("actions", *plain_csv.tabulate(labels))}


def dump_workbook(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """One sheet, in which no text is a formula."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for column in range(1, len(header) + 1):
        sheet.column_dimensions[get_column_letter(column)].width = _COLUMN_WIDTH

    def cell(value: object) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = WriteOnlyCell(sheet, _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
        text.data_type = "s"
        if FORMULA.match(value):
            # Otherwise Excel would make it a formula once the cell is edited.
            text.quotePrefix = True
        return text

    sheet.append(list(map(cell, header)))
    for row in rows:
        sheet.append(list(map(cell, row)))
    book.save(data := io.BytesIO())
    return data.getvalue()


def sheets(data: bytes) -> dict[str, list[Record]]:
    """The filled rows of each sheet, by its name. Formulas give the value that Excel last showed."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    tables = {}
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise Unreadable(TOO_LARGE)
        # openpyxl warns of styles and extensions that it would not save again.
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            for sheet in book.worksheets:
                # Some programs state a wrong size for a sheet, which would cut it short.
                sheet.reset_dimensions()
                rows = enumerate(sheet.iter_rows(values_only=True), 1)
                records = ((f"row {number}", [unescape(_text(cell)) for cell in row]) for number, row in rows)
                tables[sheet.title] = within_limit(records)
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # Damage surfaces as any of the errors of zipfile, zlib, XML and openpyxl.
        raise Unreadable(
            f"it is not an Excel workbook (.xlsx) or a Datavyu project, or is damaged ({error}). "
            "Save other spreadsheets as .xlsx or CSV"
        ) from error
    return tables


def _text(value: object) -> str:
    if isinstance(value, timedelta):
        # As a clock, so that no unit of the column's applies to it.
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        return f"{'-' * (value < timedelta())}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    if isinstance(value, time):
        return value.isoformat()
    return "" if value is None else str(value)
