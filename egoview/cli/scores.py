"""Scores as tables, or as JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from egoview.cli.console import warn
from egoview.evaluation import Agreement, LabelScores
from egoview.project.scoring import Scorecard
from egoview.reports.tables import agreement_sentences

_LABEL_ROWS = {
    "frame accuracy": "accuracy",
    "mean class recall": "class_recall",
    "F1": "f1",
    "edit score": "edit",
    "F1@10": "f1_10",
    "F1@25": "f1_25",
    "F1@50": "f1_50",
}
_CLUSTER_ROWS = {"accuracy, each video alone": "per_video", "NMI": "nmi", "homogeneity": "homogeneity"}


def show_scorecard(card: Scorecard, *, as_json: bool) -> None:
    warn(f"{video} has no true labels, and is not scored." for video in card.unscored)
    if as_json:
        print(json.dumps(asdict(card, dict_factory=lambda items: {k: v for k, v in items if k != "named"}), indent=2))
        return
    clusterings = {"clusters": card.clusters, "equal split": card.equal_split}
    clusters = {name: scores for name, scores in clusterings.items() if scores}
    labels: dict[str, LabelScores] = {name: scores.labels for name, scores in clusters.items()}
    if card.labels:
        labels["labels"] = card.labels
    _table(
        f"All videos together, {card.matching} matching",
        ["", *labels],
        [
            *([row, *(getattr(scores, name) for scores in labels.values())] for row, name in _LABEL_ROWS.items()),
            *([row, *(getattr(scores, name) for scores in clusters.values())] for row, name in _CLUSTER_ROWS.items()),
        ],
    )
    classes, videos = card.equal_split.labels.recalls, card.equal_split.videos
    _table("Recall", ["class", *labels], ([name, *(own.recalls[name] for own in labels.values())] for name in classes))
    _table(
        "Accuracy, each video alone",
        ["video", *clusters],
        ([name, *(own.videos[name] for own in clusters.values())] for name in videos),
    )
    if authors := card.authors_protocol:
        _table(
            "The authors' protocol (label-assisted): accuracy over splices",
            ["video", "label-assisted: best of 400 runs", "label-free: their mean"],
            [
                *([name, own.label_assisted, own.label_free] for name, own in authors.videos.items()),
                ["average", authors.label_assisted, authors.label_free],
            ],
        )
    if card.answers:
        _table(
            "A simulated user's answers: suggestions / no model",
            ["per true segment", "questions", "accuracy", "F1@50", "mean class recall"],
            (
                [
                    *(point.budget, point.questions),
                    *(
                        f"{getattr(point.with_model, name):.3f} / {getattr(point.without_model, name):.3f}"
                        for name in ("accuracy", "f1_50", "class_recall")
                    ),
                ]
                for point in card.answers.budgets
            ),
        )


def show_agreement(agreement: Agreement, *, as_json: bool) -> None:
    warn(f"Only one coder labelled {video}, so it is left out." for video in agreement.left_out)
    if as_json:
        print(json.dumps(asdict(agreement), indent=2))
        return
    kappa = "undefined, as both gave one label throughout" if agreement.kappa is None else f"{agreement.kappa:.3f}"
    print(f"Cohen's kappa: {kappa}\nAgreement: {agreement.agreement:.1%} of {agreement.seconds:.1f} s")
    print(*agreement_sentences(agreement)[1:], sep="\n")
    _table(
        "By label",
        ["label", "kappa", "onsets: first", "second", "matched"],
        ([own.label, own.kappa, *astuple(own.events)] for own in agreement.by_label),
    )
    _table("By video", ["video", "kappa", "agreement", "seconds"], map(astuple, agreement.by_video))
    if agreement.disagreements:
        rows = ([d.video, d.start, d.end, d.first, d.second] for d in agreement.disagreements)
        _table("Where they disagree", ["video", "start", "end", "first", "second"], rows)


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*header, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(
            *(Text(f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else str(cell)) for cell in row)
        )
    print(title)
    Console().print(table)
