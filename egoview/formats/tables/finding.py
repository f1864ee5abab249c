"""Finding the table in a text or a sheet: its delimiter, its header if it has one, and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from egoview.formats.model import MAX_SEGMENTS, Unreadable
from egoview.formats.table import Record, Table, unguarded
from egoview.formats.times import is_time

IsHeader = Callable[[list[str]], bool]

# A comma comes late, as it may mark decimals in a table that another sign divides.
_DELIMITERS = "\t;|, "
_TIMES_THEN_WORDS = re.compile(r"^ *(\d[\d:.]*)(?: +| *[-\u2013] *)(\d[\d:.]*) +", re.MULTILINE)
"""A line such as "0:12 - 0:15 stir the tea", in which the later spaces divide nothing."""
_HEADER_WITHIN = 200
_MAX_CELLS = 20_000_000


def table_in_text(text: str, is_header: IsHeader, header: int | None = None, *, timed: bool = True) -> Table | None:
    """The table under the first row that passes `is_header`, or else, if it is `timed`, where rows of times begin.

    `header` is the number of the header's line, or 0 for none.
    """
    lines = io.StringIO(text, newline="").readlines()
    first = io.StringIO(text[: csv.field_size_limit()], newline="").readlines()[:_HEADER_WITHIN]
    tops = {delimiter: list(split_records(first, delimiter, [])) for delimiter in _DELIMITERS}
    starts = [(delimiter, _by_headings(tops[delimiter], is_header)) for delimiter in _DELIMITERS.strip(" ")]
    # Of the delimiters that give a header, the right one gives the most columns.
    known = [(len(tops[d][start[0]][1]), d, start) for d, start in starts if start]
    _, delimiter, start = max(known, key=lambda entry: entry[0], default=(0, "", None))
    if not start and timed:
        found = ((d, _by_times(top)) for d, top in tops.items() if d != " " or _is_even(top))
        delimiter, start = next((pair for pair in found if pair[1]), ("", None))
    if not start:
        filled = list(filter(str.strip, first))
        if timed and filled and "\t" not in text and all(map(_TIMES_THEN_WORDS.match, filled)):
            return table_in_text(_TIMES_THEN_WORDS.sub(r"\1\t\2\t", text), is_header, header)
        return None
    top = tops[delimiter]
    index, headed = _chosen(top, header) or start
    line = _number(top[index]) - 1
    problems: list[str] = []
    table = _table(top[:index], split_records(lines, delimiter, problems, line), headed)
    table.preamble, table.delimiter, table.problems = lines[:line], delimiter, problems
    if headed:
        _refuse_long_rows(table)
    return _widened(table)


def table_in_sheet(
    rows: Sequence[Record], is_header: IsHeader, header: int | None = None, *, timed: bool = True
) -> Table | None:
    """The same for rows that are in cells already. Cells beyond the header are in columns without a name."""
    top = rows[:_HEADER_WITHIN]
    if not (start := _by_headings(top, is_header) or (timed and _by_times(top))):
        return None
    index, headed = _chosen(top, header) or start
    return _widened(_table(top[:index], iter(rows[index:]), headed))


def split_records(lines: list[str], delimiter: str, problems: list[str], done: int = 0) -> Iterator[Record]:
    """From line `done` on. A line with a stray quote costs only itself."""
    while done < len(lines):
        skipped = done
        rest = (lines[number] for number in range(skipped, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield f"line {done + 1}", list(map(unguarded, cells)) if "'" in "".join(cells) else cells
                done = skipped + reader.line_num
        except csv.Error as error:
            done += 1
            # ELAN and Audacity put no quotes around a cell, so theirs are part of the text.
            if delimiter == "\t":
                yield f"line {done}", lines[done - 1].rstrip("\r\n").split("\t")
            else:
                problems.append(f"line {done} has a quote that is out of place or never closed ({error})")


def within_limit(rows: Iterable[Record]) -> list[Record]:
    """The rows that hold something."""
    records: list[Record] = []
    width = 1
    for where, cells in rows:
        # Text that was pasted from a chat or a wiki has a line of backticks above and below it.
        if (text := "".join(cells).strip()) and not text.startswith("```"):
            width = max(width, len(cells))
            # An action may take two rows, its start and its stop.
            if len(records) >= (most := min(2 * MAX_SEGMENTS, _MAX_CELLS // width)):
                raise Unreadable(f"it has more than {most:,} rows, which is the limit")
            records.append((where, cells))
    return records


def _number(record: Record) -> int:
    return int(record[0].rpartition(" ")[2])


def _by_headings(top: Sequence[Record], is_header: IsHeader) -> tuple[int, bool] | None:
    """Where the table begins, and whether that row is a header."""
    return next(((index, True) for index, (_, cells) in enumerate(top) if is_header(cells)), None)


def _by_times(top: Sequence[Record]) -> tuple[int, bool] | None:
    """Its rows are those with times in the usual columns, and its header is a row with text in all of those."""
    rows = [(index, [cell.strip() for cell in cells]) for index, (_, cells) in enumerate(top) if "".join(cells).strip()]
    shapes = [frozenset(column for column, cell in enumerate(cells) if is_time(cell)) for _, cells in rows]
    counts = Counter(shape for shape, (_, cells) in zip(shapes, rows, strict=True) if shape and len(cells) > 1)
    if not counts:
        return None
    usual = max(counts, key=lambda shape: (counts[shape], len(shape)))
    first = shapes.index(usual)
    if sum(bool(shape & usual) for shape in shapes[first:]) * 3 < len(shapes) - first:
        return None
    # A title may hold a number, but is shorter than the rows.
    while first and len(shapes[first - 1] & usual) > (len(rows[first - 1][1]) < len(rows[first][1])):
        first -= 1
    above = rows[first - 1][1] if first else []
    headed = sum(map(bool, above)) > 1 and all(column < len(above) and above[column] for column in usual)
    return rows[first - headed][0], headed


def _chosen(top: Sequence[Record], header: int | None) -> tuple[int, bool] | None:
    if not header:
        return None if header is None else (0, False)
    if header not in (numbers := list(map(_number, top))):
        raise Unreadable(f"its row {header} cannot be the header, as it is empty or too far down")
    return numbers.index(header), True


def _is_even(top: Sequence[Record]) -> bool:
    """Spaces divide a table only if they give each row the same three or more cells."""
    widths = {sum(map(bool, cells)) for _, cells in top} - {0}
    return len(widths) == 1 and min(widths) > 2


def _table(above: Sequence[Record], rows: Iterator[Record], headed: bool) -> Table:
    first = list(islice(rows, int(headed)))
    header = first[0][1] if first else []
    records = within_limit(record for record in rows if record[1] != header)
    return Table(header, records, above=[cells for _, cells in above], header_row=_number(first[0]) if first else 0)


def _refuse_long_rows(table: Table) -> None:
    """A delimiter too many has shifted such a row's cells, so its times cannot be trusted."""
    width = len(table.header)
    if all(len(cells) <= width for _, cells in table.records):
        return
    long = {where for where, cells in table.records if "".join(cells[width:]).strip()}
    advice = f"Put quotes around a cell that holds {table.delimiter!r}"
    table.problems += [
        f"{where} has more cells than the header. {advice}" for where, _ in table.records if where in long
    ]
    table.records = [(where, cells[:width]) for where, cells in table.records if where not in long]


def _widened(table: Table) -> Table:
    width = max([1, len(table.header), *(len(cells) for _, cells in table.records)])
    table.header = table.header + [""] * (width - len(table.header))
    if any(len(cells) < width for _, cells in table.records):
        table.records = within_limit((where, cells + [""] * (width - len(cells))) for where, cells in table.records)
    return table
