"""The API's and the command line's everyday calls on a small and a large project, beside a bare SQLite commit.

Run: python -m tests.benchmarks.editing [--hours N] [--work DIR]
"""

import argparse
import shutil
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from itertools import count
from pathlib import Path

from egoview import Project
from tests.benchmarks.analysis import EGOVIEW, run
from tests.benchmarks.projects import long_project

REPEATS = 5


def milliseconds(work):
    waits = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        work()
        waits.append(1000 * (time.perf_counter() - began))
    return statistics.median(waits)


def bare_commit(folder):
    with closing(sqlite3.connect(folder / "bare.sqlite", isolation_level=None)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS rows (value)")
        return milliseconds(lambda: database.execute("INSERT INTO rows VALUES (1)"))


def measure(path, scratch):
    times = {"bare SQLite commit": bare_commit(scratch), "open": milliseconds(lambda: Project.open(path).close())}
    out, turn = scratch / "labels.csv", count(1)
    with Project.open(path) as project:
        video = project.videos[0]
        calls = {
            "set_label": lambda: project.set_label(video, (start := next(turn)), start + 2, "drawn"),
            "undo": project.undo,
            "labels": project.labels,
            "clusters(20)": lambda: project.clusters(20),
            "clusters(7) of one video": lambda: project.clusters(7, videos=[video]),
            "name_cluster": lambda: project.name_cluster(20, next(turn), "named"),
            "question and answer": lambda: project.answer(project.next_question(), "drawn"),
            "edit, then suggestions": lambda: (calls["set_label"](), project.labels(suggested=True)),
            "similar": lambda: project.similar(video, next(turn)),
            "summary": project.summary,
            "exclude": lambda: project.exclude(video, (start := next(turn)), start + 0.5),
            "export csv": lambda: project.export(out),
            "import csv": lambda: project.import_labels(out),
        }
        times |= {name: milliseconds(call) for name, call in calls.items()}
    times["egoview export"] = 1000 * run([*EGOVIEW, "export", path, "--out", out])[0]
    times["egoview import"] = 1000 * run([*EGOVIEW, "import", path, out])[0]
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=10)
    parser.add_argument("--work", type=Path, help="keeps the generated projects between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, columns = Path(folder), []
        for hours, segments in ((0.1, 200), (arguments.hours, 20_000)):
            original = long_project((arguments.work or scratch) / f"{hours}h", hours, segments, pictures=hours <= 10)
            columns.append(measure(shutil.copytree(original, scratch / original.name), scratch))
    print(f"{'median, ms':28}{'6 min':>10}{f'{arguments.hours} h':>10}")
    for name in columns[0]:
        print(f"{name:28}" + "".join(f"{column[name]:10.1f}" for column in columns))


if __name__ == "__main__":
    main()
