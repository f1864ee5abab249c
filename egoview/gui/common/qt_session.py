"""A session that runs on Qt's event loop."""

from PySide6.QtCore import QObject

from egoview.gui.common.qt_runtime import QtRuntime
from egoview.gui.common.thumbnails import Thumbnails
from egoview.project import Project
from egoview.session import Session
from egoview.session.player import Player


class QtSession(Session):
    """Its threads belong to `parent`, so close it before that is deleted."""

    def __init__(self, project: Project, player: Player, parent: QObject) -> None:
        super().__init__(project, QtRuntime(parent), player)
        self.thumbnails = Thumbnails(self)
