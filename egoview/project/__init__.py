"""`Project`, its store, its cache and the analysis pipeline."""

from egoview.project.actions.analyzing import Report
from egoview.project.actions.exchange import MEDIA_FORMATS
from egoview.project.actions.videos import Added, require_ready
from egoview.project.analysis.moments import Moments
from egoview.project.analysis.result import Analysis
from egoview.project.assistance.advice import Question
from egoview.project.core import is_project
from egoview.project.places import ChoiceNeeded
from egoview.project.project import Project
from egoview.project.snapshot import Answer, Snapshot, VideoEntry

__all__ = [
    "MEDIA_FORMATS",
    "Added",
    "Analysis",
    "Answer",
    "ChoiceNeeded",
    "Moments",
    "Project",
    "Question",
    "Report",
    "Snapshot",
    "VideoEntry",
    "is_project",
    "require_ready",
]
