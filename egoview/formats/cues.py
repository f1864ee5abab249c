"""What WebVTT and SRT share: blocks of text under a line of times."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from egoview.formats.loading import split_lines
from egoview.formats.model import Unreadable
from egoview.formats.values import clock_seconds, milliseconds
from egoview.labels import Span

JOINER = "\u2060"
"""An invisible character, which keeps a player from taking a label's text for structure."""

_BLANK_LINE = re.compile(rf"^(?=(?:[^\S\n]|{JOINER})*$)", re.MULTILINE)
_FILLED_LINE = re.compile(rf"^{JOINER}(?=(?:[^\S\n]|{JOINER})*$)", re.MULTILINE)


@dataclass(frozen=True)
class Cue:
    where: str
    name: str
    start: float
    end: float
    text: str


def dump_cue(name: str, span: Span, text: str, decimal_mark: str) -> str:
    times = " --> ".join(_clock(time, decimal_mark) for time in span)
    text = _BLANK_LINE.sub(JOINER, "\n".join(split_lines(text)))
    return f"{name}\n{times}\n{text}\n\n"


def _clock(time: float, decimal_mark: str) -> str:
    seconds, fraction = divmod(milliseconds(time), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{fraction:03}"


def read_cues(text: str, skipped: tuple[str, ...] = ()) -> Iterator[Cue]:
    """Blocks with no times that start with one of the `skipped` words are not cues."""
    for number, lines in _blocks(split_lines(text)):
        at = next((place for place, line in enumerate(lines) if "-->" in line), None)
        if at is None and lines[0].split()[0] in skipped:
            continue
        if at is None:
            raise Unreadable(f"the block at line {number} has no line of times, such as 00:00:01.000 --> 00:00:02.500")
        where = f"line {number + at}"
        before, _, after = lines[at].partition("-->")
        start, end = clock_seconds(before.strip()), clock_seconds("".join(after.split()[:1]))
        if start is None or end is None:
            raise Unreadable(f"{where} has {lines[at]!r:.60} where a start and an end belong")
        yield Cue(where, lines[at - 1] if at else "", start, end, _FILLED_LINE.sub("", "\n".join(lines[at + 1 :])))


def _blocks(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each block with the number of its first line. A second line of times starts one too, with its counter."""
    block: list[str] = []
    timed = False
    for number, line in enumerate([*lines, ""], 1):
        if not line.strip() or (timed and "-->" in line):
            counter = [block.pop()] if line.strip() and block[-1].strip().isdigit() else []
            if block:
                yield number - len(block) - len(counter), block
            block, timed = counter, False
        if line.strip():
            block.append(line)
            timed = timed or "-->" in line
