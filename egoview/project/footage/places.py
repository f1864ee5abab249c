"""Which project some footage leads to, and where a new one goes."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from egoview.errors import InputError, VideoError, explained
from egoview.files import StrPath, real_path
from egoview.folders import data_folder
from egoview.project.analysis.cache import digest
from egoview.project.footage.naming import plain_name, project_name
from egoview.project.footage.recordings import Recording, listed, recordings_in
from egoview.project.footage.registry import KnownProject, projects_with
from egoview.project.snapshot import VideoEntry
from egoview.project.storage.departures import departures
from egoview.project.storage.folder import is_project
from egoview.project.storage.store import Store
from egoview.video import Video

SUFFIX = ".egoview"
_CODE = re.compile(r"-[0-9a-f]{8}$")


class ChoiceNeeded(InputError):
    """Footage leads to no one project. Open one of the `choices`, or ask again with `into=` or `new=True`."""

    def __init__(self, paths: Sequence[Path], choices: Sequence[KnownProject], recordings: Sequence[Recording]) -> None:
        self.paths = paths
        self.choices = [choice.path for choice in choices]
        self.away = {choice.path for choice in choices if not choice.reachable}
        """The choices that are not where they were, as when their drive is unplugged."""
        distinct = list({recording.content: recording for recording in recordings}.values())
        out = {key for choice in choices for gone in choice.taken_out for key in gone.keys}
        self.videos = len(distinct)
        self.held = {own.path: sum(own.holds(recording) for recording in distinct) for own in choices}
        self.lacking = {own.path: sum(not (own.knows(r) or r.keys & out) for r in distinct) for own in choices}
        """How many videos each project would gain."""
        named = "; ".join(
            f"{path}{' cannot be reached, and' * (path in self.away)} has {count} of its {self.videos} videos"
            for path, count in self.held.items()
        )
        super().__init__(
            f"This footage does not lead to just one project: {named}. "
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


def _best_match(paths: Sequence[Path], recordings: Sequence[Recording], related: Sequence[KnownProject]) -> Path:
    """The related project that was made from this footage, or that alone holds it all. Raises ChoiceNeeded."""
    # A file that no project could read must not make the footage look new.
    recordings = [own for own in recordings if any(project.knows(own) for project in related) or _readable(own)]
    keys = {key for recording in recordings for key in recording.keys}
    alone, origin = len(related) == 1, origin_key(paths)
    holding_all = [project for project in related if all(map(project.knows, recordings))]
    made_from_it = [project for project in (related if alone else holding_all) if origin in project.origins]
    holding_no_more = [project for project in holding_all if all(video.keys & keys for video in project.held)]
    best = made_from_it or holding_no_more or (holding_all if alone else [])
    if len(best) != 1 or not best[0].reachable:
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


def current_name(folder: Path, videos: Sequence[VideoEntry], store: Store) -> str:
    """A project is named by its folder. egoview 0.1.0 left that name as it was after a purge."""
    purged_by_0_1 = store.setting("origins") is None and any(not gone.name for gone in departures(store))
    return name_after_purge(folder, videos) if purged_by_0_1 else folder_title(folder)


def name_after_purge(folder: Path, videos: Sequence[VideoEntry]) -> str:
    """A name that egoview took from footage must still be that of a file or folder of the remaining videos."""
    title, files = folder_title(folder), [video.files[0] for video in videos]
    in_use = any(title in map(plain_name, (*file.parts, file.stem)) for file in files)
    return title if in_use or not _named_by_default(folder) else project_name(files)


def _named_by_default(folder: Path) -> bool:
    return folder.parent == data_folder() / "projects" and bool(_CODE.search(folder.stem))


def folder_title(folder: Path) -> str:
    """A project folder's name, without its suffix and the code that `default_place` adds."""
    title = folder.name.removesuffix(SUFFIX)
    return _CODE.sub("", title) if _named_by_default(folder) else title


def _readable(recording: Recording) -> bool:
    try:
        Video(recording.files).close()
    except VideoError:
        return False
    return True
