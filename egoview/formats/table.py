"""Tables, as spreadsheets save them and as spreadsheets can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from egoview.formats.model import Unreadable
from egoview.formats.times import time_reader

Record = tuple[str, list[str]]
"""A row's place, such as "line 4", and a cell for each column."""

FORMULA = re.compile(r"'*[\s=+\-@]")
_IN_SECONDS = re.compile(r" (s|secs?|seconds)$")


def heading(cell: str) -> str:
    """A column's name without its case, Unicode form, punctuation or a unit of seconds."""
    return _IN_SECONDS.sub("", " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", cell).casefold())))


@dataclass
class Table:
    header: list[str]
    """Its cells are empty if the table has none."""
    records: list[Record]
    _: KW_ONLY
    header_row: int = 0
    """Its number, or 0 for none."""
    above: list[list[str]] = field(default_factory=list)
    """The rows above the table."""
    preamble: list[str] = field(default_factory=list)
    """The same as lines, if the table is in a text."""
    delimiter: str = ","
    problems: list[str] = field(default_factory=list)
    """About the lines that could not be split into cells."""
    codes: tuple[str, ...] | None = None
    """If it was made from Datavyu's columns, their codes after the first."""

    @cached_property
    def headings(self) -> list[str]:
        return [heading(cell) for cell in self.header]

    @cached_property
    def names(self) -> list[str]:
        """A distinct name for each column."""
        names: dict[str, None] = {}
        for number, cell in enumerate(self.header, 1):
            name = cell.strip() or f"column {number}"
            while name in names:
                name += f" (column {number})"
            names[name] = None
        return list(names)

    @property
    def decimal_marks(self) -> str:
        """Semicolons are the delimiter where commas mark decimals."""
        return ".," if self.delimiter == ";" else "."

    def getter(self, *names: str) -> Callable[[list[str]], str]:
        """A function that gives a row's trimmed cell under the first of these headings that the table has, if any."""
        name = next((name for name in names if name in self.headings), None)
        if name and self.headings.count(name) > 1:
            raise Unreadable(f'it has two columns called "{name}". Rename one')
        return self.getter_at(None if name is None else self.headings.index(name))

    @staticmethod
    def getter_at(column: int | None) -> Callable[[list[str]], str]:
        return lambda cells: "" if column is None else cells[column].strip()

    def time_reader(self, *getters: Callable[[list[str]], str]) -> Callable[[str, str], float]:
        """A function from a cell and its place to seconds. The columns' other cells settle what 1,250 means."""
        return time_reader((getter(cells) for _, cells in self.records for getter in getters), self.decimal_marks)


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


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell
