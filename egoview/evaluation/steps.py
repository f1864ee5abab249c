"""Segments as a label per time step, the form in which they are scored."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.errors import InputError
from egoview.labels import Segment
from egoview.labels.sampling import covering
from egoview.labels.selecting import by_video

RATE = 15
"""Steps per second."""
UNLABELLED = ""

Labels = NDArray[Any]
"""(steps,) of str objects, with UNLABELLED where there is no label."""
Steps = Mapping[str, Labels]
"""Each video's labels, by its name."""


def labels_at(segments: Sequence[Segment], times: NDArray[np.float64]) -> Labels:
    """One video's label at each of the ascending `times`. Where segments overlap, the later in the list wins."""
    names = np.array([*(str(segment.label) for segment in segments), UNLABELLED], dtype=object)
    return names[covering([s.start for s in segments], [s.end for s in segments], times)]


def truth_steps(segments: Iterable[Segment]) -> dict[str, Labels]:
    """The label at the middle of each step, up to the end of each video's last segment."""
    truth = {
        video: labels_at(own, _middles(round(max(segment.end for segment in own) * RATE)))
        for video, own in by_video(s for s in segments if not s.is_point).items()
    }
    truth = {video: labels for video, labels in truth.items() if (labels != UNLABELLED).any()}
    if not truth:
        raise InputError("There are no true labels to score against.")
    return truth


def guess_steps(segments: Iterable[Segment], truth: Steps) -> dict[str, Labels]:
    """`segments` on the same videos and steps as `truth`."""
    groups = by_video(segments)
    return {video: labels_at(groups.get(video, ()), _middles(len(true))) for video, true in truth.items()}


def segments_of(steps: Steps) -> list[Segment]:
    return [
        Segment(video, first / RATE, stop / RATE, label)
        for video, labels in steps.items()
        for first, stop, label in runs(labels)
        if label != UNLABELLED
    ]


def classes_in(steps: Steps) -> list[str]:
    return sorted({label for labels in steps.values() for label in labels.tolist()} - {UNLABELLED})


def paired(truth: Steps, guess: Steps) -> tuple[Labels, Labels]:
    """True and guessed labels of all the steps that have a true label."""
    true, guessed = (np.concatenate([steps[video] for video in truth]) for steps in (truth, guess))
    known = true != UNLABELLED
    return true[known], guessed[known]


def runs(labels: Labels) -> list[tuple[int, int, str]]:
    """Each stretch of one label: its first step, the step after its last, and the label."""
    if not len(labels):
        return []
    starts = [0, *(np.flatnonzero(labels[1:] != labels[:-1]) + 1).tolist()]
    return list(zip(starts, [*starts[1:], len(labels)], labels[starts].tolist(), strict=True))


def _middles(count: int) -> NDArray[np.float64]:
    return (np.arange(count, dtype=np.float64) + 0.5) / RATE
