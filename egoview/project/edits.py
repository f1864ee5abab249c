"""Drawing and correcting actions. Whatever is edited here becomes checked.

Methods take segments as `labels()` returned them, and act on what the project now holds at that time.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from egoview.errors import InputError
from egoview.labels import NOTHING, Segment, Span
from egoview.labels.lanes import overlapping, spans_of
from egoview.labels.spans import subtract, total_seconds, union
from egoview.project.footage.library import Footage
from egoview.project.history import History
from egoview.project.snapshot import Snapshot
from egoview.project.transaction import Transaction

VideoSpan = tuple[str, float, float]
ROUNDING_SECONDS = 0.005
"""Label files round their times, which leaves gaps of up to this between actions that touch."""


class Edits:
    def __init__(self, history: History, footage: Footage) -> None:
        self._history = history
        self._footage = footage

    def set_label(self, video: str, start: float, end: float, label: str, *, track: str | None = None) -> None:
        """Label a span by hand, over whatever it had. With `egoview.NOTHING`, it is checked and blank."""
        self.label_spans([(video, start, end)], label, track=track)

    def add_point(self, video: str, time: float, label: str, *, track: str | None = None) -> None:
        """Mark a point event. A new label joins the scheme as one."""
        self._footage.frame_table(video)
        with self._history.step("Add point event") as edit:
            label, time = edit.ensure_class(label, track, "point"), edit.checked_time(video, time)
            edit.store([Segment(video, time, time, label, track=edit.state.track(track).name)])

    def label_spans(
        self, spans: Iterable[VideoSpan], label: str, *, track: str | None = None, bulk: bool = False
    ) -> None:
        """Label (video, start, end) spans in one step.

        `bulk` is for time that the user did not watch: it is draft, and covers nothing that is checked or answered.
        """
        with self._history.step("Name in bulk" if bulk else "Set label") as edit:
            track, label = edit.state.track(track).name, edit.ensure_class(label, track)
            edit.store(
                Segment(video, start, end, label, "cluster" if bulk else "manual", track)
                for video, joined in self._by_video(edit, spans).items()
                for start, end in joined
            )

    def name_time(
        self, spans: Iterable[VideoSpan], name: str, *, track: str | None = None, leave_out: Iterable[VideoSpan] = ()
    ) -> None:
        """Name a cluster's (video, start, end) spans in bulk. An empty name removes the bulk names there.

        Time in `leave_out` does not get the name, and loses it if an earlier naming gave it.
        """
        with self._history.step("Name cluster" if name else "Remove cluster's name") as edit:
            track, left_out = edit.state.track(track).name, self._by_video(edit, leave_out)
            for video, holes in left_out.items():
                earlier = spans_of(s for s in edit.state.lane(video, track, "named") if s.label == name.strip())
                both = [piece for hole in holes for piece in subtract(hole, subtract(hole, earlier))]
                edit.erase(video, track, both, ["named"])
            kept = [(video, *p) for video, start, end in spans for p in subtract((start, end), left_out.get(video, []))]
            if name:
                self.label_spans(kept, name, track=track, bulk=True)
            else:
                self.clear_spans(kept, track=track, bulk=True)

    def clear_spans(self, spans: Iterable[VideoSpan], *, track: str | None = None, bulk: bool = False) -> None:
        """Take back all that was said of (video, start, end) spans; with `bulk`, only the names given in bulk.

        The time is then as if nobody had looked at it, so suggestions may fill it.
        """
        with self._history.step("Clear labels") as edit:
            track = edit.state.track(track).name
            for video, joined in self._by_video(edit, spans).items():
                shown = [piece for span in joined for piece in subtract(span, edit.state.video(video).excluded)]
                if bulk:
                    edit.erase(video, track, shown, ["named"])
                else:
                    edit.erase(video, track, shown, ["points"])
                    edit.forget(video, track, shown)

    def delete_segments(self, segments: Iterable[Segment]) -> None:
        """Where a suggestion could take an action's place, its time is marked as having nothing to code."""
        with self._history.step("Delete segments") as edit:
            gone: defaultdict[tuple[str, str], list[Segment]] = defaultdict(list)
            for segment in segments:
                gone[segment.video, segment.track].append(segment)
            for (video, track), own in gone.items():
                edit.drop_points(video, track, {segment.id for segment in own if segment.is_point})
                states = [segment for segment in own if not segment.is_point]
                refilled = edit.state.track(track).suggestions or edit.state.evidence(video, track).answers
                edit.forget(video, track, spans_of(states))
                blanks = union(spans_of(segment for segment in states if refilled or not segment.checked))
                edit.store(Segment(video, start, end, NOTHING, track=track) for start, end in blanks)

    def relabel(self, segments: Iterable[Segment], label: str) -> None:
        """Modifiers that are not asked of the new label are dropped."""
        with self._history.step("Relabel") as edit:
            edit.store([_by_hand(edit, segment, label) for segment in _current(edit, segments)])

    def confirm(self, segments: Iterable[Segment]) -> None:
        """Check drafts that the user has seen. They then train the model like labels drawn by hand."""
        with self._history.step("Confirm") as edit:
            edit.store(map(_checked, unchecked_parts(edit, segments)))

    def check(self, offered: Segment, corrected: Segment, *, merge: bool = False) -> None:
        """Store an action or a blank as the user has seen and corrected it, together with its onset.

        The checked action before it then ends at the corrected onset. With `merge`, it takes all of the time.
        """
        with self._history.step("Check") as edit:
            video, track, before = offered.video, offered.track, checked_before(edit.state, offered)
            start, end = edit.checked_span(video, corrected.start, corrected.end)
            if before and (merge or before.label == corrected.label == NOTHING):
                edit.store([_merged([before, replace(offered, end=end, modifiers={})], before)])
                return
            if before and start > offered.start:
                edit.store([replace(before, end=start)])
            elif offered.checked:
                edit.erase(video, track, [(offered.start, start)], ["checked"])
            # Where excluded time cuts an action off, the edge that shows is not the action's own.
            whole = next((s for s in edit.state.lane(video, track, "checked") if s.id == offered.id), offered)
            start, end = whole.start if start == offered.start else start, whole.end if end == offered.end else end
            action = replace(offered, start=start, end=end, modifiers=corrected.modifiers)
            changed = (corrected.start, corrected.label) != (offered.start, offered.label)
            action = _by_hand(edit, action, corrected.label) if changed else _checked(action)
            values = edit.ensure_values(action.modifiers, action.label, track)
            edit.store([replace(action, modifiers=values)])

    def accept(self, segments: Iterable[Segment]) -> None:
        """Pin drafts. They get the source `accepted` and stop changing, but stay draft and train nothing."""
        with self._history.step("Accept") as edit:
            edit.store(replace(part, source="accepted", pinned=True) for part in unchecked_parts(edit, segments))

    def resize(self, segment: Segment, start: float, end: float) -> None:
        """Move an action's edges. It covers what it grows over, and the time that it leaves is cleared."""
        with self._history.step("Move edge") as edit:
            [whole] = _current(edit, [segment])
            if whole.is_point:
                if start != end:
                    raise InputError(f"{whole.label!r} is a point event, so it starts and ends at one time.")
                start = end = edit.checked_time(whole.video, start)
            else:
                # Where excluded time cuts an action off, the edge that shows is not the action's own.
                start, end = whole.start if start == segment.start else start, whole.end if end == segment.end else end
                start, end = edit.checked_span(whole.video, start, end)
                edit.forget(whole.video, whole.track, subtract((whole.start, whole.end), [(start, end)]))
            edit.store([replace(_by_hand(edit, whole, whole.label), start=start, end=end)])

    def split(self, segment: Segment, time: float) -> None:
        if not segment.start < time < segment.end:
            raise InputError(f"{time:.3f} s is not inside the segment from {segment.start:.3f} to {segment.end:.3f} s.")
        with self._history.step("Split") as edit:
            [whole] = map(_checked, _current(edit, [segment]))
            edit.store([replace(whole, end=float(time)), replace(whole, start=float(time), id="")])

    def merge(self, segments: Iterable[Segment], label: str | None = None) -> None:
        """Make one action from the first's start to the last's end. Its label defaults to the longest's."""
        given = [segment for segment in segments if not segment.is_point]
        if len(given) < 2 or len({(part.video, part.track) for part in given}) > 1:
            raise InputError("Merging needs two or more segments of one video and track.")
        with self._history.step("Merge") as edit:
            parts = _current(edit, given)
            longest = max(parts, key=lambda part: part.end - part.start)
            edit.store([_by_hand(edit, _merged(parts, longest), label or longest.label)])

    def annotate(
        self,
        segment: Segment,
        *,
        note: str | None = None,
        attributes: Mapping[str, str] | None = None,
        modifiers: Mapping[str, str] | None = None,
    ) -> None:
        """Set an action's note, its free attributes, or its modifiers. A new value joins its modifier's list."""
        with self._history.step("Edit note") as edit:
            [changed] = map(_checked, _current(edit, [segment]))
            if note is not None:
                changed = replace(changed, note=str(note))
            if attributes is not None:
                changed = replace(changed, attributes={str(name): str(value) for name, value in attributes.items()})
            if modifiers is not None:
                changed = replace(changed, modifiers=edit.ensure_values(modifiers, changed.label, changed.track))
            edit.store([changed])

    def _by_video(self, edit: Transaction, spans: Iterable[VideoSpan]) -> dict[str, list[Span]]:
        grouped: defaultdict[str, list[Span]] = defaultdict(list)
        for video, start, end in spans:
            if video not in grouped:
                self._footage.frame_table(video)
            grouped[video].append(edit.checked_span(video, start, end))
        return {video: union(own) for video, own in grouped.items()}


