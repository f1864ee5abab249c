"""Our own JSON, which holds all that a segment and a class have."""

from pathlib import Path
from typing import Any

from egoview.formats.model import LabelFile, LabelSet, Row, Unreadable
from egoview.formats.values import (
    as_attributes,
    as_class,
    as_confidence,
    as_fingerprint,
    as_number,
    as_source,
    as_text,
    dump_fingerprint,
    dump_json,
)

_VERSION = 1
_CLASS_KEYS = ("name", "colour", "key", "definition")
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
        "tracks": [
            {"name": track.name, "classes": [{key: getattr(c, key) for key in _CLASS_KEYS} for c in track.classes]}
            for track in labels.tracks
        ],
        "segments": [
            {key: getattr(segment, key) for key in _SEGMENT_KEYS} | {"attributes": dict(segment.attributes)}
            for segment in labels.segments
        ],
    }
    return {path: dump_json(document)}


def recognises(document: Any) -> bool:
    """A bare list of segments, as a script would write it, counts too."""
    if isinstance(document, list):
        return any(isinstance(entry, dict) and entry.keys() >= {"start", "end", "label"} for entry in document)
    return isinstance(document.get("segments"), list)


def read(document: Any) -> LabelFile:
    if isinstance(document, list):
        document = {"segments": document}
    if document.get("format") == "egoview" and as_number(document["version"], "its header") > _VERSION:
        raise Unreadable("a newer egoview wrote it. Update egoview")
    found = LabelFile("json")
    for track in document.get("tracks", ()):
        classes = [as_class(*map(entry.get, _CLASS_KEYS)) for entry in track.get("classes", ())]
        found.classes[as_text(track["name"])] = classes
    videos = document.get("videos", ()) if document.get("format") == "egoview" else ()
    fingerprints = {video.get("name"): as_fingerprint(video.get("fingerprint")) for video in videos}
    for number, entry in enumerate(document["segments"], 1):
        where = f"segment {number}"
        row = Row(where, as_number(entry["start"], where), as_number(entry["end"], where), as_text(entry["label"]))
        row.media = (as_text(entry["video"]),) if entry.get("video") else ()
        row.fingerprint = fingerprints.get(entry.get("video"), "")
        row.track, row.coder, row.edited, row.note = (as_text(entry.get(key)) for key in _TEXT_KEYS)
        row.source, row.confidence = as_source(entry.get("source")), as_confidence(entry.get("confidence"))
        row.attributes = as_attributes(entry, (*_SEGMENT_KEYS, "attributes"))
        row.attributes |= as_attributes(entry.get("attributes") or {})
        found.add(row)
    return found
