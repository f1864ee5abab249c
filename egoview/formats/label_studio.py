"""Label Studio's timeline labels: frames from 1, both ends included, at a rate that its configuration sets.

Labels that were drawn on the sound beside a video are read too. Those are in seconds.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from egoview.formats.details import dump_details, read_details
from egoview.formats.model import FrameRateNeeded, LabelFile, LabelSet, Row, Unreadable, VideoInfo
from egoview.formats.names import identifier, originals, unique_names, xml_names
from egoview.formats.schemes import dump_schemes, read_schemes
from egoview.formats.values import (
    as_confidence,
    as_fingerprint,
    as_number,
    as_source,
    as_text,
    dump_fingerprint,
    dump_json,
)
from egoview.formats.videos import looks_like_video

_KIND = "timelinelabels"
_UNNAMED = "videoLabels"
_UNCONFIRMED = ("cluster", "suggested")
"""The sources that version 0.1.0 wrote as predictions."""
_MAX_RATE = 1000
_CONFIGURED_RATE = re.compile(r"""framerate\s*=\s*["']([\d.]+)["']""", re.IGNORECASE)
_SOUND = re.compile(r"\.(wav|mp3|m4a|ogg|flac|aac)$", re.IGNORECASE)
_EMBEDDED = re.compile(r"""<(?:video|source)\b[^<>]*\bsrc=["']([^"']+)""")
_LOCAL_FILES = re.compile(r".*/local-files/\?d=/?")
_OF_TEXT = ("text", "startOffset")
"""Labels on text have a start and an end too, which count characters or paragraphs."""


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    """The tasks, and beside them the labelling configuration that they need."""
    tags = unique_names((track.name for track in labels.tracks), lambda name: f"{identifier(name)}_labels")
    names = xml_names(label.name for track in labels.tracks for label in track.classes)
    view = Element("View")
    SubElement(view, "Video", name="video", value="$video", frameRate="$fps")
    for track in labels.tracks:
        control = SubElement(view, "TimelineLabels", name=tags[track.name], toName="video")
        for label in track.classes:
            SubElement(control, "Label", {"background": label.colour} if label.colour else {}, value=names[label.name])
    indent(view)
    tasks = [_task(labels, video, tags, names) for video in labels.videos]
    tasks[0]["data"]["egoview"]["schemes"] = dump_schemes(labels.tracks)
    return {path: dump_json(tasks), path.with_name(f"{path.stem}.config.xml"): tostring(view, "unicode") + "\n"}


def _task(labels: LabelSet, video: VideoInfo, tags: dict[str, str], names: dict[str, str]) -> dict[str, Any]:
    rate = _grid_rate(video)
    results = []
    for number, segment in enumerate(labels.of(video), 1):
        frame = video.index_at(segment.start)
        frames = range(frame, frame + 1) if segment.is_point else video.frames_in(segment.start, segment.end)
        first, stop = (round(video.edges.item(frame) * rate) for frame in (frames.start, frames.stop))
        if first == stop:
            continue
        meta = dump_details(replace(segment, start=first / rate, end=(first if segment.is_point else stop) / rate))
        meta |= {"text": [note] if (note := meta.pop("note")) else [], "point": segment.is_point}
        result: dict[str, Any] = {
            "id": f"s{number}",
            "type": _KIND,
            "from_name": tags[segment.track],
            "to_name": "video",
            "origin": "manual" if segment.checked else "prediction",
            "value": {"ranges": [{"start": first + 1, "end": stop}], _KIND: [names[segment.label]]},
            "meta": meta,
        }
        if segment.confidence is not None:
            result["score"] = segment.confidence
        results.append(result)
    ours = {"tracks": originals(tags), "names": originals(names), "fingerprint": dump_fingerprint(video.fingerprint)}
    return {
        "data": {"video": video.name, "fps": rate, "egoview": ours},
        "annotations": [{"result": results}] if results else [],
        "predictions": [],
    }


def _grid_rate(video: VideoInfo) -> float:
    """The video's rate if it is steady. Otherwise one so high that every frame starts on a step of its own."""
    if np.array_equal(np.rint(video.edges * video.mean_rate), np.arange(len(video.edges))):
        # Label Studio would invert a rate under 1, so a time-lapse gets several steps to a frame.
        return round(video.mean_rate * math.ceil(1 / video.mean_rate), 6)
    shortest = float(np.diff(np.unique(video.edges)).min(initial=1))
    return min(math.floor(1 / shortest) + 2, _MAX_RATE)


def recognises(document: Any) -> bool:
    if isinstance(document, dict):
        return _is_task(document) or document.keys() >= {"task", "annotation"}
    return any(isinstance(task, dict) and _is_task(task) for task in document)


def _is_task(task: dict[str, Any]) -> bool:
    return "annotation_id" in task or ("data" in task and ("annotations" in task or "predictions" in task))


def read(document: Any, path: Path, frame_rate: float | None) -> LabelFile:
    """A `frame_rate` counts for more than any that the file states."""
    if isinstance(document, dict) and "annotation" in document:
        if configured := _CONFIGURED_RATE.search(document.get("project", {}).get("label_config", "")):
            frame_rate = frame_rate or as_number(configured[1], "its configuration")
        document = {"data": document["task"]["data"], "annotations": [document["annotation"]]}
    found = LabelFile("label-studio")
    for number, task in enumerate(document if isinstance(document, list) else [document], 1):
        data = task.get("data", task)
        media, ours = _media(data), data.get("egoview", {})
        read_schemes(found, ours.get("schemes", ()))
        regions: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
        # The results that say more about a region come last, so that its rows are there.
        results = sorted(enumerate(_results(task), 1), key=lambda entry: _is_detail(entry[1][0]))
        for place, (result, suffix, prediction) in results:
            where, value = f"result {place} of task {number}", result.get("value") or {}
            region = regions[as_text(result.get("id")) or where, suffix]
            if region and _is_detail(result):
                for row in region:
                    _add_detail(row, result)
                continue
            if _KIND in value and "ranges" in value:
                rate = _rate(frame_rate or data.get("fps"), path, literal=bool(ours)) if value["ranges"] else 1
                rows = _frame_rows(found, where, value, rate)
            elif value.keys() >= {"start", "end", "labels"} and value.keys().isdisjoint(_OF_TEXT):
                rows = _span_rows(found, where, value, value["labels"])
            else:
                found.remarks.append(f"{where} is left out: it is not a labelled span of time")
                continue
            for row in rows:
                row.media = media
                _describe(row, result, ours, suffix, prediction)
                found.add(row)
                region.append(row)
    return found


def _media(data: Any) -> tuple[str, ...]:
    """The configuration chooses the key for the video's address, and an export does not say which it chose."""
    texts = [value for value in data.values() if isinstance(value, str)]
    # Labels that were drawn on a video's sound may name only that, and it is usually called as the video is.
    addresses = (
        text for test in (looks_like_video, _SOUND.search) for text in texts if any(map(test, text.split("?")))
    )
    address = as_text(data.get("video") or data.get("video_url") or next(addresses, ""))
    address = embedded[1] if (embedded := _EMBEDDED.search(address)) else address
    return (_LOCAL_FILES.sub("/", address),) if address else ()


def _span_rows(found: LabelFile, where: str, span: Any, labels: Any) -> list[Row]:
    """A row for each label, in the span's own unit."""
    try:
        start, end = (as_number(span.get(edge), where) for edge in ("start", "end"))
    except Unreadable:
        found.leave_out(where, "it lacks a start or an end")
        return []
    return [Row(where, start, end, as_text(label)) for label in labels or [""]]


def _frame_rows(found: LabelFile, where: str, value: Any, rate: float) -> list[Row]:
    return [
        replace(row, start=(row.start - 1) / rate, end=row.end / rate, rounding=0.5 / rate)
        for span in value["ranges"] or [{}]
        for row in _span_rows(found, where, span, value[_KIND])
    ]


def _describe(row: Row, result: Any, ours: Any, suffix: str, prediction: bool) -> None:
    tag, meta = as_text(result["from_name"]), result.get("meta") or {}
    row.track = as_text(ours.get("tracks", {}).get(tag, "" if tag == _UNNAMED and not suffix else tag)) + suffix
    row.label = as_text(ours.get("names", {}).get(row.label, row.label))
    row.fingerprint, row.confidence = as_fingerprint(ours.get("fingerprint")), as_confidence(result.get("score"))
    row.source = as_source(meta.get("source"))
    if row.source in _UNCONFIRMED and not prediction and "status" not in meta:
        row.source = "accepted"
    if ours and "status" in meta:
        read_details(row, meta)
        row.point = meta.get("point") is True
    row.note = "\n".join(map(as_text, meta.get("text", ())))


def _is_detail(result: Any) -> bool:
    """Choices and text that are asked for each region are results of their own, with the region's id."""
    return result.get("type") in ("choices", "textarea")


def _add_detail(row: Row, result: Any) -> None:
    if result["type"] == "choices":
        row.modifiers[as_text(result["from_name"])] = ", ".join(map(as_text, result["value"]["choices"]))
    else:
        row.note = "\n".join(filter(None, [row.note, *map(as_text, result["value"]["text"])]))


def _results(task: Any) -> Iterator[tuple[Any, str, bool]]:
    """Each result, what to add to its track's name to keep its author apart, and whether it is a prediction."""
    if "data" not in task:
        for tag, values in task.items():
            if isinstance(values, list):
                yield from (({"from_name": tag, "value": v}, "", False) for v in values if isinstance(v, dict))
        return
    annotations = [entry for entry in task.get("annotations") or () if not entry.get("was_cancelled")]
    for number, annotation in enumerate(annotations, 1):
        suffix = f" (annotation {number})" if len(annotations) > 1 else ""
        yield from ((result, suffix, False) for result in annotation["result"] or ())
    # Exports may list predictions by id alone.
    for prediction in (entry for entry in task.get("predictions") or () if isinstance(entry, dict)):
        suffix = "" if as_text(prediction.get("model_version")).startswith("egoview ") else " (predictions)"
        yield from ((result, suffix, True) for result in prediction["result"] or ())


def _rate(stated: Any, path: Path, literal: bool) -> float:
    """Label Studio takes a rate under 1 for the seconds that a frame lasts. Version 0.1.0 meant it `literal`ly."""
    if stated is None:
        raise FrameRateNeeded(
            f"{path} counts frames without saying at what rate. Give the frame rate that is set in the Video tag "
            "of the Label Studio project, which is 24 if none is set."
        )
    if (rate := as_number(stated, "its frame rate")) < 0.001:
        raise Unreadable(f"its frame rate is {rate:g}")
    return rate if literal else max(rate, 1 / rate)
