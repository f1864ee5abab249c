"""VGG Image Annotator 3: projects, and its CSV exports. A track is an attribute of temporal segments."""

import time
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from egoview.formats.details import ATTRIBUTE, MODIFIER, detail_columns
from egoview.formats.drafts import CHECKSUM, STATUSES, dump_checksum
from egoview.formats.loading import parse_json
from egoview.formats.model import Ambiguous, LabelFile, LabelSet, Row, Unreadable
from egoview.formats.schemes import dump_schemes, read_schemes
from egoview.formats.table import Table
from egoview.formats.values import SOURCES, as_fingerprint, as_number, as_source, as_text, dump_fingerprint, dump_json
from egoview.labels import Segment

_SEGMENT_ANCHOR = "FILE1_Z2_XY0"
_UNNAMED = "TEMPORAL-SEGMENTS"
_FIRST_TIMELINES = ("_DEFAULT", "Default")
"""What VIA calls the timeline that a new project has. The name says nothing about the segments on it."""
_DETAILS = ("source", "note", "status", "checksum")
_TEXT, _CHECKBOX, _VIDEO, _PICKED_IN_BROWSER = 1, 2, 4, 1


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    tracks = {track.name: str(number) for number, track in enumerate(labels.tracks, 1)}
    modifiers, others = detail_columns(labels, [*tracks, *_DETAILS])
    columns = [*_DETAILS, *modifiers.values(), *others.values()]
    numbers = {name: str(number) for number, name in enumerate(columns, len(tracks) + 1)}
    attributes = {number: name for name, number in (*tracks.items(), *numbers.items())}

    def values(s: Segment) -> dict[str, str]:
        details = dict(zip(_DETAILS, (s.source, s.note, s.status, dump_checksum(s)), strict=True))
        details |= {modifiers[name]: value for name, value in s.modifiers.items()}
        details |= {others[name]: value for name, value in s.attributes.items()}
        return {tracks[s.track]: s.label} | {numbers[name]: value for name, value in details.items()}

    videos = {video.name: video for video in labels.videos}
    views = {video.name: str(number) for number, video in enumerate(labels.videos, 1)}
    project = {
        "project": {
            "pid": "__VIA_PROJECT_ID__",
            "rev": "__VIA_PROJECT_REV_ID__",
            "rev_timestamp": "__VIA_PROJECT_REV_TIMESTAMP__",
            "pname": labels.name,
            "creator": "egoview",
            "created": int(time.time() * 1000),
            "data_format_version": "3.1.1",
            "vid_list": list(views.values()),
        },
        "config": {"file": {"loc_prefix": dict.fromkeys("1234", "")}, "ui": {"file_content_align": "center"}},
        "attribute": {
            number: {
                "aname": name,
                "anchor_id": _SEGMENT_ANCHOR,
                "type": _TEXT,
                "desc": "",
                "options": {},
                "default_option_id": "",
            }
            for number, name in attributes.items()
        },
        "file": {
            view: {
                "fid": view,
                "fname": video.name,
                "type": _VIDEO,
                "loc": _PICKED_IN_BROWSER,
                "src": "",
                "fingerprint": dump_fingerprint(video.fingerprint),
            }
            for video, view in zip(labels.videos, views.values(), strict=True)
        },
        "view": {view: {"fid_list": [view]} for view in views.values()},
        "metadata": {
            f"{views[segment.video]}_{number:08}": {
                "vid": views[segment.video],
                "flg": 0,
                "z": videos[segment.video].short_span(segment),
                "xy": [],
                "av": values(segment),
            }
            for number, segment in enumerate(labels.segments, 1)
        },
        "egoview": {"schemes": dump_schemes(labels.tracks), "modifiers": list(modifiers.values())},
    }
    return {path: dump_json(project)}


def recognises(document: Any) -> bool:
    return all(key in document for key in ("attribute", "file", "view", "metadata"))


def read(project: Any) -> LabelFile:
    attributes = project["attribute"]
    found = LabelFile("via")
    ours = project.get("egoview", {})
    read_schemes(found, ours.get("schemes", ()))
    modifiers = set(ours.get("modifiers", ())) | _with_options(attributes)
    for name, entry in project["metadata"].items():
        numbers = sorted(entry["av"].keys() & attributes.keys(), key=lambda number: (len(number), number))
        values = [_named(attributes, number, entry["av"][number]) for number in numbers]
        shown = project["view"].get(str(entry["vid"]), {}).get("fid_list") or [None]
        if not (file := project["file"].get(str(shown[0]))):
            found.leave_out(f"entry {as_text(name)}", "its video is no longer in the project")
            continue
        fingerprint = as_fingerprint(file.get("fingerprint"))
        _add(found, f"entry {as_text(name)}", file["fname"], entry["z"], values, fingerprint, modifiers)
    return found


