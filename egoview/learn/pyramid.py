"""LSTM autoencoders over windows of frame codes, one for each level of the temporal pyramid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from egoview.learn.device import Engine
from egoview.learn.networks import Weights
from egoview.learn.training import Loss, hold_out

LEVELS = (0.5, 1, 2)
"""The windows' lengths, in splices."""
_MOST_HELD_OUT = 256


@dataclass(frozen=True)
class Runs:
    """Runs of consecutive rows, laid end to end."""

    rows: Tensor
    first: Tensor
    """For each row, the first of its run."""
    last: Tensor

    @classmethod
    def of(cls, runs: Sequence[Tensor]) -> "Runs":
        lengths = torch.tensor([len(run) for run in runs])
        ends = lengths.cumsum(0)
        return cls(
            torch.cat(list(runs)), (ends - lengths).repeat_interleave(lengths), (ends - 1).repeat_interleave(lengths)
        )

    def around(self, centres: Tensor, offsets: Tensor) -> Tensor:
        """The row numbers (*centres.shape, len(offsets)). Past either end of a run, the end is repeated."""
        centres = centres[..., None]
        return (centres + offsets).clamp(self.first[centres], self.last[centres])

    def blocks(self, length: int) -> Tensor:
        """A number for each row that it shares with the rest of its block of at most `length` rows."""
        return self.first + (torch.arange(len(self.rows)) - self.first) // length


def window(length: int) -> Tensor:
    """The offsets of a centred window."""
    return torch.arange(length) - length // 2


def sample_runs(stretches: Sequence[NDArray[np.float16]], length: int, most: int) -> list[Tensor]:
    """Whole stretches if they have at most `most` rows in all, and else evenly spread runs of `length` rows."""
    edges = np.cumsum([0, *map(len, stretches)])
    runs = list(stretches)
    if edges[-1] > most:
        middles = ((np.arange(most // length) + 0.5) * edges[-1] / (most // length)).astype(int)
        owners = np.searchsorted(edges, middles, side="right") - 1
        starts = np.minimum(middles - length // 2, edges[owners + 1] - length) - edges[owners]
        runs = [stretches[owner][start : start + length] for owner, start in zip(owners, starts.clip(0), strict=True)]
    return [torch.from_numpy(np.array(run, np.float32)) for run in runs if len(run)]


@dataclass(frozen=True)
class Level:
    """Reads a window, and writes it out again in reverse."""

    length: int
    code: int = 100
    steps: int = 300
    batch: int = 32
    learning_rate: float = 3e-3

    def train(
        self, runs: Runs, generator: torch.Generator, engine: Engine, report: Callable[[float], None]
    ) -> tuple[Weights, Loss]:
        """The encoder's weights, and its loss."""
        training, held_out = hold_out(runs.blocks(2 * self.length), generator)
        centres = training[torch.randint(len(training), (self.steps, self.batch), generator=generator)]
        checked = held_out[torch.randperm(len(held_out), generator=generator)[:_MOST_HELD_OUT]]
        seed = int(torch.randint(2**31, (), generator=generator))

        def work() -> tuple[Weights, Loss]:
            network = _Autoencoder(runs.rows.shape[1], self.code, seed).to(engine.device)
            rows = runs.rows.to(engine.device)
            optimizer = torch.optim.RMSprop(network.parameters(), alpha=0.9, foreach=True)
            for step, numbers in enumerate(runs.around(centres, window(self.length)).to(engine.device)):
                optimizer.param_groups[0]["lr"] = self.learning_rate * min(1, 3 * (1 - step / self.steps))
                optimizer.zero_grad()
                with torch.enable_grad():
                    network(rows[numbers]).backward()
                optimizer.step()
                report((step + 1) / self.steps)
            windows = rows[runs.around(checked, window(self.length)).to(engine.device)]
            with torch.no_grad():
                loss = network(windows).item()
            mean_loss = (windows - runs.rows[training].mean(0).to(engine.device)).square().mean().item()
            weights = {name: weight.cpu().clone() for name, weight in network.encoder.state_dict().items()}
            return weights, Loss(f"LSTM of {self.length} steps", loss, mean_loss)

        return engine.run(work)


@torch.no_grad()
def read_windows(weights: Weights, windows: Tensor, engine: Engine) -> Tensor:
    """The encoder's state at every step, (count, length, code), for windows (count, length, width)."""

    def work() -> Tensor:
        encoder = _blank_lstm(windows.shape[2], weights["weight_hh_l0"].shape[1])
        encoder.load_state_dict(weights)
        encoder.to(engine.device)
        batches = windows.split(engine.batch(cpu=256, gpu=2048))
        return torch.cat([encoder(batch.to(engine.device))[0].cpu() for batch in batches])

    return engine.run(work)


class _Autoencoder(nn.Module):
    def __init__(self, width: int, code: int, seed: int) -> None:
        super().__init__()
        self.encoder = _blank_lstm(width, code)
        self.decoder = _blank_lstm(code, code)
        self.output = nn.Linear(code, width, device="meta").to_empty(device="cpu")
        generator = torch.Generator().manual_seed(seed)
        for weight in self.parameters():
            nn.init.uniform_(weight, -(code**-0.5), code**-0.5, generator=generator)

    def forward(self, windows: Tensor) -> Tensor:
        """The mean squared error."""
        decoded, _ = self.decoder(*self.encoder(windows))
        return nn.functional.mse_loss(self.output(decoded), windows.flip(1))


def _blank_lstm(width: int, code: int) -> nn.LSTM:
    """Built without drawing on torch's global random numbers, which other threads share."""
    return nn.LSTM(width, code, batch_first=True, device="meta").to_empty(device="cpu")
