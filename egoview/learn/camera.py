"""The camera view: which way the picture moves as a whole, and in what rhythm."""

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from egoview.clip import STEP_RATE, STEPS_PER_MOMENT, Clip, content_area
from egoview.learn.inputs import signed_root
from egoview.learn.runs import Runs, window

# Set by hand, guided by scores on the five sets in docs/measured.md.
_ROWS, _COLUMNS = 3, 4
_RHYTHM_STEPS = 2 * STEP_RATE
_RHYTHM_WEIGHT = 3.0
_BANDS = (0.5, 1.5, 2.5, 4.0, 8.0)
"""Edges in Hz. They part the sway of a head, walking, running and a vehicle's shaking."""
FLOW_WIDTH = STEPS_PER_MOMENT * _ROWS * _COLUMNS * 2


def pooled_flow(clip: Clip) -> NDArray[np.float32]:
    """(moments, FLOW_WIDTH): the mean flow in each cell of a grid, at each step."""
    area = content_area(clip.flow, clip.content)
    cells = [
        cv2.resize(step[area].astype(np.float32), (_COLUMNS, _ROWS), interpolation=cv2.INTER_AREA) for step in clip.flow
    ]
    return np.stack(cells).reshape(-1, FLOW_WIDTH)


def camera_view(flow: Tensor) -> Tensor:
    """From one stretch's `pooled_flow`: that of each moment, the one before and the one after, then the rhythm."""
    steps = flow.reshape(len(flow), STEPS_PER_MOMENT, -1, 2)
    direction = Runs.of([signed_root(steps.mean(1)).flatten(1)]).with_context(1)
    return torch.cat([direction, _RHYTHM_WEIGHT * _rhythm(steps.flatten(0, 1).median(1).values)], dim=1)


def _rhythm(motion: Tensor) -> Tensor:
    """(moments, 2 * bands): the root of the amplitude in each band, from the camera's motion (steps, 2)."""
    middles = torch.arange(STEPS_PER_MOMENT // 2, len(motion), STEPS_PER_MOMENT)
    windows = motion[Runs.of([motion]).around(middles, window(_RHYTHM_STEPS))].mT
    taper = torch.hann_window(_RHYTHM_STEPS)
    power = (torch.fft.rfft((windows - windows.mean(2, keepdim=True)) * taper).abs() * 2 / taper.sum()).square()
    hertz, edges = torch.fft.rfftfreq(_RHYTHM_STEPS, 1 / STEP_RATE)[:, None], torch.tensor(_BANDS)
    return torch.pow(power @ ((edges[:-1] <= hertz) & (hertz < edges[1:])).float(), 0.25).flatten(1)
