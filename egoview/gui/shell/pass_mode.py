"""How the rest of the window gives way to the guided pass."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from egoview.gui.common.theme import application
from egoview.gui.player.panel import PlayerPanel
from egoview.gui.shell.steps import Steps
from egoview.gui.timeline.panel import TimelinePanel
from egoview.gui.timeline.viewport import Viewport
from egoview.session.guided_pass import GuidedPass

_SECONDS_IN_VIEW = 90


class PassMode(QObject):
    def __init__(
        self, guided: GuidedPass, steps: Steps, player: PlayerPanel, strips: TimelinePanel, view: Viewport
    ) -> None:
        super().__init__(steps)
        self._guided, self._steps, self._player, self._strips, self._view = guided, steps, player, strips, view
        self._active = False
        self._video: str | None = None
        guided.changed.connect(self._follow)
        application().focusChanged.connect(self._on_focus)

    def _follow(self) -> None:
        active, action, view = self._guided.active, self._guided.action, self._view
        if action is not None and action.video != self._video:
            view.fit_video()
            view.zoom(max(view.span / _SECONDS_IN_VIEW, 1))
        if self._active and not active:
            self._strips.page.setFocus()
        self._active, self._video = active, action.video if action else None
        self._player.transport.setHidden(active)

    def _on_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        """The table and the timeline have their own use for the pass's keys, so going to either ends it."""
        if self._guided.active and new and any(part.isAncestorOf(new) for part in (self._steps.table, self._strips)):
            self._active = False
            self._guided.stop()
