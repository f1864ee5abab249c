"""Provisional clusters from a bounded sample of keyframes, to show while the analysis runs."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from egoview.clip import MOMENT_RATE
from egoview.cluster import fit_clusters, fit_map
from egoview.errors import VideoError
from egoview.labels.lanes import new_id
from egoview.options import Options
from egoview.progress import Tick
from egoview.project.analysis.cache import Codes
from egoview.project.analysis.moments import Moments
from egoview.project.analysis.parts import stretches_of
from egoview.project.analysis.result import Analysis
from egoview.project.snapshot import VideoEntry
from egoview.video import FrameTable, Video, encode_thumbnail, read_keyframes

KEYFRAMES = 240
STAGE = "Taking a first look"
_CELL = 8
_COMPONENTS = 24


def first_look(videos: Sequence[VideoEntry], tables: Mapping[str, FrameTable], report: Tick) -> Analysis | None:
    """Each keyframe stands for the time around it. None if there are too few to cluster."""

    def tick(_: str, done: float, total: float) -> None:
        report(STAGE, done, total)

    spacing = max(1.0, sum(video.duration for video in videos) / KEYFRAMES)
    seen, numbers, edges, pictures, jpegs = [], [], [], [], []
    for video in videos:
        try:
            with Video(video.files, tables[video.name]) as footage:
                keys = read_keyframes(
                    footage, np.arange(min(spacing, video.duration) / 2, video.duration, spacing), tick=tick
                )
        except VideoError:
            continue  # The analysis proper reports it.
        number = (keys.times * MOMENT_RATE).astype(int)
        kept = np.zeros(len(number), bool)
        for stretch in stretches_of(video):
            kept |= (number >= stretch.first) & (number < stretch.stop)
        if kept.any():
            times, table = keys.times[kept], tables[video.name]
            middles = table.edges[table.indices_at((times[1:] + times[:-1]) / 2)]
            seen.append(video)
            numbers.append(number[kept])
            edges.append(np.concatenate([[0], middles, [video.duration]]))
            pictures.append(keys.pictures[kept])
            jpegs += [encode_thumbnail(picture, keys.content) for picture in pictures[-1]]
    if len(jpegs) < 2:
        return None
    moments = Moments.of(seen, numbers, np.concatenate([e[:-1] for e in edges]), np.concatenate([e[1:] for e in edges]))
    embedding = _embedding(np.concatenate(pictures))
    clusters = fit_clusters(embedding, np.arange(len(moments) + 1), Options(), tick)
    positions, visible = fit_map(clusters, 0, tick), np.ones(len(moments), bool)
    return Analysis(
        new_id(), Options(), moments, embedding, clusters, positions, visible, jpegs.__getitem__, provisional=True
    )


def _embedding(pictures: NDArray[np.uint8]) -> Codes:
    """The main components of coarse colour grids, half whitened."""
    count, height, width, _ = pictures.shape
    grids = pictures.reshape(count, height // _CELL, _CELL, width // _CELL, _CELL, 3).mean((2, 4)).reshape(count, -1)
    directions, strengths, _ = np.linalg.svd(grids - grids.mean(0), full_matrices=False)
    codes = (directions * np.sqrt(strengths))[:, :_COMPONENTS]
    return np.asarray(codes / (codes.std() + 1e-6), np.float16)
