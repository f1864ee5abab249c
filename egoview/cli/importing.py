"""The command that reads label files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from egoview.cli.app import ProjectFolder, app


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
