"""The player's decoding thread, and the pictures that it makes."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QThread, Signal
from PySide6.QtGui import QImage

from egoview.errors import Cancelled, EgoviewError
from egoview.gui.common.painting import to_qimage
from egoview.video import FrameTable, Video
from egoview.video.decoder import Decoded
from egoview.video.pixels import Converter, Size, fit
from egoview.video.reader import FrameReader

_CACHE_BYTES = 256 * 2**20
_STACK_BYTES = 8 * 2**20
_MAX_PICTURES_A_SECOND = 60
_LONGEST_FREEZE_SECONDS = 0.08
_FRAMES_KEPT_BEHIND = 8
"""A seek also caches this many earlier frames, so that stepping back is immediate."""


@dataclass(frozen=True)
class Picture:
    index: int
    time: float
    """When the frame begins, in seconds."""
    image: QImage | None
    """None in an excluded span."""

    @property
    def private(self) -> bool:
        return self.image is None


@dataclass(frozen=True)
class DecodeRequest:
    """Show the first of `frames`, and with a `speed`, play through the rest."""

    number: int
    frames: range
    speed: float | None = None
    view_size: Size | None = None


@dataclass(frozen=True)
class DecodeResult:
    request: DecodeRequest
    picture: Picture
    at: float
    """When the picture was due, on the clock of `time.monotonic`."""


class DecodeThread(QThread):
    """Serves one video. Only the latest request is served, and only the latest answer is kept."""

    scanned = Signal(object)
    """The `Video`, once its table is there."""
    answered = Signal()
    played_through = Signal(int)
    failed = Signal(str)

    def __init__(
        self, files: tuple[Path, ...], table: FrameTable | None, check: Callable[[], None], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self._files = files
        self._table = table
        self._check = check
        self._changed = threading.Condition()
        self._request: DecodeRequest | None = None
        self.answers: deque[DecodeResult] = deque(maxlen=1)
        self._stopping = False
        self._convert: Converter | None = None
        self._last_index = 0
        self._last_answer_at = 0.0

    def submit(self, request: DecodeRequest) -> None:
        with self._changed:
            self._request = request
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()

    def run(self) -> None:
        try:
            self._check()
            with suppress(Cancelled), Video(self._files, self._table) as video:
                if self._table is None:
                    first = Picture(0, 0.0, to_qimage(video.frame(0)))
                    self._publish(DecodeRequest(0, range(1)), first, time.monotonic())
                    video.scan(self._check_stopping)
                self.scanned.emit(video)
                with closing(video.reader(_CACHE_BYTES)) as reader:
                    self._serve(video, reader)
        except EgoviewError as error:
            self.failed.emit(str(error))

    def _check_stopping(self, stage: str, done: float, total: float) -> None:
        if self._stopping:
            raise Cancelled

    def _interrupted(self) -> bool:
        return self._stopping or self._request is not None

    def _wait(self, seconds: float | None) -> bool:
        """Whether something interrupted the wait."""
        with self._changed:
            return self._changed.wait_for(self._interrupted, seconds)

    def _serve(self, video: Video, reader: FrameReader) -> None:
        while self._wait(None) and not self._stopping:
            with self._changed:
                request, self._request = self._request, None
            if request is not None and request.frames:
                try:
                    if request.speed is None:
                        self._show(video, reader, request)
                    else:
                        self._play(video, reader, request, request.speed)
                except EgoviewError as error:
                    self.failed.emit(str(error))

    def _show(self, video: Video, reader: FrameReader, request: DecodeRequest) -> None:
        index = request.frames.start
        stepping_back = 0 < self._last_index - index <= _FRAMES_KEPT_BEHIND
        self._last_index = index
        decoded = reader.read(index, reader.capacity if stepping_back else _FRAMES_KEPT_BEHIND, self._interrupted)
        starved = time.monotonic() - self._last_answer_at > _LONGEST_FREEZE_SECONDS
        if decoded is None and (starved or not self._interrupted()):
            # The frame is damaged, or a drag has moved on before it was reached: show a nearby frame instead.
            decoded = reader.latest_in(range(video.table.keyframe_before(index), index))
        if decoded is not None:
            self._publish(request, self._picture(video, decoded, request), time.monotonic())
        if stepping_back and not self._interrupted():
            reader.read(max(index - reader.capacity // 3, 0), reader.capacity, self._interrupted)

    def _play(self, video: Video, reader: FrameReader, request: DecodeRequest, speed: float) -> None:
        """Play by the clock, which starts once the first frame is decoded and never waits for another."""
        pace, frames = video.playing_pace, request.frames
        edges = pace.paced(video.edges)
        reader.read(frames.start, give_up=self._interrupted)
        origin = time.monotonic() - edges[frames.start] / speed
        target, shown, deadline = frames.start, frames.start - 1, 0.0

        def give_up() -> bool:
            return self._interrupted() or time.monotonic() > deadline

        while not self._interrupted():
            deadline = max(origin + edges[target] / speed, time.monotonic()) + _LONGEST_FREEZE_SECONDS
            decoded = reader.read(target, give_up=give_up)
            in_time = decoded is not None or not give_up()
            if decoded := decoded or reader.latest_in(range(shown + 1, target)):
                picture = self._picture(video, decoded, request)
                due = origin + edges[picture.index] / speed
                if self._wait(due - time.monotonic()):
                    return
                self._publish(request, picture, due)
                shown = self._last_index = decoded.number
            if in_time and target == frames[-1]:
                if not self._wait(origin + edges[frames.stop] / speed - time.monotonic()):
                    self.played_through.emit(request.number)
                return
            soon = (time.monotonic() - origin + 1 / _MAX_PICTURES_A_SECOND) * speed
            upcoming = video.index_at(float(pace.real(soon)))
            target = min(max(upcoming, target + in_time), frames[-1])

    def _picture(self, video: Video, decoded: Decoded, request: DecodeRequest) -> Picture:
        size = min(video.size, fit(video.size, request.view_size or video.size))
        if self._convert is None or self._convert.size != size:
            self._convert = Converter(size)
        image = to_qimage(self._convert(decoded.frame, decoded.geometry))
        return Picture(decoded.number, float(video.edges[decoded.number]), image)

    def _publish(self, request: DecodeRequest, picture: Picture, at: float) -> None:
        self.answers.append(DecodeResult(request, picture, at))
        self._last_answer_at = time.monotonic()
        self.answered.emit()
