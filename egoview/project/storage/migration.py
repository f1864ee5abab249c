"""From a store of format 1, in which labels lay in layers and an answer was a segment of one frame."""

import json
import sqlite3
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from egoview.errors import VideoError
from egoview.labels import NOTHING, Answer, LabelClass, Segment, Track
from egoview.labels.lanes import Lane, erase, in_order, layer_of, segment_at, spans_of
from egoview.project.snapshot import LaneKey, Snapshot
from egoview.project.storage.schema import read_videos
from egoview.video import FrameTable

REPLACED_TABLES = ("answers", "segments", "classes", "tracks")


def read_format_1(database: sqlite3.Connection, folder: Path) -> Snapshot:
    videos = read_videos(database, folder)
    tracks = dict(database.execute("SELECT id, name FROM tracks ORDER BY position").fetchall())
    classes: defaultdict[str, list[LabelClass]] = defaultdict(list)
    for key, _, track, name, colour, letter, definition in database.execute("SELECT * FROM classes ORDER BY position"):
        classes[track].append(LabelClass(f"{name} label" if name == NOTHING else name, colour, letter, definition, key))
    names = {label.id: label.name for group in classes.values() for label in group}

    segments: defaultdict[tuple[str, str], list[Segment]] = defaultdict(list)
    for key, video, track, label, start, end, source, *rest, attributes in database.execute("SELECT * FROM segments"):
        place = videos[video].name, tracks[track]
        rest.append(json.loads(attributes))
        segments[place].append(Segment(place[0], start, end, names[label], source, place[1], key, *rest))
    answers = [
        Answer(key, videos[video].name, tracks[track], time, names.get(label), bool(random), names.get(guess), *rest)
        for key, _, video, track, time, label, random, guess, *rest in database.execute(
            "SELECT * FROM answers ORDER BY position"
        )
    ]

    # Format 1 kept no order, so it comes from the times of editing. Within a second, names go before answers.
    said = sorted({(s.edited, 0, s.label) for own in segments.values() for s in own})
    said += [(answer.edited, 1, f"{number:09}") for number, answer in enumerate(answers)]
    turns = {word: turn for turn, word in enumerate(sorted(said), 1)}
    answers = [replace(a, turn=turns[a.edited, 1, f"{number:09}"]) for number, a in enumerate(answers)]

    tables = {}
    for content, data in database.execute("SELECT content, data FROM frame_tables"):
        with suppress(VideoError):
            tables[content] = FrameTable.from_bytes(data)
    contents = {video.name: video.content for video in videos.values()}
    lanes: dict[LaneKey, Lane] = {}
    revised: dict[str, Answer] = {}
    for (video, track), own in segments.items():
        layers = _layers([replace(segment, turn=turns[segment.edited, 0, segment.label]) for segment in own])
        asked = [answer for answer in answers if (answer.video, answer.track) == (video, track) and answer.label]
        layers["checked"] = _without_answer_frames(layers["checked"], asked, tables.get(contents[video]), revised)
        lanes |= {(video, track, layer_of(lane[0])): lane for lane in layers.values() if lane}

    [(window,)] = database.execute("SELECT max(value) FROM settings WHERE name = 'window' AND json_valid(value)")
    view = json.loads(window or "{}")
    switched_on = {answer.track for answer in answers if answer.label} | {view.get("suggestions") and view.get("track")}
    return Snapshot(
        tuple(videos.values()),
        tuple(Track(name, tuple(classes[key]), key, suggestions=name in switched_on) for key, name in tracks.items()),
        lanes,
        tuple(revised.get(answer.id, answer) for answer in answers),
    )


def _layers(segments: list[Segment]) -> dict[str, Lane]:
    """A guess with a note or attributes was edited, so it is checked. Accepted and imported guesses are pinned."""
    user = in_order(s for s in segments if s.source in ("manual", "imported", "accepted"))
    named, suggested = (in_order(s for s in segments if s.source == source) for source in ("cluster", "suggested"))
    for weaker in (named, suggested):
        user = in_order(user, erase(tuple(s for s in weaker if s.note or s.attributes), spans_of(user)))
    checked = tuple(s if s.checked else replace(s, confirmed=True) for s in user if s.checked or s.note or s.attributes)
    ids = {segment.id for segment in checked}
    accepted = [segment for segment in user if segment.id not in ids]
    # Without suggestions, a name showed where an imported suggestion lay over it.
    imported = erase(tuple(s for s in suggested if s.id not in ids), spans_of([*user, *named]))
    return {
        "checked": checked,
        "pinned": tuple(replace(segment, pinned=True) for segment in in_order(accepted, imported)),
        "named": tuple(replace(s, id=f"named-{s.id}") if s.id in ids else s for s in named),
    }


def _without_answer_frames(
    checked: Lane, answers: list[Answer], table: FrameTable | None, revised: dict[str, Answer]
) -> Lane:
    """Each answer's own frame goes back into the answer, in `revised`. The frame's label was what counted."""
    frames = set()
    for answer in answers if table else ():
        if table and (own := segment_at(checked, answer.time + 1e-6)):
            frame = table.index_at(answer.time)
            start, end = table.edges[frame : frame + 2].tolist()
            one_frame = abs(own.start - start) + abs(own.end - end) < 1e-5
            if one_frame and own.source == "manual" and not (own.note or own.attributes):
                frames.add(own.id)
                revised[answer.id] = replace(answer, label=own.label, span=table.span_around(answer.time))
            elif own.label == answer.label:
                revised[answer.id] = replace(answer, span=table.span_around(answer.time))
    return tuple(segment for segment in checked if segment.id not in frames)
