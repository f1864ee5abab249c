"""The moments' small pictures, ready to draw."""

from functools import lru_cache

from PySide6.QtGui import QPixmap

from egoview.session import Session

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
