"""The project's videos, each with a strip of its labels."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF
from PySide6.QtGui import QAction, QPainter

from egoview.gui.common import painting, theme, widgets
from egoview.gui.sidebar.name_list import NameList
from egoview.gui.timeline.gestures import TimelineContext
from egoview.gui.timeline.overview import draw_video_strip
from egoview.project import Project
from egoview.wording import length


class VideoList(widgets.Surface):
    def __init__(self, context: TimelineContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self._videos: object = None
        self.trouble: dict[str, str] = {}
        """The status of each video that cannot be read."""
        self.list = NameList("Videos", 36, self._draw)
        self.list.currentTextChanged.connect(self._open)
        self._session.edited.connect(self._fill)
        self._session.playhead.video_changed.connect(self._follow_playhead)
        self._session.playhead.problem_changed.connect(self._check_footage)
        self._session.labels_changed.connect(self.list.viewport().update)
        self._session.selection.changed.connect(self.list.viewport().update)
        self._fill()

    def arrange(self, actions: Mapping[str, QAction]) -> None:
        names = ("add folder", "details", "relink", "replace", "remove", "purge")
        heading = self.list.heading("More about videos", actions["add videos"], [actions[name] for name in names])
        widgets.pack(self.column, heading, self.list)
        self.list.itemDoubleClicked.connect(actions["details"].trigger)

    def _fill(self) -> None:
        videos = self._session.snapshot.videos
        if videos is not self._videos:
            self._videos = videos
            self.list.fill({v.name: f"{v.name}\n{length(v.duration)}\n{v.files[0]}" for v in videos})
            self._follow_playhead()
            self._check_footage()

    def _check_footage(self) -> None:
        def look(project: Project) -> dict[str, str]:
            return {video: status for video in project.videos if (status := project.footage_status(video)) != "ready"}

        def show(trouble: dict[str, str]) -> None:
            self.trouble = trouble
            self.list.viewport().update()

        # It fails only if a video is removed meanwhile, and that edit asks again.
        self._session.query("footage", look, show, lambda _: None)

    def _follow_playhead(self) -> None:
        self.list.choose(self._session.playhead.video)

    def _open(self, name: str) -> None:
        if name and name != self._session.playhead.video:
            self._session.playhead.seek(name, 0)

    def _draw(self, painter: QPainter, area: QRectF, name: str) -> None:
        video, colours = self._session.snapshot.video(name), theme.colours
        line = QRectF(area.left(), area.top() + 3, area.width(), 20)
        # Rounded down, so that 100% means all of it.
        status = self.trouble.get(name) or f"{int(100 * self._session.labelled_share(video) + 1e-6)}%"
        painter.setPen(colours.danger if name in self.trouble else colours.muted)
        painter.drawText(line, painting.RIGHT, status)
        line.setRight(line.right() - painter.fontMetrics().horizontalAdvance(status) - 8)
        painting.write(painter, line, name, colours.text)
        strip = QRectF(area.left(), area.top() + 25, area.width(), 5)
        draw_video_strip(painter, self._context, video, strip, clusters=False)