def is_header(headings: set[str]) -> bool:
    return headings >= {"file list", "metadata"} and bool(headings & {"temporal segment start", "temporal coordinates"})


def read_table(table: Table) -> LabelFile:
    files, metadata, coordinates = map(table.getter, ("file list", "metadata", "temporal coordinates"))
    ends = table.getter("temporal segment start"), table.getter("temporal segment end")
    seconds = table.time_reader(*ends)
    # The general export gives attributes by number, and explains the numbers in a comment above the header.
    comments = (line.partition("=") for line in table.preamble)
    attributes: Any = next((parse_json(value) for key, _, value in comments if key.strip() == "# ATTRIBUTE"), {})
    found, modifiers = LabelFile("via-table"), _with_options(attributes)
    for where, cells in table.records:
        try:
            times = [seconds(end(cells), where) for end in ends if end(cells)] or _cell(
                coordinates(cells) or "[]", where
            )
            values = [_named(attributes, key, value) for key, value in _cell(metadata(cells), where).items()]
            video = _cell(files(cells), where)[0]
        except Ambiguous:
            raise
        except Unreadable as error:
            found.leave_out(where, str(error).replace(where, "it", 1))
        else:
            _add(found, where, video, times, values, modifiers=modifiers)
    return found


def _cell(text: str, where: str) -> Any:
    try:
        return parse_json(text)
    except Unreadable as error:
        raise Unreadable(f"{where} has {text!r:.60} where JSON belongs") from error


def _with_options(attributes: Any) -> set[str]:
    """The attributes whose values are picked from a list, as a modifier's are."""
    return {as_text(own["aname"]) for own in attributes.values() if own.get("options") and own.get("type") != _TEXT}


def _named(attributes: Any, key: str, value: Any) -> tuple[str, list[str]]:
    """An attribute's name and values, with ids looked up where the file explains them. Checkboxes give several."""
    attribute = attributes.get(key, {})
    options = attribute.get("options") or {}
    ids = as_text(value).split(",") if attribute.get("type") == _CHECKBOX else [as_text(value)]
    return as_text(attribute.get("aname", key)), [as_text(options.get(own, own)) for own in ids if own.strip()]


def _add(
    found: LabelFile,
    where: str,
    video: Any,
    times: Any,
    values: list[tuple[str, list[str]]],
    fingerprint: str = "",
    modifiers: Container[str] = (),
) -> None:
    """The first attribute that has a value gives the track and the label, or a label for each ticked box."""
    if len(times) != 2:
        found.remarks.append(f"{where} is left out: it is not a span of time")
        return
    (track, labels), *others = [pair for pair in values if pair[1]] or [("", [""])]
    if others and labels[0] in _FIRST_TIMELINES and (track == _UNNAMED or labels[0] == _FIRST_TIMELINES[0]):
        (track, labels), *others = others
    try:
        start, end = (as_number(time, "it") for time in times)
    except Unreadable as error:
        found.leave_out(where, str(error))
        return
    row = Row(where, start, end, "", (as_text(video),), "" if track == _UNNAMED else track, fingerprint=fingerprint)
    row.attributes = {name: ", ".join(own) for name, own in others}
    row.note = row.attributes.pop("note", "")
    if row.attributes.get("source") in SOURCES:
        row.source = as_source(row.attributes.pop("source"))
        if row.attributes.get("status") in STATUSES or CHECKSUM.fullmatch(row.attributes.get("checksum", "")):
            row.status, row.checksum = row.attributes.pop("status", ""), row.attributes.pop("checksum", "")
            row.point = row.start == row.end
    row.modifiers = {name.removeprefix(MODIFIER): value for name, value in row.attributes.items() if name in modifiers}
    row.attributes = {
        name.removeprefix(ATTRIBUTE): value for name, value in row.attributes.items() if name not in modifiers
    }
    for label in labels:
        found.add(replace(row, label=label))
