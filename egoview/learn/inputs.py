"""The input channels that the default method's weak learners see of each moment.

To add channels, write a function from a `SmallClip` to (moments, channels, HEIGHT, WIDTH), append it to its stream in
`CHANNELS`, and raise `VERSION` in `model.py`. The networks take their sizes from the channels that they are given.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from egoview.clip import STEPS_PER_MOMENT, Clip, content_area

# This size and the channels' scales are set by hand, guided by scores on the gtea, suturing and kth sets.
HEIGHT, WIDTH = 24, 32


class SmallClip(NamedTuple):
    """A clip without its margins, stretched to HEIGHT x WIDTH. Each is (moments, steps, channels, height, width)."""

    pictures: Tensor
    """RGB, from 0 to 255."""
    flow: Tensor
    """x and y movement in pixels a step, less the camera's."""
    camera: Tensor
    """The camera's movement, taken as the median flow. Its height and width are 1."""


def colour(clip: SmallClip) -> Tensor:
    """RGB at the middle step, with each picture's brightness and contrast normalised."""
    middle = clip.pictures[:, STEPS_PER_MOMENT // 2]
    centred = middle - middle.mean((2, 3), keepdim=True)
    return centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 5)


def rectified_flow(clip: SmallClip) -> Tensor:
    """Movement to the right, down, to the left and up."""
    return torch.cat([clip.flow, -clip.flow], dim=2).relu().mean(1).sqrt()


def brightness_change(clip: SmallClip) -> Tensor:
    return (clip.pictures.mean(2, keepdim=True).diff(dim=1).abs().mean(1) / 32).sqrt()


def camera_speed(clip: SmallClip) -> Tensor:
    return clip.camera.square().sum(2, keepdim=True).sqrt().mean(1).sqrt().expand(-1, -1, HEIGHT, WIDTH)


CHANNELS = {"frame": (colour,), "flow": (rectified_flow, brightness_change, camera_speed)}
CHANGE = 4
"""The channel of `brightness_change` in its stream. Those of `rectified_flow` come before it."""


class Inputs(NamedTuple):
    streams: dict[str, Tensor]
    """Each stream's channels, joined: (moments, channels, HEIGHT, WIDTH)."""
    flow: Tensor
    """That of the `SmallClip`, from which the training targets are made."""

    @classmethod
    def of(cls, clip: Clip) -> "Inputs":
        flow = _shrink(clip.flow.astype(np.float32), clip.content)
        camera = flow[..., ::2, ::2].flatten(3).median(3).values[..., None, None]
        small = SmallClip(_shrink(clip.pictures, clip.content), flow - camera, camera)
        streams = {name: torch.cat([make(small) for make in own], dim=1).half() for name, own in CHANNELS.items()}
        return cls(streams, small.flow.half())


def signed_root(values: Tensor) -> Tensor:
    return values.sign() * values.abs().sqrt()


def _shrink(steps: NDArray[Any], content: tuple[float, float]) -> Tensor:
    """From (steps, height, width, channels) to (moments, steps of a moment, channels, 24, 32)."""
    area = content_area(steps, content)
    small = np.stack([cv2.resize(step[area], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for step in steps])
    channels_first = torch.from_numpy(small).permute(0, 3, 1, 2).contiguous().float()
    return torch.unflatten(channels_first, 0, (-1, STEPS_PER_MOMENT))
