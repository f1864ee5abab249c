"""The work done for each part of the footage, the same on this machine and on a cluster's workers."""

import os
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import numpy as np

from egoview.clip import MOMENT_RATE, STEPS_PER_MOMENT, Clip
from egoview.errors import Cancelled, VideoError
from egoview.progress import Tick
from egoview.project.analysis.cache import Codes
from egoview.project.analysis.parts import Part
from egoview.project.analysis.reading import read_windows
from egoview.video import FrameTable, Video, thumbnails

if TYPE_CHECKING:
    from egoview.learn import Model

STAGE = "Encoding the footage"
# One part keeps about this many cores busy, between its decoder, its flow and the networks.
_CORES_A_PART = 4


@dataclass(frozen=True)
class Job:
    part: Part
    files: tuple[Path, ...]
    table: FrameTable
    needs_codes: bool
    """False when only the thumbnails are missing."""


@dataclass(frozen=True)
class Encoded:
    job: Job
    codes: Codes | None = None
    jpegs: Sequence[bytes] = ()
    problem: str = ""


def window_of(model: "Model") -> int:
    """The moments in a clip."""
    return round(model.clip_seconds * MOMENT_RATE)


def encode_part(job: Job, model: "Model", held: Mapping[Part, Clip], tick: Tick) -> Encoded:
    codes, jpegs = [], []
    windows = job.part.cut(window_of(model))
    try:
        with (
            Video(job.files, job.table) as video,
            closing(read_windows(video, windows, model.picture_size, held)) as clips,
        ):
            for clip in clips:
                if job.needs_codes:
                    codes.append(model.encode_frames(clip))
                jpegs += thumbnails(clip)
                tick(STAGE, len(clip) // STEPS_PER_MOMENT, len(job.part))
    except VideoError as error:
        return Encoded(job, problem=str(error))
    return Encoded(job, np.concatenate(codes) if codes else None, jpegs)


def encode_here(jobs: Sequence[Job], model: "Model", held: Mapping[Part, Clip], tick: Tick) -> Generator[Encoded]:
    """Encode parts side by side, as far as the cores go."""
    stopping = Event()
    total = sum(len(job.part) for job in jobs)
    done = 0.0

    def count(stage: str, moments: float, _: float) -> None:
        nonlocal done
        if stopping.is_set():
            raise Cancelled
        done += moments
        tick(stage, done, total)

    with ThreadPoolExecutor(max(1, (os.cpu_count() or 1) // _CORES_A_PART), "egoview-encode") as pool:
        try:
            yield from pool.map(partial(encode_part, model=model, held=held, tick=count), jobs)
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
