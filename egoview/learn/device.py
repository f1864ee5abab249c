"""Choosing where the networks run."""

import shutil
from dataclasses import dataclass

import torch

from egoview.errors import InputError


@dataclass(frozen=True)
class Device:
    name: str
    """For torch, such as cuda:0."""
    label: str
    """For people, such as the GPU's model."""
    advice: str = ""
    """Why an NVIDIA GPU that is present goes unused, and how to mend that."""


def choose_device(name: str = "auto") -> Device:
    """The device called `name`: auto, cpu, cuda, cuda:N or mps. Auto is CUDA where it works, and else the CPU."""
    if name == "cpu":
        return Device("cpu", "CPU")
    if name == "mps":
        if not torch.backends.mps.is_available():
            raise InputError("The device mps is not available: it needs a Mac with an Apple GPU.")
        return Device("mps", "Apple GPU")
    if name == "auto":
        fault = _cuda_fault("cuda")
        return Device("cpu", "CPU", fault if shutil.which("nvidia-smi") else "") if fault else _cuda_device("cuda")
    kind, colon, index = name.partition(":")
    if kind != "cuda" or (colon and not index.isdecimal()):
        raise InputError(f"The device must be auto, cpu, cuda or mps, not {name!r}.")
    if fault := _cuda_fault(name):
        reason = fault if shutil.which("nvidia-smi") else "No NVIDIA GPU was found."
        raise InputError(f"The device {name} is not available. {reason}")
    return _cuda_device(name)


def _cuda_device(name: str) -> Device:
    return Device(name, torch.cuda.get_device_name(name))


def _cuda_fault(name: str) -> str:
    """What keeps torch from computing on that GPU; empty if nothing does."""
    reinstall = "Install the build that pytorch.org/get-started names for your GPU."
    if not torch.cuda.is_available():
        if torch.version.cuda is None:
            return f"The NVIDIA GPU is unused because this build of PyTorch has no CUDA. {reinstall}"
        return (
            "The NVIDIA GPU is unused because PyTorch cannot reach it. Update the NVIDIA driver to one that "
            f"supports CUDA {torch.version.cuda}, and check that CUDA_VISIBLE_DEVICES does not hide the GPU."
        )
    try:
        torch.ones(1, device=name).sum().item()
    except RuntimeError as error:
        return f"The NVIDIA GPU is unused because PyTorch cannot run on it ({str(error).splitlines()[0]}). {reinstall}"
    return ""
