"""What the player shows."""

from dataclasses import dataclass

from PySide6.QtGui import QImage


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
