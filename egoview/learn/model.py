"""The two-stage model that both methods share, frames and then sequences, and its safetensors file."""

import json
import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

import numpy as np
import safetensors
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor

from egoview.clip import PICTURE_SIZE, Clip
from egoview.errors import ProjectError
from egoview.files import replacing
from egoview.learn.camera import FLOW_WIDTH, camera_view, pooled_flow
from egoview.learn.engine import Engine, one_thread
from egoview.learn.ensemble import Encoders, Ensemble, Task
from egoview.learn.networks import Weights
from egoview.learn.projection import fit_projection, project
from egoview.learn.runs import as_tensor
from egoview.learn.scene import scene_descriptor, scene_view
from egoview.learn.training import Loss, named, seeded, spread
from egoview.options import CAMERA, SCENE, Options
from egoview.progress import Report, Tick, ignore_tick, share, stage_report

VERSION = 7
"""Rises whenever the same footage and options would give other codes."""
MEASURES_VERSION = 1
"""The same for what `Model.measure` gives."""
STREAM_NAMES = {"frame": "appearance", "flow": "motion"}
Codes = NDArray[np.float16]
_FILE = "model.safetensors"
_PROJECTION_ROWS = 1500
"""Rows on which the PCA of an ensemble's codes is fitted. Set by hand."""


@dataclass
class Stage:
    """A stage's weights and losses; empty until it is trained. The parts' names are stored in saved models."""

    parts: dict[str, Weights] = field(default_factory=dict)
    losses: list[Loss] = field(default_factory=list)


