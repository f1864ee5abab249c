"""The work done for each part of the footage, the same on this machine and on a cluster's workers."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from egoview.clip import MOMENT_RATE, STEPS_PER_MOMENT, Clip
from egoview.errors import VideoError
from egoview.labels import Span
from egoview.labels.spans import union
from egoview.progress import Report
from egoview.project.analysis.cache import Codes
from egoview.project.analysis.parts import Part
from egoview.project.analysis.reading import read_windows
from egoview.video import FrameTable, Video, thumbnails

if TYPE_CHECKING:
    from egoview.learn import Model

STAGE = "Encoding the footage"


@dataclass(frozen=True)
class Job:
    part: Part
    files: tuple[Path, ...]
    table: FrameTable
    needs_codes: bool
    """False when only the thumbnails or the measures are missing."""
    hardware: bool
    """Whether a device may decode."""


@dataclass(frozen=True)
class Encoded:
    job: Job
    codes: Codes | None = None
    measures: Codes | None = None
    jpegs: Sequence[bytes] = ()
    problem: str = ""
    damaged: Sequence[Span] = ()
    """If any, there are no codes or thumbnails. The part's intact pieces are encoded as new parts."""


def window_of(model: "Model") -> int:
    """The moments in a clip."""
    return round(model.clip_seconds * MOMENT_RATE)


def read_sample(job: Job, model: "Model", windows: Sequence[Part], report: Report) -> dict[Part, Clip] | str:
    """The clips of these windows of the job's part, or why they cannot be read."""
    try:
        return dict(zip(windows, _clips(job, windows, model, {}, report), strict=True)) if windows else {}
    except VideoError as error:
        return str(error)


def encode_part(job: Job, model: "Model", held: Mapping[Part, Clip], report: Report) -> Encoded:
    codes, measures, jpegs, damaged = [], [], [], []
    try:
        with closing(_clips(job, job.part.cut(window_of(model)), model, held, report)) as clips:
            for clip in clips:
                damaged += damage_in([clip], job.table)
                if damaged:
                    continue
                if job.needs_codes:
                    codes.append(model.encode_frames(clip))
                measures.append(model.measure(clip))
                jpegs += thumbnails(clip)
    except VideoError as error:
        return Encoded(job, problem=str(error))
    if damaged:
        return Encoded(job, damaged=damaged)
    return Encoded(job, np.concatenate(codes) if codes else None, np.concatenate(measures), jpegs)


def damage_in(clips: Iterable[Clip], table: FrameTable) -> list[Span]:
    """In seconds, widened to whole moments."""
    moments = {step // STEPS_PER_MOMENT for clip in clips for step in clip.damaged}
    spans = table.pace.real([(moment / MOMENT_RATE, (moment + 1) / MOMENT_RATE) for moment in moments])
    return union((start, end) for start, end in spans.tolist())


def _clips(
    job: Job, windows: Sequence[Part], model: "Model", held: Mapping[Part, Clip], report: Report
) -> Generator[Clip]:
    with (
        Video(job.files, job.table) as video,
        closing(read_windows(video, windows, model.picture_size, held, job.hardware)) as clips,
    ):
        for done, clip in enumerate(clips, 1):
            yield clip
            report(done / len(windows))
