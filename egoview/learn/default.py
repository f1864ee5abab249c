"""The default method: an ensemble trained to predict motion, then a pyramid of contrastive LSTMs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from egoview.clip import MOMENT_RATE, Clip
from egoview.learn.balance import fuse, motion_variance, subtract_video_mean, weigh_streams
from egoview.learn.contrastive import SPLICE, ContrastiveLSTM
from egoview.learn.ensemble import Ensemble
from egoview.learn.inputs import Inputs
from egoview.learn.model import Codes, Model, Stage
from egoview.learn.motion_prediction import MotionPrediction, motion_targets
from egoview.learn.networks import Weights
from egoview.learn.pyramid import LEVELS
from egoview.learn.runs import Runs, as_tensor, sample_runs
from egoview.learn.training import spawn_seeds
from egoview.progress import Report, Tick, share, stage_report

_SEQUENCE_ROWS, _RUN_ROWS = 9600, 600
"""The pyramid trains on at most this many rows, in runs of this length. They bound the time, and are set by hand."""
# These and the model's sizes below are set by hand, guided by scores on the gtea, suturing and kth sets.
_BLUR_ROWS = 2
"""The sigma of the embedding's smoothing in time."""
_LSTMS_A_LEVEL = 3
"""One small LSTM's code varies with its seed. Three scored above one on all three sets."""


class DefaultModel(Model):
    """An embedding's row holds the pyramid's codes, then the frame codes. Both have unit length before smoothing."""

    ensemble = Ensemble(hidden=64, code=32, learning_rate=2e-3, share=0.3)
    pyramid = tuple(ContrastiveLSTM(round(ratio * SPLICE)) for ratio in LEVELS * _LSTMS_A_LEVEL)
    width = 32
    whitening = 0.5

    def _fit_frames(self, sample: Sequence[Clip], tick: Tick) -> Stage:
        preparing = self._reporter(tick, "Preparing to train", self._learned_streams()[0])
        inputs = []
        for clip in sample:
            preparing(0)
            inputs.append(Inputs.of(clip))
        targets = motion_targets(inputs)
        stage = Stage()
        for stream in self._learned_streams():
            pictures = torch.cat([own.streams[stream] for own in inputs])
            deviation, mean = torch.std_mean(pictures.float(), (0, 2, 3), correction=0, keepdim=True)
            scale = stage.parts[f"{stream}.scale"] = {"mean": mean, "deviation": deviation + 0.01}
            task = MotionPrediction.of(_standardised(pictures, scale), targets.rows)
            self._fit_ensemble(stage, stream, task, targets.blocks(SPLICE), tick)
        return stage

    def _learned_streams(self) -> Sequence[str]:
        return self.streams

    def _encode_streams(self, clip: Clip) -> list[Tensor]:
        inputs = Inputs.of(clip)
        return [self._encode_stream(stream, clip, inputs) for stream in self.streams]

    def _encode_stream(self, stream: str, clip: Clip, inputs: Inputs) -> Tensor:
        return self._run_ensemble(stream, _standardised(inputs.streams[stream], self._frames.parts[f"{stream}.scale"]))

    def _fit_sequences(self, codes: Sequence[Codes], generator: torch.Generator, tick: Tick) -> Stage:
        report = stage_report(tick, "Learning what recurs")
        report(0)
        sample = [self._paced(run) for run in sample_runs(codes, _RUN_ROWS * self._pace, _SEQUENCE_ROWS * self._pace)]
        variance = motion_variance(Runs.of(sample).rows)
        runs = Runs.of([self._centred(Runs.of([run]), variance).rows for run in sample])
        weights = weigh_streams(runs)
        jobs = [
            partial(replace(level, steps=self._steps(level.steps)).train, runs, weights, seed, self._engine)
            for level, seed in zip(self.pyramid, spawn_seeds(generator, len(self.pyramid)), strict=True)
        ]
        # Saved models hold the variance under the key "variety".
        stage = Stage({"balance": {"variety": variance, "weights": weights}})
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
            encode = partial(
                level.encode, parts[f"level{index}"], frames, self._engine, share(report, index, len(self.pyramid))
            )
            blocks.append(blurred(self._engine.run(encode) / math.sqrt(len(self.pyramid))))
        smooth = torch.cat([*blocks, *map(blurred, frames.rows.tensor_split(8, dim=1))], dim=1)
        rows = torch.split(smooth, [len(stretch) for stretch in stretches])
        report(1)
        return np.concatenate(
            [own.numpy().repeat(self._pace, axis=0)[: len(stretch)] for own, stretch in zip(rows, codes, strict=True)]
        )

    @property
    def _pace(self) -> int:
        """How many moments are averaged into a row, so that a splice is as many rows for long actions as for short."""
        return round(self.options.splice_seconds * MOMENT_RATE / SPLICE)

    def _paced(self, codes: Codes) -> Tensor:
        """The codes averaged over each `_pace` moments: (rows, streams, width)."""
        rows = functional.avg_pool1d(as_tensor(codes).T, self._pace, ceil_mode=True).T
        return rows.reshape(len(rows), len(self.streams), self.width)

    def _centred(self, runs: Runs, variance: Tensor) -> Runs:
        """With long actions, a video holds so few that its mean would remove them, so it is kept."""
        return subtract_video_mean(runs, variance) if self.options.actions == "short" else runs


def _standardised(pictures: Tensor, scale: Weights) -> Tensor:
    return ((pictures - scale["mean"]) / scale["deviation"]).half()
