"""Segments and their edits."""

from egoview.labels.segment import DEFAULT_TRACK, LabelClass, Segment, Source, Span, Track

__all__ = ["DEFAULT_TRACK", "LabelClass", "Segment", "Source", "Span", "Track"]
