"""What is left for the guided pass to check in one track, in the order of the footage."""

from collections.abc import Iterator
from dataclasses import replace

from egoview.labels import NOTHING, Segment, Span
from egoview.labels.draft import SHORTEST_SECONDS
from egoview.labels.lanes import erase, overlapping, segment_at, spans_of
from egoview.labels.spans import subtract, union
from egoview.project.edits import ROUNDING_SECONDS
from egoview.session.playhead import INSTANT
from egoview.session.selection import VideoSpan
from egoview.session.session import Session


class Agenda:
    """Reads the session when asked. A gap in the draft is offered too, as an action with the label NOTHING."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._passed: dict[str, list[Span]] = {}

    def pass_over(self, action: Segment) -> None:
        """Do not offer its time again."""
        self._passed[action.video] = union([*self._passed.get(action.video, []), (action.start, action.end)])

    def first_from(self, video: str, time: float) -> Segment | None:
        """The first draft, gap or action that lacks a modifier from there on, and then from the first video on."""
        scope, order = self._scope(), {entry.name: place for place, entry in enumerate(self._session.snapshot.videos)}
        later = (
            (name, max(start, time) if name == video else start, end)
            for name, start, end in scope
            if (order[name], end) > (order.get(video, -1), time)
        )
        return next((action for spans in (later, scope) for span in spans for action in self._open_in(*span)), None)

    def at(self, video: str, time: float) -> Segment | None:
        """The whole action or gap at that time, checked or not. None outside the time that is to be coded."""
        state, track, time = self._session.snapshot, self._session.track, time + INSTANT
        if all(entry.name != video for entry in state.videos):
            return None
        holes, checked = state.video(video).excluded, state.lane(video, track, "checked")
        kept = (span for name, start, end in self._scope() if name == video for span in subtract((start, end), holes))
        if (around := next((span for span in kept if span[0] <= time < span[1]), None)) is None:
            return None
        if own := segment_at(erase(checked, holes, same_id=True), time):
            return own
        start, end = next(span for span in subtract(around, spans_of(checked)) if time < span[1])
        earlier = overlapping(self._session.lane(video), start, time)
        edges = (edge for draft in earlier[-1:] for edge in (draft.start, draft.end) if start <= edge <= time)
        return self._draft_from(video, max(edges, default=start), end)

    def earliest_onset(self, action: Segment, before: Segment | None) -> float:
        """An onset may move into the action before, which keeps a frame, but into no excluded or other checked time."""
        state = self._session.snapshot
        checked = overlapping(state.lane(action.video, action.track, "checked"), 0, action.start)[-1:]
        taken = [(0, self._session.playhead.edge_after(before.start))] if before else spans_of(checked)
        holes = (hole for hole in state.video(action.video).excluded if hole[0] < action.start)
        return min(max((end for _, end in (*taken, *holes)), default=0.0), action.start)

    def _scope(self) -> list[VideoSpan]:
        state = self._session.snapshot
        if self._session.blind:
            return list(state.assigned(self._session.track))
        return [(video.name, 0.0, video.duration) for video in state.videos]

    def _open_in(self, video: str, start: float, end: float) -> Iterator[Segment]:
        state, track = self._session.snapshot, self._session.snapshot.track(self._session.track)
        checked = overlapping(state.lane(video, track.name, "checked"), start, end)
        asked = [
            action
            for action in (checked if track.modifiers else ())
            if action.label != NOTHING
            and any(own.applies_to(action.label) and own.name not in action.modifiers for own in track.modifiers)
        ]
        done = spans_of(erase(checked, spans_of(asked)))
        for first, last in subtract(
            (start, end), union([*done, *state.video(video).excluded, *self._passed.get(video, [])])
        ):
            if last - first > ROUNDING_SECONDS:
                following = overlapping(checked, first + ROUNDING_SECONDS, last)
                if following and following[0].start <= first + ROUNDING_SECONDS:
                    yield following[0]
                else:
                    yield self._draft_from(video, first, following[0].start if following else last)

    def _draft_from(self, video: str, start: float, limit: float) -> Segment:
        """Scraps of unchecked time on either side go with it, since they are too short to judge."""
        drafts = overlapping(self._session.lane(video), min(start + SHORTEST_SECONDS, (start + limit) / 2), limit)
        if drafts and drafts[0].start < start + SHORTEST_SECONDS:
            action = drafts[0]
        else:
            end = drafts[0].start if drafts else limit
            action = Segment(video, start, end, NOTHING, "suggested", self._session.track)
        return replace(action, start=start, end=limit if limit - action.end < SHORTEST_SECONDS else action.end)
