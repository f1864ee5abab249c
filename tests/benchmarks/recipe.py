"""`egoview analyze` on a folder, cold, beside the paper's recipe done plainly.

Run: python -m tests.benchmarks.recipe FOLDER [--stride N]

The recipe is Farneback flow on full-size frames, the learners as plain modules in a loop for as many steps as the
default takes, and every frame encoded. Its motion stream is counted at the grey stream's cost and its LSTMs not at all,
which favours it.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np
import torch

from egoview.clip import FLOW_SIZE
from egoview.learn.default import DefaultModel
from egoview.learn.networks import encoder_shapes, new_layers
from egoview.learn.paper import PaperModel
from egoview.learn.runs import Runs
from egoview.learn.training import seeded
from egoview.video import find_recordings
from tests.benchmarks.analysis import analyze
from tests.benchmarks.networks import SPLICE_STEPS, encode_plainly, timed, train_plainly
from tests.learn.plain import PlainEncoder

STREAMS = 2


def read_plainly(path, stride):
    """Small grey frames, and the seconds for the flow of one frame in `stride`."""
    small, before, flow_seconds = [], None, 0.0
    with av.open(str(path)) as container:
        container.streams.video[0].thread_type = "AUTO"
        for index, frame in enumerate(container.decode(video=0)):
            grey = frame.to_ndarray(format="gray")
            small.append(cv2.resize(grey, FLOW_SIZE, interpolation=cv2.INTER_AREA))
            if before is not None and index % stride == 0:
                began = time.perf_counter()
                cv2.resize(cv2.calcOpticalFlowFarneback(before, grey, None, 0.5, 3, 15, 3, 5, 1.2, 0), FLOW_SIZE)
                flow_seconds += time.perf_counter() - began
            before = grey
    return torch.from_numpy(np.stack(small))[:, None] / 127.5 - 1, flow_seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stride", type=int, default=1, help="time the flow of one frame in this many, and scale up")
    arguments = parser.parse_args()
    files = [file for files in find_recordings([arguments.folder]) for file in files]
    read, reading = timed(lambda: [read_plainly(file, arguments.stride) for file in files], "cpu")
    runs, flow = Runs.of([pictures for pictures, _ in read]), sum(seconds for _, seconds in read)
    ensemble = replace(PaperModel.ensemble, steps=DefaultModel.ensemble.steps)
    _, training = timed(lambda: train_plainly(ensemble, runs.rows, runs.blocks(SPLICE_STEPS), "cpu"), "cpu")
    shapes = encoder_shapes(runs.rows.shape[1:], ensemble.hidden, ensemble.code)
    weights = new_layers(shapes, ensemble.learners, seeded(0))
    modules = [PlainEncoder(weights, learner) for learner in range(ensemble.learners)]
    _, encoding = timed(lambda: encode_plainly(modules, runs.rows, "cpu"), "cpu")
    stages = {
        "decoding": reading - flow,
        "flow": flow * arguments.stride,
        "training": STREAMS * training,
        "encoding": STREAMS * encoding,
    }
    print(
        f"the plain recipe: {sum(stages.values()):.0f} s",
        *(f"{name} {s:.0f} s" for name, s in stages.items()),
        sep="; ",
    )
    with tempfile.TemporaryDirectory() as work:
        print(f"  {sum(stages.values()) / analyze([arguments.folder], Path(work)):.1f} times faster")


if __name__ == "__main__":
    main()
