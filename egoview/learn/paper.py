"""The method of Bhatnagar, Singh, Arora and Jawahar (IJCAI 2017), as published."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor

from egoview.clip import FLOW_SIZE, STEP_RATE, STEPS_PER_MOMENT, Clip
from egoview.learn.ensemble import Encoders, Ensemble
from egoview.learn.model import STREAM_NAMES, Codes, Model, named
from egoview.learn.networks import Weights, decode, decoder_shapes
from egoview.learn.projection import fit_projection, project
from egoview.learn.pyramid import LEVELS, Level, Runs, read_windows, sample_runs, window
from egoview.learn.training import Loss, reporter, spread
from egoview.options import Options
from egoview.progress import Tick

_WIDTH = 128
"""Columns for each stream, in the frame codes and in the embedding."""
_FULL_FLOW = 2.0
"""Pixels a step that are scaled to 1."""
_FUSION = {"frame": 1.0, "flow": 0.5}
_PROJECTION_ROWS = 1500
_SEQUENCE_ROWS = 30_000
_ROWS_AT_ONCE = 3000


@dataclass(frozen=True)
class Reconstruction:
    """The task of giving a picture back."""

    pictures: Tensor

    @property
    def picture(self) -> tuple[int, ...]:
        return self.pictures.shape[1:]

    def decoder_shapes(self, hidden: int, code: int) -> dict[str, tuple[int, ...]]:
        return decoder_shapes(self.picture, hidden, code)

    def to(self, device: torch.device) -> "Reconstruction":
        return Reconstruction(self.pictures.to(device))

    def examples(self, rows: Tensor, dice: Tensor | None) -> tuple[Tensor, Tensor]:
        pictures = self.pictures[rows]
        return pictures, pictures

    def decode(self, weights: Weights, codes: Tensor) -> Tensor:
        return decode(weights, codes, *self.picture[1:])


class PaperModel(Model):
    sample_seconds = 600.0
    rows_per_moment = STEPS_PER_MOMENT

    def __init__(self, options: Options, device: str) -> None:
        super().__init__(options, device)
        self.clip_seconds = options.splice_seconds
        self._splice = round(options.splice_seconds * STEP_RATE)
        self._encoders: dict[str, Encoders] = {}

    def encode_frames(self, clip: Clip) -> Codes:
        codes = [
            project(self._frames[f"{stream}.projection"], self._encoders[stream](stream_input(clip, stream)))
            for stream in self.streams
        ]
        return torch.cat(codes, dim=1).half().numpy()

    def embed(self, codes: Sequence[Codes], tick: Tick) -> Codes:
        """Each stretch is cut into splices from its start, and every moment takes its splice's row."""
        embedding = np.empty((sum(map(len, codes)) // STEPS_PER_MOMENT, _WIDTH * len(self.streams)), np.float16)
        done = 0
        for stretch in codes:
            for start in range(0, len(stretch), _ROWS_AT_ONCE):
                length = min(_ROWS_AT_ONCE, len(stretch) - start)
                before = min(start, self._splice)
                rows = np.array(stretch[start - before : start + length + self._splice], np.float32)
                starts = torch.arange(0, length, self._splice)
                middles = before + (starts + (starts + self._splice).clamp(max=length)) // 2
                moments = length // STEPS_PER_MOMENT
                splices = self._embed_splices(torch.from_numpy(rows), middles)
                embedding[done : done + moments] = splices[np.arange(moments) * STEPS_PER_MOMENT // self._splice]
                done += moments
                tick("Describing each moment", done, len(embedding))
        return embedding

    def _embed_splices(self, rows: Tensor, middles: Tensor) -> Codes:
        fused = []
        for stream, columns in zip(self.streams, rows.split(_WIDTH, dim=1), strict=True):
            states = self._read_pyramid(self._sequences, stream, Runs.of([columns]), middles)
            fused.append(project(self._sequences[f"{stream}.projection"], states) * _FUSION[stream])
        return torch.cat(fused, dim=1).half().numpy()

    def _read_pyramid(self, parts: dict[str, Weights], stream: str, runs: Runs, middles: Tensor) -> Tensor:
        """Every step of every level's code, side by side. The short level reads both halves of the splice."""
        states = []
        for level, ratio in enumerate(LEVELS):
            length = round(ratio * self._splice)
            for offset in (-length // 2, length // 2) if ratio < 1 else (0,):
                windows = runs.rows[runs.around(middles, window(length) + offset)]
                states.append(read_windows(parts[f"{stream}.level{level}"], windows, self._engine).flatten(1))
        return torch.cat(states, dim=1)

    def _fit_frames(
        self, sample: Sequence[Clip], generator: torch.Generator, tick: Tick
    ) -> tuple[dict[str, Weights], list[Loss]]:
        parts, losses = {}, []
        for stream in self.streams:
            runs = Runs.of([stream_input(clip, stream) for clip in sample])
            report = reporter(tick, f"Training {STREAM_NAMES[stream]} learners")
            train = partial(Ensemble(steps=self._steps(150)).train, Reconstruction(runs.rows))
            parts[stream], own = train(runs.blocks(self._splice), generator, self._engine, report)
            losses += named(STREAM_NAMES[stream], own)
            encoders, codes = Encoders(parts[stream], self._engine), []
            for rows in spread(len(runs.rows), _PROJECTION_ROWS).split(128):
                codes.append(encoders(runs.rows[rows]))
                report(1)
            parts[f"{stream}.projection"] = fit_projection(torch.cat(codes), _WIDTH)
        return parts, losses

    def _fit_sequences(
        self, codes: Sequence[Codes], generator: torch.Generator, tick: Tick
    ) -> tuple[dict[str, Weights], list[Loss]]:
        sample = sample_runs(codes, 4 * self._splice, _SEQUENCE_ROWS)
        parts, losses = {}, []
        for index, stream in enumerate(self.streams):
            runs = Runs.of([run.split(_WIDTH, dim=1)[index] for run in sample])
            stage = f"Learning how {STREAM_NAMES[stream]} changes"
            for level, ratio in enumerate(LEVELS):
                network = Level(round(ratio * self._splice), steps=self._steps(300))
                report = reporter(tick, stage, sum(LEVELS[:level]), ratio, sum(LEVELS))
                parts[f"{stream}.level{level}"], loss = network.train(runs, generator, self._engine, report)
                losses += named(STREAM_NAMES[stream], [loss])
            middles = spread(len(runs.rows), _SEQUENCE_ROWS // self._splice)
            parts[f"{stream}.projection"] = fit_projection(self._read_pyramid(parts, stream, runs, middles), _WIDTH)
        return parts, losses

    def _adopt(self, frames: dict[str, Weights], sequences: dict[str, Weights], losses: dict[str, list[Loss]]) -> None:
        super()._adopt(frames, sequences, losses)
        self._encoders = {stream: Encoders(frames[stream], self._engine) for stream in self.streams if frames}


def stream_input(clip: Clip, stream: str) -> Tensor:
    """Grey frames (steps, 1, 36, 64) or flow (steps, 2, 36, 64), from -1 to 1."""
    if stream == "flow":
        return (torch.tensor(clip.flow).permute(0, 3, 1, 2) / _FULL_FLOW).clamp(-1, 1)
    grey = [
        cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), FLOW_SIZE, interpolation=cv2.INTER_AREA)
        for picture in clip.pictures
    ]
    return (torch.from_numpy(np.stack(grey))[:, None] / 127.5 - 1).half()
