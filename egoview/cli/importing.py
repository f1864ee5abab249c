"""The command that reads label files."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from egoview.cli.app import ProjectFolder, app
from egoview.errors import InputError

_MAP_HELP = (
    "What a table's column or rows mean, such as start=Onset, label=3, unit=milliseconds or rows=samples. "
    "May be repeated."
)


@app.command("import")
def import_labels(
    project: ProjectFolder,
    file: Annotated[Path, Argument(metavar="FILE", help="A label file, a folder of them, or another project.")],
    video: Annotated[str | None, Option(metavar="NAME", help="The video that the file is about.")] = None,
    track: Annotated[list[str] | None, Option(help="Only this tier or subject of the file. May be repeated.")] = None,
    coder: Annotated[str | None, Option(metavar="NAME", help="Keep it as this coder's second coding.")] = None,
    into: Annotated[str | None, Option(metavar="TRACK", help="The track, old or new, for a file's one track.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace the checked actions that it covers.")] = False,
    choices: Annotated[list[str] | None, Option("--map", metavar="CHOICE=VALUE", help=_MAP_HELP)] = None,
    mapping: Annotated[Path | None, Option(metavar="FILE", help="A mapping that was saved before.")] = None,
    save_mapping: Annotated[Path | None, Option(metavar="FILE", help="Save the table's mapping, as JSON.")] = None,
    frame_rate: Annotated[float | None, Option(help="For a file that counts frames at another rate.")] = None,
    video_start: Annotated[
        str | None, Option(metavar="TIME", help="The time in the file at which the video starts, such as 14:03:20.")
    ] = None,
    merge_case: Annotated[bool, Option("--merge-case", help="Merge labels that differ only in case.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would be imported, and change nothing.")] = False,
) -> None:
    """Read labels from a table, another tool's file or a colleague's project."""
    from egoview.formats import TableMapping
    from egoview.project import Project

    with _without_collection(), Project.open(project, read_only=dry_run) as opened:
        plan = opened.plan_import(
            file,
            video=video,
            tracks=track,
            frame_rate=frame_rate,
            mapping=TableMapping.of(_parsed(choices or [])).filled_from(TableMapping.of(mapping)),
            video_start=video_start,
            into=into,
            coder=coder,
            merge_case=merge_case,
        )
        print(plan.describe())
        if plan.mapping:
            print(f"Mapping: {plan.mapping.describe()}")
        if save_mapping:
            if plan.mapping is None:
                raise InputError(f"{file} is not a table, so it has no mapping to save.")
            plan.mapping.save(opened.checked_output(save_mapping))
        if not dry_run:
            opened.apply_import(plan, replace=replace)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Rows form no cycles, and Python would scan all of them again and again as they pile up."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _parsed(choices: list[str]) -> dict[str, Any]:
    from egoview.formats.tables.mapping import SEVERAL

    parsed: dict[str, Any] = {}
    for name, equals, value in (choice.partition("=") for choice in choices):
        if not equals:
            raise InputError(f"--map takes a choice and its value, such as start=Onset, not {name!r}.")
        name = name.replace("-", "_")
        parsed[name] = [*parsed.get(name, ()), value] if name in SEVERAL else value
    return parsed
