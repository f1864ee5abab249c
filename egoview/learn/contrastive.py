"""The default method's temporal pyramid: LSTMs trained with the InfoNCE loss on nearest-neighbour positives."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from egoview.learn.balance import fuse
from egoview.learn.engine import Engine
from egoview.learn.matches import describe_windows, find_matches
from egoview.learn.networks import Weights
from egoview.learn.pyramid import initialised, restored, weights_of
from egoview.learn.runs import Runs, unit_rows, window
from egoview.learn.training import Loss, hold_out, optimise, seeded
from egoview.progress import Report

SPLICE = 10
"""Rows in a splice."""
# Set by hand, guided by scores on the gtea, suturing and kth sets.
_WINDOW_STEPS = 5
"""The rows that an LSTM reads, evenly spaced over its window."""
_HIDDEN = 32
_CODE = 8
_GROUP = 32
"""Windows that serve as each other's negatives."""
_GROUP_SPANS = (100, 200, 200, 400)
"""A batch has a group for each of these, drawn from that many consecutive rows."""
_JITTER = 0.4
"""How far a window is moved before it is matched, as a share of its length."""
_CHECKS = 16
"""Batches on which the held-out loss is measured."""


@dataclass(frozen=True)
class ContrastiveLSTM:
    """Learns to tell a window's match elsewhere in the footage (the positive) from its neighbours' (the negatives).

    Neighbours in time share the scenery and the wearer, so only the action tells them apart. `length` is in rows.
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
        unseen = torch.isin(checks[:, 0, :, :, _WINDOW_STEPS // 2], held_out)
        network = initialised(_Encoder(rows.shape[1]), _HIDDEN, generator).to(engine.device)
        optimizer = torch.optim.Adam(network.parameters(), 1e-2, fused=True)
        optimise(optimizer, lambda step: network.info_nce(rows[batches[step]]).mean(), self.steps, report)
        with torch.no_grad():
            losses = torch.stack([network.info_nce(rows[batch]) for batch in checks.to(engine.device)])
        loss = losses.cpu()[unseen].mean().item()
        return weights_of(network), Loss(f"LSTM of {self.length} steps", loss, math.log(_GROUP))

    def encode(self, weights: Weights, fused: Runs, engine: Engine, report: Report) -> Tensor:
        """(rows, code): a unit vector for the window around each row."""
        network = restored(_Encoder(fused.rows.shape[1]), weights).to(engine.device)
        codes = torch.empty(len(fused), _CODE)
        for centres in torch.split(torch.arange(len(fused)), engine.batch(cpu=2048, gpu=32768)):
            with torch.no_grad():
                codes[centres] = network(fused.rows[fused.around(centres, self._offsets)].to(engine.device)).cpu()
            report(int(centres[-1]) / len(fused))
        return codes

    @property
    def _offsets(self) -> Tensor:
        return window(_WINDOW_STEPS) * (self.length // _WINDOW_STEPS)

    def _draw(self, runs: Runs, matches: Tensor, allowed: Tensor, count: int, generator: torch.Generator) -> Tensor:
        """Row numbers (count, 2, groups, group, steps) of windows, and of their matches."""
        shape = (count, len(_GROUP_SPANS), _GROUP)
        within = torch.rand(shape, generator=generator) * torch.tensor(_GROUP_SPANS)[:, None]
        starts = torch.randint(len(allowed), (*shape[:2], 1), generator=generator)
        own = allowed[(starts + within.long()) % len(allowed)]
        jitter = _JITTER * self.length * torch.randn(*shape, 1, generator=generator)
        moved = runs.around(own, jitter.round().long())[..., 0]
        matched = matches[moved, torch.randint(matches.shape[1], shape, generator=generator)]
        return runs.around(torch.stack([own, matched], dim=1), self._offsets)


class _Encoder(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, _HIDDEN, batch_first=True, device="meta")
        self.head = nn.Linear(_HIDDEN, _CODE, device="meta")

    def forward(self, windows: Tensor) -> Tensor:
        states, _ = self.lstm(windows * math.sqrt(windows.shape[-1]))
        return unit_rows(self.head(states.mean(1)))

    def info_nce(self, pairs: Tensor) -> Tensor:
        """Each window's symmetric InfoNCE loss at temperature 1, (groups, group). A constant code has log(group)."""
        own, matched = self.forward(pairs.flatten(0, 2)).view(2, -1, _GROUP, _CODE).unbind()
        similarity = own @ matched.mT
        return -(similarity.log_softmax(1) + similarity.log_softmax(2)).diagonal(dim1=1, dim2=2) / 2
