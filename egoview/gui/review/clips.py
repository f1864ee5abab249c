"""Short clips of real frames, decoded in the background ahead of need."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from egoview.gui.common import QtSession, painting
from egoview.project import Project
from egoview.session.shot import Shot
from egoview.video.pixels import fit


class Frame(NamedTuple):
    time: float
    image: QImage


def read_frames(project: Project, shot: Shot, box: tuple[int, int], wanted: Callable[[], bool]) -> list[Frame] | None:
    """No frame that touches excluded time is read. None if the shot stopped being wanted."""
    frames = []
    with project.open_video(shot.video) as video:
        table, size = video.table, min(fit(video.size, box), video.size)
        private = [table.frames_touching(*span) for span in project.snapshot.video(shot.video).excluded]
        for times in shot.excerpts():
            shown = [
                (time, index)
                for time, index in zip(times.tolist(), table.indices_at(times).tolist(), strict=True)
                if 0 <= time < video.duration and not any(index in span for span in private)
            ]
            if not shown:
                continue
            with closing(video.pictures([index for _, index in shown], size)) as pictures:
                for (time, _), picture in zip(shown, pictures, strict=True):
                    if not wanted():
                        return None
                    frames.append(Frame(time, painting.to_qimage(np.ascontiguousarray(picture))))
    return frames


class Clips(QObject):
    """Holds the frames of the wanted shots, and of no others."""

    changed = Signal()

    def __init__(self, session: QtSession, parent: QObject) -> None:
        super().__init__(parent)
        self.frames: dict[Shot, list[Frame]] = {}
        self.problems: dict[Shot, str] = {}
        self._session = session
        self._videos = session.snapshot.videos
        self._wanted: tuple[Shot, ...] = ()
        self._reading: Shot | None = None
        self._box = (1, 1)
        session.edited.connect(self._on_edited)

    def want(self, shots: Sequence[Shot], box: tuple[int, int]) -> None:
        """Most urgent first. `box` bounds the frames' size, in device pixels."""
        self._wanted, self._box = tuple(shots), box
        self.frames = {shot: frames for shot, frames in self.frames.items() if shot in shots}
        self.problems = {shot: problem for shot, problem in self.problems.items() if shot in shots}
        self._read_next()

    def _read_next(self) -> None:
        shot = next((shot for shot in self._wanted if shot not in self.frames), None)
        if shot is None or shot == self._reading:
            return
        self._reading = shot
        read = partial(read_frames, shot=shot, box=self._box, wanted=lambda: self._reading == shot)
        self._session.query("review clips", read, partial(self._keep, shot), partial(self._fail, shot))

    def _keep(self, shot: Shot, frames: list[Frame] | None) -> None:
        self._reading = None
        if shot in self._wanted and frames is not None:
            self.frames[shot] = frames
            self.changed.emit()
        self._read_next()

    def _fail(self, shot: Shot, problem: str) -> None:
        self.problems[shot] = problem
        self._keep(shot, [])

    def _on_edited(self) -> None:
        if self._session.snapshot.videos != self._videos:
            self._videos, self._reading, self.frames, self.problems = self._session.snapshot.videos, None, {}, {}
            self._session.forget("review clips")
            self._read_next()
            self.changed.emit()
