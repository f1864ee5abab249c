"""Gradient descent with warm-up and decay, held-out splits and seeding, for the ensemble and the pyramid alike."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from egoview.numerics import evenly_spaced
from egoview.progress import Report


@dataclass(frozen=True)
class Loss:
    """A learner's loss on splices that it never trained on, beside that of always predicting the mean."""

    learner: str
    held_out: float
    mean: float


def named(prefix: str, losses: Iterable[Loss]) -> list[Loss]:
    return [replace(loss, learner=f"{prefix} {loss.learner}") for loss in losses]


def optimise(optimizer: torch.optim.Optimizer, loss_at: Callable[[int], Tensor], steps: int, report: Report) -> None:
    """The learning rate rises over the first tenth, so that tanh does not saturate, and falls over the last third."""
    settings = optimizer.param_groups[0]
    peak = settings["lr"]
    for step in range(steps):
        settings["lr"] = peak * min(1, 10 * (step + 1) / steps, 3 * (1 - step / steps))
        optimizer.zero_grad()
        with torch.enable_grad():
            torch.autograd.backward(loss_at(step))
        optimizer.step()
        report((step + 1) / steps)


def hold_out(splices: Tensor, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Rows to train on, and the rows of a random tenth of the splices. A lone splice has to serve as both."""
    numbers = torch.unique(splices)
    held = torch.isin(splices, choose(numbers, max(1, len(numbers) // 10), generator))
    return (held if held.all() else ~held).nonzero()[:, 0], held.nonzero()[:, 0]


def choose(values: Tensor, most: int, generator: torch.Generator) -> Tensor:
    return values[torch.randperm(len(values), generator=generator)[:most]]


def spread(count: int, most: int) -> Tensor:
    """At most `most` row numbers, evenly spread over `count` rows."""
    return torch.from_numpy(evenly_spaced(count, most, offset=0))


def spawn_seeds(generator: torch.Generator, count: int) -> list[int]:
    """Seeds for work that runs in no fixed order, or may be begun again."""
    return torch.randint(2**31, (count,), generator=generator).tolist()


def seeded(seed: int) -> torch.Generator:
    return torch.Generator().manual_seed(seed)
