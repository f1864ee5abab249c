"""Telling a label file's format by its content, and reading it."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from egoview.errors import FormatError, InputError
from egoview.formats import (
    activitynet,
    boris,
    eaf,
    label_studio,
    mstcn,
    opf,
    plain_json,
    srt,
    via,
    vtt,
    xlsx,
)
from egoview.formats.drafts import settle_statuses
from egoview.formats.loading import (
    UNKNOWN,
    WINDOWS,
    load_bytes,
    parse_json,
    parse_xml,
    reading,
    text_and_encoding,
)
from egoview.formats.matching import Mention, match_videos, mentions_in
from egoview.formats.model import FrameRateNeeded, LabelFile, Unreadable, VideoIdentity
from egoview.formats.names import file_name, folded, without_suffix
from egoview.formats.schemes import settle_points
from egoview.formats.table import Table, heading
from egoview.formats.tables import reader
from egoview.formats.tables.columns import is_header
from egoview.formats.tables.finding import table_in_sheet, table_in_text
from egoview.formats.tables.mapping import MappingSource, TableMapping
from egoview.formats.tables.reader import TablePreview
from egoview.formats.videos import looks_like_video
from egoview.labels import DEFAULT_TRACK, Segment

_Content = dict[str, Table] | Callable[[], LabelFile]
"""A file's tables by their sheets, or else the function that reads its format."""
_JSON_START = re.compile(r'\{\s*["}]|\[\s*[\[\]{"]')
_DOCUMENTS = (".json", ".boris", ".srt", ".vtt", ".eaf", ".xlsx", ".opf")


def read(
    path: Path,
    *,
    frame_rate: float | None = None,
    mapping: MappingSource = None,
    is_video: Callable[[str], bool] = looks_like_video,
) -> LabelFile:
    """`frame_rate` is for files that count frames. `mapping` is for tables, in which `is_video` finds the videos."""
    if frame_rate is not None and not 0.001 <= frame_rate <= 100_000:
        raise InputError(f"A frame rate must be from 0.001 to 100000, not {frame_rate}.")
    chosen = TableMapping.of(mapping)
    with reading(path):
        content, encoding = _opened(path, frame_rate, chosen)
        found = reader.read(content, chosen, is_video, frame_rate) if isinstance(content, dict) else content()
        if encoding == WINDOWS and not chosen.encoding:
            found.remarks.append('its text is read as Western European. If letters look wrong, set "encoding"')
        settle_points(found)
        settle_statuses(found)
    return found


def preview(path: Path, mapping: TableMapping, is_video: Callable[[str], bool]) -> TablePreview | None:
    """None if the file is no table, or cannot be read."""
    with suppress(FormatError), reading(path):
        content, encoding = _opened(path, None, mapping)
        if isinstance(content, dict):
            return replace(reader.preview(content, mapping, is_video), encoding=encoding * ("utf" not in encoding))
    return None


def _opened(path: Path, rate: float | None, mapping: TableMapping) -> tuple[_Content, str]:
    """The file's content, and the encoding of its text."""
    data = load_bytes(path)
    if opf.recognises(data):
        return lambda: opf.read(data), ""
    if data.startswith(xlsx.SIGNATURE):
        found = {name: table_in_sheet(rows, is_header, mapping.header) for name, rows in xlsx.sheets(data).items()}
        if not (tables := {name: table for name, table in found.items() if table}):
            raise Unreadable("no sheet has a table with times near its top")
        # A cover sheet with a number or two on it is no match for one with the usual headings.
        return dict(sorted(tables.items(), key=lambda pair: not is_header(pair[1].header))), ""
    text, encoding = text_and_encoding(data, mapping.encoding)
    return _content_of(text, path, rate, mapping), encoding


def _content_of(text: str, path: Path, rate: float | None, mapping: TableMapping) -> _Content:
    start = text.lstrip()[:1000]
    suffix = path.suffix.lower()
    if start.startswith("WEBVTT"):
        return lambda: vtt.read(text)
    if srt.recognises(start) or (suffix == ".srt" and not start):
        return lambda: srt.read(text)
    if not start:
        raise Unreadable("it is empty")
    if start.startswith("<"):
        return lambda: eaf.read(parse_xml(text.lstrip()))
    if _JSON_START.match(start) or suffix in (".json", ".boris"):
        return lambda: _read_json(text, path, rate)
    if "\0" in start:
        raise Unreadable(UNKNOWN)
    if suffix not in (".csv", ".tsv", *_DOCUMENTS) and (lines := mstcn.frame_labels(text)):
        return lambda: mstcn.read(lines, path, rate)
    table = table_in_text(
        text, lambda cells: is_header(cells) or _is_via(cells), mapping.header, timed=suffix not in _DOCUMENTS
    )
    if table is None:
        raise Unreadable("it is in no label format that egoview reads, and has no table with times near its top")
    return (lambda: via.read_table(table)) if _is_via(table.header) else {"": table}


