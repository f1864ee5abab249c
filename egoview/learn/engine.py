"""Runs the networks' work: in which precision, on how many threads, and what to do when a GPU's memory runs out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch

from egoview.progress import Report, ignore_tick, share
from egoview.threads import side_by_side

T = TypeVar("T")
_MOST_SHRINK = 16
"""The factor by which batches may shrink before the work moves to the CPU."""
_OUT_OF_MEMORY = ("out of memory", "ALLOC_FAILED")
_MOST_THREADS = 4


@contextmanager
def one_thread() -> Iterator[None]:
    """Keeps each of torch's operators to the calling thread.

    torch's own threads busy-wait after every small operator, which is slow while a decoder shares the cores.
    Their sums also depend on the number of threads, so results would not repeat.
    """
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class Engine:
    def __init__(self, device: str) -> None:
        self.device = torch.device(device)
        self.notes: list[str] = []
        self._threads = min(torch.get_num_threads(), _MOST_THREADS)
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
        """The batch size: a CPU wants what fits its cache, and a GPU wants few launches."""
        return cpu if self.device.type == "cpu" else max(1, gpu // self._shrink)

    def run(self, work: Callable[[], T]) -> T:
        """The result of `work`, which is begun again with smaller batches, then on the CPU, if memory runs out."""
        while True:
            try:
                return work()
            except RuntimeError as error:
                # cuDNN, cuBLAS and MPS report it as a plain RuntimeError.
                if self.device.type == "cpu" or not any(sign in str(error) for sign in _OUT_OF_MEMORY):
                    raise
            self._reduce_memory()

    def side_by_side(self, jobs: Sequence[Callable[[Report], T]], report: Report = ignore_tick) -> list[T]:
        """The jobs' results. On a CPU each has a thread, but `report` is only ever called from the caller's."""
        if self.device.type != "cpu" or min(self._threads, len(jobs)) < 2:
            return [job(share(report, index, len(jobs))) for index, job in enumerate(jobs)]

        def start() -> None:
            # torch sets a thread up at its first call, and resets the count then. So make a call before setting it.
            torch.get_num_threads()
            torch.set_num_threads(1)

        with one_thread():
            return list(side_by_side(jobs, self._threads, report, initializer=start))

    def _reduce_memory(self) -> None:
        torch.cuda.empty_cache()
        if self._shrink < _MOST_SHRINK:
            self._shrink *= 4
            note = "The GPU ran out of memory, so the analysis went on with smaller batches."
        else:
            self.device = torch.device("cpu")
            note = "The GPU ran out of memory even with small batches, so the analysis went on with the CPU."
        self.notes[:] = [note]
