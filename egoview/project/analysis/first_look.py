"""Provisional clusters from a bounded sample of keyframes, to show while the analysis runs."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from egoview.clip import MOMENT_RATE
from egoview.cluster import fit_clusters, fit_map
from egoview.errors import VideoError
from egoview.frames import TIME_TOLERANCE
from egoview.labels.lanes import new_id
from egoview.labels.sampling import nearest
from egoview.numerics import principal_axes
from egoview.options import ACTION, Options
from egoview.progress import Tick
from egoview.project.analysis.cache import Codes
from egoview.project.analysis.damage import excluding
from egoview.project.analysis.moments import Mask, Moments
from egoview.project.analysis.parts import moments_of, stretches_of
from egoview.project.analysis.result import Analysis
from egoview.project.footage.time_lapse import pace_of
from egoview.project.snapshot import VideoEntry
from egoview.video import FrameTable, Keyframes, Video, encode_thumbnail, read_keyframes

KEYFRAMES = 240
STAGE = "Taking a first look"
_CELL = 8
_COMPONENTS = 24


def first_look(
    videos: Sequence[VideoEntry], tables: Mapping[str, FrameTable], hardware: bool, report: Tick
) -> Analysis | None:
    """Each keyframe stands for the time around it. None if there are too few to cluster."""

    def tick(_: str, done: float, total: float) -> None:
        report(STAGE, done, total)

    spacing = max(1.0, sum(map(moments_of, videos)) / MOMENT_RATE / KEYFRAMES)
    seen, numbers, spans, pictures, jpegs = [], [], [], [], []
    for video in videos:
        pace = pace_of(video)
        length = float(pace.paced(video.duration))
        try:
            with Video(video.files, tables[video.name]) as footage:
                times = pace.real(np.arange(min(spacing, length) / 2, length, spacing))
                keys = read_keyframes(footage, times, tick=tick, hardware=hardware)
        except VideoError:
            continue  # The analysis proper reports it.
        kept, own = _shares(video, tables[video.name], keys)
        if kept.any():
            seen.append(video)
            numbers.append(_moments_at(video, keys.times[kept]))
            spans.append(own)
            pictures.append(keys.pictures[kept])
            jpegs += [encode_thumbnail(picture, keys.content) for picture in pictures[-1]]
    if len(jpegs) < 2:
        return None
    moments = Moments.of(seen, numbers, *np.concatenate(spans, axis=1))
    embedding = _embedding(np.concatenate(pictures))
    clusters = fit_clusters(embedding, np.arange(len(moments) + 1), Options(), tick)
    positions, visible = fit_map(clusters, 0, tick), np.ones(len(moments), bool)
    return Analysis(
        new_id(),
        Options(),
        moments,
        {ACTION: embedding},
        clusters,
        positions,
        visible,
        jpegs.__getitem__,
        provisional=True,
    )


def _moments_at(video: VideoEntry, times: NDArray[np.float64]) -> NDArray[np.int64]:
    return ((pace_of(video).paced(times) + TIME_TOLERANCE) * MOMENT_RATE).astype(np.int64)


def _shares(video: VideoEntry, table: FrameTable, keys: Keyframes) -> tuple[Mask, NDArray[np.float64]]:
    """Which keyframes lie in kept time, and (2, kept): the start and end of the time that each stands for."""
    # Damage may reach from a broken keyframe to the sound ones on either side.
    after = np.searchsorted(keys.times, keys.damaged)
    pace = pace_of(video)
    ends = pace.real(pace.paced(keys.times) + 1 / MOMENT_RATE)
    doubtful = zip(np.append(0, ends)[after], np.append(keys.times, video.duration)[after], strict=True)
    number = _moments_at(video, keys.times)
    kept, spans = np.zeros(len(number), bool), [np.zeros((2, 0))]
    for stretch in stretches_of(excluding(video, doubtful)):
        inside = (number >= stretch.first) & (number < stretch.stop)
        if inside.any():
            kept |= inside
            times = keys.times[inside]
            middles = table.edges[table.indices_at((times[1:] + times[:-1]) / 2)]
            start, end = nearest(table.edges, pace.real(np.array([stretch.first, stretch.stop]) / MOMENT_RATE))
            spans.append(np.stack([np.append(start, middles), np.append(middles, end)]))
    return kept, np.concatenate(spans, axis=1)


def _embedding(pictures: NDArray[np.uint8]) -> Codes:
    """PCA of coarse colour grids. Each component is divided by the root of its singular value, to half whiten it."""
    count, height, width, _ = pictures.shape
    grids = pictures.reshape(count, height // _CELL, _CELL, width // _CELL, _CELL, 3).mean((2, 4)).reshape(count, -1)
    scores = (grids - grids.mean(0)) @ principal_axes(grids, _COMPONENTS)[1]
    codes = scores / np.sqrt(np.linalg.norm(scores, axis=0) + 1e-12)
    return np.asarray(codes / (codes.std() + 1e-6), np.float16)
