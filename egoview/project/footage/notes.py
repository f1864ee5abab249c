"""What the user should know of how a new video was read."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from egoview.project.snapshot import VideoEntry
from egoview.video import FrameTable
from egoview.video.chapters import is_named_as_chapter
from egoview.video.picture_names import sequence_in
from egoview.wording import counted, length, timecode

# A picture that stays this many times as long as most marks a time when the camera was off.
_PAUSE = 20
_MIN_PAUSE_SECONDS = 5


def reading_notes(video: VideoEntry, table: FrameTable | None) -> Iterator[str]:
    first, *others = video.files
    if others and not is_named_as_chapter(first):
        names = ", ".join(file.name for file in others)
        yield f"{video.name} runs on in {names} by the camera's clock, so they are one video."
    if table is None or not first.is_dir():
        return
    with suppress(OSError):
        if left := sequence_in(first).others:
            yield (
                f"{video.name} leaves out {counted(len(left), 'picture')} named unlike the rest, such as {left[0]}. "
                "To use them, give them a folder of their own."
            )
    lengths = np.diff(table.edges)
    if len(pauses := np.flatnonzero(lengths > max(_PAUSE * float(np.median(lengths)), _MIN_PAUSE_SECONDS))):
        longest = pauses[lengths[pauses].argmax()]
        yield (
            f"{video.name} has {counted(len(pauses), 'pause')} without pictures, of up to {length(lengths[longest])} "
            f"(at {timecode(table.edges[longest], 0)}). "
            "The picture before a pause counts for all of it, unless you exclude that picture."
        )


def rate_note(names: list[str], rate: float) -> str:
    subject = f"{names[0]} has" if len(names) == 1 else f"{', '.join(names)} have"
    return (
        f"{subject} no times, so {rate:g} frames a second are assumed. "
        "Give the true rate under Project > Video details, or with --frame-rate or frame_rate=."
    )
