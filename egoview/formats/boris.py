"""BORIS projects. A video is an observation and a track is a subject.

A note is the comment of an action's start, and a draft's mark is that of its stop. As a modifier, the status would be
asked for at every new event, and would split BORIS's time budgets.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Any

from egoview.formats.drafts import dump_mark, take_mark
from egoview.formats.model import MAX_SEGMENTS, TOO_MANY, LabelFile, LabelSet, Row, Unreadable, VideoInfo
from egoview.formats.names import media_link, originals, unique_names
from egoview.formats.schemes import dump_schemes, read_schemes
from egoview.formats.values import (
    as_attributes,
    as_class,
    as_fingerprint,
    as_number,
    as_text,
    dump_fingerprint,
    dump_json,
    milliseconds,
    unmarked,
)
from egoview.labels import LabelClass, Segment, Track

_NO_SUBJECT = "No focal subject"
_NO_VALUE = "None"
_NOT_IN_VALUES = re.compile(r"[(|),`~]")
_SINGLE_SELECTION = 0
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


class _Ethogram:
    """BORIS has one list of behaviours for all subjects, so tracks share those of one name and kind."""

    def __init__(self, tracks: Iterable[Track]) -> None:
        self._classes: dict[tuple[str, bool], LabelClass] = {}
        self._sets: dict[tuple[str, bool], dict[str, dict[str, None]]] = defaultdict(dict)
        for track in tracks:
            for label in track.classes:
                self._classes.setdefault(key := (label.name, label.kind == "point"), label)
                for modifier in (modifier for modifier in track.modifiers if modifier.applies_to(label.name)):
                    self._sets[key].setdefault(modifier.name, {}).update(dict.fromkeys(modifier.values))
        states = {name for name, point in self._classes if not point}
        self.points = unique_names((name for name, point in self._classes if point), str, same=str, reserved=states)
        values = (value for sets in self._sets.values() for own in sets.values() for value in own)
        self.values = unique_names(values, lambda value: _NOT_IN_VALUES.sub("_", value), same=str, reserved=[_NO_VALUE])

    def behaviours(self) -> Iterable[dict[str, Any]]:
        for (name, point), label in self._classes.items():
            yield {
                "type": "Point event" if point else "State event",
                "code": self.points[name] if point else name,
                "key": label.key,
                "description": label.definition,
                "color": label.colour,
                "category": "",
                "modifiers": _numbered(
                    {"name": modifier, "type": _SINGLE_SELECTION, "values": [self.values[value] for value in values]}
                    for modifier, values in self._sets[name, point].items()
                ),
                "excluded": "",
                "coding map": "",
            }

    def events(self, s: Segment) -> list[tuple[float, str, str, str, str]]:
        """Start and stop have the same modifiers, since BORIS pairs events by subject, code and modifiers."""
        values = (self.values.get(s.modifiers.get(name, ""), _NO_VALUE) for name in self._sets[s.label, s.is_point])
        what = s.track, self.points[s.label] if s.is_point else s.label, "|".join(values)
        comments = [(s.start, s.note), (s.end, dump_mark(s))]
        if s.is_point:
            comments = [(s.start, "\n".join(comment for _, comment in comments if comment))]
        return [(milliseconds(time) / 1000, *what, comment) for time, comment in comments]


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    now = datetime.now().isoformat(timespec="seconds")
    ethogram = _Ethogram(labels.tracks)
    project = {
        "project_format_version": "7.0",
        "project_name": labels.name,
        "project_date": now,
        "project_description": "",
        "time_format": "hh:mm:ss",
        "subjects_conf": _numbered({"key": "", "name": track.name, "description": ""} for track in labels.tracks),
        "behaviors_conf": _numbered(ethogram.behaviours()),
        "observations": {v.name: _observation(v, labels.of(v), ethogram, path, now) for v in labels.videos},
        "behavioral_categories": [],
        "independent_variables": _numbered(
            {"label": name, "description": "", "type": "text", "default value": "", "possible values": ""}
            for name in dict.fromkeys(name for video in labels.videos for name in _variables(video))
        ),
        "coding_map": {},
        "behaviors_coding_map": [],
        "converters": {},
        "egoview": {
            "schemes": dump_schemes(labels.tracks),
            "points": originals(ethogram.points),
            "values": originals(ethogram.values),
        },
    }
    return {path: dump_json(project)}


def _numbered(entries: Iterable[dict[str, Any]]) -> dict[str, Any]:
    return {str(number): entry for number, entry in enumerate(entries)}


def _variables(video: VideoInfo) -> dict[str, str]:
    return {**video.fields, _FINGERPRINT: dump_fingerprint(video.fingerprint)}


def _observation(
    video: VideoInfo, segments: list[Segment], ethogram: _Ethogram, path: Path, now: str
) -> dict[str, Any]:
    links = [media_link(file, path) for file in video.files]
    # BORIS's tables drop an event that is not before the end of the media, so the last file gains a millisecond.
    last = milliseconds(max([video.duration, *(segment.end for segment in segments)])) + 1
    lengths = [(end - start) / 1000 for start, end in pairwise([*map(milliseconds, video.file_starts), last])]
    events = [event for segment in segments for event in ethogram.events(segment)]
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

    ours = project.get("egoview")
    found = gather("boris", observations, exported=bool(ours))
    if ours:
        read_schemes(found, ours["schemes"])
    known = {(track, label.name) for track, own in found.classes.items() for label in own}
    for row in (row for row in found.rows if row.label in behaviours):
        behaviour = behaviours[row.label]
        if ours:
            row.label = as_text(ours["points"].get(row.label, row.label))
            row.modifiers = _named_modifiers(row.attributes.pop("modifier", ""), behaviour, ours["values"])
        if (row.track, row.label) not in known:
            known.add((row.track, row.label))
            colour, key, definition = map(behaviour.get, ("color", "key", "description"))
            label = as_class(row.label, colour, key, definition, "point" if row.point else "state")
            found.classes.setdefault(row.track, []).append(label)
    return found


def _named_modifiers(text: str, behaviour: Any, spellings: Any) -> dict[str, str]:
    sets = behaviour.get("modifiers") or {}
    names = [
        as_text(sets[number].get("name")).strip() or f"modifier {int(number) + 1}" for number in sorted(sets, key=int)
    ]
    pairs = zip(names, text.split("|"), strict=False)
    return {name: as_text(spellings.get(value, value)) for name, value in pairs if value.strip() not in ("", _NO_VALUE)}


def gather(format: str, observations: list[Observation], *, exported: bool = False) -> LabelFile:
    """Pair the events. Observations that their videos do not tell apart go to tracks named after them.

    The events began as our export if it is known to be `exported`, or if they have a fingerprint.
    """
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
            row.track = "" if row.track == _NO_SUBJECT else row.track
            if exported or row.fingerprint:
                row.point = row.start == row.end
                if set(row.attributes.get("modifier", "").split("|")) == {_NO_VALUE}:
                    del row.attributes["modifier"]
            if not exported:
                row.track, row.source = unmarked(row.track)
            row.note = take_mark(row, row.note)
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
