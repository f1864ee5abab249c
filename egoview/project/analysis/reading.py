"""Decoding parts of the footage into clips, and choosing the sample to train on."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby

import numpy as np

from egoview.clip import STEPS_PER_MOMENT, Clip
from egoview.numerics import stratified
from egoview.project.analysis.parts import Part, joined
from egoview.video import Video, read_clips


def choose_sample(parts: Sequence[Part], window: int, budget: int, seed: int) -> list[Part]:
    """Windows of up to `window` moments, spread evenly over the parts, and about `budget` moments in all."""
    windows = [piece for part in parts for piece in part.cut(window)]
    wanted = max(1, round(len(windows) * budget / sum(map(len, windows))))
    return [windows[index] for index in stratified(len(windows), wanted, seed)]


def read_windows(
    video: Video, windows: Sequence[Part], size: tuple[int, int], held: Mapping[Part, Clip], hardware: bool
) -> Generator[Clip]:
    """A clip for each window. Those in `held` are not decoded again, and neighbours are decoded in one pass."""
    for is_held, group in groupby(windows, key=held.__contains__):
        waiting = list(group)
        if is_held:
            yield from map(held.__getitem__, waiting)
            continue
        for run in joined(waiting):
            # Decode the moment before the run too, since the first step's flow needs the picture before it.
            lengths = [int(run.continues), *(len(w) for w in waiting if run.first <= w.first < run.stop)]
            with closing(read_clips(video, run.first - run.continues, run.stop, size, hardware)) as clips:
                pieces = _regrouped(clips, [length for length in lengths if length])
                if run.continues:
                    next(pieces)
                yield from pieces


def _regrouped(clips: Iterator[Clip], moments: Iterable[int]) -> Iterator[Clip]:
    waiting: list[Clip] = []
    for length in moments:
        steps = length * STEPS_PER_MOMENT
        while sum(map(len, waiting)) < steps:
            waiting.append(next(clips))
        last = waiting[-1]
        used = len(last) - (sum(map(len, waiting)) - steps)
        taken = [*waiting[:-1], replace(last, pictures=last.pictures[:used], flow=last.flow[:used])]
        own = range(taken[0].first_step, taken[0].first_step + steps)
        yield replace(
            taken[0],
            pictures=np.concatenate([clip.pictures for clip in taken]),
            flow=np.concatenate([clip.flow for clip in taken]),
            damaged=tuple(step for clip in taken for step in clip.damaged if step in own),
        )
        rest = Clip(last.first_step + used, last.pictures[used:], last.flow[used:], last.content, last.damaged)
        waiting = [rest] if len(rest) else []
