"""A session that runs on Qt's event loop, and has its thumbnails as pixmaps."""

from functools import lru_cache

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QPixmap

from egoview.gui.common.preferences import preferences
from egoview.project import Project
from egoview.session import Session
from egoview.session.player import Player
from egoview.session.runtime import Call, Runtime
from egoview.session.signals import BoundSignal

_KEPT_THUMBNAILS = 1200

BoundSignal.receiver_exists = shiboken6.isValid


class QtRuntime(QObject, Runtime):
    _queued = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._queued.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Call) -> None:
        self._queued.emit(call)

    def post_later(self, milliseconds: int, call: Call) -> None:
        QTimer.singleShot(milliseconds, self, call)

    def settings(self) -> dict[str, str]:
        chosen = preferences()
        return {"device": chosen.device, "encoder_folder": chosen.encoder_folder}

    def _call(self, call: Call) -> None:
        call()


class Thumbnails:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.get = lru_cache(_KEPT_THUMBNAILS)(self._load)
        """A row's picture. None for a moment that is hidden, or whose picture is not cached."""
        session.analysis_changed.connect(self.get.cache_clear)

    def _load(self, row: int) -> QPixmap | None:
        analysis, pixmap = self._session.analysis, QPixmap()
        jpeg = analysis.jpeg(row) if analysis and 0 <= row < len(analysis.visible) and analysis.visible[row] else None
        return pixmap if jpeg and pixmap.loadFromData(jpeg, "JPG") else None


class QtSession(Session):
    """Close it before deleting `parent`, which receives its threads' results."""

    def __init__(self, project: Project, player: Player, parent: QObject) -> None:
        super().__init__(project, QtRuntime(parent), player)
        self.thumbnails = Thumbnails(self)
