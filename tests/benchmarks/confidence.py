"""Whether confidence is a probability, after answers and in transfer, and the prior that these sets would give it.

    python -m tests.benchmarks.confidence LABELLED WORK [--seed 0]

LABELLED holds a folder per set: videos, each with its true labels in NAME.csv. Analysed projects are kept in WORK.

Each line gives, over the unlabelled moments, the share that is right and the mean confidence. Then comes the share of
all judged time in drafts with a confidence of 0.9 or more, and how much of that is right. In transfer, a quarter of the
videos have no label and the rest are checked in full. The last lines are the priors of `egoview/assist/confidence.py`.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from egoview.assist import NONE
from egoview.evaluation import truth_steps
from egoview.evaluation.answering import SimulatedUser
from egoview.formats import read_truth
from egoview.project.suggestions.marks import classes_at
from tests.benchmarks.answers import analysed, copy_of

BUDGETS = (0.125, 0.25, 0.5, 1)
FOLDS = 4
SURE = 0.9
TRANSFER_WEIGHT = 3
"""In the prior, against one budget of answers."""


def observed(project, segments, videos):
    """What the model makes of these videos' moments that have a true label, and its trials."""
    advice = project._suggester.assistant().advice(project.snapshot, None)
    model, moments = advice.model, advice.analysis.moments
    numbers = {label.name: number for number, label in enumerate(advice.track.with_nothing)}
    numbers |= {segment.label: len(numbers) for segment in segments if segment.label not in numbers}
    true, sure = np.full((2, len(moments)), NONE)
    drafts = [draft for draft in project.labels(suggested=True) if (draft.confidence or 0) >= SURE]
    for video in videos:
        for marked, actions in (true, segments), (sure, drafts):
            own = [action for action in actions if action.video == video]
            marked[moments.rows(video)] = classes_at(moments, moments.rows(video), own, numbers)
    suggested, rows = model.suggest(), np.flatnonzero((true != NONE) & (advice.marks.said == NONE))
    signs = model._judged(model.corpus.rows, model.corpus.rows.searchsorted(rows), model.reach)[1]
    moment = {"right": (suggested.labels == true)[rows], "confidence": suggested.confidence[rows]}
    draft = {"sure": (sure != NONE)[true != NONE], "sure_right": (sure == true)[(true != NONE) & (sure != NONE)]}
    return {"terms": signs.terms(), **moment, **draft}, model.trials()


def after_answers(path, footage):
    with copy_of(path) as project:
        segments = read_truth(footage, project.videos)
        user = SimulatedUser(truth_steps(segments))
        for budget in BUDGETS:
            while len(project.snapshot.answers) < round(budget * len(segments)):
                user.reply(project, project.next_question())
            yield budget, *observed(project, segments, project.videos)


def in_transfer(path, footage):
    with copy_of(path) as project:
        videos, folds = sorted(project.videos), []
        segments = read_truth(footage, videos)
    for fold in np.array_split(videos, min(FOLDS, len(videos))):
        with copy_of(path) as project:
            for label in sorted({segment.label for segment in segments}):
                spans = [(s.video, s.start, s.end) for s in segments if s.label == label and s.video not in fold]
                if spans:
                    project.label_spans(spans, label)
            folds.append(observed(project, segments, fold)[0])
    return {name: np.concatenate([fold[name] for fold in folds]) for name in folds[0]}


def show(title, seen):
    right = f"{seen['sure_right'].mean():.3f}" if len(seen["sure_right"]) else "-"
    print(
        f"{title:20}right {seen['right'].mean():.3f}  confidence {seen['confidence'].mean():.3f}"
        f"  sure {seen['sure'].mean():.3f}, right {right}",
        flush=True,
    )


def prior(samples):
    terms, right, weights = map(np.concatenate, zip(*samples, strict=True))
    return LogisticRegression(fit_intercept=False, C=10).fit(terms, right, weights).coef_[0].round(2).tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    anywhere, at_questions = [], []

    def note(title, seen, weight):
        show(title, seen)
        count = len(seen["right"])
        anywhere.append((seen["terms"], seen["right"], np.full(count, 100 * weight / count)))

    for footage in sorted(path for path in args.labelled.iterdir() if path.is_dir()):
        path = analysed(footage, args.work, args.seed)
        for budget, seen, trials in after_answers(path, footage):
            note(f"{footage.name} {budget}", seen, 1)
            at_questions.append((trials.signs.terms(), trials.right, trials.weights))
        note(f"{footage.name} transfer", in_transfer(path, footage), TRANSFER_WEIGHT)
    print("anywhere", prior(anywhere))
    print("at questions", prior(at_questions))


if __name__ == "__main__":
    main()
