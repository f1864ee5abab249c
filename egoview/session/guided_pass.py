"""The guided pass: the draft, one action at a time, until all of it is checked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from egoview.labels import NOTHING, Modifier, Segment
from egoview.labels.lanes import segment_at
from egoview.project import Project, Snapshot
from egoview.project.edits import checked_before
from egoview.session.agenda import Agenda
from egoview.session.offers import Offer
from egoview.session.playhead import INSTANT
from egoview.session.review import SEEING_MS
from egoview.session.runtime import Timer
from egoview.session.session import Session
from egoview.session.signals import Signal
from egoview.session.watching import Watching

_PATIENCE_MS = 250
"""Hours of footage take longer than this to draft again. The next action then comes from the draft as it stands."""
_INSERTED_SECONDS = 1.0
_STEP_SECONDS = 0.2
"""Neighbouring frames look alike, so the onset moves by this much unless single frames are asked for."""


class GuidedPass:
    """Corrections wait in `action` until it is confirmed, which stores them as one step of undo.

    An action's end is the next one's onset, and is put right there.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.active = False
        self.finished = False
        """Whether the last pass ended because nothing was left."""
        self.action: Segment | None = None
        """With the user's corrections. It stays until the next one is ready."""
        self.before: Segment | None = None
        """The checked action or blank that ends at the onset."""
        self.merging = False
        self.confirming = False
        """Whether the action is stored as soon as its modifiers are given and all of it has played."""
        self.unasked: list[Modifier] = []
        """While confirming, the modifiers that are still to be given. The first is being asked."""
        self.watching = Watching(session.playhead)
        self._session = session
        self._agenda = Agenda(session)
        self._offered: Segment | None = None
        """`action` before the corrections. None between two actions."""
        self._values: dict[str, list[str]] = {}
        self._queued: list[Offer] = []
        """Parts that a split or an insertion left for later."""
        self._stored: list[tuple[Snapshot, Segment]] = []
        """For each confirmed action, the project before it, by which its undo is recognised."""
        self._basis = session.snapshot
        """The project as it was when the action was offered."""
        self._turn = 0
        self._seeing = Timer(session.runtime, SEEING_MS, self.changed.emit)
        self.watching.watched.connect(self._store_if_due)
        self.watching.left.connect(self.stop)
        session.track_changed.connect(self.stop)
        session.edited.connect(self._follow_edit)

    @property
    def takes_keys(self) -> bool:
        """False at first for each action, since a key that early was meant for the one before."""
        return self._offered is not None and not self._seeing.active

    def values(self) -> list[str]:
        """Those of the modifier that is being asked, the likeliest first."""
        modifier = self.unasked[0]
        return list(dict.fromkeys([*self._values.get(modifier.name, []), *modifier.values]))

    def likeliest_values(self) -> list[str]:
        """What Enter would give each modifier of the action's label."""
        return [] if self.confirming else [values[0] for values in self._values.values() if values]

    def resume(self) -> None:
        self._start(lambda: self._agenda.first_from(*self._session.left_off or ("", 0.0)))

    def start_at_playhead(self) -> None:
        place = self._session.playhead.video or "", self._session.playhead.time
        self._start(lambda: self._agenda.at(*place) or self._agenda.first_from(*place))

    def stop(self) -> None:
        if self.active:
            self._withdraw()
            self.active, self.action = False, None
            self.watching.stop()
            self._session.selection.clear()
            self.changed.emit()

    def play_or_pause(self) -> None:
        playhead = self._session.playhead
        if playhead.playing:
            playhead.pause()
        else:
            self.watching.resume(playhead.time)

    def set_label(self, label: str) -> None:
        if action := self._in_hand():
            same = label == action.label
            self.merging = self.merging and same
            self._correct(replace(action, label=label, confidence=action.confidence if same else None))
            rank = partial(Project.likely_values, action=replace(action, label=label))
            self._session.query("values", rank, self._this_turn(self._take_values))

    def set_onset(self, time: float) -> None:
        """It goes to the nearest frame that leaves both this action and the one before at least a frame long."""
        if action := self._in_hand():
            playhead = self._session.playhead
            earliest = self._agenda.earliest_onset(self._offered or action, self.before)
            onset = max(min(playhead.nearest_edge(time), playhead.edge_before(action.end)), earliest)
            self.merging = False
            self._correct(replace(action, start=onset))

    def move_onset(self, frames: int) -> None:
        playhead = self._session.playhead
        if self.action and playhead.table is not None:
            time = playhead.frame_from(self.action.start, frames)
            self.set_onset(time if time is not None else playhead.duration if frames > 0 else 0)

    def nudge_onset(self, steps: int) -> None:
        self.move_onset(steps * self.step_frames())

    def step_frames(self) -> int:
        """The frames in one step of the onset, and so between two pictures of the strip."""
        table = self._session.playhead.table
        return 1 if table is None else max(round(_STEP_SECONDS * len(table) / float(table.edges[-1])), 1)

    def split(self) -> None:
        """End the action at the playhead. The rest is offered next, with another label."""
        action, time = self._in_hand(), self._session.pressed_at()
        if action is None:
            return
        if not action.start < time < action.end:
            self._session.told.emit("Split at the moment when the clip shows the next action beginning.")
            return
        confirming = self.confirming and not self.unasked
        self._queued.insert(0, Offer.part(action, time, action.end))
        self._correct(replace(action, end=time))
        if confirming:
            self.confirming = True
            self._store_if_due()

    def insert(self) -> None:
        """Put a missed action before this one: in the time that the onset was moved past, or else at its start."""
        if (action := self._in_hand()) is None or self._offered is None:
            return
        start, onset = min(self._offered.start, action.start), action.start
        if onset == start:
            onset = self._session.playhead.nearest_edge(min(start + _INSERTED_SECONDS, (start + action.end) / 2))
        if start < onset < action.end:
            self._queued.insert(0, Offer(replace(action, start=onset)))
            self._offer(Offer.part(action, start, onset, *([self.before.label] if self.before else [])))

    def merge(self) -> None:
        """Confirm that the action before goes on through this time."""
        if (action := self._in_hand()) is None:
            return
        if self.before is None:
            self._session.told.emit("No checked action ends here, so there is none to merge with.")
            return
        self._correct(replace(action, label=self.before.label))
        self.merging = True
        self.confirm()

    def confirm(self) -> None:
        """Ask for the modifiers, and let the rest of the clip play. Confirming again does not wait for that."""
        if (action := self._in_hand()) is None:
            return
        if self.unasked:
            self.give_value(next(iter(self.values()), ""))
        elif self.confirming:
            self._store()
        else:
            asked = (
                () if self.merging or action.label == NOTHING else self._session.snapshot.track(action.track).modifiers
            )
            self.confirming, self.unasked = True, [own for own in asked if own.applies_to(action.label)]
            if not self._session.playhead.playing and not self.watching.complete:
                self.play_or_pause()
            self.changed.emit()
            self._store_if_due()

    def give_value(self, value: str) -> None:
        """Of the modifier that is being asked. An empty value leaves it out."""
        if self.action and self.unasked:
            self.action = replace(self.action, modifiers={**self.action.modifiers, self.unasked.pop(0).name: value})
            self.changed.emit()
            self._store_if_due()

    def hold(self) -> None:
        """Stop confirming, to correct more."""
        if self.action:
            self._correct(self.action)

    def skip(self) -> None:
        """Leave the action as it was, and show the one after it."""
        if action := self._in_hand():
            self._agenda.pass_over(action)
            self._go_on(
                lambda: self._agenda.at(action.video, action.end) or self._agenda.first_from(action.video, action.end)
            )

    def go_back(self) -> None:
        """Show the action before, to check it again."""
        if not self._in_hand() or (own := self._offered) is None:
            return
        if earlier := self._agenda.at(own.video, (self.before.end if self.before else own.start) - 2 * INSTANT):
            self._queued = []
            self._offer(Offer(earlier))

    def _in_hand(self) -> Segment | None:
        return self.action if self.takes_keys else None

    def _start(self, find: Callable[[], Segment | None]) -> None:
        session = self._session
        if not session.snapshot.videos:
            session.told.emit("Add a video first.")
            return
        session.selection.clear()
        if not session.snapshot.track(session.track).first_coding:
            session.show_suggestions(True)
        self.active, self.finished, self._agenda, self._queued, self._stored = True, False, Agenda(session), [], []
        self._go_on(find)

    def _go_on(self, find: Callable[[], Segment | None]) -> None:
        def offer() -> None:
            self._withdraw()
            if self._queued:
                self._offer(self._queued.pop(0))
            elif action := find():
                self._offer(Offer(action))
            else:
                self.finished = True
                self.stop()

        self._withdraw()
        self.changed.emit()
        session, once = self._session, self._this_turn(offer)
        session.when_drafted(once)
        if self.action is not None:
            session.runtime.post_later(_PATIENCE_MS, lambda: session.in_order(once))

    def _offer(self, offer: Offer) -> None:
        def consult(project: Project) -> tuple[Segment, dict[str, list[str]]]:
            action = offer.judged(project)
            return action, project.likely_values(action)

        def present(found: tuple[Segment, dict[str, list[str]]]) -> None:
            (action, self._values), session = found, self._session
            following = segment_at(session.lane(action.video), action.end + INSTANT)
            if (
                offer.unlike
                and not self._queued
                and following
                and not following.checked
                and following.label == action.label
            ):
                action = replace(action, end=following.end)
            self._offered, self.merging = action, False
            self.before, self._basis = checked_before(session.snapshot, action), session.snapshot
            self._seeing.start()
            self.action = action
            self.watching.play(action)
            session.leave_off(action.video, action.start)
            self._show()

        def fail(problem: str) -> None:
            self.stop()
            self._session.failed.emit(problem)

        self._withdraw()
        self._session.query("pass", consult, self._this_turn(present), self._this_turn(fail))

    def _withdraw(self) -> None:
        self._turn += 1
        self._offered, self.confirming, self.unasked = None, False, []

    def _correct(self, action: Segment) -> None:
        old, self.action, self.confirming, self.unasked = self.action, action, False, []
        if old is None or (old.start, old.end) != (action.start, action.end):
            self.watching.adjust(action)
        self._show()

    def _show(self) -> None:
        if self.action:
            self._session.selection.select_span(self.action.video, self.action.start, self.action.end)
        self.changed.emit()

    def _take_values(self, values: dict[str, list[str]]) -> None:
        # The values' keys must not change under the user's finger.
        if not self.unasked:
            self._values = values
            self.changed.emit()

    def _store_if_due(self) -> None:
        if self.confirming and not self.unasked and self.watching.complete:
            self._store()

    def _store(self) -> None:
        offered, action, merging, session = self._offered, self.action, self.merging, self._session
        assert offered is not None and action is not None
        before = session.snapshot

        def go_on(_: None) -> None:
            if session.snapshot is not before:
                self._stored.append((before, offered))
            if self.before is None and offered.start < action.start:
                # No action before it has taken the time that the onset was moved past.
                self._queued.insert(0, Offer.part(action, offered.start, action.start))
            self._agenda.pass_over(action)
            self._go_on(lambda: self._agenda.first_from(action.video, action.start))

        def refused(problem: str) -> None:
            self._offered = offered if self.active else None
            self.changed.emit()
            session.failed.emit(problem)

        self._withdraw()
        change = partial(Project.check, offered=offered, corrected=action, merge=merging)
        session.edit(
            session.typed_labels.giving(action.label, action.track, "Check", change), self._this_turn(go_on), refused
        )

    def _follow_edit(self) -> None:
        """An edit from elsewhere may have changed the action, and an undo brings back the one that it concerns."""
        if not self.active:
            return
        if self._stored and self._stored[-1][0] is self._session.snapshot:
            self._queued, self._agenda = [], Agenda(self._session)
            self._offer(Offer(self._stored.pop()[1]))
        elif own := self._offered:
            now, then = self._session.snapshot, self._basis
            if now.videos != then.videos or now.lane(own.video, own.track, "checked") is not then.lane(
                own.video, own.track, "checked"
            ):
                self._queued = []
                self._go_on(
                    lambda: self._agenda.at(own.video, own.start) or self._agenda.first_from(own.video, own.start)
                )

    def _this_turn(self, call: Callable[..., object]) -> Callable[..., Any]:
        """Wrap a callback so that it is dropped if the pass has moved on meanwhile."""
        turn = self._turn
        return lambda *outcome: call(*outcome) if turn == self._turn else None
