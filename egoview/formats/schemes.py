"""Schemes in label files: writing them as JSON, reading them, and completing them from the rows that use them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from egoview.formats.model import LabelFile
from egoview.formats.values import as_class, as_text
from egoview.labels import LabelClass, Modifier, Segment, Track

_CLASS_KEYS = ("name", "colour", "key", "definition", "kind")


def dump_schemes(tracks: Iterable[Track]) -> list[dict[str, Any]]:
    return [
        {
            "name": track.name,
            "classes": [{key: getattr(label, key) for key in _CLASS_KEYS} for label in track.classes],
            "modifiers": list(map(asdict, track.modifiers)),
        }
        for track in tracks
    ]


def read_schemes(found: LabelFile, entries: Any) -> None:
    for entry in entries:
        name = as_text(entry["name"])
        found.classes[name] = [as_class(*map(label.get, _CLASS_KEYS)) for label in entry.get("classes", ())]
        found.modifiers[name] = list(map(as_modifier, entry.get("modifiers", ())))


def as_modifier(entry: Any) -> Modifier:
    labels = None if entry.get("labels") is None else tuple(map(as_text, entry["labels"]))
    return Modifier(as_text(entry["name"]), tuple(map(as_text, entry.get("values", ()))), labels)


def has_points(track: Track) -> bool:
    return any(label.kind == "point" for label in track.classes)


def settle_points(found: LabelFile, known: Mapping[tuple[str, str], bool] = {}) -> None:
    """Make each label a point event in all its rows or in none.

    What is `known` of a track's label decides, or else the file's scheme, or else its rows.
    """
    marked = {(row.track, row.label) for row in found.rows if row.point}
    marked -= {(row.track, row.label) for row in found.rows if row.start < row.end and not row.point}
    points = dict.fromkeys(marked, True)
    points |= {(track, label.name): label.kind == "point" for track, own in found.classes.items() for label in own}
    points |= known
    for track, own in found.classes.items():
        own[:] = [replace(label, kind="point" if points[track, label.name] else "state") for label in own]
    for row in found.rows:
        point = points.get((row.track, row.label), False)
        if point and row.start < row.end and not row.point:
            found.remarks.append(f"{row.where} keeps only its start, as {row.label!r:.60} is a point event")
        row.point, row.end = point, row.start if point else row.end


def merged_modifiers(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """Those of one name as one, with all their values, asked of all their labels."""
    merged: dict[str, Modifier] = {}
    for new in modifiers:
        old = merged.get(new.name, new)
        asked = None if old.labels is None or new.labels is None else tuple(dict.fromkeys(old.labels + new.labels))
        merged[new.name] = Modifier(new.name, tuple(dict.fromkeys(old.values + new.values)), asked)
    return tuple(merged.values())


def completed(tracks: Iterable[Track], segments: Iterable[Segment]) -> list[Track]:
    """The tracks, with every further track, label, modifier and value that the segments use."""
    known = {track.name: track for track in tracks}
    used: defaultdict[str, list[Segment]] = defaultdict(list)
    for segment in segments:
        used[segment.track].append(segment)
    return [_completed(known.get(name, Track(name)), used.get(name, [])) for name in {**known, **used}]


def _completed(track: Track, segments: list[Segment]) -> Track:
    classes = {label.name: label for label in track.classes}
    uses: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for segment in segments:
        if segment.label not in classes:
            classes[segment.label] = LabelClass(segment.label, kind="point" if segment.is_point else "state")
        for name, value in segment.modifiers.items():
            uses[name].append((value, segment.label))
    # A modifier that is only known from rows is asked of their labels, so an import never widens it to all.
    used = (Modifier(name, *zip(*pairs, strict=True)) for name, pairs in uses.items())
    return replace(track, classes=tuple(classes.values()), modifiers=merged_modifiers([*track.modifiers, *used]))
