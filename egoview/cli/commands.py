"""The commands and their options."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from egoview.errors import InputError
from egoview.options import Actions, Clusterer, Encoder, Method, Streams

app = typer.Typer(
    help="Turn first-person video into labelled action segments.\n\n"
    "With no command, or with only videos, folders or a project, egoview opens the window.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
ProjectFolder = Annotated[Path, Argument(metavar="PROJECT", help="The project's folder.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"egoview {version('egoview')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
) -> None:
    pass


@app.command("open")
def open_window(paths: Annotated[list[Path] | None, Argument(metavar="[VIDEO | FOLDER | PROJECT ...]")] = None) -> None:
    """Open the window."""
    _run_window(paths or [], demo=False)


@app.command("demo")
def demo() -> None:
    """Open the window on a synthetic sample."""
    _run_window([], demo=True)


def _run_window(paths: list[Path], *, demo: bool) -> None:
    from egoview.cli.doctor import require_desktop

    require_desktop()
    from egoview.gui import run

    raise typer.Exit(run(paths, demo=demo))


@app.command("analyze")
def analyze(
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder; made if need be.")],
    footage: Annotated[list[Path] | None, Argument(metavar="[VIDEO | FOLDER ...]")] = None,
    method: Annotated[Method | None, Option(help="paper is the method as published.")] = None,
    actions: Annotated[Actions | None, Option(help="Actions last seconds (short) or minutes (long).")] = None,
    device: Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")] = "auto",
    seed: int | None = None,
    streams: Annotated[Streams | None, Option(help="Appearance (frame), motion (flow) or both.")] = None,
    clusterer: Annotated[Clusterer | None, Option(help="k-means or a self-organising map.")] = None,
    encoder: Annotated[Encoder | None, Option(help="dinov2 is pretrained, and needs the dinov2 extra.")] = None,
    encoder_folder: Annotated[Path | None, Option(help="Where the pretrained weights are.")] = None,
    download: Annotated[bool, Option("--download", help="Agree to fetch them from Hugging Face.")] = False,
    schedule: Annotated[float | None, Option(help="Multiplies the number of training steps.")] = None,
    retrain: Annotated[bool, Option("--retrain", help="Train anew on all the footage.")] = False,
    model: Annotated[Path | None, Option(help="Apply a saved model instead of training.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Encode on this Dask cluster.")] = None,
    verbose: Annotated[bool, Option("--verbose", help="List each stage's time and each learner's loss.")] = False,
) -> None:
    """Add footage to a project, learn from it and cluster it.

    The method's options stay as in the project's last analysis unless you give them.
    At first they are: default, short, 0, both, kmeans.
    """
    from egoview.cli import console
    from egoview.project import Project, is_project

    if not footage and not is_project(project):
        raise InputError(f"{project} holds no project yet. Name the videos or folders to analyse.")
    if model and any(
        given is not None for given in (method, actions, streams, encoder, seed, schedule, retrain or None)
    ):
        raise InputError(
            "A saved model is applied as it was trained. Leave out either --model or the training options."
        )
    if footage and not any(map(os.path.exists, footage)):
        raise InputError(f"{footage[0]} does not exist.")
    with Project.open_or_create(project) as opened:
        with console.ticks() as tick:
            told = opened.add_videos(footage, tick=tick).problems if footage else ()
        console.warn(told)
        if model:
            opened.apply_model(model)
        if (encoder or opened.options.encoder) == "dinov2" and encoder_folder is None:
            console.fetch_encoder(agreed=download)
        with console.progress() as progress:
            report = opened.analyze(
                method=method,
                actions=actions,
                streams=streams,
                clusterer=clusterer,
                encoder=encoder,
                seed=seed,
                schedule=schedule,
                device=device,
                retrain=retrain,
                encoder_folder=encoder_folder,
                scheduler=scheduler,
                progress=progress,
            )
        console.warn(sentence for sentence in (*report.problems, *report.notes) if sentence not in told)
        console.show_report(opened, report, verbose=verbose)


class _ExportCommand(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        """List the formats only now, since loading them would slow every other command's start."""
        from egoview.formats import FORMATS
        from egoview.project import MEDIA_FORMATS

        *names, last = *FORMATS, *MEDIA_FORMATS
        option: Any = next(option for option in self.params if option.name == "format")
        option.help = f"{', '.join(names)} or {last}. By default the suffix of PATH says."
        super().format_help(ctx, formatter)


@app.command("export", cls=_ExportCommand)
def export(
    project: ProjectFolder,
    out: Annotated[Path, Option(metavar="PATH", help="The file, or the folder for a format that writes several.")],
    format: Annotated[str, Option(metavar="F")] = "",
    clusters: Annotated[int | None, Option(metavar="K", help="Export K clusters instead of the labels.")] = None,
    suggested: Annotated[bool, Option("--suggested", help="Fill the gaps with suggestions, marked as draft.")] = False,
    checked_only: Annotated[bool, Option("--checked-only", help="Leave out every draft.")] = False,
    track: Annotated[list[str] | None, Option(help="Only this track. May be repeated.")] = None,
    bin_seconds: Annotated[float, Option(help="The length of a row in the bins format.")] = 1.0,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Also replace files that were edited, or are not from the last export.")
    ] = False,
) -> None:
    """Write a project's labels or clusters."""
    from egoview.cli import console
    from egoview.project import Project

    if suggested and checked_only:
        raise InputError("Suggestions are drafts. Give either --suggested or --checked-only.")
    with Project.open(project, read_only=True) as opened, console.ticks() as tick:
        written = opened.export(
            out,
            format or None,
            clusters=clusters,
            suggested=suggested,
            checked_only=checked_only,
            tracks=track,
            bin_seconds=bin_seconds,
            overwrite=overwrite,
            tick=tick,
        )
        console.warn(written.problems)
        found = int(opened.finished_analysis().cluster_numbers(clusters).max()) if clusters else 0
        if found < (clusters or 0):
            console.warn([f"The footage has too few distinct moments for {clusters} clusters, so it has {found}."])
        if suggested or clusters is not None or format == "npy":
            console.warn(
                f"{video} is not fully analysed, so it lacks clusters and suggestions." for video in opened.unanalysed
            )
        else:
            console.warn_of_suggestions(opened, track or opened.tracks)
    print(f"Wrote {written[0]}" if len(written) == 1 else f"Wrote {len(written)} files for {out}")
    if written.removed:
        print(f"Deleted {len(written.removed)} files of the last export")


@app.command("import")
def import_labels(
    project: ProjectFolder,
    file: Annotated[Path, Argument(metavar="FILE", help="A label file; its format is found from its content.")],
    video: Annotated[str | None, Option(metavar="NAME", help="The video that the file is about.")] = None,
    track: Annotated[list[str] | None, Option(help="Only this tier or subject of the file. May be repeated.")] = None,
    frame_rate: Annotated[float | None, Option(help="For a file that counts frames at another rate.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would be imported, and change nothing.")] = False,
) -> None:
    """Read labels from another tool's file."""
    from egoview.project import Project

    with Project.open(project, read_only=dry_run) as opened:
        plan = opened.plan_import(file, video=video, tracks=track, frame_rate=frame_rate)
        print(plan.describe())
        if not dry_run:
            opened.apply_import(plan)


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


@app.command("doctor")
def doctor() -> None:
    """Report versions, device, decoders, missing system libraries and where logs are."""
    from egoview.cli.doctor import findings

    for name, value in findings():
        print(f"{name:18}{value}")
