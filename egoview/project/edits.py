"""Drawing and correcting segments.

Methods take segments as `labels()` returned them, and act on what the project now holds at that time.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from egoview.errors import InputError
from egoview.labels import Segment, Span
from egoview.labels.lanes import Layer, coalesce, layer_of, new_id, overlapping, spans_of
from egoview.labels.spans import subtract, union
from egoview.project.footage.library import Footage
from egoview.project.history import History
from egoview.project.transaction import Transaction

VideoSpan = tuple[str, float, float]


class Edits:
    def __init__(self, history: History, footage: Footage) -> None:
        self._history = history
        self._footage = footage

    def set_label(self, video: str, start: float, end: float, label: str, *, track: str | None = None) -> None:
        """Label a span by hand, over whatever it had."""
        self.label_spans([(video, start, end)], label, track=track)

    def label_spans(
        self, spans: Iterable[VideoSpan], label: str, *, track: str | None = None, bulk: bool = False
    ) -> None:
        """Label (video, start, end) spans in one step.

        `bulk` is for time that the user did not watch: it gets the source `cluster`, and lies under their own work.
        """
        with self._history.step("Name in bulk" if bulk else "Set label") as edit:
            track = edit.state.track(track).name
            label = edit.ensure_class(label, track)
            for video, joined in self._by_video(edit, spans).items():
                edit.paint(
                    edit.stamped(Segment(video, start, end, label, "cluster" if bulk else "manual", track))
                    for start, end in joined
                )
                if bulk:
                    edit.set_lanes({(video, track, "cluster"): coalesce(edit.state.lane(video, track, "cluster"))})

    def name_time(
        self, spans: Iterable[VideoSpan], name: str, *, track: str | None = None, leave_out: Iterable[VideoSpan] = ()
    ) -> None:
        """Name a cluster's (video, start, end) spans in bulk. An empty name removes the bulk names there.

        Time in `leave_out` does not get the name, and loses it if an earlier naming gave it.
        """
        with self._history.step("Name cluster" if name else "Remove cluster's name") as edit:
            track, left_out = edit.state.track(track).name, self._by_video(edit, leave_out)
            for video, holes in left_out.items():
                earlier = spans_of(s for s in edit.state.lane(video, track, "cluster") if s.label == name.strip())
                edit.erase(
                    video, track, [p for hole in holes for p in subtract(hole, subtract(hole, earlier))], ["cluster"]
                )
            kept = [
                (video, *p) for video, *span in spans for p in subtract((span[0], span[1]), left_out.get(video, []))
            ]
            if name:
                self.label_spans(kept, name, track=track, bulk=True)
            else:
                self.clear_spans(kept, track=track, bulk=True)

    def clear_spans(self, spans: Iterable[VideoSpan], *, track: str | None = None, bulk: bool = False) -> None:
        """Remove all labels from (video, start, end) spans; with `bulk`, only the names given in bulk."""
        layers: tuple[Layer, ...] = ("cluster",) if bulk else ("user", "cluster", "suggested")
        with self._history.step("Clear labels") as edit:
            for video, joined in self._by_video(edit, spans).items():
                edit.erase(video, edit.state.track(track).name, joined, layers)

    def delete_segments(self, segments: Iterable[Segment]) -> None:
        spans: defaultdict[str, list[VideoSpan]] = defaultdict(list)
        for segment in segments:
            spans[segment.track].append((segment.video, segment.start, segment.end))
        with self._history.step("Delete segments"):
            for track, own in spans.items():
                self.clear_spans(own, track=track)

    def relabel(self, segments: Iterable[Segment], label: str) -> None:
        with self._history.step("Relabel") as edit:
            segments = [_current(edit, segment) for segment in segments]
            names = {track: edit.ensure_class(label, track) for track in {segment.track for segment in segments}}
            _store(edit, [_by_hand(segment, label=names[segment.track]) for segment in segments])

    def accept(self, segments: Iterable[Segment]) -> None:
        """Take suggestions, or names given in bulk, as right. They get the source `accepted`."""
        with self._history.step("Accept") as edit:
            guesses = [segment for segment in segments if layer_of(segment.source) != "user"]
            # The user may have labelled some of this time since the guess was made.
            _store(edit, [replace(piece, source="accepted", id="") for piece in _still_open(edit, guesses)])

    def resize(self, segment: Segment, start: float, end: float) -> None:
        """Move a segment's edges. It covers what it grows over, and leaves a gap where it shrinks."""
        with self._history.step("Move edge") as edit:
            segment = _current(edit, segment)
            start, end = edit.checked_span(segment.video, start, end)
            edit.erase(segment.video, segment.track, subtract((segment.start, segment.end), [(start, end)]))
            _store(edit, [_by_hand(segment, start=start, end=end)])

    def split(self, segment: Segment, time: float) -> None:
        if not segment.start < time < segment.end:
            raise InputError(f"{time:.3f} s is not inside the segment from {segment.start:.3f} to {segment.end:.3f} s.")
        with self._history.step("Split") as edit:
            whole = _kept(_current(edit, segment))
            _store(edit, [replace(whole, end=float(time)), replace(whole, start=float(time), id="")])

    def merge(self, segments: Iterable[Segment], label: str | None = None) -> None:
        """Make one segment from the first's start to the last's end. Its label defaults to the longest's."""
        parts = sorted(segments, key=lambda segment: segment.start)
        if len(parts) < 2 or len({(part.video, part.track) for part in parts}) > 1:
            raise InputError("Merging needs two or more segments of one video and track.")
        with self._history.step("Merge") as edit:
            parts = [_current(edit, part) for part in parts]
            longest = max(parts, key=lambda part: part.end - part.start)
            merged = _by_hand(
                longest,
                start=parts[0].start,
                end=max(part.end for part in parts),
                label=edit.ensure_class(label or longest.label, longest.track),
                note="\n".join(dict.fromkeys(part.note for part in parts if part.note)),
                attributes={name: value for part in (*parts, longest) for name, value in part.attributes.items()},
            )
            _store(edit, [merged])

    def annotate(
        self, segment: Segment, *, note: str | None = None, attributes: Mapping[str, str] | None = None
    ) -> None:
        """Set a segment's note, or its attributes."""
        with self._history.step("Edit note") as edit:
            changed = _kept(_current(edit, segment))
            if note is not None:
                changed = replace(changed, note=str(note))
            if attributes is not None:
                changed = replace(changed, attributes={str(name): str(value) for name, value in attributes.items()})
            _store(edit, [changed])

    def _by_video(self, edit: Transaction, spans: Iterable[VideoSpan]) -> dict[str, list[Span]]:
        grouped: defaultdict[str, list[Span]] = defaultdict(list)
        for video, start, end in spans:
            if video not in grouped:
                self._footage.frame_table(video)
            grouped[video].append(edit.checked_span(video, start, end))
        return {video: union(own) for video, own in grouped.items()}


