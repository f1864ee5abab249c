"""Turn first-person video into labelled action segments."""

from importlib import import_module
from typing import TYPE_CHECKING

from egoview.errors import Cancelled, EgoviewError

if TYPE_CHECKING:
    from egoview.labels import NOTHING, Segment
    from egoview.project import Project
    from egoview.video import Video

__all__ = ["NOTHING", "Cancelled", "EgoviewError", "Project", "Segment", "Video"]

# Loaded on first use, so that `egoview --help` is quick and the learners import where PyAV is absent.
_HOMES = {
    "NOTHING": "egoview.labels",
    "Project": "egoview.project",
    "Segment": "egoview.labels",
    "Video": "egoview.video",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'egoview' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
