"""An edit in the making: the primitive changes from which every user action is built."""

import math
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, TypeVar

from egoview.errors import InputError
from egoview.labels import NOTHING, Answer, Kind, LabelClass, Modifier, Segment, Span, Track, lanes
from egoview.labels.colours import colour_at
from egoview.labels.draft import SHORTEST_SECONDS
from egoview.labels.lanes import Lane, Layer, holds, layer_of, new_id, spans_of
from egoview.labels.spans import subtract, union
from egoview.project.snapshot import ComparisonLayer, LaneKey, Snapshot, VideoEntry

MAX_NAME_LENGTH = 2000
_KEYS = "1234567890"
# Label files and headers often end a few frames after the picture does.
OVERSHOOT_SECONDS = 0.5

L = TypeVar("L", Layer, ComparisonLayer)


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
    for (video, track, part), lane in state.comparisons.items():
        edit.set_comparison(video, track, part, lanes.erase(lane, state.video(video).excluded))
    shown = (answer for answer in state.answers if not holds(state.video(answer.video).excluded, answer.time))
    return replace(edit.state, answers=tuple(shown))


def _erased(lane: Lane, layer: Layer, spans: Iterable[Span]) -> Lane:
    """A pinned draft always shows, so the scraps that a cut leaves of one are not kept."""
    left = lanes.erase(lane, spans)
    if layer != "pinned" or left is lane:
        return left
    return tuple(s for s in left if s.end - s.start >= SHORTEST_SECONDS or lanes.segment_at(lane, s.start) is s)


