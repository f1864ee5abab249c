"""ActivityNet's ground truth and predictions, and the variant of mmaction2."""

from pathlib import Path
from typing import Any

from egoview.formats.details import DETAILS, dump_details, read_details
from egoview.formats.model import LabelFile, LabelSet, Row, VideoInfo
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
_UNSCORED_DRAFT = 0.5
"""The score of a draft that the model has no confidence for. It ranks below what the model is sure of."""


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    """One file serves the evaluator as either: it takes the truth from `database`, and predictions from `results`."""
    stems = video_stems(labels.videos)
    classes = dict.fromkeys(label.name for track in labels.tracks for label in track.classes if label.kind == "state")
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
                "annotations": [_annotation(video, s) for s in labels.of(video) if not s.is_point],
                # The evaluator would count a segment without length as one that no detector finds.
                "points": [_annotation(video, s) for s in labels.of(video) if s.is_point],
            }
            for video in labels.videos
        },
        "results": {
            stems[video.name]: [_prediction(video, s) for s in labels.of(video) if not s.is_point]
            for video in labels.videos
        },
        "external_data": {},
    }
    return {path: dump_json(document)}


def _annotation(video: VideoInfo, segment: Segment) -> dict[str, Any]:
    score = {} if segment.confidence is None else {"score": segment.confidence}
    entry = {"segment": video.short_span(segment), "label": segment.label, "track": segment.track}
    return entry | dump_details(segment) | score


def _prediction(video: VideoInfo, segment: Segment) -> dict[str, Any]:
    score = _UNSCORED_DRAFT if segment.confidence is None else segment.confidence
    return {"segment": video.short_span(segment), "label": segment.label, "score": 1.0 if segment.checked else score}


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
        ours = video.keys() >= {"fingerprint", "points"}
        for number, entry in enumerate([*video["annotations"], *(video["points"] if ours else ())], 1):
            where = f"annotation {number} of {as_text(key)}"
            start, end = (as_number(time, where) for time in entry["segment"])
            row = Row(where, start, end, as_text(entry["label"]), media, as_text(entry.get("track")))
            row.source, row.note = as_source(entry.get("source")), as_text(entry.get("note"))
            row.fingerprint = as_fingerprint(video.get("fingerprint"))
            row.confidence = as_confidence(entry.get("score"))
            known = (*_KEYS, *(DETAILS if ours else ()), *(() if row.confidence is None else ["score"]))
            row.attributes = as_attributes(entry, known)
            if ours:
                read_details(row, entry)
                row.point = start == end
            found.add(row)
    return found
