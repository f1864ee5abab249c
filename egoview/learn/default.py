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
from egoview.learn.balance import fuse, motion_variety, weigh_streams, without_set_up
from egoview.learn.ensemble import Ensemble
from egoview.learn.model import Codes, Model, Stage
from egoview.learn.networks import Weights
from egoview.learn.pyramid import LEVELS
from egoview.learn.recurrence import SPLICE, Recogniser
from egoview.learn.runs import Runs, as_tensor, sample_runs
from egoview.learn.training import offspring
from egoview.learn.views import Anticipation, Views, motion_targets
from egoview.progress import Report, Tick, share, stage_report

_SEQUENCE_ROWS = 9600
_RUN_ROWS = 600
_BLUR_ROWS = 2
_LSTMS_A_LEVEL = 3
"""What one small LSTM learns depends much on its seed, and joining several evens that out."""


class DefaultModel(Model):
    """An embedding's row holds the pyramid's codes, then those of the frames. Each part has length 1."""

    ensemble = Ensemble(hidden=64, code=32, learning_rate=2e-3, share=0.3)
    pyramid = tuple(Recogniser(round(ratio * SPLICE)) for ratio in LEVELS * _LSTMS_A_LEVEL)
    width = 32
    whitening = 0.5

    def _fit_frames(self, sample: Sequence[Clip], tick: Tick) -> Stage:
        preparing = self._reporter(tick, "Preparing to train", self._learned_streams()[0])
        views = []
        for clip in sample:
            preparing(0)
            views.append(Views.of(clip))
        targets = motion_targets(views)
        stage = Stage()
        for stream in self._learned_streams():
            pictures = torch.cat([view.pictures(stream) for view in views])
            deviation, mean = torch.std_mean(pictures.float(), (0, 2, 3), correction=0, keepdim=True)
            scale = stage.parts[f"{stream}.scale"] = {"mean": mean, "deviation": deviation + 0.01}
            task = Anticipation.of(_standardised(pictures, scale), targets.rows)
            self._fit_ensemble(stage, stream, task, targets.blocks(SPLICE), tick)
        return stage

    def _learned_streams(self) -> Sequence[str]:
        return self.streams

    def _encode_streams(self, clip: Clip) -> list[Tensor]:
        views = Views.of(clip)
        return [self._encode_stream(stream, clip, views) for stream in self.streams]

    def _encode_stream(self, stream: str, clip: Clip, views: Views) -> Tensor:
        return self._run_ensemble(stream, _standardised(views.pictures(stream), self._frames.parts[f"{stream}.scale"]))

    def _fit_sequences(self, codes: Sequence[Codes], generator: torch.Generator, tick: Tick) -> Stage:
        report = stage_report(tick, "Learning what recurs")
        report(0)
        sample = [self._paced(run) for run in sample_runs(codes, _RUN_ROWS * self._pace, _SEQUENCE_ROWS * self._pace)]
        variety = motion_variety(Runs.of(sample).rows)
        runs = Runs.of([self._centred(Runs.of([run]), variety).rows for run in sample])
        weights = weigh_streams(runs)
        jobs = [
            partial(replace(level, steps=self._steps(level.steps)).train, runs, weights, seed, self._engine)
            for level, seed in zip(self.pyramid, offspring(generator, len(self.pyramid)), strict=True)
        ]
        stage = Stage({"balance": {"variety": variety, "weights": weights}})
        for level, (network, loss) in enumerate(self._engine.run(partial(self._engine.side_by_side, jobs, report))):
            stage.parts[f"level{level}"] = network
            stage.losses.append(loss)
        return stage

    def _embed(self, codes: Sequence[Codes], report: Report) -> Codes:
        parts = self._sequences.parts
        stretches = [self._paced(stretch) for stretch in codes]
        runs = self._centred(Runs.of(stretches), parts["balance"]["variety"])
        frames = fuse(runs, 1, parts["balance"]["weights"])
        clock = frames.clock()

        def blurred(block: Tensor) -> Tensor:
            """Block by block, since smoothing all columns of a day's video at once takes most of a gigabyte."""
            return replace(runs, rows=block).smoothed(_BLUR_ROWS, clock).rows.half()

        blocks = []
        for index, level in enumerate(self.pyramid):
            read = partial(
                level.read, parts[f"level{index}"], frames, self._engine, share(report, index, len(self.pyramid))
            )
            blocks.append(blurred(self._engine.run(read) / math.sqrt(len(self.pyramid))))
        smooth = torch.cat([*blocks, *map(blurred, frames.rows.tensor_split(8, dim=1))], dim=1)
        rows = torch.split(smooth, [len(stretch) for stretch in stretches])
        report(1)
        return np.concatenate(
            [own.numpy().repeat(self._pace, axis=0)[: len(stretch)] for own, stretch in zip(rows, codes, strict=True)]
        )

    @property
    def _pace(self) -> int:
        """Moments in a row of the sequence stage, so that a splice is as many rows for long actions as for short."""
        return round(self.options.splice_seconds * MOMENT_RATE / SPLICE)

    def _paced(self, codes: Codes) -> Tensor:
        """(rows, streams, width)."""
        rows = functional.avg_pool1d(as_tensor(codes).T, self._pace, ceil_mode=True).T
        return rows.reshape(len(rows), len(self.streams), self.width)

    def _centred(self, runs: Runs, variety: Tensor) -> Runs:
        """A video holds too few long actions for its mean to tell of its set-up."""
        return without_set_up(runs, variety) if self.options.actions == "short" else runs


def _standardised(pictures: Tensor, scale: Weights) -> Tensor:
    return ((pictures - scale["mean"]) / scale["deviation"]).half()
