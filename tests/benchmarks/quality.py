"""How well clusters follow true labels: the default method beside the others, and without each of its parts.

Run: python -m tests.benchmarks.quality FOLDER [--seeds N] [--rows NAME ...] [--log-hours H]

FOLDER holds a folder for each set, of videos with a NAME.csv beside each. Rows share every stage that they can.
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from egoview import Project
from egoview.clip import MOMENT_RATE, PICTURE_SIZE, STEP_RATE, STEPS_PER_MOMENT, Clip, content_area
from egoview.cluster import fit_clusters
from egoview.evaluation import score_clusters, score_equal_split, truth_steps
from egoview.formats import read_truth
from egoview.labels import Segment
from egoview.learn import encoder_ready
from egoview.learn.default import DefaultModel
from egoview.learn.paper import PaperModel
from egoview.learn.pretrained import PretrainedModel
from egoview.options import Options
from egoview.progress import ignore_tick
from egoview.project.analysis.encoding import window_of
from egoview.project.analysis.parts import Part
from egoview.project.analysis.reading import choose_sample
from egoview.video import Video, find_recordings, read_clips
from tests.benchmarks.footage import write_log


class Untrained(DefaultModel):
    ensemble = replace(DefaultModel.ensemble, steps=1, learning_rate=0)


class WithoutPyramid(DefaultModel):
    pyramid = ()


class OneLarge(DefaultModel):
    """One learner that sees every splice, with the ensemble's code width and about its multiplications a step."""

    ensemble = replace(
        DefaultModel.ensemble, learners=1, share=1, filters=(48, 104), hidden=320, code=640, learning_rate=5e-4
    )


