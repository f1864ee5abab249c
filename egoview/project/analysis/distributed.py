"""Spreading the encoding of parts over a Dask cluster that shares this machine's storage."""

import time
from collections.abc import Generator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from egoview.errors import EgoviewError
from egoview.options import Options
from egoview.progress import Tick, ignore_tick
from egoview.project.analysis.encoding import STAGE, Encoded, Job, encode_part

if TYPE_CHECKING:
    from distributed import Client

    from egoview.learn import Model

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.1
# Results wait in the workers' memory, so only a few parts are out at a time.
_PARTS_A_THREAD = 2


def connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise EgoviewError('A scheduler needs Dask. In egoview\'s folder, run: pip install ".[dask]"') from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise EgoviewError(f"Could not reach the Dask scheduler at {address}: {error}") from error


def encode_on(
    client: "Client", jobs: Sequence[Job], options: Options, weights: Path, encoder_folder: Path | None, tick: Tick
) -> Generator[Encoded]:
    waiting, done = list(reversed(jobs)), 0
    running: list[Any] = []
    while waiting or running:
        threads = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        while waiting and len(running) < _PARTS_A_THREAD * threads:
            running.append(client.submit(_encode, waiting.pop(), options, weights, encoder_folder, pure=False))
        tick(STAGE if threads else "Waiting for Dask workers", done, len(jobs))
        finished = [future for future in running if future.done()]
        for future in finished:
            running.remove(future)
            done += 1
            if future.status != "finished":
                cause = future.exception() if future.status == "error" else "the scheduler dropped the work"
                raise EgoviewError(f"The Dask cluster failed ({cause!s}). Analysing again goes on from here.")
            yield future.result()
        if not finished:
            time.sleep(_POLL_SECONDS)


def _encode(job: Job, options: Options, weights: Path, encoder_folder: Path | None) -> Encoded:
    return encode_part(
        job, _loaded(options, weights, encoder_folder, "auto" if job.hardware else "cpu"), {}, ignore_tick
    )


@lru_cache(maxsize=1)
def _loaded(options: Options, weights: Path, encoder_folder: Path | None, device: str) -> "Model":
    from egoview.learn import choose_device, make_model

    model = make_model(options, choose_device(device).name, encoder_folder)
    model.load(weights)
    return model
