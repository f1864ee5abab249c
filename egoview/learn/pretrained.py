"""DINOv2-small's pooled patch tokens in place of the appearance learners. Only `download_encoder` is online."""

import importlib.util
import math
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import safetensors
import torch
from torch import Tensor
from torch.nn import functional

from egoview.clip import STEPS_PER_MOMENT, Clip, content_area
from egoview.errors import EgoviewError, InputError
from egoview.learn.default import DefaultModel
from egoview.learn.inputs import CHANGE, Inputs, signed_root
from egoview.learn.model import Codes, Stage
from egoview.learn.projection import fit_projection, project
from egoview.learn.training import spread
from egoview.options import Options
from egoview.progress import Report, Tick

_REPOSITORY = "facebook/dinov2-small"
_REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
_FILES = ("config.json", "model.safetensors")
# DINOv2's patch size in pixels, and the ImageNet statistics that it was trained with.
_PATCH = 14
_COLOUR_MEAN, _COLOUR_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
# Set by hand.
_GRID = (3, 4)
_PROJECTION_PICTURES = 600
_POOLING_WIDTH = 64


def encoder_ready(folder: Path | None = None) -> bool:
    """Whether DINOv2 can run offline, from that folder or else from an earlier download."""
    try:
        _find_weights(folder)
    except InputError:
        return False
    return True


def download_encoder() -> None:
    """Fetch DINOv2-small (88 MB) from Hugging Face. Ask the user first."""
    _require_extra()
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(_REPOSITORY, revision=_REVISION, allow_patterns=list(_FILES))
    except Exception as error:  # The client's errors, and those of its transports, share no narrower base.
        raise EgoviewError(f"{_REPOSITORY} could not be downloaded from Hugging Face ({error}).") from error


def _require_extra() -> None:
    if not importlib.util.find_spec("transformers"):
        raise InputError('The DINOv2 encoder needs an extra. In the egoview folder, run: pip install ".[dinov2]"')


def _find_weights(folder: Path | None) -> Path:
    _require_extra()
    if folder is not None:
        if missing := [name for name in _FILES if not (folder / name).is_file()]:
            raise InputError(f"The folder {folder} holds no DINOv2 encoder: it lacks {' and '.join(missing)}.")
        return folder
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(_REPOSITORY, name, revision=_REVISION) for name in _FILES]
    if not all(isinstance(path, str) for path in found):
        raise InputError("The DINOv2 encoder has not been downloaded. Agree to the download, or name its folder.")
    return Path(str(found[0])).parent


class PretrainedModel(DefaultModel):
    picture_size = (16 * _PATCH, 9 * _PATCH)

    def __init__(self, options: Options, device: str, folder: Path | None) -> None:
        super().__init__(options, device)
        self._folder = folder

    @cached_property
    def _network(self) -> Any:
        folder = _find_weights(self._folder)
        import transformers

        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            loaded: Any = transformers.Dinov2Model.from_pretrained(
                folder, local_files_only=True, use_safetensors=True, output_loading_info=True
            )
        except (OSError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
            raise InputError(f"The DINOv2 encoder in {folder} cannot be read ({error}).") from error
        network, loading = loaded
        if loading["missing_keys"]:
            raise InputError(f"The weights in {folder} are not those of a DINOv2 encoder.")
        return network

    def _learned_streams(self) -> Sequence[str]:
        return [stream for stream in self.streams if stream != "frame"]

    def _fit_frames(self, sample: Sequence[Clip], tick: Tick) -> Stage:
        report = self._reporter(tick, "Sampling {} with DINOv2", "frame")
        features = []
        for index, clip in enumerate(sample):
            moments = spread(len(clip) // STEPS_PER_MOMENT, math.ceil(_PROJECTION_PICTURES / len(sample)))
            features.append(self._engine.run(partial(self._describe, clip, Inputs.of(clip), moments)))
            report((index + 1) / len(sample))
        stage = super()._fit_frames(sample, tick) if self._learned_streams() else Stage()
        poolings = [torch.cat(pooling) for pooling in zip(*features, strict=True)]
        for index, pooling in enumerate(poolings):
            stage.parts[f"pooling{index}"] = fit_projection(pooling, _POOLING_WIDTH)
        stage.parts["frame.projection"] = fit_projection(_joined(stage, poolings), self.width)
        return stage

    def _encode_stream(self, stream: str, clip: Clip, inputs: Inputs) -> Tensor:
        if stream != "frame":
            return super()._encode_stream(stream, clip, inputs)
        moments = torch.arange(len(clip) // STEPS_PER_MOMENT)
        features = self._engine.run(partial(self._describe, clip, inputs, moments))
        return project(self._frames.parts["frame.projection"], _joined(self._frames, features))

    def _scene(self, descriptors: Codes, codes: Codes) -> Codes:
        return codes[:, : self.width]

    def _describe(self, clip: Clip, inputs: Inputs, moments: Tensor) -> list[Tensor]:
        """Each pooling of those moments' patch tokens."""
        engine = self._engine
        network = self._network.to(engine.device, engine.dtype)
        rows, columns = content_area(clip.pictures, clip.content)
        shape = [max(1, round((side.stop - side.start) / _PATCH)) for side in (rows, columns)]

        def describe(batch: Tensor, _: Report) -> list[Tensor]:
            steps = (batch * STEPS_PER_MOMENT + STEPS_PER_MOMENT // 2).numpy()
            colour = torch.from_numpy(clip.pictures[steps][:, rows, columns]) / 255
            colour = ((colour - torch.tensor(_COLOUR_MEAN)) / torch.tensor(_COLOUR_DEVIATION)).permute(0, 3, 1, 2)
            pictures = functional.interpolate(colour, [side * _PATCH for side in shape], mode="bilinear")
            with torch.no_grad():
                tokens = network(pictures.to(engine.device, engine.dtype)).last_hidden_state[:, 1:].cpu().float()
            return _pool(torch.unflatten(tokens.mT, 2, shape), inputs.streams["flow"][batch])

        jobs = [partial(describe, batch) for batch in torch.split(moments, engine.batch(cpu=5, gpu=64))]
        return [torch.cat(pooling) for pooling in zip(*engine.side_by_side(jobs), strict=True)]


def _pool(tokens: Tensor, motion: Tensor) -> list[Tensor]:
    """Pool tokens (moments, width, rows, columns) on a grid, by change of brightness, and by each motion channel."""
    amounts = functional.adaptive_avg_pool2d(
        motion[:, : CHANGE + 1].float().square(), (tokens.shape[2], tokens.shape[3])
    )
    amounts = amounts.flatten(2).mT
    attention = amounts[..., CHANGE:].square() + 1e-6
    moving = tokens.flatten(2) @ (amounts.sqrt() - amounts.sqrt().mean(1, keepdim=True))
    return [
        functional.adaptive_avg_pool2d(tokens, _GRID).flatten(1),
        (tokens.flatten(2) @ (attention / attention.sum(1, keepdim=True))).flatten(1),
        signed_root(moving).flatten(1),
    ]


def _joined(stage: Stage, poolings: Sequence[Tensor]) -> Tensor:
    """The poolings side by side, each reduced to the same size."""
    return torch.cat([project(stage.parts[f"pooling{index}"], rows) for index, rows in enumerate(poolings)], dim=1)
