"""Progress bars, questions and reports on the terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

import typer
from rich import progress as bars
from rich.console import Console

from egoview.errors import InputError
from egoview.progress import Progress, Tick
from egoview.project import Project, Report
from egoview.wording import length


def warn(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        print(f"egoview: {sentence}", file=sys.stderr)


def warn_of_suggestions(project: Project, tracks: Iterable[str]) -> None:
    """Say how much suggested time an export without suggestions lacks."""
    warn(
        f"{length(seconds)} of suggestions in {track} are left out. Export with --suggested to include them."
        for track in dict.fromkeys(tracks)
        # Sums of times that are equal can differ by their rounding.
        if (seconds := project.suggested_seconds(track)) > 0.001
    )


@contextmanager
def progress() -> Iterator[Callable[[Progress], None]]:
    """A bar on a terminal, and a line per stage in a log."""
    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description:34}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.fields[left]}"),
    )
    with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as display:
        task, stages = display.add_task("", total=1, left=""), set()

        def show(now: Progress) -> None:
            display.update(task, description=now.stage, completed=now.fraction, left=now.time_left)
            if not console.is_terminal and now.stage not in stages:
                stages.add(now.stage)
                print(f"{now.fraction:4.0%} {now.stage}", file=sys.stderr)

        yield show


@contextmanager
def ticks() -> Iterator[Tick]:
    with progress() as show:
        yield lambda stage, done, total: show(Progress(stage, done / (total or 1), None))


def fetch_encoder(*, agreed: bool) -> None:
    """Make sure that the pretrained weights are here, downloading them only with the user's consent."""
    from egoview.learn import download_encoder, encoder_ready

    if encoder_ready():
        return
    question = "Download DINOv2-small (88 MB) from huggingface.co? None of your footage is sent."
    if not (agreed or (sys.stdin.isatty() and typer.confirm(question))):
        raise InputError(
            "The dinov2 encoder needs its weights. Add --download to fetch them from huggingface.co, "
            "or name a folder that holds them with --encoder-folder."
        )
    download_encoder()


def show_report(project: Project, report: Report, *, verbose: bool) -> None:
    analysed = project.analysis.moments.videos if project.analysis else ()
    minutes = sum(project.snapshot.video(name).duration for name in analysed) / 60
    options = ", ".join(f"{name} {value}" for name, value in asdict(project.options).items())
    print(
        f"Analysed {len(analysed)} of {len(project.videos)} videos ({minutes:.1f} min) "
        f"in {sum(report.seconds.values()):.1f} s on {report.device}: {options}."
    )
    if verbose:
        for stage, seconds in report.seconds.items():
            print(f"{stage:32}{seconds:8.1f} s")
        for loss in report.losses:
            print(f"{loss.learner:32}{loss.held_out:8.4f} held out, against {loss.mean:.4f} for the mean")