def checked_before(state: Snapshot, action: Segment) -> Segment | None:
    """The checked action or blank that ends where this one starts, or with only excluded time between them."""
    earlier = overlapping(state.lane(action.video, action.track, "checked"), 0, action.start)
    if not earlier or earlier[-1].end > action.start:
        return None
    gaps = subtract((earlier[-1].end, action.start), state.video(action.video).excluded)
    return earlier[-1] if total_seconds(gaps) < ROUNDING_SECONDS else None


def _merged(parts: Sequence[Segment], leader: Segment) -> Segment:
    """One action over the ordered parts, with all their notes and attributes, and otherwise like the leader."""
    names = dict.fromkeys(name for part in parts for name in part.attributes)
    return replace(
        leader,
        start=parts[0].start,
        end=max(part.end for part in parts),
        note=_joined("\n", (part.note for part in parts)),
        attributes={name: _joined("; ", (part.attributes.get(name) for part in parts)) for name in names},
        modifiers={name: value for part in (*parts, leader) for name, value in part.modifiers.items()},
    )


def _current(edit: Transaction, segments: Iterable[Segment]) -> list[Segment]:
    """The whole actions as they stand now. The caller may have read them before other edits, which must stay."""
    found: dict[tuple[str, float], Segment] = {}
    now: Segment | None
    for segment in _rejoined(segments):
        lane = edit.state.lane(segment.video, segment.track, "points" if segment.is_point else "checked")
        stored = (
            [s for s in lane if s.id == segment.id]
            if segment.is_point
            else overlapping(lane, segment.start, segment.end)
        )
        stored = [own for own in stored if own.id == segment.id] or stored
        if len(stored) == 1 and stored[0].start <= segment.start <= segment.end <= stored[0].end:
            same = stored[0].id == segment.id
            now = stored[0] if same else replace(stored[0], start=segment.start, end=segment.end)
        else:
            now = None if stored or segment.checked else segment
        if now is None or now.label == NOTHING:
            raise InputError(f"The segment at {segment.start:.3f} s of {segment.video} has changed since it was read.")
        found[now.id, now.start] = now
    return sorted(found.values(), key=lambda segment: segment.start)


