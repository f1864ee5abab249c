"""Planning the sample's actions and writing its files."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from egoview.files import replacing
from egoview.video.encoding import write_pictures
from egoview.video.pixels import Image, Size
from egoview.video.sample.actions import ACTIONS
from egoview.video.sample.scene import Scene, Turn

_RATE = 15
_TURN_SECONDS = (2.5, 5.0)
_SHORTEST_LAST_TURN_SECONDS = 1


def write_sample(
    folder: Path, videos: int = 3, seconds: float = 40, seed: int = 0, size: Size = (640, 360)
) -> list[Path]:
    """Draw videos of recurring actions at differing tables, each with its true labels in a CSV file beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"synthetic-{number + 1}.mp4" for number in range(videos)]
    for number, path in enumerate(paths):
        random = np.random.default_rng([seed, number])
        turns = _plan(max(1, round(seconds * _RATE)), random)
        write_labels(path, ((turn.start, turn.end, ACTIONS[turn.action].name) for turn in turns))
        write_pictures(path, _film(Scene(size, seed + number, random), turns), size, _RATE)
    return paths


def write_labels(video: Path, rows: Iterable[tuple[float, float, str]]) -> None:
    """Write (start, end, label) rows beside a video."""
    with replacing(video.with_suffix(".csv")) as scratch, scratch.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("start", "end", "label"), *rows])


def _plan(frames: int, random: np.random.Generator) -> list[Turn]:
    """Rounds of all the actions in shuffled order, none twice running."""
    turns: list[Turn] = []
    start = 0
    while start < frames:
        for action in random.permutation(len(ACTIONS)).tolist():
            if start < frames and not (turns and turns[-1].action == action):
                end = start + round(random.uniform(*_TURN_SECONDS) * _RATE)
                end = frames if end > frames - _SHORTEST_LAST_TURN_SECONDS * _RATE else end
                turns.append(Turn(action, start / _RATE, end / _RATE, pace=random.uniform(0.85, 1.15)))
                start = end
    return turns


def _film(scene: Scene, turns: list[Turn]) -> Iterator[Image]:
    for previous, turn in zip([turns[0], *turns], turns, strict=False):
        for frame in range(round(turn.start * _RATE), round(turn.end * _RATE)):
            yield scene.draw(frame / _RATE, turn, previous)
