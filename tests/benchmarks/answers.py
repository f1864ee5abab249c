"""Accuracy against answers beside the no-model baseline, the spot checks' interval, and waiting times.

    python -m tests.benchmarks.answers LABELLED WORK [--seeds 3] [--only table|interval|long] [--hours 10]

LABELLED holds a folder per set: videos, each with its true labels in NAME.csv. Analysed projects are kept in WORK.
"""

import argparse
import resource
import shutil
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from egoview import Project
from egoview.evaluation import guess_steps, score_labels, truth_steps
from egoview.evaluation.answering import SimulatedUser, simulate_answers
from egoview.formats import read_truth
from tests.benchmarks.projects import generated_classes, long_project

BUDGETS = (0.25, 0.5, 1, 2)
CLUSTERS = 20
CHECKS = 100
TRIALS = 10


@contextmanager
def copy_of(path):
    with tempfile.TemporaryDirectory() as scratch, Project.open(shutil.copytree(path, Path(scratch, "copy"))) as copy:
        yield copy


def analysed(footage, work, seed):
    path = work / f"{footage.name}-{seed}.egoview"
    with Project.open_or_create(path) as project:
        if not project.videos:
            project.add_videos([footage])
        if project.needs_analysis:
            project.analyze(seed=seed)
    return path


def name_clusters(project, user):
    """Give each cluster the commonest true label among five of its most typical moments."""
    analysis = project.analysis
    moments, numbers, typicality = analysis.moments, analysis.cluster_numbers(CLUSTERS), analysis.typicality(CLUSTERS)
    for number in np.unique(numbers).tolist():
        members = np.flatnonzero(numbers == number)
        typical = members[np.argsort(-typicality[members])[:20:4]]
        labels = [user.label_at(moments.videos[moments.video[row]], moments.time[row]) for row in typical]
        seen = Counter(filter(None, labels))
        if seen:
            project.name_cluster(CLUSTERS, number, seen.most_common(1)[0][0])


def simulate(path, footage, seed, *, clusters_first=False, wrong=0.0):
    with copy_of(path) as project:
        segments = read_truth(footage, project.videos)
        if clusters_first:
            name_clusters(project, SimulatedUser(truth_steps(segments)))
        return simulate_answers(project, segments, budgets=BUDGETS, wrong=wrong, seed=seed)


def show(title, runs, side="with_model"):
    cells = [
        " ".join(f"{np.mean([getattr(getattr(run.budgets[i], side), score) for run in runs]):.3f}" for i in range(4))
        for score in ("accuracy", "f1_50", "class_recall")
    ]
    print(f"  {title:16}{'   '.join(cells)}", flush=True)


def table(footage, paths):
    print(f"{footage.name}: accuracy, F1@50 and class recall, each at {BUDGETS} answers per true segment")
    runs = [simulate(path, footage, seed) for seed, path in enumerate(paths)]
    show("no model", runs, "without_model")
    show("answers", runs)
    show("clusters first", [simulate(path, footage, seed, clusters_first=True) for seed, path in enumerate(paths)])
    show("5% wrong", [simulate(path, footage, seed, wrong=0.05) for seed, path in enumerate(paths)])
    suggesting = max(point.seconds_for_suggestions for run in runs for point in run.budgets)
    print(f"  answer and question, p95: {max(run.p95_seconds for run in runs):.3f} s; suggestions: {suggesting:.3f} s")


def interval(footage, paths):
    """Trials take turns: checks alone; answers and then checks; checks and then answers."""
    covered, reaches = [], []
    for seed, path in enumerate(paths):
        with copy_of(path) as project:
            segments = read_truth(footage, project.videos)
            truth, answers = truth_steps(segments), [False] * (len(segments) // 2)
            for trial in range(TRIALS):
                project.add_track(track := f"trial {seed} {trial}")
                checks = [True] * CHECKS
                for spot_check in (checks, answers + checks, checks + answers)[(seed + trial) % 3]:
                    SimulatedUser(truth).reply(project, project.next_question(track, spot_check=spot_check))
                estimate = project.estimate(track)
                right = score_labels(truth, guess_steps(project.labels(suggested=True, track=track), truth)).accuracy
                covered.append(estimate.low <= right <= estimate.high)
                reaches.append(max(estimate.right - estimate.low, estimate.high - estimate.right))
                project.delete_track(project.tracks[0])
    print(
        f"{footage.name}: after {CHECKS} checks the interval held the accuracy in {sum(covered)} of {len(covered)}"
        f" trials, and reached at most {max(reaches):.3f} either way",
        flush=True,
    )


def timed(work, *args, **options):
    began = time.perf_counter()
    work(*args, **options)
    return time.perf_counter() - began


def long(work, hours, segments, answers):
    classes = generated_classes(18_000)
    with copy_of(long_project(work, hours, segments, pictures=False)) as project:

        def ask(spot_check=False):
            question = project.next_question(spot_check=spot_check)
            project.answer(question, f"action {classes[int(question.time * 5)]}")

        first = timed(ask)
        waits = [timed(ask) for _ in range(answers)]
        suggesting = timed(project.labels, suggested=True)
        for _ in range(20):
            ask(spot_check=True)
        estimating = timed(project.estimate)
        print(
            f"{hours} hours, {segments} drawn segments, {answers} answers, {len(project.classes())} classes:"
            f" first question {first:.2f} s; answer and question, p95 {np.percentile(waits, 95):.3f} s;"
            f" suggestions {suggesting:.2f} s; estimate with its suggestions {estimating:.2f} s;"
            f" peak memory so far {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", choices=["table", "interval", "long"])
    parser.add_argument("--hours", type=int, default=10)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if options.only in (None, "long"):
        long(options.work, options.hours, segments=0, answers=300)
        long(options.work, options.hours, segments=20_000, answers=30)
    for part in (table, interval):
        if options.only in (None, part.__name__):
            for footage in sorted(path for path in options.labelled.iterdir() if path.is_dir()):
                part(footage, [analysed(footage, options.work, seed) for seed in range(options.seeds)])


if __name__ == "__main__":
    main()
