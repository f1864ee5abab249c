"""The one engine behind the window, the command line and the Python API."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from egoview.errors import VideoError
from egoview.files import real_path
from egoview.progress import ignore_tick
from egoview.project.footage import places
from egoview.project.footage.library import Added
from egoview.project.footage.naming import project_name
from egoview.project.footage.recordings import listed, recordings_in
from egoview.project.history import StrPath, is_project
from egoview.project.privacy import PrivacyActions
from egoview.project.schemes import VocabularyActions


class Project(PrivacyActions, VocabularyActions):
    """Videos, their analysis and their labels. Every edit is on disk when its call returns.

    Make one with `create` or `open`, and close it, or use it in a `with` block. Any thread may call any method.
    """

    @classmethod
    def open_or_create(cls, path: StrPath) -> Self:
        return cls.open(path) if is_project(path) else cls.create(path)

    @classmethod
    def for_footage(
        cls,
        paths: StrPath | Iterable[StrPath],
        *,
        into: StrPath | None = None,
        new: bool = False,
        also: Iterable[StrPath] = (),
    ) -> tuple[Self, Added]:
        """The project that was made from these files or folders, or else a new one in the user's data folder.

        Footage is known by its content, so work comes back wherever a card is mounted. Where it spans several
        projects or only overlaps one, ChoiceNeeded is raised: then name the project to add it `into`, or ask for a
        `new` one. What those projects exclude or took out stays out. `also` lists further projects to consider.
        """
        paths, problems, unreadable = listed(paths), list[str](), list[str]()
        recordings = recordings_in(paths, problems)
        if not recordings:
            raise VideoError(" ".join(problems) or "No video was given.")
        keys = {key for recording in recordings for key in recording.keys}
        related = places.projects_with(keys, map(Path, also), unreadable)
        if into is not None:
            place = real_path(into)
        elif related and not new:
            place = places.project_for(paths, recordings, related)
        else:
            key = sorted(keys), sorted(project.path for project in related)
            place = places.default_place(project_name(map(real_path, paths)), key)
        fresh = into is None and not is_project(place)
        project = cls.open_or_create(place)
        if project.read_only:
            return project, Added((), tuple(problems))
        try:
            # A project that cannot be read may be the one that holds the user's work on this footage.
            problems += unreadable * fresh
            others = [other for other in related if other.path != project.path]
            added = project._add(recordings, problems, named=(), scan=False, tick=ignore_tick, others=others)
            if fresh and not added.videos:
                raise VideoError(" ".join(added.problems))
            if fresh or into is not None:
                project._note_origin(places.origin_key(paths))
        except BaseException:
            project.close()
            if fresh:
                shutil.rmtree(place, ignore_errors=True)
            raise
        if fresh or not added.new:
            # Opening is not an edit: undo must not empty the project.
            project._undo.clear()
        return project, added
