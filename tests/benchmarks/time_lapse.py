"""Analysis of the same pictures as a life log of a few hours, of a day, and as ordinary footage of as many moments.

Run: python -m tests.benchmarks.time_lapse
"""

import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from tests.benchmarks.analysis import analyze

PICTURES = 1500
SIZE = (1280, 960)


def write_life_log(folder, seconds_apart):
    folder.mkdir()
    scenes = np.random.default_rng(0).integers(0, 255, (PICTURES // 50, 24, 32, 3), np.uint8)
    for number in range(PICTURES):
        picture = cv2.resize(np.roll(scenes[number // 50], number, axis=1), SIZE, interpolation=cv2.INTER_CUBIC)
        time = datetime(2024, 3, 9) + timedelta(seconds=number * seconds_apart)
        Image.fromarray(picture).save(folder / f"{time:%Y%m%d_%H%M%S_%f}.jpg")
    return folder


if __name__ == "__main__":
    for seconds_apart in (0.2, 6, 60):
        with tempfile.TemporaryDirectory() as work:
            print(f"{PICTURES} pictures, {seconds_apart} s apart")
            analyze([write_life_log(Path(work, "log"), seconds_apart)], Path(work))
