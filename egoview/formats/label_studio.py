"""Label Studio's timeline labels: frames from 1, both ends included, at a rate that its configuration sets."""

import math
import re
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

_KIND = "timelinelabels"
_UNNAMED = "videoLabels"
_UNCONFIRMED = ("cluster", "suggested")
"""The sources that version 0.1.0 wrote as predictions."""
_MAX_RATE = 1000
_CONFIGURED_RATE = re.compile(r"""framerate\s*=\s*["']([\d.]+)["']""", re.IGNORECASE)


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
        return video.mean_rate
    shortest = float(np.diff(np.unique(video.edges)).min(initial=1))
    return min(math.floor(1 / shortest) + 2, _MAX_RATE)


def recognises(document: Any) -> bool:
    if isinstance(document, dict):
        return _is_task(document) or document.keys() >= {"task", "annotation"}
    return any(isinstance(task, dict) and _is_task(task) for task in document)


def _is_task(task: dict[str, Any]) -> bool:
    return "annotation_id" in task or ("data" in task and ("annotations" in task or "predictions" in task))


def read(document: Any, path: Path, frame_rate: float | None) -> LabelFile:
    if isinstance(document, dict) and "annotation" in document:
        if configured := _CONFIGURED_RATE.search(document.get("project", {}).get("label_config", "")):
            frame_rate = as_number(configured[1], "its configuration")
        document = {"data": document["task"]["data"], "annotations": [document["annotation"]]}
    found = LabelFile("label-studio")
    for number, task in enumerate(document if isinstance(document, list) else [document], 1):
        data = task.get("data", task)
        video = as_text(data.get("video") or data.get("video_url"))
        ours = data.get("egoview", {})
        read_schemes(found, ours.get("schemes", ()))
        for place, (result, suffix, prediction) in enumerate(_results(task), 1):
            where = f"result {place} of task {number}"
            if _KIND not in result["value"]:
                found.remarks.append(f"{where} is left out: it is not a timeline label")
                continue
            rate = _rate(data.get("fps") or frame_rate, path)
            tag = as_text(result["from_name"])
            track = as_text(ours.get("tracks", {}).get(tag, "" if tag == _UNNAMED and not suffix else tag)) + suffix
            meta = result.get("meta") or {}
            source = as_source(meta.get("source"))
            if source in _UNCONFIRMED and not prediction and "status" not in meta:
                source = "accepted"
            for span in result["value"]["ranges"]:
                if span["start"] is None or span["end"] is None:
                    found.leave_out(where, "it lacks a start or an end")
                    continue
                start, end = (as_number(span["start"], where) - 1) / rate, as_number(span["end"], where) / rate
                for label in result["value"][_KIND] or [""]:
                    name = as_text(ours.get("names", {}).get(label, label))
                    row = Row(where, start, end, name, (video,) if video else (), track, source, rounding=0.5 / rate)
                    row.fingerprint = as_fingerprint(ours.get("fingerprint"))
                    row.confidence = as_confidence(result.get("score"))
                    if ours and "status" in meta:
                        read_details(row, meta)
                        row.point = meta.get("point") is True
                    row.note = "\n".join(map(as_text, meta.get("text", ())))
                    found.add(row)
    return found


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
        yield from ((result, suffix, False) for result in annotation["result"])
    # Exports may list predictions by id alone.
    for prediction in (entry for entry in task.get("predictions") or () if isinstance(entry, dict)):
        suffix = "" if as_text(prediction.get("model_version")).startswith("egoview ") else " (predictions)"
        yield from ((result, suffix, True) for result in prediction["result"])


def _rate(stated: Any, path: Path) -> float:
    if stated is None:
        raise FrameRateNeeded(
            f"{path} counts frames without saying at what rate. Give the frame rate that is set in the Video tag "
            "of the Label Studio project, which is 24 if none is set."
        )
    if (rate := as_number(stated, "its frame rate")) < 0.001:
        raise Unreadable(f"its frame rate is {rate:g}")
    return rate
