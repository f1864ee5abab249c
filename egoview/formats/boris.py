"""BORIS projects. A video is an observation and a track is a subject; guesses get subjects of their own."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Any

from egoview.formats.model import MAX_SEGMENTS, TOO_MANY, LabelFile, LabelSet, Row, Unreadable, VideoInfo
from egoview.formats.names import media_link
from egoview.formats.values import (
    as_attributes,
    as_class,
    as_fingerprint,
    as_number,
    as_text,
    dump_fingerprint,
    dump_json,
    marked,
    milliseconds,
    unmarked,
)
from egoview.labels import LabelClass, Segment

_NO_SUBJECT = "No focal subject"
_MAX_FILES = 500
_FINGERPRINT = "egoview fingerprint"
"""An independent variable, since BORIS keeps those when it saves, and puts them in its tables."""


@dataclass
class Observation:
    name: str
    offset: float
    """What BORIS added to the video's time."""
    media: tuple[str, ...] = ()
    events: list[tuple[str, Row]] = field(default_factory=list)
    """Each with its kind: START, STOP, TOGGLE for either, or WHOLE for one that needs no partner."""

    def play(self, files: tuple[str, ...]) -> None:
        self.media += files
        if len(self.media) > _MAX_FILES:
            raise Unreadable(f"observation {self.name} plays more than {_MAX_FILES} files, which is the limit")


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    now = datetime.now().isoformat(timespec="seconds")
    classes: dict[str, LabelClass] = {}
    for track in labels.tracks:
        for label in track.classes:
            classes.setdefault(label.name, label)
    subjects = dict.fromkeys(marked(segment.track, segment.source) for segment in labels.segments)
    project = {
        "project_format_version": "7.0",
        "project_name": labels.name,
        "project_date": now,
        "project_description": "",
        "time_format": "hh:mm:ss",
        "subjects_conf": _numbered({"key": "", "name": name, "description": ""} for name in subjects),
        "behaviors_conf": _numbered(map(_behaviour, classes.values())),
        "observations": {video.name: _observation(video, labels.of(video), path, now) for video in labels.videos},
        "behavioral_categories": [],
        "independent_variables": _numbered(
            {"label": name, "description": "", "type": "text", "default value": "", "possible values": ""}
            for name in dict.fromkeys(name for video in labels.videos for name in _variables(video))
        ),
        "coding_map": {},
        "behaviors_coding_map": [],
        "converters": {},
    }
    return {path: dump_json(project)}


def _numbered(entries: Iterable[dict[str, Any]]) -> dict[str, Any]:
    return {str(number): entry for number, entry in enumerate(entries)}


def _behaviour(label: LabelClass) -> dict[str, Any]:
    return {
        "type": "State event",
        "code": label.name,
        "key": label.key,
        "description": label.definition,
        "color": label.colour,
        "category": "",
        "modifiers": {},
        "excluded": "",
        "coding map": "",
    }


def _variables(video: VideoInfo) -> dict[str, str]:
    return {**video.fields, _FINGERPRINT: dump_fingerprint(video.fingerprint)}


def _observation(video: VideoInfo, segments: list[Segment], path: Path, now: str) -> dict[str, Any]:
    links = [media_link(file, path) for file in video.files]
    # BORIS's tables drop an event that is not before the end of the media, so the last file gains a millisecond.
    last = milliseconds(max([video.duration, *(segment.end for segment in segments)])) + 1
    lengths = [(end - start) / 1000 for start, end in pairwise([*map(milliseconds, video.file_starts), last])]
    events = [
        (milliseconds(time) / 1000, marked(segment.track, segment.source), segment.label, "", comment)
        for segment in segments
        for time, comment in ((segment.start, segment.note), (segment.end, ""))
    ]
    return {
        "type": "MEDIA",
        "date": now,
        "description": "",
        "time offset": 0.0,
        "file": {str(player): links if player == 1 else [] for player in range(1, 9)},
        "events": sorted(events, key=lambda event: event[0]),
        "independent_variables": _variables(video),
        "close_behaviors_between_videos": False,
        "media_info": {
            "length": dict(zip(links, lengths, strict=True)),
            "fps": dict.fromkeys(links, video.mean_rate),
            "hasVideo": dict.fromkeys(links, True),
            "hasAudio": dict.fromkeys(links, video.has_audio),
            "offset": {"1": 0.0},
        },
    }