class Model(ABC):
    """Footage goes to frame codes, and those to an embedding with a row for each moment."""

    picture_size = PICTURE_SIZE
    """Of the clips' pictures."""
    sample_seconds = 600.0
    """The most footage that `fit_frames` wants."""
    clip_seconds = 10.0
    """The length of each clip in that sample: a whole number of splices, the short clips that the method trains on."""
    ensemble: Ensemble
    width: int
    """Each stream's columns in the frame codes."""
    whitening: float
    """Of the PCA that reduces an ensemble's codes to `width`."""

    def __init__(self, options: Options, device: str) -> None:
        self.options = options
        self.streams = tuple(STREAM_NAMES) if options.streams == "both" else (options.streams,)
        self._engine = Engine(device)
        self._adopt(Stage(), Stage())

    @property
    def has_sequences(self) -> bool:
        return bool(self._sequences.parts)

    @property
    def losses(self) -> list[Loss]:
        return self._frames.losses + self._sequences.losses

    @property
    def notes(self) -> list[str]:
        """Things to tell the user."""
        return list(self._engine.notes)

    @one_thread()
    def fit_frames(self, sample: Sequence[Clip], tick: Tick) -> None:
        """Train the frame stage. This discards the trained sequence stage."""
        self._adopt(self._fit_frames(sample, tick), Stage())

    @one_thread()
    def encode_frames(self, clip: Clip) -> Codes:
        """(rows, streams * width): a row a moment, or a row a step in the paper's method, from that moment alone."""
        return torch.cat(self._encode_streams(clip), dim=1).half().numpy()

    @one_thread()
    def fit_sequences(self, codes: Sequence[Codes], tick: Tick) -> None:
        """Train the sequence stage on a bounded sample of the frame codes of every stretch."""
        self._sequences = self._fit_sequences(codes, self._generator("sequences"), tick)

    @one_thread()
    def embed(self, codes: Sequence[Codes], report: Report = ignore_tick) -> Codes:
        """(moments, columns) from the frame codes of one video's stretches, in order."""
        return self._embed(codes, report)

    def measure(self, clip: Clip) -> Codes:
        """(moments, columns): what `views` needs of each moment. It depends on no weights."""
        return np.concatenate([pooled_flow(clip), scene_descriptor(clip)], axis=1).astype(np.float16)

    @one_thread()
    def views(self, measures: Codes, codes: Codes) -> dict[str, Codes]:
        """The views beside the embedding, of one stretch, from its measures and frame codes. Each stream gives one."""
        views = {}
        if "flow" in self.streams:
            views[CAMERA] = camera_view(as_tensor(measures[:, :FLOW_WIDTH]))
        if "frame" in self.streams:
            views[SCENE] = scene_view(as_tensor(self._scene(measures[:, FLOW_WIDTH:], codes)))
        return {name: view.half().numpy() for name, view in views.items()}

    def save(self, folder: Path) -> None:
        """Write the stages trained so far. Weights and their JSON share a file, so they cannot get out of step."""
        folder.mkdir(parents=True, exist_ok=True)
        stages = {"frames": self._frames, "sequences": self._sequences}
        tensors = {
            f"{title}/{part}/{name}": tensor.contiguous()
            for title, stage in stages.items()
            for part, weights in stage.parts.items()
            for name, tensor in weights.items()
        }
        losses = {title: [astuple(loss) for loss in stage.losses] for title, stage in stages.items()}
        facts = json.dumps({"identity": self._identity(), "losses": losses})
        with replacing(folder / _FILE) as scratch:
            scratch.write_bytes(safetensors.torch.save(tensors, {"egoview": facts}))

    def load(self, folder: Path) -> None:
        path = folder / _FILE
        try:
            with safetensors.safe_open(path, "pt") as file:
                facts = json.loads((file.metadata() or {})["egoview"])
                if facts["identity"] != self._identity():
                    raise ProjectError(f"The model in {path} was trained by another version or with other settings.")
                stages = {title: Stage({}, [Loss(*row) for row in rows]) for title, rows in facts["losses"].items()}
                for key in file.keys():  # noqa: SIM118
                    title, part, name = key.split("/")
                    # A copy lets go of the mapped file, which Windows could not otherwise replace.
                    stages[title].parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
            self._adopt(stages["frames"], stages["sequences"])
        except (OSError, KeyError, ValueError, safetensors.SafetensorError) as error:
            raise ProjectError(f"The model in {path} is missing or damaged ({error}).") from error

    @abstractmethod
    def _fit_frames(self, sample: Sequence[Clip], tick: Tick) -> Stage: ...

    @abstractmethod
    def _encode_streams(self, clip: Clip) -> list[Tensor]: ...

    @abstractmethod
    def _fit_sequences(self, codes: Sequence[Codes], generator: torch.Generator, tick: Tick) -> Stage: ...

    @abstractmethod
    def _embed(self, codes: Sequence[Codes], report: Report) -> Codes: ...

    def _scene(self, descriptors: Codes, codes: Codes) -> Codes:
        return descriptors

    def _fit_ensemble(self, stage: Stage, stream: str, task: Task, splices: Tensor, tick: Tick) -> None:
        """Add to the stage a stream's learners, and the projection that reduces their codes."""
        report = self._reporter(tick, "Training {} learners", stream)
        ensemble = replace(self.ensemble, steps=self._steps(self.ensemble.steps))
        stage.parts[stream], losses = ensemble.train(task, splices, self._generator(stream), self._engine, report)
        stage.losses += named(STREAM_NAMES[stream], losses)
        encoders, codes = Encoders(stage.parts[stream], self._engine), []
        for rows in torch.split(spread(len(splices), _PROJECTION_ROWS), 128):
            codes.append(encoders(task.examples(rows[:, None], None)[0][:, 0]))
            report(1)
        stage.parts[f"{stream}.projection"] = fit_projection(torch.cat(codes), self.width, self.whitening)

    def _run_ensemble(self, stream: str, pictures: Tensor) -> Tensor:
        return project(self._frames.parts[f"{stream}.projection"], self._encoders[stream](pictures))

    def _adopt(self, frames: Stage, sequences: Stage) -> None:
        """Stages are swapped in whole, so a cancelled fit leaves the model as it was."""
        self._frames, self._sequences = frames, sequences
        self._encoders = {
            name: Encoders(frames.parts[name], self._engine) for name in STREAM_NAMES.keys() & frames.parts
        }

    def _reporter(self, tick: Tick, stage: str, stream: str) -> Report:
        """Reports one stream's share of a stage, whose name may have a place for the stream's."""
        report = stage_report(tick, stage.format(STREAM_NAMES[stream]))
        return share(report, self.streams.index(stream), len(self.streams))

    def _generator(self, purpose: str) -> torch.Generator:
        """Each stream and stage has its own generator, so a resumed analysis equals an uninterrupted one."""
        return seeded(zlib.crc32(f"{purpose} {self.options.seed}".encode()))

    def _identity(self) -> list[object]:
        options = self.options
        return [VERSION, options.method, options.actions, options.streams, options.encoder]

    def _steps(self, usual: int) -> int:
        return max(1, round(usual * self.options.schedule))
