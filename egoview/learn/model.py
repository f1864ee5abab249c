"""What both methods share: their two stages, and keeping them on disk."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import safetensors
import safetensors.torch
import torch
from numpy.typing import NDArray

from egoview.clip import PICTURE_SIZE, Clip
from egoview.errors import ProjectError
from egoview.files import replacing
from egoview.learn.device import Engine
from egoview.learn.networks import Weights
from egoview.learn.training import Loss
from egoview.options import Options
from egoview.progress import Tick

VERSION = 1
"""Rises whenever the same footage and options would give other codes."""
STREAM_NAMES = {"frame": "appearance", "flow": "motion"}
Codes = NDArray[np.float16]
_FRAMES, _SEQUENCES = _STAGES = ("frames", "sequences")


class Model(ABC):
    """Footage goes to frame codes, and those to an embedding with a row for each moment."""

    picture_size = PICTURE_SIZE
    """Of the clips' pictures."""
    sample_seconds: float
    """The most footage that `fit_frames` wants."""
    clip_seconds: float
    """The length of each clip in that sample."""
    rows_per_moment: int

    def __init__(self, options: Options, device: str) -> None:
        self.options = options
        self.streams = tuple(STREAM_NAMES) if options.streams == "both" else (options.streams,)
        self._engine = Engine(device)
        self._frames: dict[str, Weights] = {}
        self._sequences: dict[str, Weights] = {}
        self._losses: dict[str, list[Loss]] = {stage: [] for stage in _STAGES}

    @property
    def has_frames(self) -> bool:
        return bool(self._frames)

    @property
    def has_sequences(self) -> bool:
        return bool(self._sequences)

    @property
    def losses(self) -> list[Loss]:
        return [loss for stage in _STAGES for loss in self._losses[stage]]

    @property
    def notes(self) -> list[str]:
        """Things to tell the user."""
        return list(self._engine.notes)

    def fit_frames(self, sample: Sequence[Clip], tick: Tick) -> None:
        """Train the frame stage. That voids the sequence stage."""
        frames, losses = self._fit_frames(sample, self._generator(_FRAMES), tick)
        self._adopt(frames, {}, {_FRAMES: losses, _SEQUENCES: []})

    def fit_sequences(self, codes: Sequence[Codes], tick: Tick) -> None:
        """Train the sequence stage on a bounded sample of the frame codes of every stretch."""
        sequences, losses = self._fit_sequences(codes, self._generator(_SEQUENCES), tick)
        self._adopt(self._frames, sequences, self._losses | {_SEQUENCES: losses})

    @abstractmethod
    def encode_frames(self, clip: Clip) -> Codes:
        """(moments * rows_per_moment, width). A row depends on its own moment alone."""

    @abstractmethod
    def embed(self, codes: Sequence[Codes], tick: Tick) -> Codes:
        """(moments, width) from the frame codes of one video's stretches, in order."""

    def save(self, folder: Path) -> None:
        """Write the stages trained so far. Weights and their JSON share a file, so neither can outlive the other."""
        folder.mkdir(parents=True, exist_ok=True)
        tensors = {
            f"{stage}/{part}/{name}": tensor.contiguous()
            for stage, parts in zip(_STAGES, (self._frames, self._sequences), strict=True)
            for part, weights in parts.items()
            for name, tensor in weights.items()
        }
        losses = {stage: [astuple(loss) for loss in losses] for stage, losses in self._losses.items()}
        facts = json.dumps({"identity": self._identity(), "losses": losses})
        with replacing(folder / "model.safetensors") as scratch:
            scratch.write_bytes(safetensors.torch.save(tensors, {"egoview": facts}))

    def load(self, folder: Path) -> None:
        path = folder / "model.safetensors"
        stages: dict[str, dict[str, Weights]] = {stage: {} for stage in _STAGES}
        try:
            with safetensors.safe_open(path, "pt") as file:
                facts = json.loads((file.metadata() or {})["egoview"])
                if facts["identity"] != self._identity():
                    raise ProjectError(f"The model in {path} was trained by another version or with other settings.")
                for key in file.keys():  # noqa: SIM118
                    stage, part, name = key.split("/")
                    # A copy lets go of the mapped file, which Windows could not otherwise replace.
                    stages[stage].setdefault(part, {})[name] = file.get_tensor(key).clone()
        except (OSError, KeyError, ValueError, safetensors.SafetensorError) as error:
            raise ProjectError(f"The model in {path} is missing or damaged ({error}).") from error
        losses = {stage: [Loss(*loss) for loss in facts["losses"][stage]] for stage in _STAGES}
        self._adopt(stages[_FRAMES], stages[_SEQUENCES], losses)

    @abstractmethod
    def _fit_frames(
        self, sample: Sequence[Clip], generator: torch.Generator, tick: Tick
    ) -> tuple[dict[str, Weights], list[Loss]]: ...

    @abstractmethod
    def _fit_sequences(
        self, codes: Sequence[Codes], generator: torch.Generator, tick: Tick
    ) -> tuple[dict[str, Weights], list[Loss]]: ...

    def _adopt(self, frames: dict[str, Weights], sequences: dict[str, Weights], losses: dict[str, list[Loss]]) -> None:
        """Swap whole stages in, so that a cancelled fit leaves the model as it was."""
        self._frames, self._sequences, self._losses = frames, sequences, losses

    def _identity(self) -> list[object]:
        options = self.options
        return [VERSION, options.method, options.actions, options.streams, options.encoder]

    def _generator(self, stage: str) -> torch.Generator:
        """Each stage has its own, so a resumed analysis gives what an unbroken one does."""
        return torch.Generator().manual_seed(self.options.seed * len(_STAGES) + _STAGES.index(stage))

    def _steps(self, usual: int) -> int:
        return max(1, round(usual * self.options.schedule))


def named(prefix: str, losses: Iterable[Loss]) -> list[Loss]:
    return [replace(loss, learner=f"{prefix} {loss.learner}") for loss in losses]
