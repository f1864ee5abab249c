"""The store's tables, and how a snapshot maps to their rows."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from egoview.files import real_path
from egoview.labels import LabelClass, Segment, Track
from egoview.labels.lanes import layer_of
from egoview.project.snapshot import Answer, LaneKey, Snapshot, VideoEntry

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"egov")

_LATER = "DEFERRABLE INITIALLY DEFERRED"
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE videos (
    id TEXT PRIMARY KEY, position INTEGER NOT NULL, name TEXT NOT NULL, files TEXT NOT NULL, duration REAL NOT NULL,
    width INTEGER NOT NULL, height INTEGER NOT NULL, started TEXT, fields TEXT NOT NULL, excluded TEXT NOT NULL
);
CREATE TABLE tracks (id TEXT PRIMARY KEY, position INTEGER NOT NULL, name TEXT NOT NULL);
CREATE TABLE classes (
    id TEXT PRIMARY KEY, position INTEGER NOT NULL, track TEXT NOT NULL REFERENCES tracks {_LATER},
    name TEXT NOT NULL, colour TEXT NOT NULL, key TEXT NOT NULL, definition TEXT NOT NULL
);
CREATE TABLE segments (
    id TEXT PRIMARY KEY, video TEXT NOT NULL REFERENCES videos {_LATER}, track TEXT NOT NULL REFERENCES tracks {_LATER},
    class TEXT NOT NULL REFERENCES classes {_LATER}, start REAL NOT NULL, end REAL NOT NULL, source TEXT NOT NULL,
    coder TEXT NOT NULL, edited TEXT NOT NULL, confidence REAL, note TEXT NOT NULL, attributes TEXT NOT NULL,
    CHECK (start < end)
);
CREATE TABLE answers (
    id TEXT PRIMARY KEY, position INTEGER NOT NULL, video TEXT NOT NULL REFERENCES videos {_LATER},
    track TEXT NOT NULL REFERENCES tracks {_LATER}, time REAL NOT NULL, class TEXT REFERENCES classes {_LATER},
    random INTEGER NOT NULL, guess TEXT REFERENCES classes {_LATER}, confidence REAL,
    coder TEXT NOT NULL, edited TEXT NOT NULL
);
CREATE TABLE frame_tables (content TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""

Record = tuple[Any, ...]
Changes = tuple[str, list[str], list[Record]]
"""A table, the ids to delete from it, and the rows to insert then."""


def changes(old: Snapshot, new: Snapshot, folder: Path) -> Iterator[Changes]:
    """What turns the rows of `old` into those of `new`."""
    videos = {video.name: video.id for video in new.videos}
    tracks = {track.name: track.id for track in new.tracks}
    classes = {(track.name, label.name): label.id for track in new.tracks for label in track.classes}

    gone, added = _difference(enumerate(old.videos), enumerate(new.videos))
    yield "videos", [v.id for _, v in gone], [_video_row(position, video, folder) for position, video in added]

    for table, before, after in (
        ("tracks", _track_rows(old), _track_rows(new)),
        ("classes", _class_rows(old), _class_rows(new)),
    ):
        yield table, [row[0] for row in before - after], list(after - before)

    touched = [key for key in {*old.lanes, *new.lanes} if old.lane(*key) is not new.lane(*key)]
    was = {id(segment): segment for key in touched for segment in old.lane(*key)}
    now = {id(segment): segment for key in touched for segment in new.lane(*key)}
    yield (
        "segments",
        [was[key].id for key in was.keys() - now.keys()],
        [
            (
                *(s.id, videos[s.video], tracks[s.track], classes[s.track, s.label], s.start, s.end, s.source),
                *(s.coder, s.edited, s.confidence, s.note, json.dumps(dict(s.attributes))),
            )
            for s in map(now.__getitem__, now.keys() - was.keys())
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
            )
            for position, a in added
        ],
    )


def read_videos(database: sqlite3.Connection, folder: Path) -> dict[str, VideoEntry]:
    return {row[0]: _video(row, folder) for row in database.execute("SELECT * FROM videos ORDER BY position")}


def read_snapshot(database: sqlite3.Connection, folder: Path) -> Snapshot:
    videos = read_videos(database, folder)
    tracks = dict(database.execute("SELECT id, name FROM tracks ORDER BY position").fetchall())
    classes: defaultdict[str, list[LabelClass]] = defaultdict(list)
    for key, _, track, *values in database.execute("SELECT * FROM classes ORDER BY position"):
        classes[track].append(LabelClass(*values[:4], id=key))  # type: ignore[misc]
    names = {label.id: label.name for group in classes.values() for label in group}

    lanes: defaultdict[LaneKey, list[Segment]] = defaultdict(list)
    for row in database.execute("SELECT * FROM segments ORDER BY start"):
        key, video, track, label, start, end, source, coder, edited, confidence, note, attributes = row
        video, track = videos[video].name, tracks[track]
        lanes[video, track, layer_of(source)].append(
            Segment(
                video,
                start,
                end,
                names[label],
                source,
                track,
                key,
                coder,
                edited,
                confidence,
                note,
                json.loads(attributes),
            )
        )
    answers = tuple(
        Answer(key, videos[video].name, tracks[track], time, names.get(label), bool(random), names.get(guess), *rest)
        for key, _, video, track, time, label, random, guess, *rest in database.execute(
            "SELECT * FROM answers ORDER BY position"
        )
    )
    return Snapshot(
        tuple(videos.values()),
        tuple(Track(name, tuple(classes[key]), key) for key, name in tracks.items()),
        {key: tuple(lane) for key, lane in lanes.items()},
        answers,
    )


def _difference(old: Iterable[tuple[int, Any]], new: Iterable[tuple[int, Any]]) -> tuple[list[Any], list[Any]]:
    """The numbered items that only `old` has, and those that only `new` has, told apart by identity."""
    before, after = dict(old), dict(new)
    return (
        [(position, item) for position, item in before.items() if after.get(position) is not item],
        [(position, item) for position, item in after.items() if before.get(position) is not item],
    )


def _track_rows(state: Snapshot) -> set[Record]:
    return {(track.id, position, track.name) for position, track in enumerate(state.tracks)}


def _class_rows(state: Snapshot) -> set[Record]:
    return {
        (label.id, position, track.id, label.name, label.colour, label.key, label.definition)
        for track in state.tracks
        for position, label in enumerate(track.classes)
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
