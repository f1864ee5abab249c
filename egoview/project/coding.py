"""Reading a track's coding: the one list of actions that every view and export shows."""

from collections.abc import Iterable
from dataclasses import replace

from egoview.errors import InputError
from egoview.labels import NOTHING, Segment
from egoview.labels.lanes import at_least, overlapping, spans_of
from egoview.labels.spans import subtract, union
from egoview.labels.summary import Tally, summarize
from egoview.project.edits import Edits
from egoview.project.history import History
from egoview.project.snapshot import Snapshot
from egoview.project.suggestions.suggester import Suggester


class Coding:
    def __init__(self, history: History, suggester: Suggester, edits: Edits) -> None:
        self._history = history
        self._suggester = suggester
        self._edits = edits

    def labels(self, *, suggested: bool | None = False, track: str | None = None) -> list[Segment]:
        """One track's actions and point events, by video and time, without excluded time.

        They are the checked ones, the pinned ones, those that hold an answer, and named time that was not overruled.
        `suggested` fills the gaps with suggestions, and changes no label. None follows the track's switch.
        """
        return self.of(self._history.snapshot, track, suggested)

    def of(self, state: Snapshot, track: str | None, suggested: bool | None) -> list[Segment]:
        name = state.track(track).name
        suggested = state.track(track).suggestions if suggested is None else suggested
        predictions = self._suggester.predictions(name, state) if state.needs_model(name, suggested) else {}
        return state.labels(name, predictions, suggested)

    def summary(self, *, suggested: bool | None = False, track: str | None = None) -> list[Tally]:
        """Time, count and mean length per label: over all videos, then per video."""
        return summarize(self.labels(suggested=suggested, track=track))

    def suggested_seconds(self, track: str | None = None) -> float:
        """How much time suggestions add to the track."""
        state = self._history.snapshot
        filled, plain = (sum(s.end - s.start for s in self.of(state, track, suggested)) for suggested in (True, False))
        return filled - plain

    def set_suggestions(self, shown: bool, track: str | None = None) -> None:
        """Set the track's switch. It is stored, but is no edit, so undo passes over it."""
        self._history.require_open()
        chosen = self._history.snapshot.track(track)

        def switch(state: Snapshot) -> Snapshot:
            tracks = tuple(replace(own, suggestions=shown) if own.id == chosen.id else own for own in state.tracks)
            return state if tracks == state.tracks else replace(state, tracks=tracks)

        if chosen.suggestions != shown:
            self._history.amend(switch)

    def open_suggestions(self, track: str | None = None) -> list[Segment]:
        """The drafts that the model may still change, the least sure first."""
        drafts = (s for s in self.labels(suggested=True, track=track) if not (s.checked or s.pinned))
        return sorted((s for s in drafts if s.confidence is not None), key=lambda segment: segment.confidence or 0)

    def accept_above(
        self, confidence: float, track: str | None = None, *, among: Iterable[Segment] | None = None
    ) -> int:
        """Pin, in one step, the drafts that are at least this sure. Returns how many there were.

        `among` are the drafts that the user was told of, by default the present ones.
        """
        if not 0 <= confidence <= 1:
            raise InputError(f"A confidence is from 0 to 1, not {confidence}.")
        self._edits.accept(sure := at_least(confidence, self.open_suggestions(track) if among is None else among))
        return len({segment.id for segment in sure})

    def confirm_span(
        self, video: str, start: float, end: float, *, track: str | None = None, shown: Iterable[Segment] | None = None
    ) -> None:
        """Check a stretch that the user has watched: its drafts are confirmed, and its gaps have nothing to code.

        `shown` are the actions that they saw, by default those by the track's switch. One that reaches out of the
        stretch has not been seen whole, and stays draft.
        """
        actions = self.labels(suggested=None, track=track) if shown is None else shown
        with self._history.step("Confirm") as edit:
            (start, end), name = edit.checked_span(video, start, end), edit.state.track(track).name
            own = [s for s in actions if s.video == video and s.start < end and start < s.end and not s.is_point]
            self._edits.confirm(s for s in own if start <= s.start and s.end <= end)
            checked = overlapping(edit.state.lane(video, name, "checked"), start, end)
            gaps = subtract((start, end), union([*spans_of([*own, *checked]), *edit.state.video(video).excluded]))
            edit.store(Segment(video, first, last, NOTHING, track=name) for first, last in gaps)
