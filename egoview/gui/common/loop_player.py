"""Playing loops in a widget: from thumbnails at once, and from the footage as soon as that has been decoded."""

import math
from collections import OrderedDict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import NamedTuple

import cv2
from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from egoview.clip import STEP_RATE
from egoview.gui.common import painting
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import Beat
from egoview.project import Project
from egoview.session.loop import Loop
from egoview.session.pictures import read_pictures
from egoview.video.pixels import Size

_NARROWEST = 200
"""Pixels across a clip, below which it is hard to tell what a hand does."""
_MOST_COLUMNS = 4
"""On a larger screen the clips grow, since each further one must be decoded."""
_KEPT_BYTES = 80_000_000
_SIZE_STEP = 32
"""Sizes are rounded up to this many pixels, so that a small change of layout decodes nothing again."""
_PATIENCE_BEATS = 5
"""A loop that has not been drawn for this long is out of sight."""
_JPEG_OPTIONS = (cv2.IMWRITE_JPEG_QUALITY, 90)


def columns_in(width: int) -> int:
    """How many clips go side by side in that many pixels."""
    return min(max(width // _NARROWEST, 1), _MOST_COLUMNS)


class _Clip(NamedTuple):
    box: Size
    jpegs: list[bytes]
    """Empty if the footage cannot be read. As raw pixels, a screenful of cards on HiDPI would take 400 MB."""


class LoopPlayer(QObject):
    """Repaints `widget` at the clips' frame rate. Only loops in sight are decoded, one at a time on `channel`."""

    def __init__(self, session: QtSession, widget: QWidget, channel: str) -> None:
        super().__init__(widget)
        self.beat = Beat(widget, STEP_RATE)
        self._session, self._widget, self._channel = session, widget, channel
        self._clips: OrderedDict[Loop, _Clip] = OrderedDict()
        """The one drawn longest ago comes first."""
        self._wanted: dict[Loop, tuple[Size, int]] = {}
        """Each with its size, and the beat at which it was last asked for."""
        self._reading = False
        self.beat.timeout.connect(self._read_next)
        session.analysis_changed.connect(self._forget)
        session.playhead.problem_changed.connect(self._forget_failures)

    def draw(self, painter: QPainter, area: QRectF, loop: Loop, beat: int | None = None) -> None:
        self.prepare(area, loop)
        painting.draw_picture(painter, area, self.picture(loop, self.beat.count if beat is None else beat))

    def prepare(self, area: QRectF, loop: Loop) -> None:
        """Have a loop decoded at the size of `area`, for as long as this is called with each repaint."""
        scale = self._widget.devicePixelRatioF() / _SIZE_STEP
        width, height = (math.ceil(side * scale) * _SIZE_STEP for side in (area.width(), area.height()))
        if loop in self._clips:
            self._clips.move_to_end(loop)
        if loop not in self._clips or self._clips[loop].box[0] < width:
            self._wanted[loop] = (width, height), self.beat.count

    def picture(self, loop: Loop, beat: int) -> QPixmap | None:
        clip, frame, pixmap = self._clips.get(loop), loop.frame_at(beat), QPixmap()
        if clip and clip.jpegs and pixmap.loadFromData(clip.jpegs[frame], "JPG"):
            return pixmap
        return self._session.thumbnails.get(loop.row_of(frame))

    def _read_next(self) -> None:
        session, oldest = self._session, self.beat.count - _PATIENCE_BEATS
        self._wanted = {loop: wish for loop, wish in self._wanted.items() if wish[1] >= oldest}
        if self._reading or not self._wanted or session.analysis is None:
            return
        loop, (box, _) = next(iter(self._wanted.items()))
        moments, times = session.analysis.moments, loop.times(session.analysis).tolist()

        def read(project: Project) -> list[bytes] | None:
            video = moments.videos[moments.video[loop.first]]
            return _read(project, video, times, box, lambda: loop in self._wanted and not session.closed)

        self._reading = True
        session.query(self._channel, read, partial(self._keep, loop, box), lambda _: self._keep(loop, box, []))

    def _keep(self, loop: Loop, box: Size, jpegs: list[bytes] | None) -> None:
        self._reading = False
        if jpegs is None:
            return
        self._wanted.pop(loop, None)
        self._clips[loop] = _Clip(box, jpegs)
        held = sum(len(jpeg) for clip in self._clips.values() for jpeg in clip.jpegs)
        while held > _KEPT_BYTES and len(self._clips) > 1:
            held -= sum(map(len, self._clips.popitem(last=False)[1].jpegs))

    def _forget(self) -> None:
        self._session.forget(self._channel)
        self._clips, self._wanted, self._reading = OrderedDict(), {}, False

    def _forget_failures(self) -> None:
        """The footage may be back."""
        self._clips = OrderedDict((loop, clip) for loop, clip in self._clips.items() if clip.jpegs)


def _read(project: Project, name: str, times: list[float], box: Size, wanted: Callable[[], bool]) -> list[bytes] | None:
    """A JPEG for each time, or none at all if a frame touches excluded time. None once it is no longer wanted."""
    jpegs = []
    with closing(read_pictures(project, name, times, box)) as pictures:
        for _, picture in pictures:
            if not wanted():
                return None
            jpegs.append(cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), _JPEG_OPTIONS)[1].tobytes())
    return jpegs if len(jpegs) == len(times) else []
