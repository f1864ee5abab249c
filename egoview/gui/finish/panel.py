"""The Finish step."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from egoview.gui.common import Panel, QtSession


class FinishPanel(Panel):
    def __init__(self, session: QtSession, parent: QWidget) -> None:
        super().__init__(session, parent, "check-all")
        self.player_slot = QVBoxLayout()
        self.column.addLayout(self.player_slot)
