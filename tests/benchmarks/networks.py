"""The batched weak learners beside the same networks as plain PyTorch modules in a loop.

Run: python -m tests.benchmarks.networks [--device cuda] [--steps N]

On a device other than the CPU, its codes and losses are also checked against the CPU's.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from egoview.clip import PICTURE_SIZE
from egoview.learn import choose_device, make_model
from egoview.learn.engine import Engine, one_thread
from egoview.learn.ensemble import Encoders
from egoview.learn.networks import encoder_shapes, new_layers
from egoview.learn.paper import PaperModel, Reconstruction, stream_input
from egoview.learn.runs import Runs
from egoview.learn.training import hold_out, optimise, seeded
from egoview.options import Options
from egoview.progress import ignore_tick
from egoview.video import Video, read_clips
from egoview.video.sample import write_sample
from tests.learn.plain import PlainEncoder

SPLICE_STEPS = 30
CLIP_STEPS = 150
GTEA_SECONDS = 540


def timed(work, device):
    """The result, and wall seconds."""
    began = time.perf_counter()
    result = work()
    if torch.device(device).type != "cpu":
        torch.accelerator.synchronize()
    return result, time.perf_counter() - began


def plain_decoder(ensemble):
    """The layers that `decode` runs."""
    return nn.Sequential(
        *(nn.Linear(ensemble.code, ensemble.hidden), nn.Tanh(), nn.Linear(ensemble.hidden, 18 * 9 * 16), nn.Tanh()),
        nn.Unflatten(1, (18, 9, 16)),
        *(nn.Conv2d(18, 32, 3, padding=1), nn.Tanh(), nn.PixelShuffle(2)),
        *(nn.Conv2d(8, 4, 3, padding=1), nn.Tanh(), nn.PixelShuffle(2)),
    )


def train_plainly(ensemble, pictures, splices, device):
    """The mean held-out loss, with the batched version's splices, batches, schedule and scale of first weights."""
    generator = seeded(0)
    training, held_out = hold_out(splices, generator)
    batches = ensemble.draw_batches(training, splices[training], generator)
    pictures = pictures.to(device).float()
    first = new_layers(encoder_shapes(pictures.shape[1:], ensemble.hidden, ensemble.code), ensemble.learners, generator)
    losses = []
    for learner in range(ensemble.learners):
        decoder = plain_decoder(ensemble)
        for weight in decoder.parameters():
            if weight.dim() > 1:
                nn.init.kaiming_uniform_(weight, nonlinearity="linear", generator=generator)
            else:
                nn.init.zeros_(weight)
        network = nn.Sequential(PlainEncoder(first, learner), decoder).to(device)

        def error(rows, network=network):
            return nn.functional.mse_loss(network(pictures[rows]), pictures[rows])

        optimizer = torch.optim.Adam(network.parameters(), ensemble.learning_rate)
        optimise(optimizer, lambda step, own=batches[:, :, learner]: error(own[step]), ensemble.steps, lambda _: None)
        with torch.no_grad():
            losses.append(error(held_out).item())
    return np.mean(losses)


@one_thread()
def train_batched(ensemble, pictures, splices, engine):
    weights, losses = ensemble.train(Reconstruction(pictures), splices, seeded(0), engine, lambda _: None)
    return weights, np.mean([loss.held_out for loss in losses])


@torch.no_grad()
def encode_plainly(encoders, pictures, device):
    batches = (batch.to(device).float() for batch in pictures.split(CLIP_STEPS))
    return torch.cat([torch.cat([encoder(batch) for encoder in encoders], dim=1).cpu() for batch in batches])


@one_thread()
def encode_batched(encoders, pictures):
    return torch.cat([encoders(batch) for batch in pictures.split(CLIP_STEPS)])


def compare(clips, steps, device):
    runs = Runs.of([stream_input(clip, "frame") for clip in clips])
    pictures, splices = runs.rows, runs.blocks(SPLICE_STEPS)
    ensemble, engine = replace(PaperModel.ensemble, steps=steps), Engine(device)
    print(f"{choose_device(device).label}, {torch.get_num_threads()} threads, {engine.dtype}")
    train_batched(replace(ensemble, steps=1), pictures, splices, engine)
    train_plainly(replace(ensemble, steps=1, learners=1), pictures, splices, device)
    (weights, loss), batched = timed(lambda: train_batched(ensemble, pictures, splices, engine), device)
    plain_loss, plain = timed(lambda: train_plainly(ensemble, pictures, splices, device), device)
    print(
        f"training {ensemble.learners} learners for {steps} steps: {batched:.1f} s, held-out loss {loss:.4f}; "
        f"plain {plain:.1f} s, loss {plain_loss:.4f}; {plain / batched:.1f}x"
    )
    encoders = Encoders(weights, engine)
    modules = [PlainEncoder(weights, learner).to(device) for learner in range(ensemble.learners)]
    encode_batched(encoders, pictures[:CLIP_STEPS])
    encode_plainly(modules, pictures[:CLIP_STEPS], device)
    codes, batched = timed(lambda: encode_batched(encoders, pictures), device)
    plain_codes, plain = timed(lambda: encode_plainly(modules, pictures, device), device)
    print(
        f"encoding: {len(codes) / batched:.0f} frames/s; plain {len(codes) / plain:.0f}; {plain / batched:.1f}x; "
        f"codes differ by at most {(codes - plain_codes).abs().max():.3f}"
    )
    torch.testing.assert_close(codes, plain_codes, atol=0.05, rtol=0)
    if device != "cpu":
        torch.testing.assert_close(codes, encode_batched(Encoders(weights, Engine("cpu")), pictures), atol=0.05, rtol=0)
        np.testing.assert_allclose(loss, train_batched(ensemble, pictures, splices, Engine("cpu"))[1], rtol=0.05)
        print("codes and held-out loss agree with the CPU's")


def time_default(clips, device):
    """The default method's whole work on footage as long as the seven GTEA videos."""
    footage = clips * round(GTEA_SECONDS / 60)
    model = make_model(Options(), device)
    _, frames = timed(lambda: model.fit_frames(footage, ignore_tick), device)
    codes, encoding = timed(lambda: [model.encode_frames(clip) for clip in footage], device)
    _, sequences = timed(lambda: model.fit_sequences([np.concatenate(codes)], ignore_tick), device)
    print(f"default method on 9 min: learners {frames:.1f} s, encoding {encoding:.1f} s, pyramid {sequences:.1f} s")
    if torch.device(device).type == "cuda":
        print(f"most GPU memory: {torch.cuda.max_memory_allocated(device) / 1e9:.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--steps", type=int, default=40)
    arguments = parser.parse_args()
    device = choose_device(arguments.device).name
    with tempfile.TemporaryDirectory() as folder:
        (path,) = write_sample(Path(folder), videos=1, seconds=60, size=PICTURE_SIZE)
        with Video(path) as video:
            clips = list(read_clips(video))
    compare(clips, arguments.steps, device)
    time_default(clips, device)


if __name__ == "__main__":
    main()
