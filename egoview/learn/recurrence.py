"""Finds where the footage repeats itself, and trains the default method's pyramid to recognise that."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from egoview.learn.engine import Engine, Report
from egoview.learn.networks import Weights
from egoview.learn.pyramid import randomised, restored, weights_of
from egoview.learn.runs import Runs, unit_rows, window
from egoview.learn.training import Loss, descend, hold_out, seeded

SPLICE = 10
"""Rows in a splice."""
_BLOCK = 25
"""Rows that count as one occurrence."""
_SAME_BOUT = 0.6
_ROWS_AT_ONCE = 1000
_READINGS = 5
_HIDDEN = 32
_GROUP = 32


def find_matches(rows: Tensor, count: int) -> Tensor:
    """For each row, the row most like it in each of `count` other blocks of footage: (rows, count).

    A row's own bout is left out: the blocks around it, for as long as they go on looking like it.
    Footage too short to repeat itself matches each row with itself. The work is quadratic, so give a sample.
    """
    rows = unit_rows(rows - rows.mean(0))
    blocks = math.ceil(len(rows) / _BLOCK)
    padded = rows[torch.arange(blocks * _BLOCK).clamp(max=len(rows) - 1)]
    matches = []
    for own in torch.arange(len(rows)).split(_ROWS_AT_ONCE):
        likeness, place = nn.functional.max_pool1d(rows[own] @ padded.T, _BLOCK, return_indices=True)
        home = own[:, None] // _BLOCK
        unlike = (likeness < _SAME_BOUT) & ((torch.arange(blocks) - home).abs() > 1)
        breaks = unlike.cumsum(1)
        bout = ~unlike & (breaks == breaks.gather(1, home))
        best = likeness.masked_fill(bout, -1).topk(min(count, blocks), dim=1)
        matches.append(torch.where(best.values > 0, place.gather(1, best.indices), own[:, None]))
    return torch.cat(matches)


@dataclass(frozen=True)
class Recogniser:
    """One level of the pyramid: an LSTM that gives a window and its matches elsewhere the same code.

    It learns to pick a window's match from among those of windows nearby in time. They share their scenery and
    their wearer, so neither helps, and the code is left with what is being done.
    """

    length: int
    steps: int = 150
    code: int = 8
    spans: tuple[int, ...] = (100, 200, 200, 400)
    """Each batch has a group of rivals for each of these, drawn from that many rows."""
    jitter: float = 4
    noise: float = 0.3
    temperature: float = 0.5

    def train(self, runs: Runs, matches: Tensor, seed: int, engine: Engine, report: Report) -> tuple[Weights, Loss]:
        generator = seeded(seed)
        training, held_out = hold_out(runs.blocks(2 * SPLICE), generator)
        rows = runs.rows.to(engine.device)
        batches = self._draw(runs, matches, training, self.steps, generator).to(engine.device)
        noise = self.noise * torch.randn(*batches.shape[:-1], 1, rows.shape[1], generator=generator).to(engine.device)
        network = randomised(self._blank(rows.shape[1]), _HIDDEN, generator).to(engine.device)

        def loss(windows: Tensor) -> Tensor:
            own, matched = network(windows.flatten(0, 2)).view(2, -1, _GROUP, self.code)
            scores = own @ matched.mT / self.temperature
            chances = scores.log_softmax(1) + scores.log_softmax(2)
            return -chances.diagonal(dim1=1, dim2=2).mean() / 2  # type: ignore[no-any-return]

        optimizer = torch.optim.Adam(network.parameters(), 1e-2, fused=True)
        descend(optimizer, lambda step: loss(rows[batches[step]] + noise[step]), self.steps, report)
        with torch.no_grad():
            checks = self._draw(runs, matches, held_out, 4, generator).to(engine.device)
            error = sum(loss(rows[batch]).item() for batch in checks) / len(checks)
        return weights_of(network), Loss(f"LSTM of {self.length} steps", error, math.log(_GROUP))

    def read(self, weights: Weights, runs: Runs, engine: Engine) -> Tensor:
        """A code of length 1 for the window around each row."""
        network = restored(self._blank(runs.rows.shape[1]), weights).to(engine.device)
        batches = torch.arange(len(runs)).split(engine.batch(cpu=2048, gpu=32768))
        with torch.no_grad():
            windows = (runs.rows[runs.around(centres, self._offsets)].to(engine.device) for centres in batches)
            return torch.cat([network(batch).cpu() for batch in windows])

    @property
    def _offsets(self) -> Tensor:
        return window(_READINGS) * (self.length // _READINGS)

    def _draw(self, runs: Runs, matches: Tensor, allowed: Tensor, count: int, generator: torch.Generator) -> Tensor:
        """Row numbers (count, 2, groups, group, readings) of windows, and of matches of their near neighbours."""
        shape = (count, len(self.spans), _GROUP)
        within = torch.rand(shape, generator=generator) * torch.tensor(self.spans)[:, None]
        starts = torch.randint(len(allowed), (*shape[:2], 1), generator=generator)
        own = allowed[(starts + within.long()) % len(allowed)]
        near = runs.around(own, (self.jitter * torch.randn(*shape, 1, generator=generator)).round().long())[..., 0]
        matched = matches[near, torch.randint(matches.shape[1], shape, generator=generator)]
        return runs.around(torch.stack([own, matched], dim=1), self._offsets)

    def _blank(self, width: int) -> nn.Module:
        with torch.device("meta"):
            return _Reader(width, self.code)


class _Reader(nn.Module):
    def __init__(self, width: int, code: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, _HIDDEN, batch_first=True)
        self.head = nn.Linear(_HIDDEN, code)

    def forward(self, windows: Tensor) -> Tensor:
        return unit_rows(self.head(self.lstm(windows)[0].mean(1)))
