"""Our own JSON, which holds all that a segment and a class have."""

from pathlib import Path
from typing import Any

from egoview.formats.details import DETAILS, dump_details, read_details
from egoview.formats.model import LabelFile, LabelSet, Row, Unreadable, VideoInfo
from egoview.formats.schemes import dump_schemes, read_schemes
from egoview.formats.values import (
    as_attributes,
    as_confidence,
    as_fingerprint,
    as_number,
    as_source,
    as_text,
    dump_fingerprint,
    dump_json,
)
from egoview.labels import Segment

_VERSION = 1
_TEXT_KEYS = ("track", "coder", "edited", "note")
_SEGMENT_KEYS = ("video", "start", "end", "label", "source", *_TEXT_KEYS, "confidence", "id")


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    document = {
        "format": "egoview",
        "version": _VERSION,
        "name": labels.name,
        "videos": [
            {
                "name": video.name,
                "duration": video.duration,
                "frames": video.frames,
                "fields": dict(video.fields),
                "fingerprint": dump_fingerprint(video.fingerprint),
            }
            for video in labels.videos
        ],
        "tracks": dump_schemes(labels.tracks),
        "segments": [_entry(video, segment) for video in labels.videos for segment in labels.of(video)],
    }
    return {path: dump_json(document)}


def _entry(video: VideoInfo, segment: Segment) -> dict[str, Any]:
    start, end = video.short_span(segment)
    return {key: getattr(segment, key) for key in _SEGMENT_KEYS} | {"start": start, "end": end} | dump_details(segment)


def recognises(document: Any) -> bool:
    """A bare list of segments, as a script would write it, counts too."""
    if isinstance(document, list):
        return any(isinstance(entry, dict) and entry.keys() >= {"start", "end", "label"} for entry in document)
    return isinstance(document.get("segments"), list)


def read(document: Any) -> LabelFile:
    if isinstance(document, list):
        document = {"segments": document}
    ours = document.get("format") == "egoview"
    if ours and as_number(document["version"], "its header") > _VERSION:
        raise Unreadable("a newer egoview wrote it. Update egoview")
    found = LabelFile("json")
    read_schemes(found, document.get("tracks", ()))
    videos = document.get("videos", ()) if ours else ()
    fingerprints = {video.get("name"): as_fingerprint(video.get("fingerprint")) for video in videos}
    for number, entry in enumerate(document["segments"], 1):
        where = f"segment {number}"
        row = Row(where, as_number(entry["start"], where), as_number(entry["end"], where), as_text(entry["label"]))
        row.media = (as_text(entry["video"]),) if entry.get("video") else ()
        row.fingerprint = fingerprints.get(entry.get("video"), "")
        row.track, row.coder, row.edited, row.note = (as_text(entry.get(key)) for key in _TEXT_KEYS)
        row.source, row.confidence = as_source(entry.get("source")), as_confidence(entry.get("confidence"))
        row.attributes = as_attributes(entry, (*_SEGMENT_KEYS, *(DETAILS if ours else ["attributes"])))
        row.attributes |= as_attributes(entry.get("attributes") or {})
        if ours:
            read_details(row, entry)
            row.point = row.start == row.end
        found.add(row)
    return found
