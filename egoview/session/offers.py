"""An action that the guided pass is about to show, and what the model makes of it."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from egoview.labels import NOTHING, Segment
from egoview.project import Project, Question


class Offer(NamedTuple):
    action: Segment
    unlike: Collection[str] = ()
    """If given, the action gets the likeliest label that is not one of these."""

    @classmethod
    def part(cls, whole: Segment, start: float, end: float, *others: str) -> "Offer":
        """Time that the user took off an action, so that it needs another label than that or any of `others`."""
        return cls(Segment(whole.video, start, end, whole.label, "suggested", whole.track), (whole.label, *others))

    def judged(self, project: Project) -> Segment:
        """The action with the model's label for a part, and its confidence in a gap."""
        action, unlike = self
        if action.checked or not (unlike or action.label == NOTHING):
            return action
        # A moment that has an answer is no longer asked about, so there is more than one place to try.
        times = (action.start + share * (action.end - action.start) for share in (0.5, 0.2, 0.8))
        questions = (project.reconsider(Question(action.video, time, action.track)) for time in times)
        likely = dict(next((question.likely for question in questions if question), ()))
        if not unlike:
            return replace(action, confidence=likely.get(NOTHING))
        return replace(action, label=next((label for label in likely if label not in unlike), NOTHING))
