"""Self-supervised embedding of footage, after Bhatnagar, Singh, Arora and Jawahar (IJCAI 2017).

An ensemble of small convolutional networks encodes single frames, and a temporal pyramid of LSTMs encodes windows of
those codes. `paper` is the method as published, and `default` our own. `inputs` says what the default's networks see.
`camera` and `scene` are two more views of each moment, which need no training.
"""

from pathlib import Path

from egoview.learn.default import DefaultModel
from egoview.learn.device import choose_device
from egoview.learn.model import MEASURES_VERSION, VERSION, Model
from egoview.learn.paper import PaperModel
from egoview.learn.pretrained import PretrainedModel, download_encoder, encoder_ready
from egoview.learn.training import Loss
from egoview.options import Options

__all__ = [
    "MEASURES_VERSION",
    "VERSION",
    "Loss",
    "Model",
    "choose_device",
    "download_encoder",
    "encoder_ready",
    "make_model",
]


def make_model(options: Options, device: str, encoder_folder: Path | None = None) -> Model:
    """An untrained model that runs on the device of that torch name. It never touches the network."""
    if options.method == "paper":
        return PaperModel(options, device)
    if options.encoder == "dinov2" and options.streams != "flow":
        return PretrainedModel(options, device, encoder_folder)
    return DefaultModel(options, device)
