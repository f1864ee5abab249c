import csv

import numpy as np

from egoview.video import Video, fingerprint
from egoview.video.sample import write_sample


def test_the_sample_is_labelled_throughout_and_its_actions_recur_and_look_alike(tmp_path):
    (path,) = write_sample(tmp_path, videos=1, seconds=45, size=(64, 36))
    with path.with_suffix(".csv").open(newline="") as file:
        rows = [(float(row["start"]), float(row["end"]), row["label"]) for row in csv.DictReader(file)]
    starts, ends, labels = map(np.array, zip(*rows, strict=True))
    with Video(path) as video:
        assert [*starts, video.duration] == [0, *ends]
        looks = np.array([video.frame(video.index_at(time)).ravel() for time in (starts + ends) / 2], float)
    assert len(set(labels)) == 5
    distances = np.abs(looks[:, None] - looks).mean(axis=2) + np.diag(np.full(len(rows), np.inf))
    assert labels[distances.argmin(axis=1)].tolist() == labels.tolist()


def test_the_seed_decides_the_sample(tmp_path):
    def draw(folder, seed):
        return [fingerprint(path) for path in write_sample(tmp_path / folder, 2, 1, seed, (64, 36))]

    first = draw("a", 0)
    assert draw("b", 0) == first
    assert len({*first, *draw("c", 1)}) == 4
