"""The default ensemble's self-supervised task: predict the motion around a moment from its picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from egoview.learn.inputs import CHANGE, HEIGHT, WIDTH, Inputs, signed_root
from egoview.learn.networks import Weights, dense
from egoview.learn.projection import fit_projection, project
from egoview.learn.runs import Runs, unit_rows

# Set by hand, guided by scores on the gtea, suturing and kth sets.
_SHIFT = 2
"""The most pixels by which a training picture is moved, so that codes depend less on how the camera sits."""
_TARGET_WIDTH = 32
_SUMMARY_WEIGHTS = (1, 1, 0.7, 0.5)
_SPEEDS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)
"""The edges of the histogram's bins, in pixels a step."""
_DIRECTIONS = 8


def motion_targets(clips: Sequence[Inputs]) -> Runs:
    """For each moment, the motion just before, at and just after it, reduced by PCA."""
    summaries = [Runs.of(summary) for summary in zip(*map(_summaries, clips), strict=True)]
    whitened = [
        weight * project(fit_projection(summary.rows, _TARGET_WIDTH, whitening=0.5), summary.rows)
        for summary, weight in zip(summaries, _SUMMARY_WEIGHTS, strict=True)
    ]
    smooth = replace(summaries[0], rows=torch.cat(whitened, dim=1)).smoothed(2)
    context = replace(smooth, rows=unit_rows(smooth.rows)).with_context(4)
    return replace(smooth, rows=project(fit_projection(context, _TARGET_WIDTH), context))


@dataclass(frozen=True)
class MotionPrediction:
    """An ensemble's `Task`: regress `motion_targets` from one picture, augmented by a random shift."""

    padded: Tensor
    targets: Tensor

    @classmethod
    def of(cls, pictures: Tensor, targets: Tensor) -> "MotionPrediction":
        return cls(functional.pad(pictures, (_SHIFT,) * 4, mode="replicate"), targets)

    @property
    def picture(self) -> tuple[int, ...]:
        return (self.padded.shape[1], HEIGHT, WIDTH)

    def decoder_shapes(self, hidden: int, code: int) -> dict[str, tuple[int, ...]]:
        return {"guess": (self.targets.shape[1], code)}

    def to(self, device: torch.device) -> "MotionPrediction":
        return MotionPrediction(self.padded.to(device), self.targets.to(device))

    def examples(self, rows: Tensor, noise: Tensor | None) -> tuple[Tensor, Tensor]:
        top, left = (_SHIFT, _SHIFT) if noise is None else (noise * (2 * _SHIFT + 1)).long().unbind(-1)
        crops = self.padded.unfold(2, HEIGHT, 1).unfold(3, WIDTH, 1).permute(0, 2, 3, 1, 4, 5)
        return crops[rows, top, left], self.targets[rows]

    def decode(self, weights: Weights, codes: Tensor) -> Tensor:
        return dense(weights, "guess", codes).transpose(0, 1)


def _summaries(inputs: Inputs) -> list[Tensor]:
    """Four, each (moments, width): motion energy on a grid, its normalised layout, a flow histogram, and mean flow."""
    motion, flow = inputs.streams["flow"].float(), inputs.flow.float()
    amount = functional.avg_pool2d(motion.square(), 8).sqrt()
    shape = unit_rows(functional.avg_pool2d(motion[:, :CHANGE].square(), 4).sqrt().flatten(1))
    across, down = flow.unbind(2)
    direction = (torch.atan2(down, across) * (_DIRECTIONS / (2 * torch.pi))).round().long() % _DIRECTIONS
    speed = torch.bucketize(torch.hypot(across, down), torch.tensor(_SPEEDS))
    bins = (speed * _DIRECTIONS + direction).flatten(1)
    histogram = torch.zeros(len(bins), (len(_SPEEDS) + 1) * _DIRECTIONS).scatter_add_(1, bins, torch.ones(bins.shape))
    drift = functional.avg_pool2d(flow.mean(1), 8)
    return [
        amount.flatten(1),
        shape,
        (histogram[:, _DIRECTIONS:] / bins.shape[1]).sqrt(),
        signed_root(drift).flatten(1),
    ]
