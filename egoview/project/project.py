"""The one engine behind the window, the command line and the Python API."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from egoview.progress import ignore_tick
from egoview.project.actions.privacy import PrivacyActions
from egoview.project.actions.reuse import ReuseActions
from egoview.project.actions.videos import Added, recordings_in
from egoview.project.actions.vocabulary import VocabularyActions
from egoview.project.core import StrPath, is_project
from egoview.project.places import contents_of, default_place, project_holding


class Project(ReuseActions, PrivacyActions, VocabularyActions):
    """Videos, their analysis and their labels. Every edit is on disk when its call returns.

    Make one with `create` or `open`, and close it, or use it in a `with` block. Any thread may call any method.
    """

    @classmethod
    def open_or_create(cls, path: StrPath) -> Self:
        return cls.open(path) if is_project(path) else cls.create(path)

    @classmethod
    def for_footage(cls, paths: Iterable[StrPath], *, also: Iterable[StrPath] = ()) -> tuple[Self, Added]:
        """The project that holds these files or folders already, or else a new one in the user's data folder.

        Footage is known by its content, so work comes back wherever a card is mounted. `also` lists projects
        outside the default place to consider. Footage that the project lacks is added, without a scan.
        """
        paths = list(paths)
        contents = contents_of(recordings_in(paths, []))
        first = next(iter(contents), (Path(),))[0]
        title = first.stem if len(contents) == 1 else first.parent.name
        unreadable: list[str] = []
        keys = set(contents.values())
        place = project_holding(keys, map(Path, also), unreadable) or default_place(title, keys)
        fresh = not is_project(place)
        project = cls.open_or_create(place)
        try:
            added = project._add(paths, False, ignore_tick, copies=False)
        except BaseException:
            project.close()
            if fresh:
                shutil.rmtree(place, ignore_errors=True)
            raise
        # Opening is not an edit: undo must not empty the project.
        project._undo.clear()
        # A project that cannot be read may be the one that holds the user's work on this footage.
        return project, Added(added.videos, (*added.problems, *(unreadable if fresh else ())))
