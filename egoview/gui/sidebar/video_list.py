"""The project's videos, each with a strip of its labels and how far its coding is."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF
from PySide6.QtGui import QAction, QPainter

from egoview.gui.common import painting, theme, widgets
from egoview.gui.sidebar.name_list import NameList
from egoview.gui.timeline.gestures import TimelineContext
from egoview.gui.timeline.overview import draw_video_strip
from egoview.project import Project
from egoview.wording import length, percent


class VideoList(widgets.Surface):
    def __init__(self, context: TimelineContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self._videos: object = None
        self.trouble: dict[str, str] = {}
        """The status of each video that cannot be read."""
        self.list = NameList("Videos", (44, 44), self._draw)
        self.list.currentTextChanged.connect(self._open)
        self._session.edited.connect(self._fill)
        self._session.playhead.video_changed.connect(self._follow_playhead)
        self._session.playhead.problem_changed.connect(self._check_footage)
        self._session.labels_changed.connect(self._repaint)
        self._session.selection.changed.connect(self._repaint)
        self._fill()

    def arrange(self, actions: Mapping[str, QAction]) -> None:
        names = ("add folder", "details", "join", "relink", "replace", "remove", "purge")
        heading = self.list.heading("More about videos", actions["add videos"], [actions[name] for name in names])
        widgets.pack(self.column, heading, self.list)
        self.list.itemDoubleClicked.connect(actions["details"].trigger)

    def progress(self, name: str) -> tuple[str, str]:
        """In words, how much of a video is checked, and the share that is labelled if there is any."""
        session = self._session
        video = session.snapshot.video(name)
        if session.concealed:
            return length(video.duration), ""
        labelled = percent(share) if (share := session.labelled_share(video)) else ""
        if session.untouched(name):
            return "Not coded yet" if session.blind else "No answers or checks", labelled
        return f"{percent(session.checked_share(name))} checked", labelled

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
            self._repaint()

        # It fails only if a video is removed meanwhile, and that edit asks again.
        self._session.query("footage", look, show, lambda _: None)

    def _follow_playhead(self) -> None:
        self.list.choose(self._session.playhead.video)

    def _open(self, name: str) -> None:
        if name and name != self._session.playhead.video:
            self._session.playhead.seek(name, 0)

    def _repaint(self) -> None:
        self.list.viewport().update()

    def _draw(self, painter: QPainter, area: QRectF, name: str) -> None:
        session, colours = self._session, theme.colours
        painting.write(painter, QRectF(area.left(), area.top() + 2, area.width(), 18), name, colours.text)
        line, strip = (QRectF(area.left(), area.top() + top, area.width(), high) for top, high in ((19, 15), (35, 5)))
        painter.setFont(painting.small_font(self))
        if name in self.trouble:
            painting.write(painter, line, self.trouble[name], colours.danger)
        else:
            checked, labelled = self.progress(name)
            room = line.width() - painter.fontMetrics().horizontalAdvance(checked) - widgets.GAP
            done = not session.concealed and session.checked_share(name) == 1
            painting.write(painter, line, checked, colours.accent if done else colours.muted)
            fitting = (
                own
                for own in (f"{labelled} labelled", labelled)
                if painter.fontMetrics().horizontalAdvance(own) <= room
            )
            painting.write(painter, line, labelled and next(fitting, ""), colours.muted, painting.RIGHT)
        if not session.concealed:
            draw_video_strip(painter, self._context, session.snapshot.video(name), strip, clusters=False)
