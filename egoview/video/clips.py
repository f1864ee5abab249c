"""Small pictures and optical flow at a steady rate, for analysis."""

import math
import threading
from collections.abc import Generator
from contextlib import closing, suppress

import numpy as np
from numpy.typing import NDArray

from egoview.clip import FLOW_SIZE, MOMENT_RATE, PICTURE_SIZE, STEP_RATE, STEPS_PER_MOMENT, Clip
from egoview.video.ahead import run_ahead
from egoview.video.flow import FlowEstimator
from egoview.video.hardware import HARDWARE_ERRORS
from egoview.video.pixels import Image, Size, centred, fit
from egoview.video.recording import Video

_STEPS_A_CLIP = 4 * STEP_RATE
_CLIPS_AHEAD = 4


def moment_count(duration: float) -> int:
    """The moments in that many paced seconds. The last may be partial."""
    return max(1, math.ceil(duration * MOMENT_RATE - 1e-6))


def read_clips(
    video: Video,
    first_moment: int = 0,
    stop_moment: int | None = None,
    size: Size = PICTURE_SIZE,
    hardware: bool = False,
) -> Generator[Clip, None, None]:
    """A range of moments, cut off at the video's end, in clips of a few seconds.

    The first step's flow is zero, so nothing before the range is used. Close the iterator to stop early.
    `hardware` allows decoding on a device.
    """
    count = moment_count(float(video.table.pace.paced(video.duration)))
    stop_moment = count if stop_moment is None else min(stop_moment, count)
    steps = range(max(first_moment, 0) * STEPS_PER_MOMENT, stop_moment * STEPS_PER_MOMENT)
    if steps:
        yield from run_ahead(lambda stopping: _make_clips(video, steps, size, hardware, stopping), _CLIPS_AHEAD)


def _make_clips(
    video: Video, steps: range, size: Size, hardware: bool, stopping: threading.Event
) -> Generator[Clip, None, None]:
    times = video.table.pace.real((np.arange(steps.start, steps.stop) + 0.5) / STEP_RATE)
    content, flow_content = fit(video.size, size), fit(video.size, FLOW_SIZE)
    picture_area, flow_area = centred(content, size), centred(flow_content, FLOW_SIZE)
    estimator = FlowEstimator(flow_content)
    with closing(_pictures(video, times, content, hardware)) as source:
        for first in steps[::_STEPS_A_CLIP]:
            length = min(_STEPS_A_CLIP, steps.stop - first)
            pictures = np.zeros((length, size[1], size[0], 3), np.uint8)
            flow = np.zeros((length, FLOW_SIZE[1], FLOW_SIZE[0], 2), np.float16)
            damaged = []
            for step in range(length):
                if stopping.is_set():
                    return
                if (picture := next(source)) is None:
                    damaged.append(first + step)
                    continue
                pictures[step][picture_area] = picture
                flow[step][flow_area] = estimator.step(picture)
            yield Clip(first, pictures, flow, (content[0] / size[0], content[1] / size[1]), tuple(damaged))


def _pictures(video: Video, times: NDArray[np.float64], size: Size, hardware: bool) -> Generator[Image | None]:
    """Use hardware decoding and the proxy file, each until its first fault, and then decode the footage in software.

    Only that last way yields None for a damaged frame.
    """

    def from_here(footage: Video, on_device: bool) -> closing[Generator[Image | None]]:
        return closing(footage.rough_pictures(footage.table.indices_at(times[done:]).tolist(), size, on_device))

    done = 0
    shortcuts = [(video.proxy or video, True)] * hardware + ([(video.proxy, False)] if video.proxy else [])
    for shortcut in shortcuts:
        with suppress(*HARDWARE_ERRORS), from_here(*shortcut) as pictures:
            for picture in pictures:
                if picture is None:
                    break
                yield picture
                done += 1
            else:
                return
    with from_here(video, False) as pictures:
        yield from pictures
