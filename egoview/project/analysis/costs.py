"""Rough seconds that each stage takes on two cores, which only pace the progress bar."""

from collections.abc import Sequence

from egoview.project.analysis.encoding import STAGE, Job
from egoview.project.analysis.parts import Part, moments_of
from egoview.project.snapshot import VideoEntry

_DECODE_COST_A_PIXEL = 1.2e-9
_READ_COST_A_MOMENT = 1.5e-3
_ENCODE_COST_A_MOMENT = 6e-4
_EMBED_COST_A_MOMENT = 2e-5


def reading_cost(video: VideoEntry, frames: int) -> float:
    """The seconds that it takes to decode one moment."""
    pixels = video.size[0] * video.size[1] * frames
    return _READ_COST_A_MOMENT + _DECODE_COST_A_PIXEL * pixels / moments_of(video)


def stage_costs(
    reading: dict[str, float], sample: Sequence[Part], jobs: Sequence[Job], schedule: float
) -> dict[str, float]:
    """`reading` holds each owner's `reading_cost`. The schedule is 0 where nothing is trained."""
    sampling = sum(len(part) * reading[part.owner] for part in sample)
    encoding = sum(len(job.part) * (reading[job.part.owner] + _ENCODE_COST_A_MOMENT) for job in jobs)
    return {
        "Reading a sample": sampling,
        "Training on frames": 10.0 * schedule if sample else 0,
        STAGE: encoding - sampling,
        "Training on sequences": 2.0 * schedule,
        "Describing moments": _EMBED_COST_A_MOMENT * sum(len(job.part) for job in jobs),
        "Clustering": 1.0,
        "Drawing the map": 0.5,
    }
