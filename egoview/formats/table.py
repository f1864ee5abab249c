"""Tables, as spreadsheets save them and as spreadsheets can safely open them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from egoview.formats.model import MAX_SEGMENTS, Unreadable
from egoview.formats.values import as_number, clock_seconds

Record = tuple[str, list[str]]
"""A row's place, such as "line 4", and a cell for each column."""

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 200
_MAX_CELLS = 20_000_000
FORMULA = re.compile(r"'*[\s=+\-@]")
_IN_SECONDS = re.compile(r" (s|secs?|seconds)$")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_PLAIN = re.compile(r"[-+]?(?=[.,]?\d)\d*(?:(?P<mark>[.,])\d*)?(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(
    r"[1-9]\d{0,2}(?P<group>[.,'’ \xa0\u202f])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))(?P<mark>[.,])\d+)?"
)


def heading(cell: str) -> str:
    """A column's name without its case, punctuation or a unit of seconds."""
    return _IN_SECONDS.sub("", " ".join(re.findall(r"[^\W_]+", cell.casefold())))


@dataclass
class Table:
    preamble: list[str]
    """The lines above the header."""
    header: list[str]
    records: list[Record]
    delimiter: str

    @cached_property
    def headings(self) -> list[str]:
        return [heading(cell) for cell in self.header]

    def column(self, *names: str) -> int | None:
        """The place of the first of these headings that the table has."""
        for name in names:
            if self.headings.count(name) > 1:
                raise Unreadable(f'it has two columns called "{name}". Rename one')
            if name in self.headings:
                return self.headings.index(name)
        return None

    def getter(self, *names: str) -> Callable[[list[str]], str]:
        """A function that gives a row's trimmed cell in that column, or nothing if there is no such column."""
        column = self.column(*names)
        return lambda cells: "" if column is None else cells[column].strip()

    def other_columns(self, used: Iterable[str]) -> dict[int, str]:
        skipped = {self.column(name) for name in used}
        return {
            column: name.strip() or f"column {column + 1}"
            for column, name in enumerate(self.header)
            if column not in skipped
        }

    def time_reader(self, *getters: Callable[[list[str]], str]) -> Callable[[str, str], float]:
        """A function from a cell and its place to seconds. The columns' other cells settle what 1,250 means."""
        times = {_bare(getter(cells)) for _, cells in self.records for getter in getters}
        marks = {
            found["mark"]
            for time in times
            if (found := _PLAIN.fullmatch(time) or _GROUPED.fullmatch(time))
            and found["mark"]
            and not _THOUSANDS_OR_DECIMAL.fullmatch(time)
        } or ({".", ","} if self.delimiter == ";" else {"."})

        def seconds(cell: str, where: str) -> float:
            time = _bare(cell)
            if _THOUSANDS_OR_DECIMAL.fullmatch(time) and time[-4] not in marks:
                raise Unreadable(
                    f'{where} has the time {cell}, where "{time[-4]}" could mark decimals or thousands. '
                    "Write all times with a decimal point, and no other mark"
                )
            if _PLAIN.fullmatch(time):
                return as_number(time.replace(",", "."), where)
            if found := _GROUPED.fullmatch(time):
                return as_number(time.replace(found["group"], "").replace(",", "."), where)
            if (clock := clock_seconds(time)) is None:
                raise Unreadable(f"{where} has {cell!r:.60} where a time belongs. Write it as 62.5 or as 1:02.5")
            return clock

        return seconds


def _bare(time: str) -> str:
    return time.removesuffix("s").removesuffix("sec").rstrip()


def find_table(text: str, is_header: Callable[[set[str]], bool]) -> Table | None:
    """The table under the first row whose headings pass `is_header`, whatever its delimiter."""
    lines = list(islice(io.StringIO(text[: csv.field_size_limit()], newline=""), _HEADER_WITHIN))
    for delimiter in _DELIMITERS:
        top = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        above = 0
        for cells in top:
            if is_header({heading(cell) for cell in cells}):
                header = [_unguarded(cell) for cell in cells]
                records = _records(text, delimiter, top.line_num, len(header))
                return Table(lines[:above], header, _filled(records, header), delimiter)
            above = top.line_num
    return None


def table_in(rows: Iterator[Record], is_header: Callable[[set[str]], bool]) -> Table | None:
    """The same for rows that are in cells already. Cells beyond the header are in columns without a name."""
    for _, header in islice(rows, _HEADER_WITHIN):
        if is_header({heading(cell) for cell in header}):
            records = _filled(rows, header)
            width = max([len(header), *(len(cells) for _, cells in records)])
            header += [""] * (width - len(header))
            return Table([], header, _filled(records, header), ",")
    return None


def _records(text: str, delimiter: str, skipped: int, width: int) -> Iterator[Record]:
    lines = islice(io.StringIO(text, newline=""), skipped, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if "".join(cells[width:]).strip():
                raise Unreadable(
                    f"line {line} has more cells than the header. Put quotes around a cell that holds {delimiter!r}"
                )
            yield f"line {line}", [_unguarded(cell) for cell in cells]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(f"line {line} has a quote that is out of place or never closed ({error})") from error


def _filled(rows: Iterable[Record], header: list[str]) -> list[Record]:
    """The rows that hold something and do not repeat the header, each at least as wide as the header."""
    records: list[Record] = []
    width = len(header)
    for where, cells in rows:
        if "".join(cells).strip() and cells != header:
            width = max(width, len(cells))
            # BORIS takes two rows for a segment.
            if len(records) >= (most := min(2 * MAX_SEGMENTS, _MAX_CELLS // width)):
                raise Unreadable(f"it has more than {most:,} rows, which is the limit")
            records.append((where, cells + [""] * (len(header) - len(cells))))
    return records


def dump_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which text that a spreadsheet would run as a formula starts with an apostrophe."""
    text = io.StringIO()
    # Without a byte-order mark, Excel on Windows reads UTF-8 in the system's code page.
    text.write("\ufeff")
    writer = csv.writer(text)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell
