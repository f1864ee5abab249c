"""The three kinds of review: where their prompts come from, and what a reply stores."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby

from egoview.labels import Segment
from egoview.project import Project, Question
from egoview.session.session import Session
from egoview.session.shot import Shot
from egoview.wording import counted

SPOT_CHECKS = 20


@dataclass(frozen=True)
class Prompt:
    """One thing to judge: a question's moment, or a draft action, in pieces if excluded time interrupts it."""

    shot: Shot
    likely: tuple[tuple[str, float | None], ...]
    question: Question | None = None
    segments: tuple[Segment, ...] = ()

    @property
    def ranking(self) -> list[str]:
        return [label for label, _ in self.likely]

    @property
    def guess(self) -> str | None:
        return self.likely[0][0] if self.likely else None


Found = Callable[[Prompt | None], None]


class Round(ABC):
    blind = False
    """Whether all that could hint at the model's guess is kept out of sight."""
    ending: tuple[str, str]
    """What to say when no prompt is left."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.track = session.track
        self.replies: list[tuple[Prompt, str | None]] = []
        """With the label given, or None for a skip."""

    @property
    def answered(self) -> int:
        return sum(label is not None for _, label in self.replies)

    @property
    def complete(self) -> bool:
        return False

    @abstractmethod
    def progress(self) -> str: ...

    @abstractmethod
    def find(self, after: Prompt | None, then: Found, failed: Callable[[str], None]) -> None:
        """The prompt to show now, or the one that will follow `after`."""

    @abstractmethod
    def renew(self, prompt: Prompt, then: Found, failed: Callable[[str], None]) -> None:
        """The prompt as the project now stands; None if there is no more reason to show it."""

    @abstractmethod
    def store(self, project: Project, prompt: Prompt, label: str | None) -> None:
        """Runs on the writer's thread."""


class Questions(Round):
    ending = "Nothing left to ask", "Every moment has your word, or was skipped."

    def progress(self) -> str:
        answers = self.session.snapshot.answers
        return counted(sum(a.track == self.track and a.label is not None for a in answers), "answer")

    def find(self, after: Prompt | None, then: Found, failed: Callable[[str], None]) -> None:
        avoid = [after.question] if after and after.question else []
        self.session.query(
            "questions",
            lambda project: self._prompt(project.next_question(self.track, spot_check=self.blind, avoid=avoid)),
            then,
            failed,
        )

    def renew(self, prompt: Prompt, then: Found, failed: Callable[[str], None]) -> None:
        question = prompt.question
        assert question is not None
        self.session.query("questions", lambda project: self._prompt(project.reconsider(question)), then, failed)

    def store(self, project: Project, prompt: Prompt, label: str | None) -> None:
        assert prompt.question is not None
        if label is None:
            project.skip(prompt.question)
        else:
            project.answer(prompt.question, label)

    def _prompt(self, question: Question | None) -> Prompt | None:
        if question is None:
            return None
        return Prompt(Shot.around(question.video, question.time), () if self.blind else question.likely, question)


class SpotChecks(Questions):
    """Blind, because people tend to agree with a guess that they are shown, which would flatter the estimate.

    Their number is set beforehand, because stopping on a good figure would flatter it too.
    """

    blind = True
    ending = "Spot check done", "Another one narrows the estimate, and teaches the model too."

    @property
    def complete(self) -> bool:
        return self.answered >= SPOT_CHECKS

    def progress(self) -> str:
        return f"{min(self.answered + 1, SPOT_CHECKS)} of {SPOT_CHECKS}"


class EverySegment(Round):
    """The drafts as the timeline shows them, starting at the playhead and wrapping around."""

    ending = "No drafts left to check", "Drafts queue here, until you confirm, correct or skip them."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._start = session.playhead.video or "", session.playhead.time
        self._counted: object = None
        self._left = 0

    def progress(self) -> str:
        basis = list(self.session.state.rows.values()), sum(label is None for _, label in self.replies)
        if basis != self._counted:
            self._counted, self._left = basis, sum(1 for _ in self._guesses(*self._start))
        return f"{self._left:,} left"

    def find(self, after: Prompt | None, then: Found, failed: Callable[[str], None]) -> None:
        last = after or (self.replies[-1][0] if self.replies else None)
        place = (last.shot.video, last.shot.end) if last else self._start
        self.session.in_order(lambda: then(self._first(*place)))

    def renew(self, prompt: Prompt, then: Found, failed: Callable[[str], None]) -> None:
        self.session.in_order(lambda: then(self._first(prompt.shot.video, prompt.shot.start)))

    def store(self, project: Project, prompt: Prompt, label: str | None) -> None:
        if label == prompt.guess:
            project.confirm(prompt.segments)
        elif label is not None:
            project.relabel(prompt.segments, label)

    def _first(self, video: str, time: float) -> Prompt | None:
        if (segments := next(self._guesses(video, time), None)) is None:
            return None
        first, sure = segments[0], [s.confidence for s in segments if s.confidence is not None]
        shot = Shot(first.video, first.start, segments[-1].end)
        return Prompt(shot, ((first.label, min(sure, default=None)),), segments=tuple(segments))

    def _guesses(self, video: str, time: float) -> Iterator[list[Segment]]:
        """The pieces of each draft action that was not skipped."""
        names = [entry.name for entry in self.session.snapshot.videos]
        if not names:
            return
        index = names.index(video) if video in names else 0
        own = self.session.row(names[index], self.track)
        cut = own.between(time, time).start
        others = (self.session.lane(name, self.track) for name in (*names[index + 1 :], *names[:index]))
        skipped = [prompt.shot for prompt, label in self.replies if label is None]
        for lane in chain([own.segments[cut:]], others, [own.segments[:cut]]):
            passed = [shot for shot in skipped if lane and shot.video == lane[0].video]
            drafts = (s for s in lane if not (s.checked or any(_same_action(s, shot) for shot in passed)))
            yield from (list(pieces) for _, pieces in groupby(drafts, lambda segment: segment.id))


def _same_action(draft: Segment, shot: Shot) -> bool:
    """A draft's edges move as the model learns, so it is enough that the shorter of the two lies mostly in both."""
    shared = min(draft.end, shot.end) - max(draft.start, shot.start)
    return 2 * shared >= min(draft.end - draft.start, shot.end - shot.start)
