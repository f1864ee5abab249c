"""The store's tables, and how a snapshot maps to their rows."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any, get_args

from egoview.files import real_path
from egoview.labels import Answer, LabelClass, Modifier, Segment, Track
from egoview.labels.lanes import Lane, layer_of
from egoview.project.snapshot import ComparisonLayer, LaneKey, Snapshot, VideoEntry

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"egov")

_SUGGESTIONS, _BLIND = 1, 2
"""The bits of a track's `switches`."""
_COMPARISON_LAYERS = get_args(ComparisonLayer)
"""A row of `segments` that has one of these for its source belongs to `Snapshot.comparisons`."""

_LATER = "DEFERRABLE INITIALLY DEFERRED"
FOOTAGE_TABLES = (
    """CREATE TABLE videos (
    id TEXT PRIMARY KEY, position INTEGER NOT NULL, name TEXT NOT NULL, files TEXT NOT NULL, duration REAL NOT NULL,
    width INTEGER NOT NULL, height INTEGER NOT NULL, started TEXT, fields TEXT NOT NULL, excluded TEXT NOT NULL)""",
    "CREATE TABLE frame_tables (content TEXT PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)
"""The same in every format so far."""
CODING_TABLES = (
    f"""CREATE TABLE tracks (
    id TEXT PRIMARY KEY, position INTEGER NOT NULL, name TEXT NOT NULL, modifiers TEXT NOT NULL,
    locked INTEGER NOT NULL, switches INTEGER NOT NULL, first_coding TEXT REFERENCES tracks {_LATER},
    coder TEXT NOT NULL)""",
    # At position 0, each scheme has the class that stands for "nothing to code".
    f"""CREATE TABLE classes (
    id TEXT PRIMARY KEY, position INTEGER NOT NULL, track TEXT NOT NULL REFERENCES tracks {_LATER},
    name TEXT NOT NULL, colour TEXT NOT NULL, key TEXT NOT NULL, definition TEXT NOT NULL, kind TEXT NOT NULL)""",
    f"""CREATE TABLE segments (
    id TEXT PRIMARY KEY, video TEXT NOT NULL REFERENCES videos {_LATER}, track TEXT NOT NULL REFERENCES tracks {_LATER},
    class TEXT NOT NULL REFERENCES classes {_LATER}, start REAL NOT NULL, end REAL NOT NULL, source TEXT NOT NULL,
    coder TEXT NOT NULL, edited TEXT NOT NULL, confidence REAL, note TEXT NOT NULL, attributes TEXT NOT NULL,
    modifiers TEXT NOT NULL, confirmed INTEGER NOT NULL, pinned INTEGER NOT NULL, turn INTEGER NOT NULL,
    CHECK (start <= end))""",
    # Without it, every change to a video checks the references of all segments.
    "CREATE INDEX segments_by_video ON segments (video)",
    f"""CREATE TABLE answers (
    id TEXT PRIMARY KEY, position INTEGER NOT NULL, video TEXT NOT NULL REFERENCES videos {_LATER},
    track TEXT NOT NULL REFERENCES tracks {_LATER}, time REAL NOT NULL, class TEXT REFERENCES classes {_LATER},
    random INTEGER NOT NULL, guess TEXT REFERENCES classes {_LATER}, confidence REAL,
    coder TEXT NOT NULL, edited TEXT NOT NULL, start REAL, end REAL, turn INTEGER NOT NULL)""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)

Record = tuple[Any, ...]
Changes = tuple[str, list[str], list[Record]]
"""A table, the ids to delete from it, and the rows to insert then."""


def changes(old: Snapshot, new: Snapshot, folder: Path) -> Iterator[Changes]:
    """What turns the rows of `old` into those of `new`."""
    videos = {video.name: video.id for video in new.videos}
    tracks = {track.name: track.id for track in new.tracks}
    classes = {(track.name, label.name): label.id for track in new.tracks for label in track.with_nothing}

    gone, added = _difference(enumerate(old.videos), enumerate(new.videos))
    yield "videos", [v.id for _, v in gone], [_video_row(position, video, folder) for position, video in added]

    for table, rows in (("tracks", _track_rows), ("classes", _class_rows)) if new.tracks is not old.tracks else ():
        before, after = rows(old), rows(new)
        yield table, [row[0] for row in before - after], list(after - before)

    lanes: list[Mapping[Any, Lane]] = [{**state.lanes, **state.comparisons} for state in (old, new)]
    touched = [key for key in {*lanes[0], *lanes[1]} if lanes[0].get(key) is not lanes[1].get(key)]
    was, now = ({id(s): (s, key[2]) for key in touched for s in own.get(key, ())} for own in lanes)
    yield (
        "segments",
        [was[key][0].id for key in was.keys() - now.keys()],
        [
            (
                *(s.id, videos[s.video], tracks[s.track], classes[s.track, s.label], s.start, s.end),
                layer if layer in _COMPARISON_LAYERS else s.source,
                *(s.coder, s.edited, s.confidence, s.note, json.dumps(dict(s.attributes))),
                *(json.dumps(dict(s.modifiers)), s.confirmed, s.pinned, s.turn),
            )
            for s, layer in map(now.__getitem__, now.keys() - was.keys())
        ],
    )

    gone, added = _difference(enumerate(old.answers), enumerate(new.answers))
    yield (
        "answers",
        [answer.id for _, answer in gone],
        [
            (
                *(a.id, position, videos[a.video], tracks[a.track], a.time, a.label and classes[a.track, a.label]),
                *(a.random, classes.get((a.track, a.guess)), a.confidence, a.coder, a.edited),
                *(*(a.span or (None, None)), a.turn),
            )
            for position, a in added
        ],
    )


def read_videos(database: sqlite3.Connection, folder: Path) -> dict[str, VideoEntry]:
    return {row[0]: _video(row, folder) for row in database.execute("SELECT * FROM videos ORDER BY position")}


def read_snapshot(database: sqlite3.Connection, folder: Path) -> Snapshot:
    videos = read_videos(database, folder)
    classes: defaultdict[str, list[LabelClass]] = defaultdict(list)
    for key, _, track, name, colour, letter, definition, kind in database.execute(
        "SELECT * FROM classes ORDER BY position"
    ):
        classes[track].append(LabelClass(name, colour, letter, definition, key, kind))
    names = {label.id: label.name for group in classes.values() for label in group}
    tracks = {}
    for key, _, name, modifiers, locked, switches, first, coder in database.execute(
        "SELECT * FROM tracks ORDER BY position"
    ):
        own = tuple(Modifier(m, tuple(v), None if of is None else tuple(of)) for m, v, of in json.loads(modifiers))
        scheme = tuple(classes[first or key][1:])
        shown, blind = bool(switches & _SUGGESTIONS), bool(switches & _BLIND)
        tracks[key] = Track(name, scheme, key, own, bool(locked), shown, first or "", coder, blind)

    lanes: defaultdict[LaneKey, list[Segment]] = defaultdict(list)
    comparisons: defaultdict[tuple[str, str, ComparisonLayer], list[Segment]] = defaultdict(list)
    for row in database.execute("SELECT * FROM segments ORDER BY start, turn, rowid"):
        key, video, track, label, start, end, source, *details, attributes, modifiers, confirmed, pinned, turn = row
        video, track = videos[video].name, tracks[track].name
        details += _mapping(attributes), _mapping(modifiers), bool(confirmed), bool(pinned), turn
        if source in _COMPARISON_LAYERS:
            comparisons[video, track, source].append(
                Segment(video, start, end, names[label], "accepted", track, key, *details)
            )
        else:
            segment = Segment(video, start, end, names[label], source, track, key, *details)
            lanes[video, track, layer_of(segment)].append(segment)

    answers = []
    for row in database.execute("SELECT * FROM answers ORDER BY position"):
        key, _, video, track, time, label, random, guess, *details, start, end, turn = row
        details += None if start is None else (start, end), turn
        asked = videos[video].name, tracks[track].name, time
        answers.append(Answer(key, *asked, names.get(label), bool(random), names.get(guess), *details))
    [(turn,)] = database.execute("SELECT max(turn) FROM (SELECT turn FROM segments UNION ALL SELECT turn FROM answers)")
    kept = {key: tuple(lane) for key, lane in lanes.items()}
    compared = {key: tuple(lane) for key, lane in comparisons.items()}
    return Snapshot(tuple(videos.values()), tuple(tracks.values()), kept, tuple(answers), turn or 0, compared)


def _mapping(text: str) -> dict[str, str]:
    return {} if text == "{}" else dict(json.loads(text))


def _difference(old: Iterable[tuple[int, Any]], new: Iterable[tuple[int, Any]]) -> tuple[list[Any], list[Any]]:
    """The numbered items that only `old` has, and those that only `new` has, told apart by identity."""
    before, after = dict(old), dict(new)
    return (
        [(position, item) for position, item in before.items() if after.get(position) is not item],
        [(position, item) for position, item in after.items() if before.get(position) is not item],
    )


def _track_rows(state: Snapshot) -> set[Record]:
    return {
        (
            *(track.id, position, track.name, json.dumps([astuple(modifier) for modifier in track.modifiers])),
            *(
                track.locked,
                track.suggestions * _SUGGESTIONS | track.blind * _BLIND,
                track.first_coding or None,
                track.coder,
            ),
        )
        for position, track in enumerate(state.tracks)
    }


def _class_rows(state: Snapshot) -> set[Record]:
    return {
        (label.id, position, track.id, label.name, label.colour, label.key, label.definition, label.kind)
        for track in state.tracks
        if not track.first_coding
        for position, label in enumerate(track.with_nothing)
    }


def _video_row(position: int, video: VideoEntry, folder: Path) -> Record:
    files = []
    for path, fingerprint in zip(video.files, video.fingerprints, strict=True):
        relative = path
        with suppress(ValueError):  # No relative path leads to another Windows drive.
            relative = Path(os.path.relpath(path, folder))
        files.append({"path": str(path), "relative": relative.as_posix(), "fingerprint": fingerprint})
    if video.former_contents:
        files[0]["former"] = video.former_contents  # type: ignore[assignment]
    return (
        *(video.id, position, video.name, json.dumps(files), video.duration, *video.size, video.started),
        *(json.dumps(dict(video.fields)), json.dumps(video.excluded)),
    )


def _video(row: Record, folder: Path) -> VideoEntry:
    key, _, name, files, duration, width, height, started, fields, excluded = row
    files = json.loads(files)
    return VideoEntry(
        key,
        name,
        tuple(_located(Path(file["path"]), folder / file["relative"]) for file in files),
        tuple(file["fingerprint"] for file in files),
        duration,
        (width, height),
        started,
        json.loads(fields),
        tuple((start, end) for start, end in json.loads(excluded)),
        tuple(files[0].get("former", ())),
    )


def _located(absolute: Path, beside: Path) -> Path:
    """Footage that moved together with its project is found without asking."""
    return real_path(beside) if not os.path.exists(absolute) and os.path.exists(beside) else absolute  # noqa: PTH110
