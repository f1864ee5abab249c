"""The course of a review: which prompt shows, which comes next, and when a reply counts."""

from functools import partial
from typing import NamedTuple

from egoview.project import Project, Snapshot
from egoview.session.rounds import Found, Prompt, Round
from egoview.session.runtime import Timer
from egoview.session.session import Session
from egoview.session.signals import Signal

SEEING_MS = 250
"""Nobody reacts to a picture sooner than this, so an earlier key was meant for the prompt before."""
_CONTEXT_SECONDS = 2.0


class _Stored(NamedTuple):
    """The project around one reply, by which an undo of that reply is recognised."""

    before: Snapshot
    after: Snapshot


class ReviewFlow:
    changed = Signal()
    moved = Signal()
    """Another moment or segment is to be judged."""

    def __init__(self, session: Session) -> None:
        self.round: Round | None = None
        self.prompt: Prompt | None = None
        self.upcoming: Prompt | None = None
        self.fresh = False
        """Whether the prompt reflects every edit. If it does and there is no prompt, the round is over."""
        self._session = session
        self._seen = False
        self._turn = 0
        self._basis: tuple[object, object] | None = None
        """The snapshot and analysis that the prompt was made from."""
        self._stored: list[_Stored] = []
        self._writing = 0
        self._seeing = Timer(session.runtime, SEEING_MS, self._on_seen)
        session.track_changed.connect(self.stop)

    @property
    def takes_replies(self) -> bool:
        return self.prompt is not None and self.fresh and self._seen

    @property
    def can_go_back(self) -> bool:
        """Whether the last edit was a reply."""
        return bool(self._writing or (self._stored and self._stored[-1].after is self._session.snapshot))

    def start(self, kind: type[Round]) -> None:
        if kind.blind:
            self._session.conceal(True)
        else:
            self._session.show_suggestions(True)
        self._session.playhead.pause()
        self.round, self._stored = kind(self._session), []
        self._present(None)

    def stop(self) -> None:
        self._session.conceal(False)
        self.round, self._stored = None, []
        self._present(None)

    def point_at_prompt(self) -> None:
        """Move the playhead there, except in a spot check, where the player and timeline would reveal the guess."""
        round_, prompt, playhead = self.round, self.prompt, self._session.playhead
        if round_ is None or prompt is None:
            return
        playhead.pause()
        if (shot := prompt.shot).mark is None:
            playhead.seek_within(shot.video, shot.start, shot.end)
            self._session.selection.select_segments(prompt.segments)
        elif not round_.blind:
            playhead.seek(shot.video, shot.mark)

    def play_or_pause(self) -> None:
        """Loop the prompt in the player. A single moment plays with some context on either side."""
        playhead = self._session.playhead
        if playhead.playing:
            playhead.pause()
        elif self.prompt is not None:
            shot = self.prompt.shot
            more = 0.0 if shot.mark is None else _CONTEXT_SECONDS
            playhead.play_spans([(shot.video, max(shot.start - more, 0), shot.end + more)], loop=True)

    def note_drawn(self) -> None:
        """The prompt's clip is on screen. Replies count from `SEEING_MS` later."""
        if not self._seen and not self._seeing.active:
            self._seeing.start()

    def look_away(self) -> None:
        """The prompt must be seen anew before a reply counts."""
        self._seen = False
        self._seeing.stop()

    def reply(self, label: str | None) -> bool:
        """Store a label, or None for a skip, and show the next prompt. False if the prompt was not yet seen."""
        round_, prompt = self.round, self.prompt
        if round_ is None or prompt is None or not self.takes_replies:
            return False

        def write(project: Project) -> _Stored:
            before = project.snapshot
            round_.store(project, prompt, label)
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
        round_.replies.append((prompt, label))
        self._session.edit(write, written, refused)
        self._present(self.upcoming)
        if round_.complete:
            self._session.show_suggestions(True)
        return True

    def go_back(self) -> None:
        """Take the last reply back, and show its prompt again."""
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
            self._present(self.prompt)
        elif self.prompt is None and self.fresh:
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

    def _present(self, prompt: Prompt | None) -> None:
        """Show a prompt at once, and ask the project whether it is still needed. With None, ask for the next."""
        self._turn += 1
        round_, self.upcoming, self._basis = self.round, None, None
        self.fresh = round_ is None or round_.complete
        self._show(None if self.fresh else prompt)
        if round_ is not None and not self.fresh:
            self._session.in_order(partial(self._this_turn(partial(self._consult, round_)), prompt))

    def _consult(self, round_: Round, prompt: Prompt | None) -> None:
        if prompt is None:
            round_.find(None, self._this_turn(self._settle), self._fail)
        else:
            round_.renew(prompt, self._this_turn(self._on_renewed), self._fail)

    def _on_renewed(self, prompt: Prompt | None) -> None:
        if prompt is None:
            self._present(None)
        else:
            self._settle(prompt)

    def _settle(self, prompt: Prompt | None) -> None:
        assert self.round is not None
        self.fresh, self._basis = True, (self._session.snapshot, self._session.analysis)
        self._show(prompt)
        if prompt is not None:
            self.round.find(prompt, self._this_turn(self._keep_upcoming), self._fail)

    def _keep_upcoming(self, prompt: Prompt | None) -> None:
        self.upcoming = None if prompt == self.prompt else prompt
        self.changed.emit()

    def _show(self, prompt: Prompt | None) -> None:
        old, self.prompt = self.prompt, prompt
        moved = prompt is not None and (old is None or old.shot != prompt.shot)
        if moved or old is None or prompt is None or old.ranking != prompt.ranking:
            self.look_away()
        self.changed.emit()
        if moved:
            self.moved.emit()

    def _this_turn(self, call: Found) -> Found:
        """Wrap a callback so that it is dropped if another prompt has been presented meanwhile."""
        turn = self._turn
        return lambda prompt: call(prompt) if turn == self._turn else None

    def _fail(self, problem: str) -> None:
        if self.round is not None:
            self.stop()
            self._session.failed.emit(problem)

    def _on_seen(self) -> None:
        self._seen = True
