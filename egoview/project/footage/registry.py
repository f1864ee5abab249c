"""The user's projects, and the footage that each one holds or keeps out."""

import json
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from egoview.errors import ProjectError, VideoError
from egoview.files import StrPath, real_path, replacing
from egoview.folders import data_folder
from egoview.project.analysis.cache import digest
from egoview.project.footage.recordings import Recording
from egoview.project.footage.records import is_back, record_of
from egoview.project.storage.departures import VideoRecord, departures
from egoview.project.storage.folder import is_project
from egoview.project.storage.store import STORE_NAME, Store
from egoview.video import FrameTable


@dataclass(frozen=True)
class KnownProject:
    path: Path
    held: Sequence[VideoRecord]
    taken_out: Sequence[VideoRecord]
    origins: Sequence[str] = ()
    """An `origin_key` for the files and folders that it was made from."""
    reachable: bool = True

    @classmethod
    def read(cls, folder: Path) -> "KnownProject":
        with closing(Store(folder / STORE_NAME, folder, read_only=True)) as store:
            videos, tables = store.videos(), {}
            # Only excluded time in a video of several chapters needs to know where they start.
            if wanted := {video.content for video in videos if video.excluded and len(video.files) > 1}:
                with suppress(VideoError):
                    tables = {key: FrameTable.from_bytes(data) for key, data in store.frame_tables() if key in wanted}
            held = [record_of(video, tables.get(video.content)) for video in videos]
            taken_out = [gone for gone in departures(store) if not is_back(gone, held)]
            return cls(folder, held, taken_out, store.setting("origins") or ())

    @cached_property
    def keys(self) -> set[str]:
        return {key for video in (*self.held, *self.taken_out) for key in video.keys}

    def knows(self, recording: Recording) -> bool:
        return recording.content in self.keys or not any(map(self.keys.isdisjoint, recording.found_keys))

    def holds(self, recording: Recording) -> bool:
        return any(video.keys & recording.keys for video in self.held)


def projects_with(keys: set[str], also: Iterable[StrPath], problems: list[str]) -> list[KnownProject]:
    """The user's projects, and those in `also`, that know any of these content keys. The latest comes first."""
    noted, found = {project.path: project for project in _noted()}, []
    places = filter(is_project, {*(data_folder() / "projects").glob("[!.]*"), *noted, *map(real_path, also)})
    for folder in sorted(places, key=lambda folder: (folder / STORE_NAME).stat().st_mtime, reverse=True):
        try:
            found.append(KnownProject.read(folder))
            noted.pop(folder, None)
        except ProjectError as error:
            problems.append(str(error))
    # A project that the user moved by hand shows under its new place, once it has been opened there.
    ids = {video.id for project in found for video in project.held}
    away = [project for project in noted.values() if ids.isdisjoint(video.id for video in project.held)]
    return [project for project in (*found, *away) if keys & project.keys]


def note_place(folder: Path, *, only_again: bool = False) -> None:
    """Remember a project outside the default place, so that its footage leads to it even while its drive is away."""
    if folder.parent != data_folder() / "projects" and (not only_again or _note_of(folder).exists()):
        with suppress(OSError, ProjectError):
            known = KnownProject.read(folder)
            nameless = [[asdict(replace(video, name="")) for video in own] for own in (known.held, known.taken_out)]
            (data_folder(create=True) / "places").mkdir(exist_ok=True)
            with replacing(_note_of(folder)) as scratch:
                scratch.write_text(json.dumps([str(folder), *nameless]))


def forget_place(folder: Path) -> None:
    with suppress(OSError):
        _note_of(folder).unlink()


def _note_of(folder: Path) -> Path:
    return data_folder() / "places" / digest(str(folder))


def _noted() -> list[KnownProject]:
    projects = []
    for note in (data_folder() / "places").glob("[!.]*"):
        with suppress(OSError, ValueError, TypeError):
            folder, *videos = json.loads(note.read_bytes())
            held, taken_out = ([VideoRecord(**fields) for fields in own] for own in videos)
            projects.append(KnownProject(Path(folder), held, taken_out, reachable=False))
    return projects
