"""Another project, such as a colleague's copy of this one, as a source of labels."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from egoview.formats.model import LabelFile


def read_project(path: Path) -> tuple["LabelFile", dict[str, tuple[str, str]]]:
    """Its codings without suggestions, and for each second coding its first one and its coder. It is only read."""
    from egoview.formats.model import LabelFile, Row
    from egoview.project.project import Project

    found = LabelFile("project")
    with Project.open(path, read_only=True) as other:
        state = other.snapshot
        for track in state.tracks:
            found.classes[track.name], found.modifiers[track.name] = list(track.classes), list(track.modifiers)
            for s in other.labels(track=track.name):
                row = Row(f"{s.label} in {s.video}", s.start, s.end, s.label, (s.video,), s.track, s.source, s.coder)
                row.edited, row.confidence, row.note, row.confirmed = s.edited, s.confidence, s.note, s.confirmed
                row.attributes, row.modifiers, row.point = dict(s.attributes), dict(s.modifiers), s.is_point
                row.fingerprint, row.rounding = state.video(s.video).content, 0
                found.add(row)
    return found, {t.name: (state.codings(t.name)[0].name, t.coder) for t in state.tracks if t.first_coding}
