"""Single frames of the footage, decoded in the background ahead of need."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from egoview.gui.common import painting
from egoview.gui.common.qt_session import QtSession
from egoview.project import Project
from egoview.session.pictures import read_pictures
from egoview.video.pixels import Size

Batch = tuple[str, Sequence[float]]
"""A video, and times in it that lie close enough together to be decoded in one pass."""
_KEPT = 80


def read_stills(project: Project, video: str, times: Sequence[float], box: Size) -> dict[float, QImage | None]:
    """None for a frame that touches excluded time."""
    pictures = read_pictures(project, video, sorted(times), box)
    found = {time: painting.to_qimage(np.ascontiguousarray(picture)) for time, picture in pictures}
    return {time: found.get(time) for time in times}


class Stills(QObject):
    changed = Signal()

    def __init__(self, session: QtSession, channel: str, parent: QObject) -> None:
        super().__init__(parent)
        self.images: dict[tuple[str, float], QImage | None] = {}
        """By video and time. None for a frame that is private or cannot be read."""
        self._session, self._channel = session, channel
        self._videos = session.snapshot.videos
        self._wanted: Sequence[Batch] = ()
        self._reading = False
        self._box = (1, 1)
        session.edited.connect(self._on_edited)

    def want(self, batches: Sequence[Batch], box: Size) -> None:
        """The most urgent first. `box` bounds the frames' size, in device pixels."""
        if box[0] > self._box[0] or box[1] > self._box[1]:
            self._box = box
            self._start_over()
        self._wanted = batches
        self._read_next()

    def _read_next(self) -> None:
        for video, times in () if self._reading else self._wanted:
            if missing := [time for time in times if (video, time) not in self.images]:
                self._reading = True
                read = partial(read_stills, video=video, times=missing, box=self._box)
                self._session.query(
                    self._channel, read, partial(self._keep, video), partial(self._fail, video, missing)
                )
                return

    def _fail(self, video: str, times: Sequence[float], problem: str) -> None:
        """The player says why."""
        self._keep(video, dict.fromkeys(times))

    def _keep(self, video: str, found: dict[float, QImage | None]) -> None:
        self._reading = False
        wanted = {(name, time) for name, times in self._wanted for time in times}
        for key in [key for key in self.images if key not in wanted][:-_KEPT]:
            del self.images[key]
        self.images.update(((video, time), image) for time, image in found.items())
        self.changed.emit()
        self._read_next()

    def _start_over(self) -> None:
        self._session.forget(self._channel)
        self._reading, self.images = False, {}

    def _on_edited(self) -> None:
        if self._session.snapshot.videos != self._videos:
            self._videos = self._session.snapshot.videos
            self._start_over()
            self._read_next()
            self.changed.emit()
