import zipfile
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np

from egoview.formats import FORMATS, LabelSet, VideoInfo, plan_import, write
from egoview.formats.reading import read_with_mentions
from egoview.labels import LabelClass, Segment, Track

READABLE = [name for name in FORMATS if name != "bins"]
SOURCES = ("manual", "imported", "accepted", "cluster", "suggested")


def footage(name="tea.mp4", frames=300, rate=30000 / 1001, edges=None, **more):
    edges = np.arange(frames + 1) / rate if edges is None else edges
    return VideoInfo(name, more.pop("files", (Path("/footage") / name,)), edges, (640, 360), **more)


def variable_footage(name="phone.mp4"):
    steps = np.random.default_rng(0).choice([1 / 120, 1 / 60, 0.0334, 0.21], 300)
    return footage(name, edges=np.concatenate([[0], steps.cumsum()]))


def segments_on(video, cuts, names=("take", "pour tea"), sources=("manual",), track="action"):
    spans = pairwise(video.edges[list(cuts)].tolist())
    return [
        Segment(video.name, start, end, name, source, track)
        for (start, end), name, source in zip(spans, cycle(names), cycle(sources))
    ]


def label_set(videos, segments, tracks=None):
    tracks = tracks or [Track("action", (LabelClass("take", "#aa0011", "1", "Pick up"),))]
    return LabelSet("kitchen", videos, tracks, segments)


def read_segments(path, frame_rate=None):
    return [segment for segment, _ in read_with_mentions(path, frame_rate)]


def export(format, folder, videos, segments, tracks=None):
    path = folder / f"kitchen{FORMATS[format].suffix}"
    write(format, label_set(videos, segments, tracks), path)
    return path


def content(path):
    """All the text in a file, a workbook's too."""
    if not zipfile.is_zipfile(path):
        return path.read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as book:
        return "".join(book.read(name).decode() for name in book.namelist())


def plan(path, videos=None, **options):
    return plan_import(path, videos or [footage()], default_track="action", **options)


def plan_text(folder, text, videos=None, name="labels.csv", **options):
    (folder / name).write_bytes(text.encode())
    return plan(folder / name, videos, **options)


def spans(result):
    return [(segment.start, segment.end, segment.label) for segment in result.segments]
