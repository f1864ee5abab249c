"""Where projects go unless the user picks a place, and finding a project again from its footage."""

import re
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from egoview.errors import ProjectError, VideoError
from egoview.folders import data_folder
from egoview.project.core import explained, is_project
from egoview.project.snapshot import content_key
from egoview.project.storage.store import STORE_NAME, Store
from egoview.video import fingerprint


def contents_of(recordings: Iterable[tuple[Path, ...]]) -> dict[tuple[Path, ...], str]:
    """The content key of each recording that can be read."""
    contents = {}
    for files in recordings:
        with suppress(VideoError):
            contents[files] = content_key(map(fingerprint, files))
    return contents


def project_holding(contents: set[str], also: Iterable[Path], problems: list[str]) -> Path | None:
    """Of the projects in the default place and in `also`, the latest among those with most of this footage."""
    ranked = []
    for folder in filter(is_project, {*(data_folder() / "projects").glob("*"), *(path.resolve() for path in also)}):
        try:
            with closing(Store(folder / STORE_NAME, folder, read_only=True)) as store:
                if shared := len(contents & store.contents()):
                    ranked.append((shared, store.path.stat().st_mtime, folder))
        except ProjectError as error:
            problems.append(str(error))
    return max(ranked)[2] if ranked else None


def default_place(title: str, contents: set[str]) -> Path:
    """A folder for a project of this footage, inside one that only the user can enter."""
    with explained(f"create {data_folder()}"):
        projects = data_folder(create=True) / "projects"
        projects.mkdir(exist_ok=True, mode=0o700)
    title = re.sub(r"[^\w -]+", "_", title)[:40].strip() or "footage"
    return projects / f"{title}-{content_key(sorted(contents))[:8]}.egoview"
