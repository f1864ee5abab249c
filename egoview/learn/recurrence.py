"""The default method's temporal pyramid: at each level, an LSTM that recognises what recurs."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from egoview.learn.balance import fuse
from egoview.learn.engine import Engine
from egoview.learn.matches import describe_windows, find_matches
from egoview.learn.networks import Weights
from egoview.learn.pyramid import randomised, restored, weights_of
from egoview.learn.runs import Runs, unit_rows, window
from egoview.learn.training import Loss, descend, hold_out, seeded
from egoview.progress import Report

SPLICE = 10
"""Rows in a splice."""
_READINGS = 5
_HIDDEN = 32
_CODE = 8
_GROUP = 32
_GROUP_SPANS = (100, 200, 200, 400)
"""A batch has a group of rival windows for each of these, drawn from that many consecutive rows."""
_JITTER = 0.4
"""How far a window is moved before it is matched, as a share of its length."""
_CHECKS = 16


@dataclass(frozen=True)
class Recogniser:
    """Learns to pick a window's match elsewhere in the footage from among the matches of windows near it in time.

    Those share its scenery and its wearer, so neither helps, and the code is left with what is being done.
    """

    length: int
    steps: int = 150

    def train(self, runs: Runs, balance: Tensor, seed: int, engine: Engine, report: Report) -> tuple[Weights, Loss]:
        """`runs` has rows (count, streams, width), and `balance` a weight for each stream."""
        generator = seeded(seed)
        matches = find_matches(describe_windows(fuse(runs, 1 + self.length / 6, balance), self.length // 2))
        training, held_out = hold_out(runs.blocks(2 * SPLICE), generator)
        rows = fuse(runs, 1, balance).rows.to(engine.device)
        batches = self._draw(runs, matches, training, self.steps, generator).to(engine.device)
        checks = self._draw(runs, matches, torch.arange(len(runs)), _CHECKS, generator)
        unseen = torch.isin(checks[:, 0, :, :, _READINGS // 2], held_out)
        network = randomised(_Reader(rows.shape[1]), _HIDDEN, generator).to(engine.device)
        optimizer = torch.optim.Adam(network.parameters(), 1e-2, fused=True)
        descend(optimizer, lambda step: network.confusion(rows[batches[step]]).mean(), self.steps, report)
        with torch.no_grad():
            confusions = torch.stack([network.confusion(rows[batch]) for batch in checks.to(engine.device)])
        confusion = confusions.cpu()[unseen].mean().item()
        return weights_of(network), Loss(f"LSTM of {self.length} steps", confusion, math.log(_GROUP))

    def read(self, weights: Weights, fused: Runs, engine: Engine, report: Report) -> Tensor:
        """A code of length 1 for the window around each row."""
        network = restored(_Reader(fused.rows.shape[1]), weights).to(engine.device)
        codes = torch.empty(len(fused), _CODE)
        for centres in torch.split(torch.arange(len(fused)), engine.batch(cpu=2048, gpu=32768)):
            with torch.no_grad():
                codes[centres] = network(fused.rows[fused.around(centres, self._offsets)].to(engine.device)).cpu()
            report(int(centres[-1]) / len(fused))
        return codes

    @property
    def _offsets(self) -> Tensor:
        return window(_READINGS) * (self.length // _READINGS)

    def _draw(self, runs: Runs, matches: Tensor, allowed: Tensor, count: int, generator: torch.Generator) -> Tensor:
        """Row numbers (count, 2, groups, group, readings) of windows, and of their matches."""
        shape = (count, len(_GROUP_SPANS), _GROUP)
        within = torch.rand(shape, generator=generator) * torch.tensor(_GROUP_SPANS)[:, None]
        starts = torch.randint(len(allowed), (*shape[:2], 1), generator=generator)
        own = allowed[(starts + within.long()) % len(allowed)]
        jitter = _JITTER * self.length * torch.randn(*shape, 1, generator=generator)
        moved = runs.around(own, jitter.round().long())[..., 0]
        matched = matches[moved, torch.randint(matches.shape[1], shape, generator=generator)]
        return runs.around(torch.stack([own, matched], dim=1), self._offsets)


class _Reader(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, _HIDDEN, batch_first=True, device="meta")
        self.head = nn.Linear(_HIDDEN, _CODE, device="meta")

    def forward(self, windows: Tensor) -> Tensor:
        states, _ = self.lstm(windows * math.sqrt(windows.shape[-1]))
        return unit_rows(self.head(states.mean(1)))

    def confusion(self, pairs: Tensor) -> Tensor:
        """Each window's cross-entropy in pairing it with its match, (groups, group). A constant code has log(group)."""
        own, matched = self.forward(pairs.flatten(0, 2)).view(2, -1, _GROUP, _CODE).unbind()
        likeness = own @ matched.mT
        return -(likeness.log_softmax(1) + likeness.log_softmax(2)).diagonal(dim1=1, dim2=2) / 2
