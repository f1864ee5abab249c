"""Describing a video, and purging one."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import literal
from egoview.gui.dialogs.forms import Form, PairsBox, choice
from egoview.project import Project, VideoEntry
from egoview.wording import length

_PURGE = (
    "This erases the video and its labels from the project, its backups and its cache. It cannot be undone, and it "
    "empties the undo history. What was learned from the video is discarded, so the other videos are analysed again. "
    "The file itself stays."
)


class VideoDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, video: VideoEntry) -> None:
        facts = f"{video.name}: {length(video.duration)}, {video.size[0]} × {video.size[1]}"
        super().__init__(parent, "Video details", "Save", facts, width=520)
        self.started = QLineEdit((video.started or "").replace("T", " "), placeholderText="2026-05-31 14:30:00")
        self.free = PairsBox(video.fields, "participant: 07")
        self.name = QLineEdit(video.name)
        self.fields.addRow("Name", self.name)
        self.fields.addRow("Clock time at start", self.started)
        self.fields.addRow("Fields", self.free)
        for file in video.files:
            self.fields.addRow("File", QLineEdit(str(file), readOnly=True))

        def submit() -> None:
            name, started, fields = self.name.text(), self.started.text().strip(), self.free.pairs()

            def change(project: Project) -> None:
                with project.step("Describe video"):
                    project.describe_video(video.name, started=started, fields=fields)
                    project.rename_video(video.name, name)

            self.save(session, change)

        self.started.setFocus()
        self.submit = submit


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
        self.ok.setText(literal(f"Purge {self.video.currentData()}"))
        self.ok.setEnabled(bool(self.video.currentData()))

    def open(self) -> None:
        super().open()
        # Enter must not purge, wherever the focus is.
        self.ok.setDefault(False)
        self.cancel.setFocus()
