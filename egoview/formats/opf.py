"""Reading Datavyu's projects: a zip of `db`, which holds the columns, and `project`, which names the videos.

A column is a track, and a cell is an action. A cell has a value for each of its column's codes.
"""

import io
import posixpath
import re
import zipfile
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from egoview.formats.details import ATTRIBUTE, MODIFIER, read_details
from egoview.formats.loading import MAX_BYTES, TOO_LARGE, decoded, parse_json, split_lines
from egoview.formats.model import MAX_SEGMENTS, MILLISECOND, TOO_MANY, LabelFile, Playback, Played, Row, Unreadable
from egoview.formats.schemes import read_schemes
from egoview.formats.values import as_fingerprint, as_number, as_text

OWN_COLUMN = "egoview"
"""A hidden column whose one cell holds JSON, in Base64.

Datavyu would drop a further file in the zip when it saves, and some scripts cut a value at its first comma.
"""
MARKS = ("status", "source", "checksum")
"""The codes that tell a draft."""
MADE_UP_FOLDER = "/egoview/"
"""The start of the paths that egoview writes, which stand for a way from the project to its video."""

_MAX_SETTINGS_BYTES = 2**20
# A zip's first member is enough to know a project by, so that one which is cut short is still called one.
_START = re.compile(rb"PK\x03\x04.{26}(db|project)|(\xef\xbb\xbf)?#[234]\s+.{1,200}\((MATRIX|TEXT|NOMINAL)", re.DOTALL)
_LINE = re.compile(r"(?:[^\\\n]++|\\.?)++", re.DOTALL)
_VALUE = re.compile(r"((?:[^\\,]++|\\.)*+),", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_HEADER = re.compile(r"(.+?) \(([A-Za-z]+)(?:,[^)]*)?\)(?:-(.*))?")
_TIME = r"(\d{1,6}):(\d\d?):(\d\d?):(\d{1,3})"
_CELL = re.compile(rf"{_TIME},{_TIME}(?:,(.*))?", re.DOTALL)
_OFFSET = re.compile(r"^(?:offset|startTime)=(-?\d+)", re.MULTILINE)
_NOTES = ("note", "notes", "comment", "comments")


@dataclass
class _Cell:
    where: str
    onset: int
    """In milliseconds, like the offset."""
    offset: int
    values: dict[str, str]
    """By code, and only those that are filled in."""


@dataclass
class _Column:
    name: str
    codes: list[str]
    """Empty in old files' columns of plain text."""
    cells: list[_Cell] = field(default_factory=list)


def recognises(data: bytes) -> bool:
    """A project, or its `db` alone, as Datavyu saves it under the suffix .csv."""
    try:
        return bool(_member(zipfile.ZipFile(io.BytesIO(data)), "db"))
    except Exception:  # Damage surfaces as any of the errors of zipfile and zlib.
        return bool(_START.match(data))


def read(data: bytes) -> LabelFile:
    text, videos = _unpacked(data) if data.startswith(b"PK") else (decoded(data), [])
    found = LabelFile("opf")
    columns = _columns(text, found)
    own = next((c for c in columns if c.name == OWN_COLUMN and c.cells and "about" in c.cells[0].values), None)
    try:
        ours = parse_json(b64decode(own.cells[0].values["about"]).decode()) if own else {}
    except (ValueError, Unreadable):
        ours = {}
        found.remarks.append(f"the hidden column {OWN_COLUMN} was changed, so the columns and codes keep their names")
    read_schemes(found, ours.get("schemes", ()))
    (video, begins), *others = videos or [("", 0.0)]
    # Each file has a player of its own. In egoview's projects, those are the chapters of one video.
    cameras = (
        Playback(tuple((Played(file, start - begins),) for file, start in videos)) if others and not ours else None
    )
    for column in (column for column in columns if column is not own):
        for row in _rows(column, ours.get("columns", {}).get(column.name), found):
            row.start, row.end = row.start - begins, row.end - begins
            row.media, row.fingerprint = (video,) if video else (), as_fingerprint(ours.get("fingerprint"))
            row.playback = cameras
            found.add(row)
    return found


def _member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo | None:
    """Early versions put the members in a folder."""
    return next((info for info in archive.infolist() if re.split(r"[/\\]", info.filename)[-1] == name), None)


def _unpacked(data: bytes) -> tuple[str, list[tuple[str, float]]]:
    """The columns' text, and each video's path with the second of the project at which it begins."""
    import yaml  # type: ignore[import-untyped]

    def text_of(name: str, limit: int = _MAX_SETTINGS_BYTES) -> str:
        if (info := _member(archive, name)) and info.file_size > limit:
            raise Unreadable(TOO_LARGE if limit == MAX_BYTES else f"its member {name} is larger than 1 MB")
        return decoded(archive.read(info)) if info else ""

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        # The base loader builds only text, lists and mappings, whatever Datavyu's tags say.
        project = yaml.load(text_of("project"), yaml.BaseLoader) or {}
        viewers, videos = project.get("viewerSettings") or [], []
        for viewer in viewers.values() if isinstance(viewers, dict) else viewers:
            stated = _OFFSET.search(text_of(viewer.get("settingsId", "")))
            offset = as_number(stated[1] if stated else viewer.get("offset", 0), "a video's offset")
            if (feed := as_text(viewer["feed"])).startswith(MADE_UP_FOLDER):
                feed = posixpath.relpath(feed, project["origpath"])
            if viewer.get("classifier") != "datavyu.audio":
                videos.append((feed, offset / 1000))
        return text_of("db", MAX_BYTES), videos
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # Damage surfaces as any of the errors of zipfile, zlib and YAML.
        raise Unreadable(f"it is a Datavyu project, but is damaged ({error})") from error


def _columns(text: str, found: LabelFile) -> list[_Column]:
    columns: list[_Column] = []
    for number, match in enumerate(_LINE.finditer("\n".join(split_lines(text)))):
        if number > 2 * MAX_SEGMENTS:
            raise Unreadable(TOO_MANY)
        line = match[0].strip()
        if (cell := _CELL.fullmatch(line)) and columns:
            column = columns[-1]
            onset, offset = _milliseconds(*cell.groups()[:4]), _milliseconds(*cell.groups()[4:8])
            where = f"cell {len(column.cells) + 1} of {column.name}"
            column.cells.append(_Cell(where, onset, offset, _values(cell[9] or "", column.codes)))
        elif header := _HEADER.fullmatch(line):
            codes = [code.rpartition("|")[0] for code in _split(header[3])] if header[3] else []
            columns.append(_Column(_ESCAPE.sub(r"\1", header[1]).strip(), codes))
        elif line and not line.startswith("#"):
            found.leave_out(f"the line {line!r:.60}", "it is neither a column nor a cell")
    return columns


def _milliseconds(hours: str, minutes: str, seconds: str, thousandths: str) -> int:
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(thousandths)


def _split(text: str) -> list[str]:
    return [_ESCAPE.sub(r"\1", value).strip() for value in _VALUE.findall(f"{text} ,")]


def _values(text: str, codes: list[str]) -> dict[str, str]:
    """Datavyu shows a code's name in angle brackets where it has no value, and old versions save that."""
    values = _split(text.removeprefix("(").removesuffix(")")) if codes else [_ESCAPE.sub(r"\1", text).strip()]
    pairs = zip(codes or ["val"], values, strict=False)
    return {code: value for code, value in pairs if value not in ("", f"<{code}>")}


def _rows(column: _Column, ours: Any, found: LabelFile) -> Iterator[Row]:
    """`ours` is what egoview noted of a column that it wrote: its track, and what each code holds."""
    roles = ours["codes"] if ours else _roles(column, found)
    track = as_text(ours["track"]) if ours else column.name
    onsets = {cell.onset for cell in column.cells}
    for cell in column.cells:
        if not (ours or cell.onset or cell.offset):
            found.remarks.append(f"{cell.where} is left out: it has no times")
            continue
        # An offset that was never set is zero. Of two touching cells, the first ends a millisecond before the second.
        end = cell.offset or cell.onset
        end += end > cell.onset and (bool(ours) or end + 1 in onsets)
        values = {as_text(roles.get(code, MODIFIER + code)): value for code, value in cell.values.items()}
        label = values.get("label", "") if "label" in roles.values() else column.name
        row = Row(cell.where, cell.onset / 1000, end / 1000, label, track=track, rounding=2 * MILLISECOND)
        details = {"modifiers": _with_prefix(values, MODIFIER), "attributes": _with_prefix(values, ATTRIBUTE)}
        read_details(row, values | details)
        yield row


def _roles(column: _Column, found: LabelFile) -> dict[str, str]:
    """The label is in the first code that is in use, and is neither a running number nor a comment."""
    roles = {}
    for code in column.codes or ["val"]:
        values = [cell.values[code] for cell in column.cells if code in cell.values]
        if code in MARKS and set(MARKS) <= set(column.codes):
            roles[code] = code
        elif len(column.codes) > 1 and len(set(values)) == len(values) > 1 and all(map(str.isdecimal, values)):
            roles[code] = ATTRIBUTE + code
        elif len(column.codes) > 1 and code.lower() in _NOTES and "note" not in roles.values():
            roles[code] = "note"
        elif values and "label" not in roles.values():
            roles[code] = "label"
            if code != (column.codes or [code])[0]:
                found.remarks.append(f"the column {column.name} takes its labels from the code {code}")
    return roles


def _with_prefix(values: dict[str, str], prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): value for name, value in values.items() if name.startswith(prefix)}