def _rewritten(
    stored: Mapping[tuple[str, str, L], Lane], change: Callable[[Segment], Segment | None]
) -> dict[tuple[str, str, L], Lane]:
    changed = ((layer, tuple(filter(None, map(change, lane)))) for (_, _, layer), lane in stored.items())
    return {(kept[0].video, kept[0].track, layer): kept for layer, kept in changed if kept}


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

    def checked_time(self, video: str, time: float) -> float:
        if not 0 <= time < (duration := self.state.video(video).duration):
            raise InputError(f"{time:g} s is outside {video}, which lasts {duration:.3f} s.")
        return float(time)

    def next_turn(self) -> int:
        self.state = replace(self.state, turn=self.state.turn + 1)
        return self.state.turn

    def store(self, segments: Iterable[Segment], *, stamp: bool = True) -> None:
        """Lay segments over what their layers held, as one turn. Without `stamp`, they keep their coder and time."""
        grouped: defaultdict[LaneKey, list[Segment]] = defaultdict(list)
        for segment in lanes.in_order(segments):
            if not segment.is_point:
                self.checked_span(segment.video, segment.start, segment.end)
            own = grouped[segment.video, segment.track, layer_of(segment)]
            if own and own[-1].end > segment.start:
                raise InputError(f"Two of the segments overlap at {segment.start:.3f} s of {segment.video}.")
            own.append(segment)
        for track, label in {(track, s.label) for (_, track, _), own in grouped.items() for s in own}:
            self.state.label_class(label, track, or_nothing=True)
        turn = self.next_turn() if grouped else 0
        for (video, track, layer), own in grouped.items():
            kept, own = self._make_room(video, track, layer, own)
            # A piece that stays behind keeps the id, and the id of a draft holds only while it is one.
            used, coder = {segment.id for segment in kept}, self.state.track(track).coder or self.coder
            changes: dict[str, Any] = {"turn": turn, **({"coder": coder, "edited": self.now} if stamp else {})}
            for index, segment in enumerate(own):
                fresh = not segment.id or segment.id in used or segment.id.startswith("draft-")
                own[index] = replace(segment, id=new_id() if fresh else segment.id, **changes)
                used.add(own[index].id)
            self.set_lanes({(video, track, layer): lanes.in_order(kept, own)})

    def _make_room(self, video: str, track: str, layer: Layer, new: list[Segment]) -> tuple[Lane, list[Segment]]:
        """What stays of the lane, and the new segments as they go into it."""
        old = self.state.lane(video, track, layer)
        if layer == "points":
            ids, events = {point.id for point in new}, {(point.start, point.label) for point in new}
            return tuple(p for p in old if p.id not in ids and (p.start, p.label) not in events), new
        if layer != "pinned":
            self.erase(video, track, spans_of(new), ["pinned"])
        if layer == "checked":
            # The user cannot see what lies wholly in excluded time, so cannot mean to replace it.
            holes = self.state.video(video).excluded
            unseen = [
                s for hole in holes for s in lanes.overlapping(old, *hole) if not subtract((s.start, s.end), holes)
            ]
            new = list(lanes.erase(tuple(new), spans_of(unseen)))
            self._withdraw(
                video, track, lambda a: (s := lanes.segment_at(new, a.time)) is not None and s.label != a.label
            )
        return _erased(old, layer, spans_of(new)), new

    def erase(self, video: str, track: str, spans: Iterable[Span], layers: Iterable[Layer]) -> None:
        spans = list(spans)
        self.set_lanes({(video, track, own): _erased(self.state.lane(video, track, own), own, spans) for own in layers})

    def forget(self, video: str, track: str, spans: Iterable[Span]) -> None:
        """Take back every action, name and answer in these spans. Point events stay."""
        spans = union(spans)
        self.erase(video, track, spans, ("checked", "pinned", "named"))
        self._withdraw(video, track, lambda answer: holds(spans, answer.time))

    def _withdraw(self, video: str, track: str, matches: Callable[[Answer], bool]) -> None:
        """The answers stay on record, since their moments were asked about, and a spot check still counts."""
        if gone := {answer.id for answer in self.state.answers_in(video, track) if matches(answer)}:
            answers = tuple(replace(a, span=None) if a.id in gone else a for a in self.state.answers)
            self.state = replace(self.state, answers=answers)

    def drop_points(self, video: str, track: str, ids: Collection[str]) -> None:
        kept = tuple(point for point in self.state.lane(video, track, "points") if point.id not in ids)
        self.set_lanes({(video, track, "points"): kept})

    def set_lanes(self, changed: Mapping[LaneKey, Lane]) -> None:
        if any(lane is not self.state.lane(*key) for key, lane in changed.items()):
            merged = {**self.state.lanes, **changed}
            self.state = replace(self.state, lanes={key: lane for key, lane in merged.items() if lane})

    def set_comparison(self, video: str, track: str, layer: ComparisonLayer, lane: Lane) -> None:
        merged = {**self.state.comparisons, (video, track, layer): lane}
        self.state = replace(self.state, comparisons={key: own for key, own in merged.items() if own})

    def rewrite(
        self, change: Callable[[Segment], Segment | None], revise: Callable[[Answer], Answer | None] = lambda a: a
    ) -> None:
        """Pass every segment and answer through a function that keeps its time, or returns None to drop it."""
        self.state = replace(
            self.state,
            lanes=_rewritten(self.state.lanes, change),
            comparisons=_rewritten(self.state.comparisons, change),
            answers=tuple(filter(None, map(revise, self.state.answers))),
        )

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
        self._update([self.state.track(track)], changes)

    def update_scheme(self, track: str | None, /, **changes: Any) -> None:
        """Change the classes, the modifiers or the lock, in the track and in every other coding of it."""
        self._update(self.state.codings(track), changes)

    def _update(self, chosen: Collection[Track], changes: Mapping[str, Any]) -> None:
        tracks = tuple(replace(own, **changes) if own in chosen else own for own in self.state.tracks)
        if tracks != self.state.tracks:
            self.state = replace(self.state, tracks=tracks)

    def ensure_track(self, name: str) -> str:
        name = clean_name(name, "track")
        if all(track.name != name for track in self.state.tracks):
            self.state = replace(self.state, tracks=(*self.state.tracks, Track(name, id=new_id())))
        return name

    def require_unlocked(self, track: str | None, change: str) -> None:
        if (own := self.state.track(track)).locked:
            raise InputError(f"The scheme of {own.name!r} is locked. Unlock it to {change}.")

    def ensure_class(self, name: str, track: str | None, kind: Kind = "state") -> str:
        """The class's stored name, after adding it to the scheme if it is new."""
        self.ensure_classes([LabelClass(name, kind=kind)], track)
        label = self.state.label_class(clean_name(name, "label"), track, or_nothing=True)
        if label.kind != kind:
            raise InputError(
                f"{label.name!r} is a {'state, which needs a span' if kind == 'point' else 'point event'}."
            )
        return label.name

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
            elif name != NOTHING:
                self.require_unlocked(track, f"add the label {name!r}")
                key = next((key for key in (new.key, *_KEYS) if key and key not in keys), "")
                keys.add(key)
                colour = new.colour or (next(palette) if len(classes) < 500 else colour_at(len(classes)))
                classes[name] = LabelClass(name, colour, key, new.definition, new_id(), new.kind)
        self.update_scheme(track, classes=tuple(classes.values()))

    def put_modifier(self, modifier: Modifier, track: str | None) -> None:
        """Add it to the scheme, or replace the one of its name."""
        modifiers = {own.name: own for own in self.state.track(track).modifiers}
        if modifiers.get(modifier.name) != modifier:
            self.require_unlocked(track, f"change the modifier {modifier.name!r}")
            self.update_scheme(track, modifiers=tuple({**modifiers, modifier.name: modifier}.values()))

    def ensure_values(self, values: Mapping[str, str], label: str, track: str | None) -> dict[str, str]:
        """The values as they are stored, after adding new ones to their modifiers' lists. Empty ones are left out."""
        stored = {name: clean_name(value, "value") for name, value in values.items() if value}
        for name, value in stored.items():
            modifier = self.state.modifier(name, track)
            if not modifier.applies_to(label):
                raise InputError(f"The modifier {name!r} is not asked of {label!r}.")
            if value not in modifier.values:
                self.require_unlocked(track, f"add the value {value!r} to {name!r}")
                self.put_modifier(replace(modifier, values=(*modifier.values, value)), track)
        return stored
