"""Trains and runs a stream's weak learners, each of which sees its own share of the splices."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import torch
from torch import Tensor

from egoview.learn.device import Engine
from egoview.learn.networks import Weights, encode, encoder_shapes, fold, new_layers
from egoview.learn.training import Loss, hold_out

_MOST_HELD_OUT = 128
_DICE = 4
"""Random numbers drawn for each example, for a task to augment it with."""


class Task(Protocol):
    """What the learners see, and what they must give back."""

    @property
    def picture(self) -> tuple[int, ...]:
        """Channels, height and width of an input."""

    def decoder_shapes(self, hidden: int, code: int) -> dict[str, tuple[int, ...]]: ...

    def to(self, device: torch.device) -> "Task": ...

    def examples(self, rows: Tensor, dice: Tensor | None) -> tuple[Tensor, Tensor]:
        """Inputs and targets, both (batch, learners, ...), of rows (batch, learners). No dice means no augmenting."""

    def decode(self, weights: Weights, codes: Tensor) -> Tensor:
        """The guess at the targets, from codes (learners, batch, code)."""


@dataclass(frozen=True)
class Ensemble:
    learners: int = 20
    hidden: int = 256
    code: int = 100
    steps: int = 100
    batch: int = 32
    learning_rate: float = 1e-3
    share: float = 1 / 20
    """Of the training splices, for each learner."""

    def train(
        self, task: Task, splices: Tensor, generator: torch.Generator, engine: Engine, report: Callable[[float], None]
    ) -> tuple[Weights, list[Loss]]:
        """The encoders' weights and their losses. `splices` numbers the splice of each of the task's rows."""
        encoder = encoder_shapes(task.picture, self.hidden, self.code)
        training, held_out = hold_out(splices, generator)
        rows = self._deal(training, splices[training], generator)
        dice = torch.rand(*rows.shape, _DICE, generator=generator)
        seeds = torch.randint(2**31, (self.learners,), generator=generator).tolist()
        checked = held_out[torch.randperm(len(held_out), generator=generator)[:_MOST_HELD_OUT]]
        mean = task.examples(rows.flatten()[:1024, None], None)[1].float().mean(0)
        mean_loss = (task.examples(checked[:, None], None)[1] - mean).square().mean().item()

        def train_team(first: int) -> tuple[Weights, list[float]]:
            team = slice(first, first + engine.batch(cpu=4, gpu=20))
            shapes = encoder | task.decoder_shapes(self.hidden, self.code)
            members = [new_layers(shapes, 1, torch.Generator().manual_seed(seed)) for seed in seeds[team]]
            weights = {name: torch.cat([m[name] for m in members]).to(engine.device) for name in members[0]}
            placed = task.to(engine.device)
            measure = partial(_errors, placed, weights, engine.dtype)
            optimizer = torch.optim.Adam([w.requires_grad_() for w in weights.values()], fused=True)
            draws = zip(rows[:, :, team].to(engine.device), dice[:, :, team].to(engine.device), strict=True)
            for step, draw in enumerate(draws):
                optimizer.param_groups[0]["lr"] = self.learning_rate * self._pace(step)
                optimizer.zero_grad()
                with torch.enable_grad():
                    torch.autograd.backward(measure(*draw).sum())
                optimizer.step()
                report((first + len(members) * (step + 1) / self.steps) / self.learners)
            with torch.no_grad():
                losses = measure(checked.to(engine.device)[:, None].expand(-1, len(members)), None)
            kept = {name: w.detach().half().cpu() for name, w in weights.items() if name.split("_")[0] in encoder}
            return kept, losses.tolist()

        teams: list[Weights] = []
        losses: list[Loss] = []
        while len(losses) < self.learners:
            weights, held_out_losses = engine.run(partial(train_team, len(losses)))
            teams.append(weights)
            losses += [Loss(f"learner {n}", loss, mean_loss) for n, loss in enumerate(held_out_losses, len(losses) + 1)]
        return {name: torch.cat([team[name] for team in teams]) for name in teams[0]}, losses

    def _deal(self, rows: Tensor, splices: Tensor, generator: torch.Generator) -> Tensor:
        """The rows (steps, batch, learners) to train on. Shares overlap where they would be too small to learn from."""
        place = splices.unique(return_inverse=True)[1]
        count = int(place.max()) + 1
        order = torch.randperm(count, generator=generator)[place]
        size = max(round(count * self.share), 16)
        dealt = []
        for learner in range(self.learners):
            own = rows[(order - learner * count // self.learners) % count < size]
            dealt.append(own[torch.randint(len(own), (self.steps, self.batch), generator=generator)])
        return torch.stack(dealt, dim=2)

    def _pace(self, step: int) -> float:
        """Rises over the first tenth of training, so that tanh does not saturate, and falls over the last third."""
        return min(1, 10 * (step + 1) / self.steps, 3 * (1 - step / self.steps))


def _errors(task: Task, weights: Weights, dtype: torch.dtype, rows: Tensor, dice: Tensor | None) -> Tensor:
    """Each learner's mean squared error."""
    inputs, targets = task.examples(rows, dice)
    cast = {name: weight.to(dtype) for name, weight in weights.items()}
    errors = task.decode(cast, encode(fold(cast), inputs.to(dtype))) - targets.to(dtype)
    return errors.square().flatten(2).mean((0, 2), dtype=torch.float32)


class Encoders:
    """Trained learners, ready to run."""

    def __init__(self, weights: Weights, engine: Engine) -> None:
        self._weights = weights
        self._engine = engine
        self._teams: dict[tuple[torch.device, int], list[Weights]] = {}

    def __call__(self, pictures: Tensor) -> Tensor:
        """All learners' codes side by side, (count, learners * code), of pictures (count, channels, height, width)."""
        return self._engine.run(lambda: self._encode(pictures))

    def _encode(self, pictures: Tensor) -> Tensor:
        engine = self._engine
        key = (engine.device, engine.batch(cpu=4, gpu=20))
        if key not in self._teams:
            parts = {name: w.to(engine.device, engine.dtype).split(key[1]) for name, w in self._weights.items()}
            self._teams = {
                key: [fold(dict(zip(parts, team, strict=True))) for team in zip(*parts.values(), strict=True)]
            }
        batches = pictures.to(engine.device, engine.dtype)[:, None].split(engine.batch(cpu=32, gpu=512))
        codes = [torch.cat([encode(team, batch) for batch in batches], dim=1) for team in self._teams[key]]
        return torch.cat(codes).transpose(0, 1).flatten(1).cpu().float()
