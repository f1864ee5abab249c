"""Labels with their suggestions, and the questions that improve those."""

from egoview.labels import Segment
from egoview.project.actions.analyzing import AnalysisActions
from egoview.project.actions.segments import SegmentActions


class QuestionActions(AnalysisActions, SegmentActions):
    def labels(self, *, suggested: bool = False, track: str | None = None) -> list[Segment]:
        """One track's segments, by video and time, with the layers resolved and excluded time left out."""
        return self.snapshot.labels(track, {} if suggested else None)
