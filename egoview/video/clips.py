"""Small pictures and optical flow at a steady rate, for analysis."""

import math
import threading
from collections.abc import Generator
from contextlib import closing

import numpy as np

from egoview.clip import FLOW_SIZE, MOMENT_RATE, PICTURE_SIZE, STEP_RATE, STEPS_PER_MOMENT, Clip
from egoview.video.ahead import run_ahead
from egoview.video.flow import FlowMeter
from egoview.video.pixels import Size, centred, fit
from egoview.video.recording import Video

_STEPS_A_CLIP = 4 * STEP_RATE
_CLIPS_AHEAD = 4


def moment_count(duration: float) -> int:
    """The moments in a video of that many seconds. The last may be partial."""
    return max(1, math.ceil(duration * MOMENT_RATE - 1e-6))


def read_clips(
    video: Video, first_moment: int = 0, stop_moment: int | None = None, size: Size = PICTURE_SIZE
) -> Generator[Clip, None, None]:
    """A range of moments, cut off at the video's end, in clips of a few seconds.

    The first step's flow is zero, so nothing before the range is used. Close the iterator to stop early.
    """
    count = moment_count(video.duration)
    stop_moment = count if stop_moment is None else min(stop_moment, count)
    steps = range(max(first_moment, 0) * STEPS_PER_MOMENT, stop_moment * STEPS_PER_MOMENT)
    if steps:
        yield from run_ahead(lambda stopping: _make_clips(video, steps, size, stopping), _CLIPS_AHEAD)


def _make_clips(video: Video, steps: range, size: Size, stopping: threading.Event) -> Generator[Clip, None, None]:
    footage = video.proxy or video
    indices = footage.table.indices_at((np.arange(steps.start, steps.stop) + 0.5) / STEP_RATE)
    content, flow_content = fit(video.size, size), fit(video.size, FLOW_SIZE)
    picture_area, flow_area = centred(content, size), centred(flow_content, FLOW_SIZE)
    meter = FlowMeter(flow_content)
    with closing(footage.pictures(indices.tolist(), content, rough=True)) as source:
        for first in steps[::_STEPS_A_CLIP]:
            length = min(_STEPS_A_CLIP, steps.stop - first)
            pictures = np.zeros((length, size[1], size[0], 3), np.uint8)
            flow = np.zeros((length, FLOW_SIZE[1], FLOW_SIZE[0], 2), np.float16)
            for step in range(length):
                if stopping.is_set():
                    return
                picture = next(source)
                pictures[step][picture_area] = picture
                flow[step][flow_area] = meter.step(picture)
            yield Clip(first, pictures, flow, (content[0] / size[0], content[1] / size[1]))
