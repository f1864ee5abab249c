"""An ensemble of weak learners: small convolutional encoders, each trained on its own subset of the splices."""

from dataclasses import dataclass
from functools import partial
from typing import Protocol

import torch
from torch import Tensor

from egoview.learn.engine import Engine
from egoview.learn.networks import FILTERS, Weights, encode, encoder_shapes, fold, new_layers
from egoview.learn.training import Loss, choose, hold_out, optimise, seeded, spawn_seeds
from egoview.progress import Report

_LEAST_SPLICES = 16
"""The fewest that a learner trains on. Set by hand."""
_MOST_HELD_OUT = 128
"""Rows on which the held-out loss is measured. Set by hand."""
_NOISE_WIDTH = 2
"""Random numbers drawn for each example, for a task to augment it with."""


class Task(Protocol):
    """A self-supervised task: the learners' inputs and targets, and the decoder from a code to a target."""

    @property
    def picture(self) -> tuple[int, ...]:
        """Channels, height and width of an input."""

    def decoder_shapes(self, hidden: int, code: int) -> dict[str, tuple[int, ...]]: ...

    def to(self, device: torch.device) -> "Task": ...

    def examples(self, rows: Tensor, noise: Tensor | None) -> tuple[Tensor, Tensor]:
        """Inputs and targets, both (batch, learners, ...), of rows (batch, learners). `noise` drives augmentation."""

    def decode(self, weights: Weights, codes: Tensor) -> Tensor:
        """The predicted targets, from codes (learners, batch, code)."""


@dataclass(frozen=True)
class Ensemble:
    """The defaults for `learners`, `filters`, `code` and `share` are the paper's. The others are set by hand."""

    learners: int = 20
    filters: tuple[int, int] = FILTERS
    hidden: int = 256
    code: int = 100
    steps: int = 100
    batch: int = 32
    learning_rate: float = 1e-3
    share: float = 1 / 20
    """Of the training splices, for each learner."""

    def train(
        self, task: Task, splices: Tensor, generator: torch.Generator, engine: Engine, report: Report
    ) -> tuple[Weights, list[Loss]]:
        """The encoders' weights and their losses. `splices[i]` is the splice that the task's row i belongs to."""
        encoder = encoder_shapes(task.picture, self.hidden, self.code, self.filters)
        shapes = encoder | task.decoder_shapes(self.hidden, self.code)
        training, held_out = hold_out(splices, generator)
        rows = self.draw_batches(training, splices[training], generator)
        noise = torch.rand(*rows.shape, _NOISE_WIDTH, generator=generator)
        seeds = spawn_seeds(generator, self.learners)
        checked = choose(held_out, _MOST_HELD_OUT, generator)[:, None]
        mean = task.examples(choose(training, 1024, generator)[:, None], None)[1].float().mean(0)
        mean_error = (task.examples(checked, None)[1] - mean).square().mean().item()

        def train_group(placed: Task, group: slice, report: Report) -> tuple[Weights, list[float]]:
            members = [new_layers(shapes, 1, seeded(seed)) for seed in seeds[group]]
            weights = {name: weight.to(engine.device).requires_grad_() for name, weight in _joined(members).items()}
            errors = partial(_errors, placed, weights, engine.dtype)
            own_rows, own_noise = rows[:, :, group].to(engine.device), noise[:, :, group].to(engine.device)
            optimizer = torch.optim.Adam(weights.values(), self.learning_rate, fused=True)
            optimise(optimizer, lambda step: errors(own_rows[step], own_noise[step]).sum(), self.steps, report)
            with torch.no_grad():
                held_out_errors = errors(checked.to(engine.device).expand(-1, len(members)), None).tolist()
                kept = {name: w.half().cpu() for name, w in weights.items() if name.removesuffix("_bias") in encoder}
            return kept, held_out_errors

        def train_groups() -> list[tuple[Weights, list[float]]]:
            placed = task.to(engine.device)
            groups = _groups(self.learners, engine)
            return engine.side_by_side([partial(train_group, placed, group) for group in groups], report)

        trained = engine.run(train_groups)
        errors = [error for _, group_errors in trained for error in group_errors]
        losses = [Loss(f"learner {number}", error, mean_error) for number, error in enumerate(errors, 1)]
        return _joined([weights for weights, _ in trained]), losses

    def draw_batches(self, rows: Tensor, splices: Tensor, generator: torch.Generator) -> Tensor:
        """The rows (steps, batch, learners) to train on. Shares overlap where they would be too small to learn from."""
        place = torch.unique(splices, return_inverse=True)[1]
        count = int(place.max()) + 1
        order = torch.randperm(count, generator=generator)[place]
        size = max(round(count * self.share), _LEAST_SPLICES)
        drawn = []
        for learner in range(self.learners):
            own = rows[(order - learner * count // self.learners) % count < size]
            drawn.append(own[torch.randint(len(own), (self.steps, self.batch), generator=generator)])
        return torch.stack(drawn, dim=2)


def _groups(learners: int, engine: Engine) -> list[slice]:
    """The learners that run as one network: all of them on a GPU, and on a CPU as many as its cache holds."""
    size = engine.batch(cpu=5, gpu=20)
    return [slice(first, first + size) for first in range(0, learners, size)]


def _joined(groups: list[Weights]) -> Weights:
    return {name: torch.cat([group[name] for group in groups]) for name in groups[0]}


def _errors(task: Task, weights: Weights, dtype: torch.dtype, rows: Tensor, noise: Tensor | None) -> Tensor:
    """Each learner's mean squared error."""
    inputs, targets = task.examples(rows, noise)
    cast = {name: weight.to(dtype) for name, weight in weights.items()}
    errors = task.decode(cast, encode(fold(cast), inputs.to(dtype))) - targets.to(dtype)
    return errors.square().flatten(2).mean((0, 2), dtype=torch.float32)


class Encoders:
    """Trained learners, ready to run."""

    def __init__(self, weights: Weights, engine: Engine) -> None:
        self._weights = weights
        self._engine = engine
        self._folded: dict[tuple[torch.device, int], list[Weights]] = {}

    def __call__(self, pictures: Tensor) -> Tensor:
        """All learners' codes side by side, (count, learners * code), of pictures (count, channels, height, width)."""
        return self._engine.run(lambda: self._encode(pictures))

    def _encode(self, pictures: Tensor) -> Tensor:
        engine = self._engine
        groups = _groups(len(self._weights["conv1"]), engine)
        key = (engine.device, len(groups))
        if key not in self._folded:
            placed = {name: weight.to(engine.device, engine.dtype) for name, weight in self._weights.items()}
            self._folded = {key: [fold({name: weight[group] for name, weight in placed.items()}) for group in groups]}
        batches = torch.split(pictures.to(engine.device, engine.dtype)[:, None], engine.batch(cpu=32, gpu=512))

        def encode_group(group: Weights, _: Report) -> Tensor:
            return torch.cat([encode(group, batch) for batch in batches], dim=1)

        codes = engine.side_by_side([partial(encode_group, group) for group in self._folded[key]])
        return torch.cat(codes).transpose(0, 1).flatten(1).cpu().float()
