"""The course of the questions: which one shows, which comes next, and when a reply counts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from egoview.labels.lanes import segment_at
from egoview.project import Project, Question, Snapshot
from egoview.session.playhead import Clip
from egoview.session.rounds import Questions
from egoview.session.runtime import Timer
from egoview.session.session import Session
from egoview.session.signals import Signal
from egoview.video.pace import Pace

SEEING_MS = 250
"""Nobody reacts to a picture sooner than this, so an earlier key was meant for the question before."""
_REACHES = (1.0, 3.0, 8.0)
"""Seconds that a question's clip can show on either side of its moment."""

Found = Callable[[Question | None], None]


class _Stored(NamedTuple):
    """The project around one reply, by which an undo of that reply is recognised."""

    before: Snapshot
    after: Snapshot


class ReviewFlow:
    changed = Signal()
    moved = Signal()
    """Another moment is to be judged."""

    def __init__(self, session: Session) -> None:
        self.round: Questions | None = None
        self.question: Question | None = None
        self.upcoming: Question | None = None
        self.fresh = False
        """Whether the question reflects every edit. If it does and there is no question, the round is over."""
        self._session = session
        self._seen = False
        self._reach = 0
        self._turn = 0
        self._basis: tuple[object, object] | None = None
        """The snapshot and analysis that the question was made from."""
        self._stored: list[_Stored] = []
        self._writing = 0
        self._seeing = Timer(session.runtime, SEEING_MS, self._on_seen)
        session.track_changed.connect(self.stop)

    @property
    def takes_replies(self) -> bool:
        return self.question is not None and self.fresh and self._seen

    @property
    def guess(self) -> str | None:
        return next(iter(_ranking(self.question)), None)

    @property
    def confidence(self) -> float | None:
        """Of the draft action that the guess belongs to, as the timeline shows it: a moment has one confidence."""
        if (question := self.question) is None or (question.video, question.track) not in self._session.state.rows:
            return None
        action = segment_at(self._session.lane(question.video, question.track), question.time)
        return action.confidence if action and action.label == self.guess else None

    @property
    def can_go_back(self) -> bool:
        """Whether the last edit was a reply."""
        return bool(self._writing or (self._stored and self._stored[-1].after is self._session.snapshot))

    def start(self, kind: type[Questions]) -> None:
        if kind.blind:
            self._session.conceal(True)
        else:
            self._session.show_suggestions(True)
        self._session.playhead.pause()
        self._session.selection.clear()
        self.round, self._stored = kind(self._session), []
        self._present(None)

    def stop(self) -> None:
        self.leave()
        self.round, self._stored = None, []
        self._present(None)

    def play(self, time: float = 0.0) -> None:
        """Loop the question's clip in the player."""
        if (question := self.question) and (question.video, question.track) in self._session.state.rows:
            reach, video = _REACHES[self._reach], self._session.snapshot.video(question.video)
            table = self._session.project.known_frame_table(video.name)
            # In time-lapse footage, a second either way would show no other picture.
            pace = Pace.of(table.edges) if table else Pace()
            start, end = (
                pace.real(pace.paced(question.time) + np.array([-reach, reach])).clip(0, video.duration).tolist()
            )
            self._session.playhead.play_clip(Clip(video.name, start, end, question.time), time)

    def play_or_pause(self) -> None:
        playhead = self._session.playhead
        if playhead.playing:
            playhead.pause()
        else:
            self.play(playhead.time)

    def widen(self, steps: int) -> None:
        """Show more before and after the moment, or with a negative number less."""
        self._reach = min(max(self._reach + steps, 0), len(_REACHES) - 1)
        self.play()

    def leave(self) -> None:
        """The questions are out of sight, and give the player and the suggestions back."""
        self.look_away()
        self._session.conceal(False)
        if self.round is not None:
            self._session.playhead.drop_clip()

    def come_back(self) -> None:
        self._session.conceal(bool(self.round and self.round.blind and not self.round.complete))
        self.play()

    def note_drawn(self) -> None:
        """The question's clip is on screen. Replies count from `SEEING_MS` later."""
        if not self._seen and not self._seeing.active:
            self._seeing.start()

    def look_away(self) -> None:
        """The question must be seen anew before a reply counts."""
        self._seen = False
        self._seeing.stop()

    def reply(self, label: str | None) -> bool:
        """Store a label, or None for a skip, and show the next question. False if the question was not yet seen."""
        round_, question = self.round, self.question
        if round_ is None or question is None or not self.takes_replies:
            return False

        def write(project: Project) -> _Stored:
            before = project.snapshot
            if label is None:
                project.skip(question)
            else:
                project.answer(question, label)
            return _Stored(before, project.snapshot)

        def written(stored: _Stored) -> None:
            self._writing -= 1
            if round_ is self.round:
                self._stored.append(stored)

        def refused(problem: str) -> None:
            self._writing -= 1
            if round_ is self.round:
                self._present(round_.replies.pop()[0])
            self._session.failed.emit(problem)

        self._writing += 1
        round_.replies.append((question, label))
        self._session.edit(write, written, refused)
        self._present(self.upcoming)
        if round_.complete:
            self._session.show_suggestions(True)
        return True

    def go_back(self) -> None:
        """Take the last reply back, and show its question again."""
        self._session.in_order(self._go_back)

    def catch_up(self) -> None:
        """Follow edits and analyses from elsewhere, an undo among them."""
        session = self._session
        if self.round is None or self._writing:
            return
        last = self._stored[-1] if self._stored else None
        if last is not None and last.before is session.snapshot is not last.after:
            self._return()
        elif self._basis and (self._basis[0] is not session.snapshot or self._basis[1] is not session.analysis):
            self._present(self.question)
        elif self.question is None and self.fresh:
            self._present(None)

    def _go_back(self) -> None:
        if not self.can_go_back:
            return
        before, after = self._stored[-1]
        if before is after:
            self._return()
        else:
            self._session.edit(lambda project: project.snapshot is after and project.undo())

    def _return(self) -> None:
        assert self.round is not None
        self._stored.pop()
        self._present(self.round.replies.pop()[0])

    def _present(self, question: Question | None) -> None:
        """Show a question at once, and ask the project whether it is still needed. With None, ask for the next."""
        self._turn += 1
        round_, self.upcoming, self._basis = self.round, None, None
        self.fresh = round_ is None or round_.complete
        self._show(None if self.fresh else question)
        if round_ is not None and not self.fresh:
            self._session.in_order(partial(self._this_turn(partial(self._consult, round_)), question))

    def _consult(self, round_: Questions, question: Question | None) -> None:
        if question is None:
            self._ask(lambda project: project.next_question(round_.track, spot_check=round_.blind), self._settle)
        else:
            self._ask(lambda project: project.reconsider(question), self._on_renewed)

    def _ask(self, find: Callable[[Project], Question | None], then: Found) -> None:
        def read(project: Project) -> Question | None:
            question = find(project)
            return replace(question, likely=()) if question and question.random else question

        self._session.query("questions", read, self._this_turn(then), self._fail)

    def _on_renewed(self, question: Question | None) -> None:
        if question is None:
            self._present(None)
        else:
            self._settle(question)

    def _settle(self, question: Question | None) -> None:
        assert self.round is not None
        self.fresh, self._basis = True, (self._session.snapshot, self._session.analysis)
        self._show(question)
        if question is not None:
            following = partial(
                Project.next_question, track=question.track, spot_check=question.random, avoid=[question]
            )
            self._ask(following, self._keep_upcoming)

    def _keep_upcoming(self, question: Question | None) -> None:
        self.upcoming = None if question == self.question else question
        self.changed.emit()

    def _show(self, question: Question | None) -> None:
        old, self.question = self.question, question
        moved = question is not None and (old is None or (old.video, old.time) != (question.video, question.time))
        if moved or question is None or _ranking(old) != _ranking(question):
            self.look_away()
        if moved:
            self._reach = 0
        elif question is None and old is not None:
            self._session.playhead.drop_clip()
        self.changed.emit()
        if moved:
            self.moved.emit()

    def _this_turn(self, call: Found) -> Found:
        """Wrap a callback so that it is dropped if another question has been presented meanwhile."""
        turn = self._turn
        return lambda question: call(question) if turn == self._turn else None

    def _fail(self, problem: str) -> None:
        if self.round is not None:
            self.stop()
            self._session.failed.emit(problem)

    def _on_seen(self) -> None:
        self._seen = True


def _ranking(question: Question | None) -> list[str]:
    return [label for label, _ in question.likely] if question else []
