"""An edit in the making: the primitive changes from which every user action is built."""

import math
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from egoview.errors import InputError
from egoview.labels import LabelClass, Segment, Span, Track, lanes
from egoview.labels.colours import colour_at
from egoview.labels.lanes import LAYERS, Lane, Layer, layer_of, new_id
from egoview.project.snapshot import Answer, LaneKey, Snapshot, VideoEntry

MAX_NAME_LENGTH = 2000
_KEYS = "1234567890"
# Label files and headers often end a few frames after the picture does.
OVERSHOOT_SECONDS = 0.5


def clean_name(name: str, kind: str) -> str:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A {kind} needs a name, not {name!r}.")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A {kind}'s name can have at most {MAX_NAME_LENGTH} characters.")
    return str(name).strip()


def without_videos(state: Snapshot, matches: Callable[[VideoEntry], bool]) -> Snapshot:
    edit = Transaction(state, "")
    for video in filter(matches, state.videos):
        edit.remove_video(video.name)
    return edit.state


def without_excluded(state: Snapshot) -> Snapshot:
    """Less the labels and answers that excluded time hides."""
    edit = Transaction(state, "")
    for (video, track, layer), lane in state.lanes.items():
        holes = state.video(video).excluded
        # A note on a segment that reaches into excluded time may be about that time.
        touched = {segment.id for hole in holes for segment in lanes.overlapping(lane, *hole)}
        plain = tuple(replace(segment, note="") if segment.id in touched else segment for segment in lane)
        edit.set_lanes({(video, track, layer): lanes.erase(plain, holes)})
    shown = (a for a in state.answers if not any(start <= a.time < end for start, end in state.video(a.video).excluded))
    return replace(edit.state, answers=tuple(shown))


class Transaction:
    """Holds the snapshot that an edit will publish, and keeps it consistent."""

    def __init__(self, state: Snapshot, coder: str) -> None:
        self.state = state
        self.coder = coder
        self.thread = threading.get_ident()
        self.now = datetime.now(UTC).isoformat(timespec="seconds")

    def checked_span(self, video: str, start: float, end: float) -> Span:
        duration = self.state.video(video).duration
        if not (math.isfinite(start) and math.isfinite(end) and start < end):
            raise InputError(f"A span must end after it starts, and {start} to {end} s does not.")
        if not 0 <= start < duration or end > duration + OVERSHOOT_SECONDS:
            raise InputError(f"{start:g} to {end:g} s is outside {video}, which lasts {duration:.3f} s.")
        return float(start), float(min(end, duration))

    def stamped(self, segment: Segment, **changes: Any) -> Segment:
        """The segment as changed now, by this coder."""
        return replace(segment, **{"id": segment.id or new_id(), "coder": self.coder, "edited": self.now, **changes})

    def paint(self, segments: Iterable[Segment]) -> None:
        """Store segments, each in its source's layer, over what was there. Those of one lane must be disjoint."""
        grouped: defaultdict[LaneKey, list[Segment]] = defaultdict(list)
        for segment in segments:
            grouped[segment.video, segment.track, layer_of(segment.source)].append(segment)
        self.set_lanes({key: lanes.paint(self.state.lane(*key), group) for key, group in grouped.items()})

    def erase(self, video: str, track: str, spans: Iterable[Span], layers: Iterable[Layer] = LAYERS) -> None:
        spans = list(spans)
        self.set_lanes(
            {(video, track, layer): lanes.erase(self.state.lane(video, track, layer), spans) for layer in layers}
        )

    def set_lanes(self, changed: Mapping[LaneKey, Lane]) -> None:
        merged = {**self.state.lanes, **changed}
        self.state = replace(self.state, lanes={key: lane for key, lane in merged.items() if lane})

    def rewrite(self, change: Callable[[Segment], Segment | None], revise: Callable[[Answer], Answer | None]) -> None:
        """Pass every segment and answer through a function that keeps its time, or returns None to drop it."""
        rewritten: dict[LaneKey, Lane] = {}
        for (_, _, layer), lane in self.state.lanes.items():
            if kept := tuple(filter(None, map(change, lane))):
                rewritten[kept[0].video, kept[0].track, layer] = kept
        self.state = replace(self.state, lanes=rewritten, answers=tuple(filter(None, map(revise, self.state.answers))))

    def update_video(self, name: str, **changes: Any) -> None:
        old = self.state.video(name)
        videos = tuple(replace(old, **changes) if video is old else video for video in self.state.videos)
        self.state = replace(self.state, videos=videos)

    def rename_videos(self, names: Mapping[str, str]) -> None:
        """From old names to new ones, all at once."""
        self.rewrite(
            lambda s: replace(s, video=names[s.video]) if s.video in names else s,
            lambda a: replace(a, video=names[a.video]) if a.video in names else a,
        )
        videos = tuple(replace(v, name=names[v.name]) if v.name in names else v for v in self.state.videos)
        self.state = replace(self.state, videos=videos)

    def remove_video(self, name: str) -> None:
        gone = self.state.video(name)
        self.rewrite(lambda s: None if s.video == name else s, lambda a: None if a.video == name else a)
        self.state = replace(self.state, videos=tuple(video for video in self.state.videos if video is not gone))

    def update_track(self, track: str | None, /, **changes: Any) -> None:
        old = self.state.track(track)
        tracks = tuple(replace(old, **changes) if other is old else other for other in self.state.tracks)
        self.state = replace(self.state, tracks=tracks)

    def ensure_track(self, name: str) -> str:
        name = clean_name(name, "track")
        if all(track.name != name for track in self.state.tracks):
            self.state = replace(self.state, tracks=(*self.state.tracks, Track(name, id=new_id())))
        return name

    def ensure_class(self, name: str, track: str | None) -> str:
        """The class's stored name, after adding it to the track if it is new."""
        self.ensure_classes([LabelClass(name)], track)
        return clean_name(name, "label")

    def ensure_classes(self, wanted: Iterable[LabelClass], track: str | None) -> None:
        """Add the classes that are new, each with a free colour and key. Old ones gain only a missing definition."""
        classes = {label_class.name: label_class for label_class in self.state.track(track).classes}
        keys = {label_class.key for label_class in classes.values()}
        colours = {label_class.colour for label_class in classes.values()}
        palette = (colour for colour in map(colour_at, range(2**31)) if colour not in colours)
        for new in wanted:
            name = clean_name(new.name, "label")
            if name in classes:
                classes[name] = replace(classes[name], definition=classes[name].definition or new.definition)
                continue
            key = next((key for key in (new.key, *_KEYS) if key and key not in keys), "")
            keys.add(key)
            colour = new.colour or (next(palette) if len(classes) < 500 else colour_at(len(classes)))
            classes[name] = LabelClass(name, colour, key, new.definition, new_id())
        self.update_track(track, classes=tuple(classes.values()))