def _is_via(header: list[str]) -> bool:
    """VIA's table holds JSON in its cells, which no mapping can describe."""
    return via.is_header(set(map(heading, header)))


def _read_json(text: str, path: Path, frame_rate: float | None) -> LabelFile:
    document = parse_json(text)
    if isinstance(document, dict | list):
        if label_studio.recognises(document):
            return label_studio.read(document, path, frame_rate)
        for module in (plain_json, boris, via, activitynet):
            if module.recognises(document):
                found: LabelFile = module.read(document)
                return found
    raise Unreadable("it is JSON, but not from egoview, BORIS, VIA 3, Label Studio or ActivityNet")


def read_with_mentions(
    path: Path, frame_rate: float | None = None, *, point_events: bool = True
) -> list[tuple[Segment, Mention]]:
    """A file's segments, not fitted to any footage, each with what the file says about its video.

    The video is the one that the file names, or else the file's own stem. Points stay without length, and
    `point_events` keeps those that the file calls point events. A row that cannot be used is an error.
    """
    found = read(path, frame_rate=frame_rate)
    if found.frames is not None or found.unit == "frames":
        raise FrameRateNeeded(f"{path} counts frames and does not say at what rate. Give its frame rate.")
    if found.unit == "clock":
        raise FormatError(f"{path} has times of day, which need the footage. Import it into a project.")
    if found.problems:
        raise FormatError(f"{path} cannot be used as it is: {found.problems[0]}.")
    return [
        (row.placed(mention.name or path.stem, row.track or DEFAULT_TRACK, row.start, row.end), mention)
        for row, mention in zip(found.rows, mentions_in(found, path), strict=True)
        if point_events or not row.point
    ]


def read_truth(folder: Path, videos: Iterable[str | VideoIdentity]) -> list[Segment]:
    """The segments of NAME.csv for each video that has one in `folder`, under the video's full name."""
    with reading(folder):
        files = {folded(file.stem): file for file in folder.iterdir() if file.suffix.lower() == ".csv"}
    owners: dict[Path, str] = {}
    given = (VideoIdentity(video, (Path(video),)) if isinstance(video, str) else video for video in videos)
    known = {video.name: video for video in given}
    for video in known:
        # A video called day2/tea.mp4 may have tea.mp4.csv, day2_tea.csv or tea.csv.
        names = video, without_suffix(video), without_suffix(video.rpartition("/")[2])
        file = next((files[key] for name in names if (key := folded(file_name(name))) in files), None)
        if file in owners:
            raise FormatError(f"{file} could be the truth of {owners[file]} or of {video}. Give each its own file.")
        if file:
            owners[file] = video
    if not owners:
        raise FormatError(f"{folder} has no CSV file named after one of the videos, such as tea.csv for tea.mp4.")
    segments = []
    for file, video in owners.items():
        pairs = read_with_mentions(file, point_events=False)
        own = [segment for segment, _ in pairs]
        if len({(segment.video, segment.track) for segment in own}) > 1:
            raise FormatError(f"{file} holds several videos or tracks, and the truth of a video must be one track.")
        if pairs:
            _require_about(known[video], pairs[0][1], list(known.values()))
        if point := next((segment for segment in own if segment.start == segment.end), None):
            raise FormatError(f"{file} has no end for {point.label!r} at {point.start:g} s.")
        segments += [replace(segment, video=video) for segment in own]
    return segments


def _require_about(video: VideoIdentity, mention: Mention, videos: list[VideoIdentity]) -> None:
    """A file's name does not make it a video's truth if its content says that it is another's."""
    if not (mention.name or mention.fingerprint):
        return
    (place, doubt), alone = (match_videos([mention], among)[mention] for among in (videos, [video]))
    if place and place.video is not video and mention.name:
        doubt = f"is {place.video.name}"
    elif place or alone.place or not alone.doubt:
        return
    raise FormatError(
        f"{mention.file} is named after {video.name}, but is about {mention.name or 'a video'}, which {doubt}. "
        "If it is the right file, delete its video and fingerprint columns."
    )
