"""Folders of short videos, no two of the same content."""

import itertools

import numpy as np

from tests.video.numbered import write_numbered

_seeds = itertools.count()


def film(path):
    """One second of a picture of its own."""
    picture = np.random.default_rng(next(_seeds)).integers(0, 255, (36, 64, 3), np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_numbered(path, 30, size=(64, 36), draw=lambda number, size: picture)
    return path


def make_study(folder):
    for name in ("P01/a.mp4", "P01/b.mp4", "P02/c.mp4", "P02/d.mp4"):
        film(folder / name)
    return folder
