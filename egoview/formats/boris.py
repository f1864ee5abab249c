"""BORIS projects. A video is an observation and a track is a subject.

A note is the comment of an action's start, and a draft's mark is that of its stop. As a modifier, the status would be
asked for at every new event, and would split BORIS's time budgets.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate, pairwise
from pathlib import Path, PureWindowsPath
from typing import Any

from egoview.formats.drafts import dump_mark, take_mark
from egoview.formats.events import Event, paired
from egoview.formats.model import (
    MAX_SEGMENTS,
    TOO_MANY,
    LabelFile,
    LabelSet,
    Playback,
    Played,
    Row,
    Unreadable,
    VideoInfo,
)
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
from egoview.labels import LabelClass, Modifier, Segment, Track

_NO_SUBJECT = "No focal subject"
NO_VALUE = "None"
_NOT_IN_VALUES = re.compile(r"[(|),`~]")
_KEY = re.compile(r" \([^()]*\)$")
"""After a modifier's value in the ethogram, and not in the events."""
_SINGLE_SELECTION = 0
_MAX_FILES = 500
_FINGERPRINT = "egoview fingerprint"
"""An independent variable, since BORIS keeps those when it saves, and puts them in its tables."""


@dataclass
class Observation:
    name: str
    offset: float
    """What BORIS added to the video's time."""
    playback: Playback
    events: list[Event]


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
        self.values = unique_names(values, lambda value: _NOT_IN_VALUES.sub("_", value), same=str, reserved=[NO_VALUE])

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
        values = (self.values.get(s.modifiers.get(name, ""), NO_VALUE) for name in self._sets[s.label, s.is_point])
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
    if sum(len(entry.get("events", ())) for entry in project["observations"].values()) > 2 * MAX_SEGMENTS:
        raise Unreadable(TOO_MANY)
    found, ours = LabelFile("boris"), project.get("egoview") or {}
    observations = []
    for name, entry in project["observations"].items():
        try:
            observations.append(_read_observation(as_text(name), entry, behaviours, ours.get("values", {}), found))
        except Unreadable as error:
            found.leave_out(f"observation {name!r:.60}", str(error))
        except KeyError as error:
            found.leave_out(f"observation {name!r:.60}", f"the entry {error} is missing from it")
    read_schemes(found, ours.get("schemes", ()))
    known = {(track, label.name) for track, own in found.classes.items() for label in own}
    for row in observed_rows(observations, found, exported=bool(ours)):
        behaviour, row.label = behaviours.get(row.label), as_text(ours.get("points", {}).get(row.label, row.label))
        if behaviour and (row.track, row.label) not in known:
            known.add((row.track, row.label))
            colour, key, definition = map(behaviour.get, ("color", "key", "description"))
            label = as_class(row.label, colour, key, definition, "point" if row.point else "state")
            found.classes.setdefault(row.track, []).append(label)
            sets = _modifier_sets(behaviour).items()
            found.modifiers.setdefault(row.track, []).extend(Modifier(n, values, (row.label,)) for n, values in sets)
        found.add(row)
    return found


