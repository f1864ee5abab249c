"""Getting at a file's text, JSON or XML, within limits."""

import gzip
import json
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast
from xml.etree import ElementTree

import charset_normalizer
import numpy as np

from egoview.errors import FormatError
from egoview.formats.model import Ambiguous, MappingNeeded, Unreadable

MAX_BYTES = 128 * 2**20
MAX_NESTING = 100
_MAX_ELEMENTS = 2_500_000
TOO_LARGE = f"it is larger than {MAX_BYTES >> 20} MB, which is the limit for a label file"
UNKNOWN = "it is in no label format that egoview reads. Save a spreadsheet as .xlsx or CSV"
WINDOWS = "cp1252"
_TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep, which is the limit"
_ALL_BUT_BRACKETS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++)++', re.DOTALL)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever is wrong with the file into a FormatError that names it."""
    try:
        yield
    except Ambiguous as error:
        raise MappingNeeded(f"{path} needs a choice: {error}.", error.choice, error.example) from error
    except Unreadable as error:
        raise FormatError(f"{path} cannot be read: {error}.") from error
    except OSError as error:
        raise FormatError(f"{path} cannot be read: {error.strerror or error}.") from error
    except KeyError as error:
        raise FormatError(f"{path} cannot be read: the entry {error} is missing from it.") from error
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise FormatError(f"{path} cannot be read: a part of it is not as its format requires ({error}).") from error


def load_text(path: Path) -> str:
    return decoded(load_bytes(path))


def load_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    if not path.is_file():
        raise Unreadable("it is not a file")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (EOFError, zlib.error) as error:
        raise Unreadable("its compressed data is damaged") from error
    if len(data) > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    return data


def decoded(data: bytes, encoding: str | None = None) -> str:
    return text_and_encoding(data, encoding)[0]


def text_and_encoding(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """A few labels are too little to tell code pages apart, so the only one tried unasked is `WINDOWS`."""
    tried = [encoding] if encoding else ["utf_8", "utf_16", WINDOWS]
    # The threshold lets any text through, since labels need not look like prose.
    matches = charset_normalizer.from_bytes(data, cp_isolation=tried, threshold=math.inf, enable_fallback=False)
    if (best := min(matches, key=lambda match: match.encoding == WINDOWS, default=None)) is None:
        if b"\0" in data:
            raise Unreadable(UNKNOWN)
        raise Ambiguous(f"its text is not in {encoding or 'Unicode or Western European'}", "encoding", "cp1250")
    return str(best), best.encoding


def split_lines(text: str) -> list[str]:
    """Unlike str.splitlines, this leaves alone the rarer separators, which a label may hold."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def parse_json(text: str) -> Any:
    brackets = np.frombuffer(_ALL_BUT_BRACKETS.sub("", text).encode(), np.uint8)
    steps = np.where(np.isin(brackets, list(b"[{")), np.int8(1), np.int8(-1))
    if steps.cumsum(dtype=np.int32).max(initial=0) > MAX_NESTING:
        raise Unreadable(_TOO_DEEP)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Unreadable(f"its JSON is damaged at line {error.lineno}, column {error.colno}: {error.msg}") from error


def parse_xml(text: str) -> ElementTree.Element:
    # Entities, which can expand without bound or pull in other files, need a document type declaration.
    if "<!DOCTYPE" in text:
        raise Unreadable("it has an XML document type declaration, which no label file needs")
    if text.count("<") > 2 * _MAX_ELEMENTS:
        raise Unreadable(f"it has more than {_MAX_ELEMENTS:,} XML elements, which is the limit")
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser(("start", "end"))
    depth = 0
    try:
        for start in range(0, len(text), 2**20):
            parser.feed(text[start : start + 2**20])
            for event in parser.read_events():
                depth += 1 if event[0] == "start" else -1
                if depth > MAX_NESTING:
                    raise Unreadable(_TOO_DEEP)
        parser.close()
    except ElementTree.ParseError as error:
        raise Unreadable(f"its XML is damaged ({error})") from error
    return cast(ElementTree.Element, event[-1])
