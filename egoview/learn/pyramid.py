"""The paper's temporal pyramid: at each level, an LSTM autoencoder over windows of frame codes."""

from typing import TypeVar

import torch
from torch import Tensor, nn

from egoview.learn.engine import Engine
from egoview.learn.networks import Weights
from egoview.learn.runs import Runs, window
from egoview.learn.training import Loss, choose, hold_out, optimise, seeded
from egoview.progress import Report

LEVELS = (0.5, 1, 2)
"""The windows' lengths, in splices, from the paper."""
_CODE = 100
"""Hidden units, from the code that the paper's authors published."""
# Set by hand.
_BATCH = 32
_MOST_HELD_OUT = 256
Network = TypeVar("Network", bound=nn.Module)


def train_autoencoder(
    runs: Runs, length: int, steps: int, seed: int, engine: Engine, report: Report
) -> tuple[Weights, Loss]:
    """Train an LSTM autoencoder to rebuild a window in reverse. Returns the encoder's weights, and its loss."""
    generator = seeded(seed)
    training, held_out = hold_out(runs.blocks(2 * length), generator)
    centres = training[torch.randint(len(training), (steps, _BATCH), generator=generator)]
    batches = runs.around(centres, window(length)).to(engine.device)
    rows = runs.rows.to(engine.device)
    with torch.device("meta"):
        network = _Autoencoder(rows.shape[1])
    initialised(network, _CODE, generator).to(engine.device)
    optimizer = torch.optim.RMSprop(network.parameters(), 3e-3, alpha=0.9, foreach=True)
    optimise(optimizer, lambda step: network(rows[batches[step]]), steps, report)
    windows = runs.rows[runs.around(choose(held_out, _MOST_HELD_OUT, generator), window(length))]
    with torch.no_grad():
        error = network(windows.to(engine.device)).item()
    mean_error = (windows - runs.rows[training].mean(0)).square().mean().item()
    return weights_of(network.encoder), Loss(f"LSTM of {length} steps", error, mean_error)


def read_states(weights: Weights, windows: Tensor, engine: Engine) -> Tensor:
    """The encoder's state at every step, (count, length, code), for windows (count, length, width)."""
    encoder = nn.LSTM(windows.shape[2], _CODE, batch_first=True, device="meta")
    restored(encoder, weights).to(engine.device)
    with torch.no_grad():
        batches = torch.split(windows, engine.batch(cpu=256, gpu=2048))
        return torch.cat([encoder(batch.to(engine.device))[0].cpu() for batch in batches])


def initialised(network: Network, hidden: int, generator: torch.Generator) -> Network:
    """Fills a network that was built on the meta device, so as to leave torch's global random numbers alone."""
    for weight in network.to_empty(device="cpu").parameters():
        nn.init.uniform_(weight, -(hidden**-0.5), hidden**-0.5, generator=generator)
    return network


def restored(network: Network, weights: Weights) -> Network:
    network.to_empty(device="cpu").load_state_dict(weights)
    return network


def weights_of(network: nn.Module) -> Weights:
    return {name: weight.cpu().clone() for name, weight in network.state_dict().items()}


class _Autoencoder(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.encoder = nn.LSTM(width, _CODE, batch_first=True)
        self.decoder = nn.LSTM(_CODE, _CODE, batch_first=True)
        self.output = nn.Linear(_CODE, width)

    def forward(self, windows: Tensor) -> Tensor:
        """The mean squared error."""
        decoded, _ = self.decoder(*self.encoder(windows))
        return nn.functional.mse_loss(self.output(decoded), windows.flip(1))
