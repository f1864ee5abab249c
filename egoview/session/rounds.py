"""The two kinds of questioning: those that teach most, and spot checks."""

from egoview.project import Question
from egoview.session.session import Session
from egoview.wording import counted

SPOT_CHECKS = 20


class Questions:
    blind = False
    """Whether all that could hint at the model's guess is kept out of sight."""
    ending = "Nothing left to ask", "Every moment has your word, or was skipped."

    def __init__(self, session: Session) -> None:
        self.session = session
        self.track = session.track
        self.replies: list[tuple[Question, str | None]] = []
        """With the label given, or None for a skip."""

    @property
    def complete(self) -> bool:
        return False

    def progress(self) -> str:
        answers = self.session.snapshot.answers
        return counted(sum(a.track == self.track and a.label is not None for a in answers), "answer")


class SpotChecks(Questions):
    """Blind, because people tend to agree with a guess that they are shown, which would flatter the estimate.

    Their number is set beforehand, because stopping on a good figure would flatter it too.
    """

    blind = True
    ending = "Spot check done", "Another one narrows the estimate, and teaches the model too."

    @property
    def answered(self) -> int:
        return sum(label is not None for _, label in self.replies)

    @property
    def complete(self) -> bool:
        return self.answered >= SPOT_CHECKS

    def progress(self) -> str:
        return f"{min(self.answered + 1, SPOT_CHECKS)} of {SPOT_CHECKS}"
