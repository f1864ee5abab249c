"""The weak learners' convolutional encoder and decoder, as grouped convolutions for many learners at once.

Weights are plain tensors whose first axis is the learner. Maps are (batch, learners * channels, height, width).
So few filters (8 and 18) would leave vector units and tensor cores idle, so each 5x5 convolution works on blocks of
pixels folded into channels (space-to-depth). The results are those of the plain layers.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Weights = dict[str, Tensor]
# From the paper.
FILTERS = (8, 18)
KERNEL = 5
_REACH = KERNEL // 2


def new_layers(shapes: Mapping[str, tuple[int, ...]], learners: int, generator: torch.Generator) -> Weights:
    """Random weights and zero biases for layers of shape (outputs, *inputs).

    Dense weights are kept as (learners, inputs, outputs), which spares transposing their gradients at every step.
    """
    weights = {}
    for name, shape in shapes.items():
        weight = torch.empty(learners, *shape)
        bound = (3 / weight[0, 0].numel()) ** 0.5
        weight.uniform_(-bound, bound, generator=generator)
        weights[name] = weight.mT.contiguous() if len(shape) == 2 else weight
        weights[f"{name}_bias"] = torch.zeros(learners, shape[0])
    return weights


def encoder_shapes(
    picture: tuple[int, ...], hidden: int, code: int, filters: tuple[int, int] = FILTERS
) -> dict[str, tuple[int, ...]]:
    """The layers that take a (channels, height, width) picture to a code. Both sides must divide by four."""
    channels, height, width = picture
    return {
        "conv1": (filters[0], channels, KERNEL, KERNEL),
        "conv2": (filters[1], filters[0], KERNEL, KERNEL),
        "dense1": (hidden, filters[1] * height * width // 16),
        "dense2": (code, hidden),
    }


def decoder_shapes(picture: tuple[int, ...], hidden: int, code: int) -> dict[str, tuple[int, ...]]:
    channels, height, width = picture
    return {
        "dense3": (hidden, code),
        "dense4": (FILTERS[1] * height * width // 16, hidden),
        "conv3": (4 * FILTERS[0], FILTERS[1], 3, 3),
        "conv4": (4 * channels, FILTERS[0], 3, 3),
    }


def fold(encoder: Weights) -> Weights:
    """The weights as `encode` wants them: each filter copied to every position within a block of pixels."""
    return encoder | {"conv1": _fold_filters(encoder["conv1"], 4), "conv2": _fold_filters(encoder["conv2"], 2)}


def encode(folded: Weights, pictures: Tensor) -> Tensor:
    """Codes (learners, batch, code) of pictures (batch, 1 or learners, channels, height, width).

    Pooling comes before the bias and tanh, which gives the same numbers for a quarter of the work.
    """
    learners = len(folded["conv1"])
    batch, groups, channels, height, width = pictures.shape
    padded = functional.pad(pictures, (_REACH,) * 4)
    # To (batch, block row, block column, group, row in block, column in block, channel).
    blocks = padded.view(batch, groups, channels, height // 4 + 1, 4, width // 4 + 1, 4).permute(0, 3, 5, 1, 4, 6, 2)
    maps = functional.conv2d(blocks.flatten(3).permute(0, 3, 1, 2), folded["conv1"].flatten(0, 1), groups=groups)
    maps = _pool(maps, folded["conv1_bias"].repeat(1, 4)).flatten(3).permute(0, 3, 1, 2)
    maps = functional.conv2d(maps, folded["conv2"].flatten(0, 1), padding=1, groups=learners)
    features = _pool(maps, folded["conv2_bias"]).permute(3, 0, 1, 2, 4).flatten(2)
    return dense(folded, "dense2", dense(folded, "dense1", features).tanh()).tanh()


def decode(weights: Weights, codes: Tensor, height: int, width: int) -> Tensor:
    """Pictures (batch, learners, channels, height, width) from codes (learners, batch, code).

    Each upsampling by two is a sub-pixel convolution: 3x3 to four times the channels, then a pixel shuffle.
    """
    learners, batch, _ = codes.shape
    features = dense(weights, "dense4", dense(weights, "dense3", codes).tanh()).tanh()
    maps = features.view(learners, batch, height // 4, width // 4, -1).permute(1, 2, 3, 0, 4).flatten(3)
    maps = maps.permute(0, 3, 1, 2)
    for name in ("conv3", "conv4"):
        weight, bias = weights[name].flatten(0, 1), weights[f"{name}_bias"].flatten()
        maps = functional.pixel_shuffle(_tanh(functional.conv2d(maps, weight, bias, padding=1, groups=learners)), 2)
    return torch.unflatten(maps, 1, (learners, -1))


def dense(weights: Weights, name: str, rows: Tensor) -> Tensor:
    return torch.baddbmm(weights[f"{name}_bias"][:, None], rows, weights[name])


def _fold_filters(filters: Tensor, block: int) -> Tensor:
    """From (learners, outputs, inputs, 5, 5) to (learners, block² outputs, block² inputs, side, side).

    The outputs are ordered by place in the pooling window, then by window, then by filter.
    """
    places = [
        (2 * window_y + y, 2 * window_x + x)
        for y in range(2)
        for x in range(2)
        for window_y in range(block // 2)
        for window_x in range(block // 2)
    ]
    copies = torch.cat([functional.pad(filters, (x, block - 1 - x, y, block - 1 - y)) for y, x in places], dim=1)
    side = copies.shape[-1] // block
    # To (learner, filter, block row, block column, row in block, column in block, channel).
    blocks = copies.view(*copies.shape[:3], side, block, side, block).permute(0, 1, 3, 5, 4, 6, 2)
    return blocks.flatten(4).permute(0, 1, 4, 2, 3)


def _pool(maps: Tensor, bias: Tensor) -> Tensor:
    """Max pooling, bias and tanh over folded maps. Returns (batch, height, width, learners, channels)."""
    windows = torch.unflatten(maps.permute(0, 2, 3, 1), 3, (len(bias), 4, -1))
    return _tanh(_MaxOfFour.apply(windows) + bias)  # type: ignore[no-untyped-call]


def _tanh(values: Tensor) -> Tensor:
    """On a CPU, torch's sigmoid is several times faster than its tanh. The values are overwritten."""
    return values.mul_(2).sigmoid_().mul(2).sub_(1) if values.is_cpu else values.tanh()


class _MaxOfFour(torch.autograd.Function):
    """The maximum over the last axis but one. `amax` gives the same, but is not vectorised for this layout."""

    @staticmethod
    def forward(context: Any, windows: Tensor) -> Tensor:
        first, second, third, fourth = windows.unbind(-2)
        highest = torch.maximum(torch.maximum(first, second), torch.maximum(third, fourth))
        context.save_for_backward(windows, highest)
        return highest

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        windows, highest = context.saved_tensors
        chosen = torch.eq(windows, highest.unsqueeze(-2), out=torch.empty_like(windows))
        return chosen.mul_((gradient / chosen.sum(-2)).unsqueeze(-2))
