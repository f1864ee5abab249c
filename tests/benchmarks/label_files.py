"""CPU seconds to export and to plan the import of 20,000 segments, beside Python's csv module on the same rows."""

import csv
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

from egoview.formats import FORMATS, LabelSet, VideoInfo, plan_import, write
from egoview.labels import Segment

SEGMENTS = 20_000
FRAMES_EACH = 54


def cpu_seconds(work, *args, **options):
    began = time.process_time()
    work(*args, **options)
    return f"{time.process_time() - began:8.2f}"


def write_bare(path, segments):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows((s.video, s.start, s.end, s.label) for s in segments)


def read_bare(path):
    with path.open(newline="") as file:
        return [Segment(video, float(start), float(end), label) for video, start, end, label in csv.reader(file)]


def main():
    video = VideoInfo("day.mp4", (Path("day.mp4"),), np.arange(SEGMENTS * FRAMES_EACH + 1) * 1001 / 30000, (1920, 1080))
    spans = pairwise(video.edges[::FRAMES_EACH].tolist())
    segments = [Segment(video.name, *span, f"action {number % 20}") for number, span in enumerate(spans)]
    labels = LabelSet("day", [video], [], segments)
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder) / "bare.csv"
        print(f"{'format':14}  export   import")
        print(f"{'bare csv':14}{cpu_seconds(write_bare, bare, segments)} {cpu_seconds(read_bare, bare)}")
        for name, entry in FORMATS.items():
            path = Path(folder) / f"{name}{entry.suffix}"
            export = cpu_seconds(write, name, labels, path)
            plan = "" if name == "bins" else cpu_seconds(plan_import, path, [video], default_track="action")
            print(f"{name:14}{export} {plan}")


if __name__ == "__main__":
    main()
