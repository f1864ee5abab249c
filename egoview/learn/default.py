"""The default method: the paper's ensemble and pyramid, taught to follow actions rather than scenery."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from egoview.clip import MOMENT_RATE, Clip
from egoview.learn.engine import Report
from egoview.learn.ensemble import Ensemble
from egoview.learn.model import Codes, Model, Stage
from egoview.learn.networks import Weights
from egoview.learn.projection import fit_projection, project
from egoview.learn.pyramid import LEVELS
from egoview.learn.recurrence import SPLICE, Recogniser, find_matches
from egoview.learn.runs import Runs, as_tensor, sample_runs, unit_rows
from egoview.learn.training import offspring
from egoview.learn.views import Anticipation, Views, motion_targets
from egoview.progress import Tick

_WIDTH = 32
_SEQUENCE_ROWS = 9600
_RUN_ROWS = 600
_SET_UP_ROWS = 1200
_DETAIL = 0.1


class DefaultModel(Model):
    rows_per_moment = 1
    ensemble = Ensemble(hidden=64, code=32, steps=100, learning_rate=2e-3, share=0.3)
    pyramid = tuple(Recogniser(round(ratio * SPLICE)) for ratio in LEVELS)
    width = _WIDTH
    whitening = 0.5
    matches = 4
    mix = 0.5

    def _encode_streams(self, clip: Clip) -> list[Tensor]:
        views = Views.of(clip)
        return [
            self._run_ensemble(s, _standardised(views.pictures(s), self._frames.parts[f"{s}.scale"]))
            for s in self.streams
        ]

    def _embed(self, codes: Sequence[Codes], report: Report) -> Codes:
        report(0)
        balance = self._sequences.parts["balance"]
        runs = self._without_set_up(Runs.of([self._pace(stretch) for stretch in codes]), balance["variety"])
        inputs = _fuse(runs, 1, balance["weights"])
        levels = [
            self._engine.run(partial(level.read, self._sequences.parts[f"level{level.length}"], inputs, self._engine))
            for level in self.pyramid
        ]
        context = project(self._sequences.parts["context"], _fuse(runs, 3, balance["weights"]).with_context(5))
        detail = _fuse(runs, 1, torch.ones(len(self.streams))).rows
        blocks = [
            torch.cat(levels, dim=1) / math.sqrt(len(levels)),
            self.mix * context / math.sqrt(_WIDTH),
            _DETAIL * detail / math.sqrt(detail.shape[1]),
        ]
        rows = torch.cat(blocks, dim=1).half().split([math.ceil(len(stretch) / self._stride) for stretch in codes])
        return np.concatenate(
            [r.repeat_interleave(self._stride, 0)[: len(s)].numpy() for r, s in zip(rows, codes, strict=True)]
        )

    def _fit_frames(self, sample: Sequence[Clip], generator: torch.Generator, tick: Tick) -> Stage:
        views = []
        for clip in sample:
            tick("Preparing to train", 0, 1)
            views.append(Views.of(clip))
        targets = motion_targets(views)
        stage = Stage()
        for stream in self.streams:
            pictures = torch.cat([view.pictures(stream) for view in views])
            deviation, mean = torch.std_mean(pictures.float(), (0, 2, 3), correction=0, keepdim=True)
            scale = stage.parts[f"{stream}.scale"] = {"mean": mean, "deviation": deviation + 0.01}
            task = Anticipation.of(_standardised(pictures, scale), targets.rows)
            self._fit_ensemble(stage, stream, task, targets.blocks(SPLICE), generator, tick)
        return stage

    def _fit_sequences(self, codes: Sequence[Codes], generator: torch.Generator, tick: Tick) -> Stage:
        chosen = sample_runs(codes, _RUN_ROWS * self._stride, _SEQUENCE_ROWS * self._stride)
        sample = [self._pace(run) for run in chosen]
        variety = _variety(Runs.of(sample))
        runs = Runs.of([self._without_set_up(Runs.of([run]), variety).rows for run in sample])
        weights = self._weigh_streams(runs)
        context = _fuse(runs, 3, weights).with_context(5)
        stage = Stage({"balance": {"variety": variety, "weights": weights}, "context": fit_projection(context, _WIDTH)})
        matches = find_matches(project(stage.parts["context"], context), self.matches)
        inputs = _fuse(runs, 1, weights)
        jobs = [
            partial(replace(level, steps=self._steps(level.steps)).train, inputs, matches, seed, self._engine)
            for level, seed in zip(self.pyramid, offspring(generator, len(self.pyramid)), strict=True)
        ]
        trained = self._engine.run(
            lambda: self._engine.side_by_side(jobs, lambda done: tick("Learning what recurs", done, 1))
        )
        for level, (network, loss) in zip(self.pyramid, trained, strict=True):
            stage.parts[f"level{level.length}"] = network
            stage.losses.append(loss)
        return stage

    @property
    def _stride(self) -> int:
        """Moments in each row of the sequence stage, so that a splice is always ten rows."""
        return round(self.options.splice_seconds * MOMENT_RATE / SPLICE)

    def _pace(self, codes: Codes) -> Tensor:
        return functional.avg_pool1d(as_tensor(codes).T, self._stride, ceil_mode=True).T.contiguous()

    def _without_set_up(self, runs: Runs, usual_variety: Tensor) -> Runs:
        if self.options.actions == "long":
            return runs
        pieces = torch.arange(len(runs)).tensor_split(math.ceil(len(runs) / _SET_UP_ROWS))
        offsets = []
        for piece in pieces:
            rows = runs.rows[piece]
            trust = (3 * _variety(Runs.of([rows])) / (usual_variety + 1e-6) - 1).clamp(0, 1)
            offsets.append(trust * rows.mean(0))
        offset = functional.interpolate(torch.stack(offsets, dim=1)[None], len(runs), mode="linear")[0].T
        return replace(runs, rows=runs.rows - offset)

    def _weigh_streams(self, runs: Runs) -> Tensor:
        if len(self.streams) == 1:
            return torch.ones(1)
        appearance, motion = (
            _fuse(replace(runs, rows=rows), 3, torch.ones(1)).with_context(5) for rows in runs.rows.split(_WIDTH, dim=1)
        )
        motion = unit_rows(motion - motion.mean(0))

        def agreement(rows: Tensor) -> Tensor:
            return (motion * motion[find_matches(rows, self.matches)].mean(1)).sum(1).mean()

        return torch.stack([(agreement(appearance) / agreement(motion).clamp(min=1e-6)).clamp(0, 1), torch.tensor(1.0)])


def _standardised(pictures: Tensor, scale: Weights) -> Tensor:
    return ((pictures - scale["mean"]) / scale["deviation"]).half()


def _variety(runs: Runs) -> Tensor:
    return replace(runs, rows=runs.rows[:, -_WIDTH:].contiguous()).smoothed(5).rows.var(0, correction=0).sum()


def _fuse(runs: Runs, sigma: float, weights: Tensor) -> Runs:
    """Smoothed, with each stream's row at the length of its weight, and columns of mean square 1."""
    streams = unit_rows(runs.smoothed(sigma).rows.unflatten(1, (len(weights), -1)))
    return replace(runs, rows=(streams * unit_rows(weights)[:, None]).flatten(1) * math.sqrt(runs.rows.shape[1]))
