"""Adding, describing, finding and removing videos."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from egoview.gui.common.files import VIDEO_KINDS, ask_folder, ask_open_paths
from egoview.gui.common.qt_session import QtSession
from egoview.gui.dialogs.forms import confirm
from egoview.gui.sidebar.video_dialogs import PurgeDialog, VideoDialog
from egoview.project import Added, Project
from egoview.session.analyser import Analyser
from egoview.wording import counted


class VideoCommands:
    """A command about one video takes the one in the player."""

    def __init__(self, session: QtSession, analyser: Analyser, parent: QWidget) -> None:
        self._session = session
        self._analyser = analyser
        self._parent = parent

    def add(self, paths: Sequence[Path]) -> None:
        def report(added: Added) -> None:
            self._session.told.emit(f"Added {counted(len(added.new), 'video')}" if added.new else "No video is new")
            if added.problems:
                self._session.failed.emit(" ".join(added.problems))

        if paths:
            self._session.edit(lambda project: project.add_videos(paths, scan=False), report)

    def add_files(self) -> None:
        self.add(ask_open_paths(self._parent, "Add videos", VIDEO_KINDS))

    def add_folder(self) -> None:
        if folder := ask_folder(self._parent, "Add a folder of videos"):
            self.add([folder])

    def describe(self) -> None:
        if video := self._session.playhead.video:
            VideoDialog(self._parent, self._session, self._session.snapshot.video(video)).open()

    def relink(self) -> None:
        def report(found: list[str]) -> None:
            if found:
                self._session.told.emit(f"Found {counted(len(found), 'video')} again")
            else:
                self._session.failed.emit(f"{folder} holds none of the footage that is missing.")

        if folder := ask_folder(self._parent, "The folder where the footage is now"):
            self._session.edit(lambda project: project.relink(folder), report)

    def replace(self) -> None:
        video = self._session.playhead.video
        if video and (paths := ask_open_paths(self._parent, f"Footage to stand in for {video}", VIDEO_KINDS)):
            told = f"{video} now shows {paths[0].name}. Its labels keep their times."
            self._session.edit(lambda p: p.replace_footage(video, paths), lambda _: self._session.told.emit(told))

    def remove(self) -> None:
        if video := self._session.playhead.video:
            question = (
                f"Remove {video} and its labels from the project? The file stays, and Undo brings the labels back."
            )
            remove = partial(self._session.edit, lambda project: project.remove_video(video))
            confirm(self._parent, "Remove video", question, "Remove", remove)

    def purge(self) -> None:
        def finish(video: str, notes: list[str]) -> None:
            self._analyser.start_if_needed()
            if notes:
                self._session.noted.emit(" ".join(notes))
            self._session.told.emit(f"Purged {video}")

        def purge(video: str) -> None:
            self._session.edit(lambda project: project.purge_video(video), lambda notes: finish(video, notes))

        if self._session.snapshot.videos or self._session.project.removed_videos:
            PurgeDialog(self._parent, self._session, purge).open()
        else:
            self._session.told.emit("There is no video to purge.")

    def clear_pictures(self) -> None:
        question = "Delete this project’s cached pictures? Labels and clusters stay. Analysing draws them again."
        clear = partial(self._session.edit, Project.clear_pictures, lambda _: self._session.forget_pictures())
        confirm(self._parent, "Clear cached pictures", question, "Clear", clear)

    def retrain(self) -> None:
        question = "Learn from all the footage afresh? The clusters will change. Your labels stay as they are."
        if self._session.project.has_applied_model:
            question += " The applied model and its saved examples are dropped."
        confirm(self._parent, "Retrain", question, "Retrain", lambda: self._analyser.start(retrain=True))
