"""How close the draft's onsets lie to the true ones: on the grid of moments, and as egoview places them.

    python -m tests.benchmarks.edges LABELLED WORK [--seeds 3] [--first-seed 0] [--stride 4]

LABELLED holds a folder per set: videos, each with its true labels in NAME.csv. Analysed projects are kept in WORK.

- answers: after one answer for each true action.
- others checked: a quarter of the videos have no label, and the rest are checked in full. Each quarter has its turn.
- guided pass: after those answers, the actions are checked in order. The draft is judged after every STRIDE of them,
  on the next STRIDE onsets.

A true action's onset is judged by the nearest onset of a draft that overlaps it and has its label. The shares count
an action without such a draft as too far off. The median and the mean leave it out.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np

from egoview.assist import EdgeFinder
from egoview.evaluation import truth_steps
from egoview.evaluation.answering import SimulatedUser
from egoview.formats import read_truth
from egoview.project.suggestions.advice import Advice
from tests.benchmarks.answers import analysed, copy_of

FOLDS = 4
SLACK = 0.0011
"""The true times are rounded to milliseconds."""


def drafts(project):
    """The same model's draft, with its edges on the grid and then as placed."""
    with (
        patch.object(EdgeFinder, "shifts", lambda self, labels, *_: np.zeros(len(labels), np.float32)),
        patch.object(Advice, "predictions", property(Advice.predictions.func)),
    ):
        on_grid = project.labels(suggested=True)
    return on_grid, project.labels(suggested=True)


def distances(project, judged):
    """(onsets, 2) seconds, infinite for an action that the draft lacks. A video's first frame is no onset."""
    columns = []
    for draft in drafts(project):
        alike = defaultdict(list)
        for action in draft:
            alike[action.video, action.label].append(action)
        found = ((s, [d.start for d in alike[s.video, s.label] if d.start < s.end and s.start < d.end]) for s in judged)
        columns.append([np.abs(np.subtract(own, s.start)).min(initial=np.inf) for s, own in found if s.start > 0])
    return np.transpose(columns)


def check(project, actions):
    for label in dict.fromkeys(action.label for action in actions):
        project.label_spans([(s.video, s.start, s.end) for s in actions if s.label == label], label)


def measure(path, footage, stride):
    """The distances in each situation."""
    others, guided = [], []
    with copy_of(path) as project:
        videos, truth = project.videos, read_truth(footage, project.videos)
        user = SimulatedUser(truth_steps(truth))
        for _ in truth:
            user.reply(project, project.next_question())
        answered = distances(project, truth)
        for first in range(0, len(truth), stride):
            # The action before the next onset stays a draft, since checking it would give that onset away.
            check(project, truth[max(first - stride - 1, 0) : max(first - 1, 0)])
            guided.append(distances(project, truth[first : first + stride]))
    for fold in range(min(FOLDS, len(videos))):
        with copy_of(path) as project:
            check(project, [s for s in truth if s.video not in videos[fold::FOLDS]])
            others.append(distances(project, [s for s in truth if s.video in videos[fold::FOLDS]]))
    return {"answers": answered, "others checked": np.concatenate(others), "guided pass": np.concatenate(guided)}


def figures(found):
    """(5, 2): the share that the draft has, the median, the mean, and the shares within 0.1 s and 0.2 s."""
    return np.transpose(
        [
            [np.isfinite(own).mean(), np.median(own[np.isfinite(own)]), own[np.isfinite(own)].mean()]
            + [np.mean(own <= limit + SLACK) for limit in (0.1, 0.2)]
            for own in found.T
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--stride", type=int, default=4)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    table = defaultdict(dict)
    for footage in sorted(path for path in options.labelled.iterdir() if path.is_dir()):
        seeds = range(options.first_seed, options.first_seed + options.seeds)
        runs = [measure(analysed(footage, options.work, seed), footage, options.stride) for seed in seeds]
        for situation in runs[0]:
            table[situation][footage.name] = figures(np.concatenate([run[situation] for run in runs]))
    print("Each cell gives the grid, then the placed edges.\n")
    print("| situation | set | in the draft | median, s | mean, s | within 0.1 s | within 0.2 s |\n" + "|---" * 7 + "|")
    for situation, sets in table.items():
        for name, cells in {**sets, "mean": np.mean(list(sets.values()), axis=0)}.items():
            print(f"| {situation} | {name} |", " | ".join(f"{grid:.3f}, {placed:.3f}" for grid, placed in cells), "|")


if __name__ == "__main__":
    main()