class Remembering(PretrainedModel):
    """DINOv2's features do not depend on the seed, so they are worked out once for each clip."""

    def __init__(self, options, device, features):
        super().__init__(options, device, None)
        self.features = features

    def _describe(self, clip, views, moments):
        if id(clip) not in self.features:
            every = moments.new_tensor(range(len(clip) // STEPS_PER_MOMENT))
            self.features[id(clip)] = super()._describe(clip, views, every)
        return [pooling[moments] for pooling in self.features[id(clip)]]


class LabelledSet:
    def __init__(self, folder, device):
        self.device = device
        self.files = {files[0].name: files for files in find_recordings([folder])}
        self.truth = truth_steps(read_truth(folder, self.files))
        self.clips, self.codes = cache(self._clips), cache(self._codes)
        self.features = {}

    def _clips(self, size):
        """For each video, clips of the length that the models sample."""
        steps = round(DefaultModel.clip_seconds * STEP_RATE)
        videos = {}
        for name, files in self.files.items():
            with Video(files) as video:
                parts = list(read_clips(video, size=size))
            pictures, flow = (
                np.concatenate([getattr(part, field) for part in parts]) for field in ("pictures", "flow")
            )
            starts = range(0, len(pictures), steps)
            videos[name] = [
                Clip(at, pictures[at : at + steps], flow[at : at + steps], parts[0].content) for at in starts
            ]
        return videos

    def _codes(self, kind, options):
        """Each video's frame codes."""
        model = kind(options, self.device, self.features) if kind is Remembering else kind(options, self.device)
        videos = self.clips(model.picture_size)
        window = window_of(model)
        whole = [Part(name, 0, sum(map(len, own)) // STEPS_PER_MOMENT) for name, own in videos.items()]
        sample = choose_sample(whole, window, round(model.sample_seconds * MOMENT_RATE), options.seed)
        model.fit_frames([videos[part.owner][part.first // window] for part in sample], ignore_tick)
        return {name: np.concatenate([model.encode_frames(clip) for clip in own]) for name, own in videos.items()}

    def score_codes(self, codes, kind, options):
        model = kind(options, self.device)
        model.fit_sequences(list(codes.values()), ignore_tick)
        return self.score({name: model.embed([own], ignore_tick) for name, own in codes.items()}, options)

    def score(self, embeddings, options):
        def clusters(count, videos):
            embedding = np.concatenate([embeddings[name] for name in videos])
            bounds = np.cumsum([0, *(len(embeddings[name]) for name in videos)])
            labels = fit_clusters(embedding, bounds, options, ignore_tick).labels(count)
            for name, own in zip(videos, np.split(labels, bounds[1:-1]), strict=True):
                for start, stop in pairwise([0, *np.flatnonzero(np.diff(own)) + 1, len(own)]):
                    yield Segment(name, start / MOMENT_RATE, stop / MOMENT_RATE, str(own[start]))

        return score_clusters(self.truth, clusters)


def method(frames, sequences, labelled, seed, **choices):
    options = Options(seed=seed, **choices)
    return labelled.score_codes(labelled.codes(frames, options), sequences, options)


def one_stream(stream, labelled, seed):
    """The streams' learners train apart, so one stream alone has the columns that it has beside the other."""
    both = labelled.codes(DefaultModel, Options(seed=seed))
    codes = {name: np.split(own, 2, axis=1)[("frame", "flow").index(stream)] for name, own in both.items()}
    return labelled.score_codes(codes, DefaultModel, Options(seed=seed, streams=stream))


def plain_pixels(labelled, seed):
    """Grey pictures of 32x18, averaged over each splice and clustered as the paper's codes are."""
    steps, embeddings = round(Options().splice_seconds * STEP_RATE), {}
    for name, clips in labelled.clips(PICTURE_SIZE).items():
        area = content_area(clips[0].pictures, clips[0].content)
        small = [
            cv2.resize(step[area], (32, 18), interpolation=cv2.INTER_AREA) for clip in clips for step in clip.pictures
        ]
        grey = np.mean(small, axis=3).reshape(len(small), -1) / 255
        means = np.array([grey[start : start + steps].mean(axis=0) for start in range(0, len(grey), steps)])
        embeddings[name] = means[np.arange(0, len(grey), STEPS_PER_MOMENT) // steps].astype(np.float16)
    return labelled.score(embeddings, Options(method="paper", seed=seed))


ROWS = {
    "default": partial(method, DefaultModel, DefaultModel),
    "pretrained": partial(method, Remembering, DefaultModel),
    "paper": partial(method, PaperModel, PaperModel, method="paper"),
    "plain pixels": plain_pixels,
    "equal split": lambda labelled, seed: score_equal_split(labelled.truth),
    "ensemble untrained": partial(method, Untrained, DefaultModel),
    "no pyramid": partial(method, DefaultModel, WithoutPyramid),
    "no appearance": partial(one_stream, "flow"),
    "no motion": partial(one_stream, "frame"),
    "one large learner": partial(method, OneLarge, DefaultModel),
}


def print_table(folder, rows, seeds, device):
    sets = sorted(path for path in folder.iterdir() if path.is_dir())
    table = np.zeros((len(rows), len(sets), seeds, 3))
    for column, path in enumerate(sets):
        labelled = LabelledSet(path, device)
        for row, name in enumerate(rows):
            for seed in range(seeds):
                scores = ROWS[name](labelled, seed)
                table[row, column, seed] = scores.per_video, scores.joint, scores.nmi
                print(path.name, name, seed, table[row, column, seed].round(3), file=sys.stderr, flush=True)
    print(f"Per-video accuracy / joint accuracy / NMI, as the mean of {seeds} seeds\n")
    print("| |", " | ".join(path.name for path in sets), "| mean NMI |")
    print("|---" * (len(sets) + 2) + "|")
    for name, means in zip(rows, table.mean(axis=2), strict=True):
        cells = (" / ".join(f"{score:.3f}" for score in scores) for scores in means)
        print(f"| {name} |", " | ".join(cells), f"| {means[:, 2].mean():.3f} |")


def print_log(hours, device):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_log(folder / "log.mp4", hours * 3600)
        with Project.create(folder / "log.egoview") as project:
            project.add_videos([folder / "log.mp4"])
            project.analyze(actions="long", device=device)
            truth = truth_steps(read_truth(folder, project.videos))
            scores = score_clusters(truth, lambda count, videos: project.clusters(count))
    print(
        f"\nA generated log of {hours:g} h, with --actions long: accuracy {scores.joint:.3f}, NMI {scores.nmi:.3f},",
        f"F1@50 {scores.labels.f1_50:.3f}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=list(ROWS))
    parser.add_argument("--log-hours", type=float, default=2, help="0 leaves the generated log out")
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    if "pretrained" in arguments.rows and not encoder_ready():
        parser.error("The pretrained row needs DINOv2: call egoview.learn.download_encoder(), or name other --rows.")
    if arguments.rows:
        print_table(arguments.folder, arguments.rows, arguments.seeds, arguments.device)
    if arguments.log_hours:
        print_log(arguments.log_hours, arguments.device)


if __name__ == "__main__":
    main()
