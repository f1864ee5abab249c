"""`Project`, its store, its cache and the analysis pipeline."""

from egoview.project.analysis.moments import Moments
from egoview.project.analysis.result import Analysis
from egoview.project.analysis.runner import Report
from egoview.project.exchange.label_files import MEDIA_FORMATS
from egoview.project.footage.adding import Added
from egoview.project.footage.library import require_ready
from egoview.project.footage.places import ChoiceNeeded
from egoview.project.project import Project
from egoview.project.snapshot import Snapshot, VideoEntry
from egoview.project.storage.folder import is_project
from egoview.project.suggestions.advice import Question

__all__ = [
    "MEDIA_FORMATS",
    "Added",
    "Analysis",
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
