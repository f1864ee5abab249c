"""The one engine behind the window, the command line and the Python API."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from egoview.errors import VideoError
from egoview.project.actions.reuse import ReuseActions
from egoview.project.actions.videos import Added, recordings_in
from egoview.project.actions.vocabulary import VocabularyActions
from egoview.project.core import StrPath, is_project
from egoview.project.places import contents_of, default_place, project_holding


class Project(ReuseActions, VocabularyActions):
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
        problems: list[str] = []
        recordings = recordings_in(paths, problems)
        contents = contents_of(recordings)
        readable = [files for files in recordings if files in contents]
        first = next(iter(readable), (Path(),))[0]
        title = first.stem if len(readable) == 1 else first.parent.name
        place = project_holding(set(contents.values()), map(Path, also)) or default_place(title, set(contents.values()))
        fresh = not is_project(place)
        project = cls.open_or_create(place)
        try:
            held = {video.content: video.name for video in project.snapshot.videos}
            project.relink([file for files in readable for file in files])
            new = [file for files in recordings if contents.get(files) not in held for file in files]
            known = tuple(held[contents[files]] for files in readable if contents[files] in held)
            try:
                added = project.add_videos(new, scan=False) if new else Added((), ())
            except VideoError as error:
                added = Added((), (str(error),))
            if not known and not added.videos:
                raise VideoError(" ".join([*problems, *added.problems]))
        except BaseException:
            project.close()
            if fresh:
                shutil.rmtree(place, ignore_errors=True)
            raise
        # Opening is not an edit: undo must not empty the project.
        project._undo.clear()
        return project, Added((*known, *added.videos), (*problems, *added.problems))
