"""ActivityNet's ground truth and predictions, and the variant of mmaction2."""

from pathlib import Path
from typing import Any

from egoview.formats.model import LabelFile, LabelSet, Row
from egoview.formats.names import video_stems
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

_KEYS = ("segment", "label", "source", "track", "note")


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    stems = video_stems(labels.videos)
    classes = dict.fromkeys(label.name for track in labels.tracks for label in track.classes)
    document = {
        "version": "VERSION 1.3",
        "taxonomy": [
            {"nodeName": "Root", "nodeId": 0, "parentName": None, "parentId": None},
            *(
                {"nodeName": name, "nodeId": n, "parentName": "Root", "parentId": 0}
                for n, name in enumerate(classes, 1)
            ),
        ],
        "database": {
            stems[video.name]: {
                "video": video.name,
                "fingerprint": dump_fingerprint(video.fingerprint),
                "subset": "validation",
                "duration": video.duration,
                "resolution": "{}x{}".format(*video.size),
                "url": "",
                "annotations": [_annotation(segment) for segment in labels.of(video)],
            }
            for video in labels.videos
        },
    }
    return {path: dump_json(document)}


def _annotation(segment: Segment) -> dict[str, Any]:
    values = [segment.start, segment.end], segment.label, segment.source, segment.track, segment.note
    score = {} if segment.confidence is None else {"score": segment.confidence}
    return dict(zip(_KEYS, values, strict=True)) | score


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and (
        isinstance(document.get("database", document.get("results")), dict)
        or any(isinstance(entry, dict) and "annotations" in entry for entry in document.values())
    )


def read(document: Any) -> LabelFile:
    found = LabelFile("activitynet")
    for key, video in document.get("database", document.get("results", document)).items():
        if isinstance(video, list):
            video = {"annotations": video}
        media = (as_text(video.get("video", key)),)
        for number, entry in enumerate(video["annotations"], 1):
            where = f"annotation {number} of {as_text(key)}"
            start, end = (as_number(time, where) for time in entry["segment"])
            row = Row(where, start, end, as_text(entry["label"]), media, as_text(entry.get("track")))
            row.source, row.note = as_source(entry.get("source")), as_text(entry.get("note"))
            row.fingerprint = as_fingerprint(video.get("fingerprint"))
            row.confidence = as_confidence(entry.get("score"))
            row.attributes = as_attributes(entry, _KEYS if row.confidence is None else (*_KEYS, "score"))
            found.add(row)
    return found
