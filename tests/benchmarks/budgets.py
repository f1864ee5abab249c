"""How often the time budget's 90% intervals hold the true share, and how wide they are beside the checks' own.

    python -m tests.benchmarks.budgets LABELLED WORK [--trials 24] [--hours 10]

LABELLED holds a folder per set: videos, each with its true labels in NAME.csv. Analysed projects are kept in WORK.
A simulated user answers 100 spot checks. Every trial is printed.
The baseline is Wilson's interval from the same checks.
"""

import argparse
from collections import Counter
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from egoview import NOTHING
from egoview.formats import read_truth
from egoview.labels.lanes import segment_at
from egoview.labels.selecting import by_video
from egoview.reports.correction import FEWEST_CHECKS
from tests.benchmarks.answers import CHECKS, analysed, copy_of, timed
from tests.benchmarks.projects import generated_classes, long_project

PLANS = ("checks alone", "answers, then checks", "checks, then answers", "checks, then videos finished")
COLUMNS = "held", "baseline held", "width", "baseline width", "error", "baseline error", "draft's error"


def true_label(truth, question):
    action = segment_at(truth.get(question.video, ()), question.time)
    return action.label if action else NOTHING


def work(project, track, truth, plan):
    """Returns the labels that the spot checks got. The other answers are a quarter of the true actions."""
    answers, checks = [False] * (sum(map(len, truth.values())) // 4), [True] * CHECKS
    said = []
    for spot_check in {PLANS[1]: answers + checks, PLANS[2]: checks + answers}.get(plan, checks):
        question = project.next_question(track, spot_check=spot_check)
        project.answer(question, label := true_label(truth, question))
        said += [label] * spot_check
    for video in project.videos[::3] if plan == PLANS[3] else ():
        duration = project.snapshot.video(video).duration
        project.set_label(video, 0, duration, NOTHING, track=track)
        for action in (action for action in truth.get(video, ()) if action.start < duration):
            project.set_label(video, action.start, min(action.end, duration), action.label, track=track)
    return Counter(said)


def trial(project, track, truth, plan):
    """A row of COLUMNS for each true label, also for those that no answer met."""
    seconds = Counter()
    for action in (action for own in truth.values() for action in own):
        seconds[action.label] += max(min(action.end, project.snapshot.video(action.video).duration) - action.start, 0)
    project.add_track(track)
    # One step saves once.
    with project.step("Trial"):
        for label in seconds:
            project.add_class(label, track=track)
        said = work(project, track, truth, plan)
    rows = []
    for row in project.time_budget(suggested=True, track=track):
        true = seconds[row.label] / row.observed_seconds
        low, high = binomtest(said[row.label], CHECKS).proportion_ci(0.9, "wilson")
        guesses = row.share, said[row.label] / CHECKS, row.seconds / row.observed_seconds
        held = row.low <= true <= row.high, low <= true <= high
        rows.append([*held, row.high - row.low, high - low, *(abs(guess - true) for guess in guesses)])
    project.delete_track(track)
    return rows


def long(work, hours):
    classes = generated_classes(18_000)
    with copy_of(long_project(work, hours, 2000 * hours, pictures=False)) as project:
        second = project.add_second_coding("B")
        with project.step("Code"):
            for label, own in groupby(sorted(project.labels(), key=attrgetter("label")), attrgetter("label")):
                project.label_spans([(s.video, (3 * s.start + s.end) / 4, s.end) for s in own], label, track=second)
            pending = []
            while len(pending) < FEWEST_CHECKS:
                pending.append(project.next_question(spot_check=True, avoid=pending))
            for question in pending:
                project.answer(question, f"action {classes[int(question.time * 5)]}")
        first, other, *_ = project.agreement(suggested=True).disagreements
        for name, call in {
            "corrected budget": partial(project.time_budget, suggested=True),
            "agreement": partial(project.agreement, suggested=True),
            "report": partial(project.report, project.path.parent / "report", suggested=True),
            "first settling": partial(project.settle, first, first.second, suggested=True),
            "next settling": partial(project.settle, other, other.second, suggested=True),
        }.items():
            print(f"{hours} hours, {name}: {timed(call):.2f} s", flush=True)


def show(title, rows):
    cells = (f"{name} {value:.3f}" for name, value in zip(COLUMNS, np.mean(rows, axis=0), strict=True))
    print(f"{title:44}{len(rows):4} shares: {', '.join(cells)}", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("labelled", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--trials", type=int, default=24)
    parser.add_argument("--hours", type=int, help="time the results on this much generated footage instead")
    arguments, every = parser.parse_args(), []
    arguments.work.mkdir(parents=True, exist_ok=True)
    if arguments.hours:
        long(arguments.work, arguments.hours)
        return
    for footage in sorted(folder for folder in arguments.labelled.iterdir() if folder.is_dir()):
        with copy_of(analysed(footage, arguments.work, 0)) as project:
            truth, rows = by_video(read_truth(footage, project.videos)), []
            for number in range(arguments.trials):
                # The track's name seeds the spot checks.
                rows += (own := trial(project, f"trial {number}", truth, plan := PLANS[number % len(PLANS)]))
                show(f"  {footage.name} {number}: {plan}", own)
        show(footage.name, rows)
        every += rows
    show("all sets", every)


if __name__ == "__main__":
    main()
