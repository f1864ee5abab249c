"""Adding, describing, finding and removing videos."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from egoview.errors import InputError
from egoview.gui.common import QtSession, widgets
from egoview.gui.common.files import VIDEO_KINDS, ask_folder, ask_open_paths
from egoview.gui.dialogs.forms import Commands, Form, PairsBox, choice, confirm, text_box
from egoview.gui.sidebar.join_dialog import JoinDialog
from egoview.project import Added, Project, VideoEntry
from egoview.wording import counted, length

_REMOVING = "The file stays, and Undo brings the labels back."
_PURGE = (
    "This erases the video and its labels from the project, its backups and its cache. It cannot be undone, and it "
    "empties the undo history. What was learned from the video is discarded, so the other videos are analysed again. "
    "The file itself stays."
)


class VideoCommands(Commands):
    """A command about one video takes the one in the player."""

    def add(self, paths: Sequence[Path]) -> None:
        def report(added: Added) -> None:
            self.session.told.emit(f"Added {counted(len(added.new), 'video')}" if added.new else "No video is new")
            if added.problems:
                self.session.failed.emit(" ".join(added.problems))

        if paths:
            self.session.edit(lambda project: project.add_videos(paths, scan=False), report)

    def add_files(self) -> None:
        self.add(ask_open_paths(self.parent, "Add videos", VIDEO_KINDS))

    def add_folder(self) -> None:
        if folder := ask_folder(self.parent, "Add a folder of videos"):
            self.add([folder])

    def describe(self) -> None:
        if video := self.session.playhead.video:
            VideoDialog(self.parent, self.session, self.session.snapshot.video(video)).open()

    def join(self) -> None:
        if len(self.session.snapshot.videos) > 1:
            JoinDialog(self.parent, self.session).open()
        else:
            self.session.told.emit("Add the videos that you want to join first.")

    def relink(self) -> None:
        def report(found: list[str]) -> None:
            if found:
                self.session.told.emit(f"Found {counted(len(found), 'video')} again")
            else:
                self.session.failed.emit(f"{folder} holds none of the footage that is missing.")

        if folder := ask_folder(self.parent, "The folder where the footage is now"):
            self.session.edit(lambda project: project.relink(folder), report)

    def replace(self) -> None:
        video = self.session.playhead.video
        if video and (paths := ask_open_paths(self.parent, f"Footage to stand in for {video}", VIDEO_KINDS)):
            told = f"{video} now shows {paths[0].name}. Its labels keep their times."
            self.session.edit(lambda p: p.replace_footage(video, paths), lambda _: self.session.told.emit(told))

    def remove(self) -> None:
        if video := self.session.playhead.video:
            question = f"Remove {video} and its labels from the project? {_REMOVING}"
            remove = partial(self.session.edit, lambda project: project.remove_video(video))
            confirm(self.parent, "Remove video", question, "Remove", remove)

    def purge(self) -> None:
        if self.session.snapshot.videos or self.session.project.removed_videos:
            PurgeDialog(self.parent, self.session, self._purge).open()
        else:
            self.session.told.emit("There is no video to purge.")

    def clear_pictures(self) -> None:
        question = "Delete this project’s cached pictures? Labels and clusters stay. Analysing draws them again."
        clear = partial(self.session.edit, Project.clear_pictures, lambda _: self.session.forget_pictures())
        confirm(self.parent, "Clear cached pictures", question, "Clear", clear)

    def retrain(self) -> None:
        question = "Learn from all the footage afresh? The clusters will change. Your labels stay as they are."
        if self.session.project.has_applied_model:
            question += " The applied model and its saved examples are dropped."
        confirm(self.parent, "Retrain", question, "Retrain", lambda: self.analyser.start(retrain=True))

    def _purge(self, video: str) -> None:
        def report(notes: list[str]) -> None:
            self.analyser.start_if_needed()
            if notes:
                self.session.noted.emit(" ".join(notes))
            self.session.told.emit(f"Purged {video}")

        self.session.edit(lambda project: project.purge_video(video), report)


class VideoDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, video: VideoEntry) -> None:
        facts = f"{video.name}: {length(video.duration)}, {video.size[0]} × {video.size[1]}"
        super().__init__(parent, "Video details", "Save", facts, width=520)
        self.started = QLineEdit((video.started or "").replace("T", " "), placeholderText="2026-05-31 14:30:00")
        self.free = PairsBox(video.fields, "participant: 07")
        self.name = QLineEdit(video.name)
        self.fields.add({"Name": self.name, "Clock time at start": self.started, "Fields": self.free})
        rates = {own.name: rate for own in session.snapshot.videos if (rate := _assumed_rate(session, own))}
        own_rate = rates.get(video.name, Fraction(1))
        self.rate = QLineEdit(f"{float(own_rate):g}" if own_rate >= 1 else str(own_rate))
        self.rate.setPlaceholderText("Such as 25, or 1/30 for a picture every 30 seconds")
        self.for_all = QCheckBox(f"Use for all {len(rates)} videos that have no times")
        shown_rate = self.rate.text()
        if video.name in rates:
            self.fields.addRow("Frames a second", self.rate)
            if len(rates) > 1:
                self.fields.addRow("", self.for_all)
        if len(video.files) == 1:
            self.fields.addRow("File", QLineEdit(str(video.files[0]), readOnly=True))
        else:
            self.fields.addRow("Files", widgets.configure(text_box("\n".join(map(str, video.files))), readOnly=True))

        def submit() -> None:
            name, started, fields = self.name.text(), self.started.text().strip(), self.free.pairs()
            changed = self.rate.text() != shown_rate
            rate = float(_parse_rate(self.rate.text()) if changed else own_rate)
            retimed = list(rates) if self.for_all.isChecked() else [video.name] * changed

            def change(project: Project) -> None:
                with project.step("Describe video"):
                    for own in retimed:
                        project.describe_video(own, frame_rate=rate)
                    project.describe_video(video.name, started=started, fields=fields)
                    project.rename_video(video.name, name)

            self.save(session, change)

        self.started.setFocus()
        self.submit = submit


def _assumed_rate(session: QtSession, video: VideoEntry) -> Fraction | None:
    table = session.project.known_frame_table(video.name)
    return table.assumed_rate if table else None


def _parse_rate(text: str) -> float:
    frames, _, seconds = text.replace(",", ".").partition("/")
    try:
        return float(frames) / float(seconds or 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"“{text}” is not a frame rate such as 25, 29.97 or 1/30.") from None


class PurgeDialog(Form):
    """Offers the video in the player, and any other, those removed earlier included."""

    def __init__(self, parent: QWidget, session: QtSession, purge: Callable[[str], None]) -> None:
        super().__init__(parent, "Purge video", "Purge", _PURGE, width=520)
        videos = {video.name: video.name for video in session.snapshot.videos}
        removed = {name: f"{name} (removed earlier)" for name in session.project.removed_videos}
        # After a removal, the player shows another video than the one that the user has in mind.
        self.video = choice({"": "Choose a video"} | removed | videos, "" if removed else session.playhead.video)
        self.fields.addRow("Video", self.video)
        self.video.currentIndexChanged.connect(self._name_button)
        self._name_button()
        self.accepted.connect(lambda: purge(self.video.currentData()))

    def _name_button(self) -> None:
        self.ok.setText(widgets.literal(f"Purge {self.video.currentData()}"))
        self.ok.setEnabled(bool(self.video.currentData()))

    def open(self) -> None:
        super().open()
        # Enter must not purge, wherever the focus is.
        self.ok.setDefault(False)
        self.cancel.setFocus()
