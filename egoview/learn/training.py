"""What training the ensemble and the pyramid have in common."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from egoview.progress import Tick


@dataclass(frozen=True)
class Loss:
    """A learner's mean squared error on splices that it never saw, beside that of always guessing the mean."""

    learner: str
    held_out: float
    mean: float


def hold_out(splices: Tensor, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Rows to train on, and the rows of a random tenth of the splices. A lone splice has to serve as both."""
    numbers = splices.unique()
    chosen = numbers[torch.randperm(len(numbers), generator=generator)[: max(1, len(numbers) // 10)]]
    held = torch.isin(splices, chosen)
    return (held if held.all() else ~held).nonzero()[:, 0], held.nonzero()[:, 0]


def spread(count: int, most: int) -> Tensor:
    """At most `most` row numbers, evenly spread over `count` rows."""
    taken = min(count, most)
    return torch.arange(taken) * count // taken


def reporter(tick: Tick, stage: str, before: float = 0, size: float = 1, total: float = 1) -> Callable[[float], None]:
    """Takes the fraction done of one part of a stage."""
    return lambda fraction: tick(stage, before + size * fraction, total)
