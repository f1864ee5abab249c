"""What the default method's weak learners see of a moment, and what they learn to say about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from egoview.clip import STEPS_PER_MOMENT, Clip
from egoview.learn.networks import Weights, dense
from egoview.learn.projection import fit_projection, project
from egoview.learn.runs import Runs, unit_rows

HEIGHT, WIDTH = 24, 32
CHANGE = 4
"""The channel of `Views.motion` that holds the change of brightness. Those of the flow come before it."""
_SHIFT = 2
"""The most pixels by which a training picture is moved, so that codes depend less on how the camera sits."""
_TARGET_WIDTH = 32
_SUMMARY_WEIGHTS = (1, 1, 0.7, 0.5)
_SPEEDS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)
_DIRECTIONS = 8


@dataclass(frozen=True)
class Views:
    """Small pictures of each moment of a clip, stretched so that the footage fills them."""

    appearance: Tensor
    """(moments, 3, 24, 32): colour, with the brightness and contrast of each picture taken out."""
    motion: Tensor
    """(moments, 6, 24, 32): flow right, down, left and up beside the camera's; change of brightness; camera speed."""
    flow: Tensor
    """(moments, steps, 2, 24, 32): the flow, less the camera's."""

    @classmethod
    def of(cls, clip: Clip) -> "Views":
        pictures, flow = _shrink(clip.pictures, clip.content), _shrink(clip.flow.astype(np.float32), clip.content)
        colour = pictures[:, STEPS_PER_MOMENT // 2]
        colour = colour - colour.mean((2, 3), keepdim=True)
        contrast = colour.square().mean((1, 2, 3), keepdim=True).sqrt()
        camera = flow[..., ::2, ::2].flatten(3).median(3).values[..., None, None]
        flow = flow - camera
        change = pictures.mean(2, keepdim=True).diff(dim=1).abs().mean(1)
        speed = camera.square().sum(2, keepdim=True).sqrt().mean(1).expand_as(change)
        motion = torch.cat([torch.cat([flow, -flow], dim=2).relu().mean(1), change / 32, speed], dim=1).sqrt()
        return cls((colour / (contrast + 5)).half(), motion.half(), flow.half())

    def pictures(self, stream: str) -> Tensor:
        return self.appearance if stream == "frame" else self.motion

    def describe_motion(self) -> list[Tensor]:
        """Four summaries, each (moments, width): how much moves where, its shape alone, its kinds, and its drift."""
        motion, flow = self.motion.float(), self.flow.float()
        amount = functional.avg_pool2d(motion.square(), 8).sqrt()
        shape = unit_rows(functional.avg_pool2d(motion[:, :CHANGE].square(), 4).sqrt().flatten(1))
        across, down = flow.unbind(2)
        direction = (torch.atan2(down, across) * (_DIRECTIONS / (2 * torch.pi))).round().long() % _DIRECTIONS
        speed = torch.bucketize(torch.hypot(across, down), torch.tensor(_SPEEDS))
        kind = (speed * _DIRECTIONS + direction).flatten(1)
        kinds = torch.zeros(len(kind), (len(_SPEEDS) + 1) * _DIRECTIONS).scatter_add_(1, kind, torch.ones(kind.shape))
        drift = functional.avg_pool2d(flow.mean(1), 8)
        return [
            amount.flatten(1),
            shape,
            (kinds[:, _DIRECTIONS:] / kind.shape[1]).sqrt(),
            signed_root(drift).flatten(1),
        ]


def motion_targets(clips: Sequence[Views]) -> Runs:
    """For each moment, the motion just before, at and just after it, reduced to a few columns."""
    summaries = [Runs.of(summary) for summary in zip(*(views.describe_motion() for views in clips), strict=True)]
    whitened = [
        weight * project(fit_projection(summary.rows, _TARGET_WIDTH, whitening=0.5), summary.rows)
        for summary, weight in zip(summaries, _SUMMARY_WEIGHTS, strict=True)
    ]
    smooth = replace(summaries[0], rows=torch.cat(whitened, dim=1)).smoothed(2)
    context = replace(smooth, rows=unit_rows(smooth.rows)).with_context(4)
    return replace(smooth, rows=project(fit_projection(context, _TARGET_WIDTH), context))


@dataclass(frozen=True)
class Anticipation:
    """The task of telling, from one shifted picture, what goes on in the seconds around it."""

    padded: Tensor
    targets: Tensor

    @classmethod
    def of(cls, pictures: Tensor, targets: Tensor) -> "Anticipation":
        return cls(functional.pad(pictures, (_SHIFT,) * 4, mode="replicate"), targets)

    @property
    def picture(self) -> tuple[int, ...]:
        return (self.padded.shape[1], HEIGHT, WIDTH)

    def decoder_shapes(self, hidden: int, code: int) -> dict[str, tuple[int, ...]]:
        return {"guess": (self.targets.shape[1], code)}

    def to(self, device: torch.device) -> "Anticipation":
        return Anticipation(self.padded.to(device), self.targets.to(device))

    def examples(self, rows: Tensor, dice: Tensor | None) -> tuple[Tensor, Tensor]:
        top, left = (_SHIFT, _SHIFT) if dice is None else (dice * (2 * _SHIFT + 1)).long().unbind(-1)
        crops = self.padded.unfold(2, HEIGHT, 1).unfold(3, WIDTH, 1).permute(0, 2, 3, 1, 4, 5)
        return crops[rows, top, left], self.targets[rows]

    def decode(self, weights: Weights, codes: Tensor) -> Tensor:
        return dense(weights, "guess", codes).transpose(0, 1)


def signed_root(values: Tensor) -> Tensor:
    return values.sign() * values.abs().sqrt()


def content_area(steps: NDArray[Any], content: tuple[float, float]) -> tuple[slice, slice]:
    """The rows and columns that the footage fills in pictures (steps, height, width, channels)."""
    height, width = steps.shape[1:3]
    across, down = max(1, round(width * content[0])), max(1, round(height * content[1]))
    return slice((height - down) // 2, (height + down) // 2), slice((width - across) // 2, (width + across) // 2)


def _shrink(steps: NDArray[Any], content: tuple[float, float]) -> Tensor:
    """From (steps, height, width, channels) to (moments, steps of a moment, channels, 24, 32)."""
    area = content_area(steps, content)
    small = np.stack([cv2.resize(step[area], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for step in steps])
    channels_first = torch.from_numpy(small).permute(0, 3, 1, 2).contiguous().float()
    return torch.unflatten(channels_first, 0, (-1, STEPS_PER_MOMENT))
