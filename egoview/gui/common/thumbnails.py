"""Pictures in Qt's formats: the moments' thumbnails, and decoded frames."""

from functools import lru_cache

from PySide6.QtGui import QImage, QPixmap

from egoview.session import Session
from egoview.video.pixels import Image

_KEPT = 1200


class Thumbnails:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._cached = lru_cache(_KEPT)(self._load)
        session.analysis_changed.connect(self._forget)

    def get(self, row: int) -> QPixmap | None:
        """None for a moment that is hidden, or whose picture is not cached."""
        return self._cached(int(row))

    def _forget(self) -> None:
        self._cached.cache_clear()

    def _load(self, row: int) -> QPixmap | None:
        analysis, pixmap = self._session.analysis, QPixmap()
        jpeg = analysis.jpeg(row) if analysis and 0 <= row < len(analysis.visible) and analysis.visible[row] else None
        return pixmap if jpeg and pixmap.loadFromData(jpeg, "JPG") else None


def to_qimage(image: Image) -> QImage:
    """A copy that owns its pixels, in the format that Qt paints fastest."""
    height, width = image.shape[:2]
    borrowed = QImage(image.data, width, height, image.strides[0], QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)
