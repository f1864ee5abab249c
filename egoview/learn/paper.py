"""The method of Bhatnagar, Singh, Arora and Jawahar (IJCAI 2017): convolutional, then LSTM, autoencoders."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor

from egoview.clip import FLOW_SIZE, STEP_RATE, STEPS_PER_MOMENT, Clip
from egoview.learn.ensemble import Ensemble
from egoview.learn.model import STREAM_NAMES, Codes, Model, Stage
from egoview.learn.networks import Weights, decode, decoder_shapes
from egoview.learn.projection import fit_projection, project
from egoview.learn.pyramid import LEVELS, read_states, train_autoencoder
from egoview.learn.runs import Runs, as_tensor, sample_runs, window
from egoview.learn.training import named, spawn_seeds, spread
from egoview.progress import Report, Tick

# The paper leaves these open, like the model's steps and width below. All are set by hand.
_FULL_FLOW = 2.0
"""Pixels a step that are scaled to 1."""
_FUSION = {"frame": 1.0, "flow": 0.5}
"""Each stream's weight in the late fusion."""
_LSTM_STEPS = 300
_SEQUENCE_ROWS = 30_000
_ROWS_AT_ONCE = 3000


@dataclass(frozen=True)
class Reconstruction:
    """The autoencoder's task: the target is the input."""

    pictures: Tensor

    @property
    def picture(self) -> tuple[int, ...]:
        return self.pictures.shape[1:]

    def decoder_shapes(self, hidden: int, code: int) -> dict[str, tuple[int, ...]]:
        return decoder_shapes(self.picture, hidden, code)

    def to(self, device: torch.device) -> "Reconstruction":
        return Reconstruction(self.pictures.to(device))

    def examples(self, rows: Tensor, noise: Tensor | None) -> tuple[Tensor, Tensor]:
        pictures = self.pictures[rows]
        return pictures, pictures

    def decode(self, weights: Weights, codes: Tensor) -> Tensor:
        return decode(weights, codes, *self.picture[1:])


class PaperModel(Model):
    ensemble = Ensemble(steps=150)
    width = 128
    whitening = 0

    @property
    def _splice(self) -> int:
        return round(self.options.splice_seconds * STEP_RATE)

    def _fit_frames(self, sample: Sequence[Clip], tick: Tick) -> Stage:
        stage = Stage()
        for stream in self.streams:
            runs = Runs.of([stream_input(clip, stream) for clip in sample])
            self._fit_ensemble(stage, stream, Reconstruction(runs.rows), runs.blocks(self._splice), tick)
        return stage

    def _encode_streams(self, clip: Clip) -> list[Tensor]:
        return [self._run_ensemble(stream, stream_input(clip, stream)) for stream in self.streams]

    def _fit_sequences(self, codes: Sequence[Codes], generator: torch.Generator, tick: Tick) -> Stage:
        sample = [as_tensor(run) for run in sample_runs(codes, 4 * self._splice, _SEQUENCE_ROWS)]
        stage, engine, steps = Stage(), self._engine, self._steps(_LSTM_STEPS)
        for index, stream in enumerate(self.streams):
            runs = Runs.of([torch.split(run, self.width, dim=1)[index] for run in sample])
            jobs = [
                partial(train_autoencoder, runs, round(ratio * self._splice), steps, seed, engine)
                for ratio, seed in zip(LEVELS, spawn_seeds(generator, len(LEVELS)), strict=True)
            ]
            report = self._reporter(tick, "Learning how {} changes", stream)
            for level, (weights, loss) in enumerate(engine.run(partial(engine.side_by_side, jobs, report))):
                stage.parts[f"{stream}.level{level}"] = weights
                stage.losses += named(STREAM_NAMES[stream], [loss])
            states = self._read_pyramid(stage, stream, runs, spread(len(runs), _SEQUENCE_ROWS // self._splice))
            stage.parts[f"{stream}.projection"] = fit_projection(states, self.width)
        return stage

    def _embed(self, codes: Sequence[Codes], report: Report) -> Codes:
        """Each stretch is cut into splices from its start, and every moment takes its splice's row."""
        embedding = np.empty((sum(map(len, codes)) // STEPS_PER_MOMENT, self.width * len(self.streams)), np.float16)
        done = 0
        for stretch in codes:
            for start in range(0, len(stretch), _ROWS_AT_ONCE):
                length = min(_ROWS_AT_ONCE, len(stretch) - start)
                before = min(start, self._splice)
                starts = torch.arange(0, length, self._splice)
                middles = before + (starts + (starts + self._splice).clamp(max=length)) // 2
                splices = self._embed_splices(
                    as_tensor(stretch[start - before : start + length + self._splice]), middles
                )
                steps = np.arange(0, length, STEPS_PER_MOMENT)
                embedding[done : done + len(steps)] = splices[steps // self._splice]
                done += len(steps)
                report(done / len(embedding))
        return embedding

    def _embed_splices(self, rows: Tensor, middles: Tensor) -> Codes:
        fused = []
        for stream, columns in zip(self.streams, torch.split(rows, self.width, dim=1), strict=True):
            states = self._read_pyramid(self._sequences, stream, Runs.of([columns]), middles)
            fused.append(project(self._sequences.parts[f"{stream}.projection"], states) * _FUSION[stream])
        return torch.cat(fused, dim=1).half().numpy()

    def _read_pyramid(self, stage: Stage, stream: str, runs: Runs, middles: Tensor) -> Tensor:
        """Every step of every level's code, side by side. The short level reads both halves of the splice."""
        states = []
        for level, ratio in enumerate(LEVELS):
            length = round(ratio * self._splice)
            for offset in (length // 2 - length, length // 2) if ratio < 1 else (0,):
                windows = runs.rows[runs.around(middles, window(length) + offset)]
                read = partial(read_states, stage.parts[f"{stream}.level{level}"], windows, self._engine)
                states.append(self._engine.run(read).flatten(1))
        return torch.cat(states, dim=1)


def stream_input(clip: Clip, stream: str) -> Tensor:
    """Grey frames (steps, 1, 36, 64) or flow (steps, 2, 36, 64), from -1 to 1."""
    if stream == "flow":
        return (torch.tensor(clip.flow).permute(0, 3, 1, 2) / _FULL_FLOW).clamp(-1, 1)
    grey = [
        cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), FLOW_SIZE, interpolation=cv2.INTER_AREA)
        for picture in clip.pictures
    ]
    return (torch.from_numpy(np.stack(grey))[:, None] / 127.5 - 1).half()
