"""Where projects lie, and which of them some footage leads to."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from egoview.errors import InputError, ProjectError, VideoError, explained
from egoview.files import StrPath, real_path
from egoview.folders import data_folder
from egoview.project.analysis.cache import digest
from egoview.project.footage.naming import plain_name, project_name
from egoview.project.footage.recordings import Recording, listed, recordings_in
from egoview.project.snapshot import VideoEntry
from egoview.project.storage.departures import Departure, departures
from egoview.project.storage.folder import is_project
from egoview.project.storage.store import STORE_NAME, Store
from egoview.video import Video

SUFFIX = ".egoview"
_CODE = re.compile(r"-[0-9a-f]{8}$")


@dataclass(frozen=True)
class KnownProject:
    """What a project's store says of its footage."""

    path: Path
    videos: Sequence[VideoEntry]
    departed: Sequence[Departure]
    origins: Sequence[str]
    """An `origin_key` for the files and folders that it was made from."""

    @property
    def name(self) -> str:
        return folder_title(self.path)

    @cached_property
    def keys(self) -> set[str]:
        """Of the footage that it holds, and of that which it keeps out."""
        return {key for video in self.videos for key in video.keys} | {k for gone in self.departed for k in gone.keys}

    def knows(self, recording: Recording) -> bool:
        return recording.content in self.keys or self.keys.issuperset(recording.chapters)


class ChoiceNeeded(InputError):
    """Footage leads to no one project. Open one of the `choices`, or ask again with `into=` or `new=True`."""

    def __init__(self, paths: Sequence[Path], choices: Sequence[KnownProject], recordings: Sequence[Recording]) -> None:
        self.paths = paths
        self.choices = [choice.path for choice in choices]
        self.videos = len({recording.content for recording in recordings})
        self.known = {own.path: len({r.content for r in recordings if own.knows(r)}) for own in choices}
        """How many of the videos each project holds, or has taken out."""
        named = "; ".join(f"{path} has {count} of its {self.videos} videos" for path, count in self.known.items())
        super().__init__(
            f"This footage does not belong to just one project: {named}. "
            "Open one of them, add the footage to one with into=, or make a new project with new=True."
        )


class FoundProject(NamedTuple):
    """Where some footage leads, and what to add there."""

    place: Path
    fresh: bool
    """Whether the project is yet to be made."""
    recordings: list[Recording]
    problems: list[str]
    others: list[KnownProject]
    """The other projects that know some of the footage."""
    origin: str
    """The `origin_key` to note in the project, if any."""


def find_project(
    paths: StrPath | Iterable[StrPath], into: StrPath | None, new: bool, also: Iterable[StrPath]
) -> FoundProject:
    """See `Project.for_footage`."""
    paths, problems, unreadable = listed(paths), list[str](), list[str]()
    recordings = recordings_in(paths, problems)
    if not recordings:
        raise VideoError(" ".join(problems) or "No video was given.")
    keys = {key for recording in recordings for key in recording.keys}
    related = projects_with(keys, also, unreadable)
    if into is not None:
        place = real_path(into)
    elif related and not new:
        place = _best_match(paths, recordings, related)
    else:
        place = default_place(project_name(map(real_path, paths)), (sorted(keys), sorted(own.path for own in related)))
    fresh, others = into is None and not is_project(place), [other for other in related if other.path != place]
    # A project that cannot be read may be the one that holds the user's work on this footage.
    problems += unreadable if fresh else []
    return FoundProject(place, fresh, recordings, problems, others, origin_key(paths) if fresh or into else "")


def projects_with(keys: set[str], also: Iterable[StrPath], problems: list[str]) -> list[KnownProject]:
    """The user's projects, and those in `also`, that know any of these content keys. The latest comes first."""
    found = []
    places = {*(data_folder() / "projects").glob("[!.]*"), *_noted_places(), *map(real_path, also)}
    for folder in filter(is_project, places):
        try:
            with closing(Store(folder / STORE_NAME, folder, read_only=True)) as store:
                found.append(KnownProject(folder, store.videos(), departures(store), store.setting("origins") or []))
        except ProjectError as error:
            problems.append(str(error))
    related = (project for project in found if keys & project.keys)
    return sorted(related, key=lambda project: (project.path / STORE_NAME).stat().st_mtime, reverse=True)


def _best_match(paths: Sequence[Path], recordings: Sequence[Recording], related: Sequence[KnownProject]) -> Path:
    """The related project that was made from this footage, or that alone holds it all. Raises ChoiceNeeded."""
    # A file that no project could read must not make the footage look new.
    recordings = [own for own in recordings if any(project.knows(own) for project in related) or _readable(own)]
    keys = {key for recording in recordings for key in recording.keys}
    alone, origin = len(related) == 1, origin_key(paths)
    holding_all = [project for project in related if all(map(project.knows, recordings))]
    made_from_it = [project for project in (related if alone else holding_all) if origin in project.origins]
    holding_no_more = [project for project in holding_all if all(video.keys & keys for video in project.videos)]
    best = made_from_it or holding_no_more or (holding_all if alone else [])
    if len(best) != 1:
        raise ChoiceNeeded(paths, related, recordings)
    return best[0].path


def origin_key(paths: Iterable[Path]) -> str:
    """A digest, so that no folder's name outlives a purge."""
    return digest(sorted({str(real_path(path)) for path in paths}))


def default_place(name: str, key: object) -> Path:
    """A folder for a project, inside one that only the user can enter. `key` keeps projects of one name apart."""
    with explained(f"create {data_folder()}"):
        projects = data_folder(create=True) / "projects"
        projects.mkdir(exist_ok=True, mode=0o700)
    return projects / f"{name}-{digest(key)[:8]}{SUFFIX}"


def current_name(folder: Path, videos: Sequence[VideoEntry], departed: Sequence[Departure]) -> str:
    """A project is named by its folder, unless egoview took that name from footage which has been purged since."""
    title, files = folder_title(folder), [video.files[0] for video in videos]
    outdated = (
        _named_by_default(folder)
        and any(not gone.name for gone in departed)
        and not any(title in map(plain_name, (*file.parent.parts, file.stem)) for file in files)
    )
    return project_name(files) if outdated else title


def _named_by_default(folder: Path) -> bool:
    return folder.parent == data_folder() / "projects" and bool(_CODE.search(folder.stem))


def folder_title(folder: Path) -> str:
    """A project folder's name, without its suffix and the code that `default_place` adds."""
    title = folder.name.removesuffix(SUFFIX)
    return _CODE.sub("", title) if _named_by_default(folder) else title


def note_place(folder: Path) -> None:
    """Remember a project outside the default place, so that its footage leads to it."""
    if folder.parent != data_folder() / "projects":
        with suppress(OSError):
            (data_folder(create=True) / "places").mkdir(exist_ok=True)
            _note_of(folder).write_bytes(os.fsencode(folder))


def forget_place(folder: Path) -> None:
    with suppress(OSError):
        _note_of(folder).unlink()


def _note_of(folder: Path) -> Path:
    return data_folder() / "places" / digest(str(folder))


def _noted_places() -> list[Path]:
    places = []
    for note in (data_folder() / "places").glob("*"):
        with suppress(OSError):
            places.append(Path(os.fsdecode(note.read_bytes())))
    return places


def _readable(recording: Recording) -> bool:
    try:
        Video(recording.files).close()
    except VideoError:
        return False
    return True
