"""The commands that score a coding and report on it."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from egoview.cli.app import app
from egoview.errors import InputError


@app.command("evaluate")
def evaluate(
    subject: Annotated[Path, Argument(metavar="PROJECT | FILE", help="A project, or one coder's label file.")],
    truth: Annotated[Path | None, Option(metavar="FOLDER", help="True labels: a NAME.csv per video.")] = None,
    matching: Annotated[Literal["hungarian", "greedy"], Option(help="How clusters get their classes.")] = "hungarian",
    authors_protocol: Annotated[
        bool, Option("--authors-protocol", help="Also score as the paper does, which is label-assisted.")
    ] = False,
    simulate: Annotated[bool, Option("--simulate", help="Also simulate a user who answers questions.")] = False,
    against: Annotated[Path | None, Option(metavar="FILE", help="A second coder's file or project.")] = None,
    track: Annotated[str | None, Option(help="The track to score.")] = None,
    against_track: Annotated[str | None, Option(help="The second coder's track.")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Save the pictures, or the disagreements, here.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Score clusters and labels against the truth, or compare two coders."""
    from egoview.cli import scores
    from egoview.project import Project
    from egoview.project.scoring import compare, score_project

    if (truth is None) == (against is None and against_track is None):
        raise InputError("Give either --truth FOLDER, or a second coder with --against FILE or --against-track NAME.")
    if truth is None:
        scores.show_agreement(compare(subject, against or subject, track, against_track, out), as_json=as_json)
        return
    with Project.open(subject, read_only=True) as opened:
        card = score_project(
            opened, truth, matching=matching, track=track, authors=authors_protocol, simulate=simulate, pictures=out
        )
    scores.show_scorecard(card, as_json=as_json)