def _current(edit: Transaction, segment: Segment) -> Segment:
    """The segment as it stands now. The caller may have read it before other edits, which must not be undone."""
    layers: list[Layer] = ["user", "cluster"] if segment.source == "cluster" else ["user"]
    for layer in layers:
        stored = overlapping(edit.state.lane(segment.video, segment.track, layer), segment.start, segment.end)
        if len(stored) == 1 and stored[0].start <= segment.start and segment.end <= stored[0].end:
            return replace(stored[0], start=segment.start, end=segment.end)
        if stored:
            break
        if segment.source == "suggested":
            return segment
    raise InputError(f"The segment at {segment.start:.3f} s of {segment.video} has changed since it was read.")


def _by_hand(segment: Segment, **changes: object) -> Segment:
    """The segment as the user's own word. One that comes from a weaker layer becomes a new segment."""
    own_id = segment.id if layer_of(segment.source) == "user" else ""
    return replace(segment, source="manual", confidence=None, id=own_id, **changes)  # type: ignore[arg-type]


def _kept(segment: Segment) -> Segment:
    """The segment in a form that can be stored: working on a suggestion accepts it."""
    return replace(segment, source="accepted", id="") if segment.source == "suggested" else segment


def _still_open(edit: Transaction, guesses: list[Segment]) -> list[Segment]:
    taken = {
        key: [(segment.start, segment.end) for segment in edit.state.lane(*key, "user")]
        for key in {(guess.video, guess.track) for guess in guesses}
    }
    return [
        replace(guess, start=start, end=end)
        for guess in guesses
        for start, end in subtract((guess.start, guess.end), taken[guess.video, guess.track])
    ]


def _store(edit: Transaction, segments: list[Segment]) -> None:
    """Paint the caller's segments, after checking them."""
    lanes: defaultdict[tuple[str, str, Layer], list[Segment]] = defaultdict(list)
    for segment in sorted(segments, key=lambda segment: segment.start):
        edit.checked_span(segment.video, segment.start, segment.end)
        lane = lanes[segment.video, segment.track, layer_of(segment.source)]
        if not lane or lane[-1].end <= segment.start:
            lane.append(segment)
        elif lane[-1] != segment:
            raise InputError(f"Two of the segments overlap at {segment.start:.3f} s of {segment.video}.")
    for track, label in {(segment.track, segment.label) for segment in segments}:
        edit.state.label_class(label, track)
    for (video, track, layer), lane in lanes.items():
        edit.erase(video, track, [(segment.start, segment.end) for segment in lane], [layer])
        # A piece that stays behind, such as one hidden by an exclusion, keeps the id.
        used = {segment.id for segment in edit.state.lane(video, track, layer)}
        stamped = []
        for segment in lane:
            stamped.append(edit.stamped(segment, id=new_id() if not segment.id or segment.id in used else segment.id))
            used.add(stamped[-1].id)
        edit.paint(stamped)
