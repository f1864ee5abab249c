"""Actions, schemes and answers, and the coding that follows from them."""

from egoview.labels.scheme import DEFAULT_TRACK, NOTHING, Kind, LabelClass, Modifier, Track
from egoview.labels.segment import Answer, Segment, Source, Span, Status

__all__ = [
    "DEFAULT_TRACK",
    "NOTHING",
    "Answer",
    "Kind",
    "LabelClass",
    "Modifier",
    "Segment",
    "Source",
    "Span",
    "Status",
    "Track",
]