def _rejoined(segments: Iterable[Segment]) -> list[Segment]:
    """The pieces of an action that excluded time interrupts, as one."""
    actions: dict[object, Segment] = {}
    for segment in segments:
        first = actions.setdefault(key := (segment.id or segment.start, segment.video, segment.track), segment)
        actions[key] = replace(first, start=min(first.start, segment.start), end=max(first.end, segment.end))
    return list(actions.values())


def unchecked_parts(edit: Transaction, segments: Iterable[Segment]) -> list[Segment]:
    """The drafts, less any time that the user has checked since they were read."""
    return [
        replace(draft, start=start, end=end)
        for draft in _rejoined(segment for segment in segments if not segment.checked)
        for taken in [overlapping(edit.state.lane(draft.video, draft.track, "checked"), draft.start, draft.end)]
        for start, end in subtract((draft.start, draft.end), spans_of(taken))
    ]


def _checked(segment: Segment) -> Segment:
    """A draft as the user has confirmed it."""
    if segment.checked:
        return segment
    return replace(segment, source="accepted", confirmed=True, pinned=False, confidence=None)


def _by_hand(edit: Transaction, segment: Segment, label: str) -> Segment:
    label = edit.ensure_class(label, segment.track, "point" if segment.is_point else "state")
    asked = {modifier.name for modifier in edit.state.track(segment.track).modifiers if modifier.applies_to(label)}
    modifiers = {name: value for name, value in segment.modifiers.items() if name in asked}
    return replace(_checked(segment), label=label, source="manual", confirmed=False, modifiers=modifiers)


def _joined(separator: str, texts: Iterable[str | None]) -> str:
    return separator.join(dict.fromkeys(filter(None, texts)))
