"""Turning what the user points at into an open project. These functions run off the event loop."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from egoview.errors import InputError, explained
from egoview.folders import data_folder
from egoview.project import Project, is_project
from egoview.project.footage.registry import note_place
from egoview.project.storage.store import STORE_NAME
from egoview.wording import counted

_DEMO_REMARK = "This footage is synthetic: egoview drew it, so that you can try everything. Your own videos work alike."
_READ_ONLY = "This project cannot be written to, so it is open for viewing. File > Save as makes a copy to work on."


class Opened(NamedTuple):
    project: Project
    problems: tuple[str, ...] = ()
    remark: str = ""


def project_at(path: Path) -> Path | None:
    """The project's folder, if `path` is one or is its store."""
    folder = path.parent if path.name == STORE_NAME else path
    return folder if is_project(folder) else None


def open_paths(paths: Sequence[Path], recent: Sequence[Path], into: Path | None = None, new: bool = False) -> Opened:
    """One project, or footage in the project that holds it already, or else in a new one."""
    projects = list(filter(None, map(project_at, paths)))
    if projects and len(paths) > 1:
        raise InputError("Open either one project, or footage. Add videos to a project once it is open.")
    if projects:
        return _opened(Project.open(projects[0]))
    project, added = Project.for_footage(paths, into=into, new=new, also=recent)
    grew = f"Added {counted(len(added.new), 'new video')} to {project.name}: {', '.join(added.new)}."
    return _opened(project, added.problems, grew if project.undo_title else "")


def open_demo(recent: Sequence[Path]) -> Opened:
    from egoview.video.sample import write_sample

    folder = _demo_folder()
    if not folder.is_dir():
        with explained(f"write the demo to {folder}"):
            # Written under a temporary name, so that an interrupted demo is not taken for a whole one.
            scratch = data_folder(create=True) / "demo.partial"
            write_sample(scratch)
            scratch.rename(folder)
    return open_paths([folder], recent)


def _demo_folder() -> Path:
    return data_folder() / "Synthetic demo"


def _opened(project: Project, problems: tuple[str, ...] = (), remark: str = "") -> Opened:
    note_place(project.path)
    synthetic = any(video.files[0].parent == _demo_folder() for video in project.snapshot.videos)
    return Opened(project, problems, _READ_ONLY if project.read_only else remark or _DEMO_REMARK * synthetic)
