"""Where the networks run, in which precision, and what happens when a GPU's memory runs out."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import torch

from egoview.errors import InputError

T = TypeVar("T")
_MOST_SHRINK = 16


@dataclass(frozen=True)
class Device:
    name: str
    """As torch knows it."""
    label: str
    """As the user knows it."""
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
    if not torch.backends.cuda.is_built():
        return f"The NVIDIA GPU is unused because this build of PyTorch has no CUDA. {reinstall}"
    if not torch.cuda.is_available():
        return (
            "The NVIDIA GPU is unused because PyTorch cannot reach it. Update the NVIDIA driver to one that "
            f"supports CUDA {torch.version.cuda}, and check that CUDA_VISIBLE_DEVICES does not hide the GPU."
        )
    try:
        torch.ones(1, device=name).sum().item()
    except RuntimeError as error:
        return f"The NVIDIA GPU is unused because PyTorch cannot run on it ({str(error).splitlines()[0]}). {reinstall}"
    return ""


class Engine:
    """Runs work on one device, and retreats to smaller batches, then to the CPU, when its memory runs out."""

    def __init__(self, device: str) -> None:
        self.device = torch.device(device)
        self.notes: list[str] = []
        self._shrink = 1

    @property
    def dtype(self) -> torch.dtype:
        """bfloat16 where the hardware computes in it; emulated, it is slower than float32."""
        if self.device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = self.device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        return torch.bfloat16 if native else torch.float32

    def batch(self, cpu: int, gpu: int) -> int:
        """How much to take at once: a CPU wants what fits its cache, and a GPU wants few launches."""
        return cpu if self.device.type == "cpu" else max(1, gpu // self._shrink)

    def run(self, work: Callable[[], T]) -> T:
        """The result of `work`, which must read `device` and `batch` anew each time that it is called."""
        while True:
            try:
                return work()
            except torch.OutOfMemoryError:
                if self.device.type == "cpu":
                    raise
            self._retreat()

    def _retreat(self) -> None:
        torch.cuda.empty_cache()
        if self._shrink < _MOST_SHRINK:
            self._shrink *= 4
            note = "The GPU ran out of memory, so the analysis went on with smaller batches."
        else:
            self.device = torch.device("cpu")
            note = "The GPU ran out of memory even with small batches, so the analysis went on with the CPU."
        self.notes[:] = [note]