def recognises(document: Any) -> bool:
    return "behaviors_conf" in document and "observations" in document


def read(project: Any) -> LabelFile:
    behaviours = {as_text(entry["code"]): entry for entry in project["behaviors_conf"].values()}
    points = {code for code, entry in behaviours.items() if "point" in entry["type"].lower()}
    if sum(len(entry["events"]) for entry in project["observations"].values()) > 2 * MAX_SEGMENTS:
        raise Unreadable(TOO_MANY)
    observations = []
    for name, entry in project["observations"].items():
        observation = Observation(as_text(name), as_number(entry.get("time offset", 0), f"observation {name}"))
        if entry["type"] == "MEDIA":
            observation.play(tuple(map(as_text, entry["file"].get("1", ()))))
        variables = as_attributes(entry.get("independent_variables", {}))
        for number, event in enumerate(entry["events"], 1):
            where = f"event {number} of observation {name}"
            time = as_number(event[0], where)
            subject, code, modifier, comment = map(as_text, event[1:5])
            attributes = variables | {"modifier": modifier} if modifier else variables
            row = Row(where, time, time, code, track=subject, note=comment, attributes=attributes)
            observation.events.append(("WHOLE" if code in points else "TOGGLE", row))
        observations.append(observation)

    found = gather("boris", observations)
    for track, code in dict.fromkeys((row.track, row.label) for row in found.rows if row.label in behaviours):
        label = as_class(code, *map(behaviours[code].get, ("color", "key", "description")))
        found.classes.setdefault(track, []).append(label)
    return found


def gather(format: str, observations: list[Observation]) -> LabelFile:
    """Pair the events. Observations that their videos do not tell apart go to tracks named after them."""
    found = LabelFile(format)
    watched = Counter(observation.media[:1] for observation in observations)
    for observation in observations:
        media = tuple(map(_as_path, observation.media)) or (observation.name,)
        # Our own observations bear the video's name. Without a fingerprint, the path says more about whose it is.
        ours = observation.name.rpartition("/")[2] == media[0].rpartition("/")[2]
        named_apart = watched[observation.media[:1]] > 1 if observation.media else len(observations) > 1
        for row in _paired(observation, found):
            row.attributes = dict(row.attributes)
            row.fingerprint = as_fingerprint(row.attributes.pop(_FINGERPRINT, ""))
            row.media = (observation.name, *media[1:]) if ours and row.fingerprint else media
            row.start, row.end = (round(time - observation.offset, 6) for time in (row.start, row.end))
            row.track, row.source = unmarked("" if row.track == _NO_SUBJECT else row.track)
            if named_apart:
                row.track = f"{observation.name}: {row.track}" if row.track else observation.name
            found.add(row)
    return found


def _as_path(link: str) -> str:
    """Spell a relative path so that it is not taken for a video's name with its folder."""
    relative = "/" in link and not link.startswith(".") and not PureWindowsPath(link).anchor
    return f"./{link}" if relative else link


def _paired(observation: Observation, found: LabelFile) -> list[Row]:
    rows = []
    begun: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for kind, row in sorted(observation.events, key=lambda event: event[1].start):
        waiting = begun[row.track, row.label, row.attributes.get("modifier", "")]
        if kind == "WHOLE":
            rows.append(row)
        elif kind == "START" or (kind == "TOGGLE" and not waiting):
            waiting.append(row)
        elif waiting:
            first = waiting.pop(0)
            first.end, first.note = row.end, "\n".join(filter(None, (first.note, row.note)))
            rows.append(first)
        else:
            found.leave_out(row.where, f"it stops {row.label!r}, which was never started")
    for row in (row for waiting in begun.values() for row in waiting):
        found.leave_out(row.where, f"it starts {row.label!r}, which is never stopped")
    return rows
