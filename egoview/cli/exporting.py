"""The command that writes labels."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from egoview.cli.app import ProjectFolder, app
from egoview.errors import InputError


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
    features: Annotated[
        bool, Option("--features", help="With mstcn, add each frame's features and the splits, to train on.")
    ] = False,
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
            features=features,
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
