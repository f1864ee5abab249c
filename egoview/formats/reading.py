"""Telling a label file's format by its content, and reading it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from egoview.errors import FormatError, InputError
from egoview.formats import (
    activitynet,
    boris,
    boris_table,
    eaf,
    epic,
    label_studio,
    mstcn,
    opf,
    plain_csv,
    plain_json,
    srt,
    via,
    vtt,
    xlsx,
)
from egoview.formats.drafts import settle_statuses
from egoview.formats.loading import decoded, load_bytes, parse_json, parse_xml, reading
from egoview.formats.matching import Mention, match_videos, mentions_in
from egoview.formats.model import FrameRateNeeded, LabelFile, Unreadable, VideoIdentity
from egoview.formats.names import file_name, folded, without_suffix
from egoview.formats.schemes import settle_points
from egoview.formats.table import Table, find_table
from egoview.labels import DEFAULT_TRACK, Segment

_JSON_START = re.compile(r'\{\s*["}]|\[\s*[\[\]{"]')
_TABLES = (
    (boris_table.is_header, boris_table.read),
    (epic.is_header, epic.read),
    (via.is_header, via.read_table),
    (plain_csv.is_header, plain_csv.read),
)


def read(path: Path, *, frame_rate: float | None = None) -> LabelFile:
    """`frame_rate` is for files that count frames and do not state it: Label Studio's and MS-TCN's."""
    if frame_rate is not None and not 0.001 <= frame_rate <= 100_000:
        raise InputError(f"A frame rate must be from 0.001 to 100000, not {frame_rate}.")
    with reading(path):
        data = load_bytes(path)
        if data.startswith(xlsx.SIGNATURE):
            found = opf.read(data) if opf.recognises(data) else _read_workbook(data)
        else:
            found = _read_text(decoded(data), path, frame_rate)
        settle_points(found)
        settle_statuses(found)
    return found


def _read_text(text: str, path: Path, frame_rate: float | None) -> LabelFile:
    start = text.lstrip()[:1000]
    suffix = path.suffix.lower()
    if start.startswith("WEBVTT"):
        return vtt.read(text)
    if srt.recognises(start) or (suffix == ".srt" and not start):
        return srt.read(text)
    if not start:
        raise Unreadable("it is empty")
    if start.startswith("<"):
        return eaf.read(parse_xml(text.lstrip()))
    if _JSON_START.match(start) or suffix in (".json", ".boris"):
        return _read_json(text, path, frame_rate)
    if table := find_table(text, _is_header):
        return _read_table(table)
    if suffix in (".csv", ".tsv"):
        raise Unreadable("no line near its top is a header with the columns start, end and label, in seconds")
    if suffix not in (".srt", ".vtt", ".eaf", ".xlsx") and (lines := mstcn.frame_labels(text)):
        return mstcn.read(lines, path, frame_rate)
    raise Unreadable("it is in no label format that egoview knows. A table needs the columns start, end and label")


def _read_workbook(data: bytes) -> LabelFile:
    if not (tables := xlsx.find_tables(data, _is_header)):
        raise Unreadable("no sheet has a header with the columns start, end and label, in seconds, near its top")
    first, *others = tables
    found = _read_table(tables[first])
    found.format = "xlsx" if found.format == "csv" else found.format
    found.remarks += [f"the sheet {name} is left out: only the first with labels, {first}, is read" for name in others]
    return found


def _is_header(headings: set[str]) -> bool:
    return any(is_header(headings) for is_header, _ in _TABLES)


def _read_table(table: Table) -> LabelFile:
    if plain_csv.is_ours(headings := set(table.headings)):
        return plain_csv.read(table)
    return next(reader for is_header, reader in _TABLES if is_header(headings))(table)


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
    `point_events` keeps those that egoview wrote as such. A row that cannot be used is an error.
    """
    found = read(path, frame_rate=frame_rate)
    if found.frames is not None:
        raise FrameRateNeeded(f"{path} has a label per frame and does not say at what rate. Give its frame rate.")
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