def _read_observation(name: str, entry: Any, behaviours: Any, spellings: Any, found: LabelFile) -> Observation:
    if entry["type"] == "IMAGES":
        raise Unreadable("it is of pictures, and not of a video")
    offset, info = as_number(entry.get("time offset", 0), "its time offset"), entry.get("media_info", {})
    lengths = {file: as_number(length, "its media") for file, length in info.get("length", {}).items()}
    files = (
        {n: list(map(as_text, own)) for n, own in sorted(entry["file"].items()) if own}
        if entry["type"] == "MEDIA"
        else {}
    )
    starts = {"2": entry.get("time offset second player", 0), **info.get("offset", {}), "1": 0}
    players = [playlist(own, lengths, as_number(starts.get(number, 0), "a player")) for number, own in files.items()]
    if players and entry.get("media_creation_date_as_offset"):
        # BORIS adds the creation time of the file that is playing to the time in the whole queue.
        created = [as_number(info.get("media_creation_time", {}).get(file.name), "its media") for file in players[0]]
        begins = accumulate((file.length or 0 for file in players[0]), initial=0.0)
        queue = zip(players[0], begins, created, strict=False)
        players[0] = tuple(file._replace(start=start + time - created[0]) for file, start, time in queue)
        offset += created[0]
    variables = as_attributes(entry.get("independent_variables", {}))
    sets = {code: list(_modifier_sets(behaviour)) for code, behaviour in behaviours.items()}
    events: list[Event] = []
    for number, event in enumerate(entry["events"], 1):
        where = f"event {number} of observation {name}"
        try:
            time = as_number(event[0], "it")
        except Unreadable as error:
            found.leave_out(where, str(error))
            continue
        subject, code, modifier, comment = map(as_text, event[1:5])
        row = Row(where, time, time, code, track=subject, note=comment, attributes=variables)
        for place, value in enumerate(modifier.split("|")):
            if value.strip() not in ("", NO_VALUE):
                title = "".join(sets.get(code, [])[place : place + 1]) or f"modifier {place + 1}"
                row.modifiers[title] = as_text(spellings.get(value, value))
        events.append(("POINT" if "point" in behaviours.get(code, {}).get("type", "").lower() else "TOGGLE", row))
    return Observation(name, offset, Playback(tuple(players)), events)


def _modifier_sets(behaviour: Any) -> dict[str, tuple[str, ...]]:
    """The values of each of a behaviour's modifiers. Early versions have one text, with | between the sets."""
    sets = behaviour.get("modifiers") or {}
    if isinstance(sets, str):
        sets = {number: {"values": values.split(",")} for number, values in enumerate(sets.split("|"))}
    named: dict[str, tuple[str, ...]] = {}
    for place, number in enumerate(sorted(sets, key=int), 1):
        name = as_text(sets[number].get("name")).strip()
        values = (_KEY.sub("", as_text(value)).strip() for value in sets[number].get("values", ()))
        named[name if name and name not in named else f"modifier {place}"] = tuple(filter(None, values))
    return named


def playlist(
    files: Sequence[str], lengths: Mapping[str, float | None], start: float | None = 0.0
) -> tuple[Played, ...]:
    if len(files) > _MAX_FILES:
        raise Unreadable(f"it plays more than {_MAX_FILES} files in turn, which is the limit")
    return tuple(
        Played(_as_path(file.strip()), None if n else start, lengths.get(file)) for n, file in enumerate(files)
    )


def observed_rows(observations: list[Observation], found: LabelFile, *, exported: bool = False) -> list[Row]:
    """Pair the events. Observations that their videos do not tell apart go to tracks named after them.

    The events began as our export if it is known to be `exported`, or if they have a fingerprint.
    """
    rows = []
    firsts = [next((file.name for player in own.playback.players for file in player), "") for own in observations]
    watched = Counter(firsts)
    for observation, first in zip(observations, firsts, strict=True):
        # Our own observations bear the video's name. Without a fingerprint, the path says more about whose it is.
        ours = observation.name.rpartition("/")[2] == first.rpartition("/")[2]
        named_apart = watched[first] > 1 if first else len(observations) > 1
        for row in paired(observation.events, found):
            row.attributes = dict(row.attributes)
            row.fingerprint = as_fingerprint(row.attributes.pop(_FINGERPRINT, ""))
            if first and not (ours and row.fingerprint):
                row.media, row.playback = row.media or (first,), None if row.media else observation.playback
            else:
                row.media = row.media or (observation.name,)
            row.start, row.end = (round(time - observation.offset, 6) for time in (row.start, row.end))
            row.track = "" if row.track == _NO_SUBJECT else row.track
            if not exported:
                row.track, row.source = unmarked(row.track)
            row.note = take_mark(row, row.note)
            if named_apart:
                row.track = f"{observation.name}: {row.track}" if row.track else observation.name
            rows.append(row)
    return rows


def _as_path(link: str) -> str:
    """Spell a relative path so that it is not taken for a video's name with its folder."""
    relative = "/" in link and not link.startswith(".") and not PureWindowsPath(link).anchor
    return f"./{link}" if relative else link
