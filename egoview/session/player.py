"""What the playhead needs of a video player."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from egoview.labels import Span
from egoview.session.signals import Signal
from egoview.video import FrameTable


class Player:
    """This one decodes nothing, for a session without a window. The window's `Playback` overrides every method."""

    advanced = Signal(float)
    """The frame that starts at this time is now on screen."""
    scanned = Signal(FrameTable)
    finished = Signal()
    """Playing reached the end of the video, or of the spans."""
    failed = Signal(str)

    playing = False
    speed = 1.0
    position = 0.0
    """Where the playhead is or was last sent, in seconds."""
    table: FrameTable | None = None

    def open(self, files: Sequence[Path], table: FrameTable | None, check: Callable[[], None]) -> None:
        """`check` runs first, in the background. An `EgoviewError` from it is reported through `failed`."""

    def close(self) -> None: ...

    def shutdown(self) -> None: ...

    def seek(self, seconds: float) -> None: ...

    def step(self, frames: int) -> None: ...

    def play(self) -> None: ...

    def play_spans(self, spans: Iterable[Span], loop: bool = False) -> None: ...

    def pause(self) -> None: ...

    def set_speed(self, speed: float) -> None:
        self.speed = speed

    def set_excluded(self, spans: Iterable[Span]) -> None: ...
