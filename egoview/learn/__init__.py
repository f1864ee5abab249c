"""From small pictures and flow to an embedding: weak learners for single frames, then a pyramid of LSTMs."""

from pathlib import Path

from egoview.learn.default import DefaultModel
from egoview.learn.device import Device, choose_device
from egoview.learn.model import VERSION, Model
from egoview.learn.paper import PaperModel
from egoview.learn.training import Loss
from egoview.options import Options

__all__ = ["VERSION", "Device", "Loss", "Model", "choose_device", "make_model"]


def make_model(options: Options, device: str, encoder_folder: Path | None = None) -> Model:
    """An untrained model that runs on the device of that torch name. It never touches the network."""
    return PaperModel(options, device) if options.method == "paper" else DefaultModel(options, device)
