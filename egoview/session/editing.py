"""Changing labels: on the selection, or else at the playhead."""

from collections.abc import Callable, Sequence
from functools import partial

from egoview.labels import NOTHING, Segment
from egoview.labels.lanes import segment_at
from egoview.project import Project
from egoview.session.playhead import INSTANT
from egoview.session.selection import VideoSpan
from egoview.session.session import Session
from egoview.wording import counted, length

_NO_TARGET = "Select an action or mark a span first: drag on the timeline, or press I and O."


class Editing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._playhead = session.playhead
        self._selection = session.selection
        self._tell = session.told.emit

    def targets(self) -> tuple[Segment, ...]:
        """The segments that a command acts on: the selected, those in selected time, or the one at the playhead."""
        segments = self._selection.segments
        if self._selection and not segments:
            rows = ((self._session.row(video), span) for video, *span in self._selection.spans())
            segments = tuple(dict.fromkeys(s for row, span in rows for s in row.segments[row.between(*span)]))
        elif not segments and (here := self._session.segment_at_playhead()):
            segments = (here,)
        if not segments:
            self._tell(_NO_TARGET)
        return segments

    def undo(self) -> None:
        """If an open span starts at the end of the undone segment, it moves back to that segment's start."""
        title, mark = self._session.state.undo_title, None if self._selection.running else self._selection.mark
        last = segment_at(self._session.lane(mark[0]), mark[1] - INSTANT) if mark else None

        def finish(done: bool) -> None:
            self._tell(f"Undone: {title}" if done else "Nothing to undo")
            if last and self._selection.mark == (last.video, last.end) and last not in self._session.lane(last.video):
                self._selection.set_mark(last.video, last.start)

        self._session.edit(Project.undo, finish)

    def redo(self) -> None:
        title = self._session.state.redo_title
        self._session.edit(Project.redo, lambda done: self._tell(f"Redone: {title}" if done else "Nothing to redo"))

    def mark_in(self) -> None:
        if video := self._playhead.video:
            self._selection.set_mark(video, self._playhead.time)

    def mark_out(self) -> None:
        """The span includes the frame on screen. Without a start, it begins where the user's last label ended."""
        video, time, selection = self._playhead.video, self._playhead.time, self._selection
        if video is None:
            return
        begun = selection.mark or selection.span
        if begun and begun[0] == video:
            start = begun[1]
        else:
            own = self._session.snapshot.lane(video, self._session.track, "checked")
            start = max((segment.end for segment in own if segment.end <= time), default=0.0)
        selection.select_span(video, min(start, time), self._playhead.edge_after(max(start, time)))

    def apply_label(self, name: str) -> None:
        """A span that is still open ends at the playhead, and the next one opens after it."""
        selection = self._selection
        mark, playhead = selection.mark, self._playhead
        points = selection.segments and all(segment.is_point for segment in selection.segments)
        if self._session.is_point(name) and playhead.video and not points:
            self.add_point(name, playhead.video, playhead.time)
            return
        # Until the playhead moves on, another key corrects the label just given.
        chained = mark is not None and mark[0] == playhead.video and mark[1] != playhead.frame_end
        if chained:
            self.mark_out()
        if selection.span or len(selection.rows):
            span = selection.span
            self.label_selection(name)
            if chained and span and span[2] < playhead.duration:
                selection.set_mark(span[0], span[2])
        elif segments := tuple(s for s in self.targets() if points or not s.is_point):
            told = f"Labelled {counted(len(segments), 'action')} as {name}"
            self._give(name, "Relabel", lambda project: project.relabel(segments, name), told)

    def add_point(self, name: str, video: str, time: float) -> None:
        track = self._session.track
        self._edit(lambda project: project.add_point(video, time, name, track=track), f"Marked {name}")

    def label_selection(self, name: str, amount: str = "") -> None:
        """Label the selected time, and deselect it. `amount` describes it to the user, by default as a duration.

        Selected moments were not watched one by one, so they are labelled in bulk, under the user's own segments.
        """
        spans, bulk, track = self._selection.spans(), self._selection.span is None, self._session.track
        self._selection.clear()
        told = f"Labelled {amount or _total(spans)} as {name}"
        title = "Name in bulk" if bulk else "Set label"
        self._give(name, title, lambda project: project.label_spans(spans, name, track=track, bulk=bulk), told)

    def name_time(self, spans: Sequence[VideoSpan], name: str, leave_out: Sequence[VideoSpan] = ()) -> None:
        """Name a cluster by the spans that the user saw, which hold even if the analysis changes before the edit."""
        track = self._session.track
        title = "Name cluster" if name else "Remove cluster's name"
        change = partial(Project.name_time, spans=spans, name=name, track=track, leave_out=leave_out)
        self._session.edit(self._session.typed_labels.giving(name, track, title, change))

    def type_label(self, name: str) -> None:
        """If there is nothing to label, the name is still added to the track's labels."""
        track = self._session.track
        if self._selection or self._selection.mark or self._session.segment_at_playhead():
            self.apply_label(name)
        else:
            self._edit(lambda project: project.add_class(name, track=track), _NO_TARGET)

    def leave_blank(self) -> None:
        self.apply_label(NOTHING)

    def delete(self) -> None:
        """Time that a draft could refill is marked as having nothing to code. Deleting it again takes that back."""
        session, track = self._session, self._session.track
        if self._selection.span or len(self._selection.rows):
            # Like a name given to moments, clearing them leaves alone what the user has checked.
            spans, bulk = self._selection.spans(), self._selection.span is None
            shown = [s for video, *span in spans for s in session.lane(video)[session.row(video).between(*span)]]
            refilled = shown and session.snapshot.needs_model(track, session.suggestions_shown)

            def clear(project: Project) -> None:
                with project.step("Clear labels"):
                    project.clear_spans(spans, track=track, bulk=bulk)
                    if refilled:
                        project.label_spans(spans, NOTHING, track=track, bulk=bulk)

            self._edit(clear, f"Cleared {_total(spans)}")
        elif segments := self.targets():
            self._edit(lambda project: project.delete_segments(segments), f"Deleted {counted(len(segments), 'action')}")
        self._selection.clear()

    def split(self) -> None:
        segment, time = self._session.segment_at_playhead(), self._playhead.time
        if segment is None or time <= segment.start:
            self._tell("Put the playhead inside an action to split it there.")
        else:
            self._selection.clear()
            self._session.edit(lambda project: project.split(segment, time))

    def merge(self) -> None:
        """One action merges with the next. More than two must have one label, and none may lie between them."""
        segments = [segment for segment in self.targets() if not segment.is_point]
        if len(segments) == 1:
            row = self._session.row(segments[0].video)
            segments += row.segments[int(row.starts.searchsorted(segments[0].end)) :][:1]
        if not segments:
            return
        if len(segments) > 2 and len(labels := {segment.label for segment in segments}) > 1:
            self._session.noted.emit(
                f"These {len(segments):,} actions have {len(labels):,} different labels, so they were not merged. "
                "To make them one action, give them one label first."
            )
            return
        start, end = min(s.start for s in segments), max(s.end for s in segments)
        between = self._session.lane(segments[0].video)[self._session.row(segments[0].video).between(start, end)]
        if lost := [other for other in between if other not in segments and other.source != "suggested"]:
            self._session.noted.emit(f"Merging would cover {counted(len(lost), 'action')} that you have not selected.")
            return
        told = f"Merged {counted(len(segments), 'action')} into one of {length(end - start)}"
        self._edit(lambda project: project.merge(segments), told)

    def move_start(self) -> None:
        if segment := self._with_edge_to_move(forward=True):
            self._resize(segment, self._playhead.time, segment.end)

    def move_end(self) -> None:
        if segment := self._with_edge_to_move(forward=False):
            self._resize(segment, segment.start, self._playhead.frame_end)

    def accept(self) -> None:
        """Check a marked span, or one draft. Several drafts at once were not seen one by one, so they are pinned."""
        track = self._session.track
        if span := self._selection.span:
            shown = self._session.lane(span[0])
            self._selection.clear()
            self._edit(lambda p: p.confirm_span(*span, track=track, shown=shown), f"Confirmed {_total([span])}")
            return
        drafts = [segment for segment in self.targets() if not segment.checked]
        count = len({draft.id for draft in drafts})
        if count == 1 and not len(self._selection.rows):
            self._edit(lambda project: project.confirm(drafts), f"Confirmed {drafts[0].label}")
        elif count:
            told = f"Pinned {counted(count, 'draft')}. They no longer change, but stay draft until you check them."
            self._edit(lambda project: project.accept(drafts), told)
        else:
            self._tell("Select a draft, or mark a span, to confirm it.")

    def exclude(self) -> None:
        if self._selection.mark:
            self.mark_out()
        if spans := self._selection.spans():
            told = f"Excluded {_total(spans)} from every view, question, export and later training"
            self._for_spans("Exclude", Project.exclude, spans, told)
        else:
            self._tell(_NO_TARGET)

    def include(self) -> None:
        video, time = self._playhead.video, self._playhead.time
        excluded = self._session.snapshot.video(video).excluded if video else ()
        around = [(video, start, end) for start, end in excluded if video and start <= time < end]
        if spans := self._selection.spans() or around:
            self._for_spans("Include", Project.include, spans, f"Included {_total(spans)}")
        else:
            self._tell("Put the playhead in excluded time, or mark a span of it.")

    def _for_spans(
        self, title: str, change: Callable[[Project, str, float, float], None], spans: Sequence[VideoSpan], told: str
    ) -> None:
        def change_all(project: Project) -> None:
            with project.step(title):
                for span in spans:
                    change(project, *span)

        self._selection.clear()
        self._edit(change_all, told)

    def _give(self, label: str, title: str, change: Callable[[Project], object], told: str) -> None:
        self._edit(self._session.typed_labels.giving(label, self._session.track, title, change), told)

    def _edit(self, change: Callable[[Project], object], told: str) -> None:
        self._session.edit(change, lambda _: self._tell(told))

    def _with_edge_to_move(self, *, forward: bool) -> Segment | None:
        """The one selected segment, the one at the playhead, or the nearest beyond a gap."""
        video, chosen = self._playhead.video, self._selection.segments
        if len(chosen) == 1 and chosen[0].video == video:
            return chosen[0]
        lane, time = self._session.lane(video) if video else (), self._playhead.time
        beyond = (s for s in lane if s.start > time) if forward else (s for s in reversed(lane) if s.end <= time)
        segment = self._session.segment_at_playhead() or next(beyond, None)
        if segment is None:
            self._tell(_NO_TARGET)
        return segment

    def _resize(self, segment: Segment, start: float, end: float) -> None:
        def select(_: None) -> None:
            moved = segment_at(self._session.lane(segment.video, segment.track), start)
            self._selection.select_segments([moved] if moved else [])

        if start >= end:
            self._tell("An action must end after it starts. Move the playhead, or select another action.")
        elif (start, end) != (segment.start, segment.end):
            self._session.edit(lambda project: project.resize(segment, start, end), select)


def _total(spans: Sequence[VideoSpan]) -> str:
    return length(sum(end - start for _, start, end in spans))
