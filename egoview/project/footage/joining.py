"""Making one video of several."""

from collections.abc import Sequence
from itertools import accumulate

from egoview.errors import InputError
from egoview.labels.lanes import new_id
from egoview.project.footage.library import Footage, check_length
from egoview.project.footage.recordings import Recording
from egoview.project.footage.records import note_former
from egoview.project.footage.retiming import Move, moved_into
from egoview.project.history import History
from egoview.project.snapshot import VideoEntry
from egoview.project.storage.departures import VideoRecord, record
from egoview.project.transaction import Transaction, clean_name
from egoview.video import FrameTable


def join(edit: Transaction, history: History, footage: Footage, names: Sequence[str], name: str | None) -> str:
    """Put one video in the place of these, with their files as its chapters. Returns its name."""
    if len(names) < 2:
        raise InputError("Joining takes at least two videos.")
    tables = [footage.frame_table(own) for own in names]
    parts = [edit.state.video(own) for own in names]
    name = names[0] if name is None else clean_name(name, "video")
    if name not in names and name in (*(video.name for video in edit.state.videos), *footage.removed()):
        raise InputError(f"The project already has a video named {name!r}.")
    recording = Recording(
        tuple(file for part in parts for file in part.files),
        tuple(own for part in parts for own in part.fingerprints),
    )
    if len(set(recording.as_found.fingerprints)) < len(recording.files):
        raise InputError("The same footage can be in a video only once.")
    table = FrameTable.join(tables)
    check_length(name, float(table.edges[-1]))
    joined = VideoEntry(
        new_id(), name, *recording, float(table.edges[-1]), parts[0].size, parts[0].started, _fields(parts)
    )
    footage.keep_table(joined.content, table)
    note_former(history.folder.store, [*parts, joined])
    for part in parts:
        # Footage that a part replaced has the part's times and not the whole's, so it is kept out by itself.
        for content in part.former_contents:
            record(history.folder.store, VideoRecord(new_id(), content, excluded=part.excluded))
    starts = table.edges[list(accumulate(map(len, tables[:-1]), initial=0))].tolist()
    edit.state = moved_into(edit.state, list(map(Move, parts, starts)), joined)
    return name


def _fields(parts: Sequence[VideoEntry]) -> dict[str, str]:
    """Where the parts differ in a field, it lists their values."""
    values: dict[str, dict[str, None]] = {}
    for part in parts:
        for field, value in part.fields.items():
            values.setdefault(field, {})[value] = None
    return {field: "; ".join(filter(None, own)) for field, own in values.items()}
