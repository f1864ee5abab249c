"""The commands that open the window, analyse and join footage, and examine the computer."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from egoview.cli.app import ProjectFolder, app
from egoview.errors import InputError
from egoview.options import Actions, ClusterBy, Clusterer, Encoder, Method, Streams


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
    cluster_by: Annotated[
        ClusterBy | None, Option(help="Cluster by hands and objects, by movement, by place, or by all that recurs.")
    ] = None,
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
    frame_rate: Annotated[
        float | None, Option(help="For numbered pictures and raw streams, which have no times.")
    ] = None,
    verbose: Annotated[bool, Option("--verbose", help="List each stage's time and each learner's loss.")] = False,
) -> None:
    """Add footage to a project, learn from it and cluster it.

    The method's options stay as in the project's last analysis unless you give them.
    At first they are: default, short, all, 0, both, kmeans.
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
    if frame_rate is not None and not footage:
        raise InputError("Name the pictures or streams that --frame-rate is for.")
    if footage and not any(map(os.path.exists, footage)):
        raise InputError(f"{footage[0]} does not exist.")
    with Project.open_or_create(project) as opened:
        with console.ticks() as tick:
            told = opened.add_videos(footage, frame_rate=frame_rate, tick=tick).problems if footage else ()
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
                cluster_by=cluster_by,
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


@app.command("join")
def join(
    project: ProjectFolder,
    videos: Annotated[list[str], Argument(metavar="VIDEO VIDEO ...", help="Names in the project, or files to add.")],
    name: Annotated[str | None, Option(help="The joined video's name, if not that of the first.")] = None,
) -> None:
    """Join videos into one, in the order given.

    Their labels, answers and exclusions move to their new times. No file is changed.
    """
    from egoview.cli import console
    from egoview.project import Project
    from egoview.wording import length

    with (Project.open_or_create if all(map(os.path.exists, videos)) else Project.open)(project) as opened:
        with console.ticks() as tick, opened.step("Join videos"):
            files = [video for video in videos if video not in opened.videos and os.path.lexists(video)]
            told = [sentence for file in files for sentence in opened.add_videos(file, tick=tick).problems]
            name = opened.join_videos(videos, name=name, tick=tick)
        console.warn(told)
        joined = opened.snapshot.video(name)
        print(f"{joined.name} now has {len(joined.files)} files, and lasts {length(joined.duration)}.")


@app.command("doctor")
def doctor() -> None:
    """Report versions, device, decoders, missing system libraries and where logs are."""
    from egoview.cli.doctor import findings

    for name, value in findings():
        print(f"{name:18}{value}")
