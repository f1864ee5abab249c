"""The commands that score a coding and report on it."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from egoview.cli.app import ProjectFolder, app
from egoview.errors import InputError

Tolerance = Annotated[
    float, Option(metavar="SECONDS", help="How far apart two coders' onsets may lie, and still match.")
]


@app.command("report")
def report(
    project: ProjectFolder,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the tables, the figures and the methods note.")],
    suggested: Annotated[
        bool, Option("--suggested", help="Count the suggestions, and correct the shares by the spot checks.")
    ] = False,
    track: Annotated[list[str] | None, Option(help="Only this track. May be repeated.")] = None,
    video: Annotated[list[str] | None, Option(help="Only this video. May be repeated.")] = None,
    tolerance: Tolerance = 1.0,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Also replace files that were edited, or are not from the last report.")
    ] = False,
) -> None:
    """Write time budgets, agreement and figures for a paper."""
    from egoview.cli import console
    from egoview.project import Project

    with Project.open(project, read_only=True) as opened, console.ticks() as tick:
        written = opened.report(
            out, suggested=suggested, tracks=track, videos=video, tolerance=tolerance, overwrite=overwrite, tick=tick
        )
    console.warn(written.problems)
    print(f"Wrote {len(written)} files to {out}")


@app.command("evaluate")
def evaluate(
    subject: Annotated[
        Path, Argument(metavar="PROJECT | FILE | FOLDER", help="A project, or one coder's label files.")
    ],
    truth: Annotated[Path | None, Option(metavar="FOLDER", help="True labels: a NAME.csv per video.")] = None,
    matching: Annotated[Literal["hungarian", "greedy"], Option(help="How clusters get their classes.")] = "hungarian",
    authors_protocol: Annotated[
        bool, Option("--authors-protocol", help="Also score as the paper does, which is label-assisted.")
    ] = False,
    simulate: Annotated[bool, Option("--simulate", help="Also simulate a user who answers questions.")] = False,
    against: Annotated[Path | None, Option(metavar="PATH", help="A second coder's file, folder or project.")] = None,
    track: Annotated[str | None, Option(help="The track to score.")] = None,
    against_track: Annotated[str | None, Option(help="The second coder's track.")] = None,
    suggested: Annotated[bool, Option("--suggested", help="Compare a project's coding with its suggestions.")] = False,
    tolerance: Tolerance = 1.0,
    out: Annotated[Path | None, Option(metavar="DIR", help="Save the figures and tables here.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Score clusters and labels against the truth, or compare two coders."""
    from egoview.cli import scores
    from egoview.project import Project
    from egoview.project.comparing_files import compare
    from egoview.project.scoring import score_project

    if (truth is None) == (against is None and against_track is None):
        raise InputError("Give either --truth FOLDER, or a second coder with --against PATH or --against-track NAME.")
    if truth is None:
        found = compare(
            subject, against or subject, track, against_track, out, suggested=suggested, tolerance=tolerance
        )
        scores.show_agreement(found, as_json=as_json)
        return
    if suggested:
        raise InputError("--suggested is for comparing two coders. Use --against in place of --truth.")
    with Project.open(subject, read_only=True) as opened:
        card = score_project(
            opened, truth, matching=matching, track=track, authors=authors_protocol, simulate=simulate, pictures=out
        )
    scores.show_scorecard(card, as_json=as_json)
