"""The Finish step: the player, the guided pass and its buttons."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from egoview.gui.common import QtSession, widgets
from egoview.gui.common.widgets import button, row_of
from egoview.gui.finish.edge import EdgeView
from egoview.gui.finish.prompt import Prompt
from egoview.session.guided_pass import GuidedPass
from egoview.wording import percent

_BUTTONS = {
    "check": "Confirm",
    "check split": "Split",
    "check merge": "Merge",
    "check insert": "Insert",
    "check nothing": "Nothing",
    "check back": "Back",
    "check skip": "Skip",
    "check stop": "Stop",
}
_SIGNS = {"Return": "Enter", "Up": "↑", "Down": "↓"}


class FinishPanel(QWidget):
    """Until the pass starts, the player has all the room, for coding by hand."""

    def __init__(self, session: QtSession, guided: GuidedPass) -> None:
        super().__init__()
        self._session, self._guided = session, guided
        self._shown_active = False
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.player_slot = QVBoxLayout()
        self.edge = EdgeView(session, guided)
        self.prompt = Prompt(session, guided, self.edge)
        self.standing = widgets.ElidedLabel("muted")
        self.buttons: dict[str, QPushButton] = {}
        self._idle, self._tools, top = QWidget(), QWidget(), QWidget()
        row = row_of(self.player_slot, self.prompt, spacing=10, stretch=self.prompt)
        row.setStretchFactor(self.player_slot, 1)
        top.setLayout(row)
        column = widgets.column_in(self, top, self.edge, self._tools, self._idle, margin=widgets.GAP)
        column.setStretchFactor(top, 9)
        column.setStretchFactor(self.edge, 11)
        for signal in (guided.changed, session.labels_changed, session.playhead.video_changed):
            signal.connect(self._follow)

    def arrange(self, actions: Mapping[str, QAction]) -> None:
        texts = {
            "pass": "Check the draft",
            "pass here": "From the playhead",
            "end blind": "End blind coding",
            **_BUTTONS,
        }
        for name, text in texts.items():
            made = self.buttons[name] = button(text, actions[name].trigger, primary=name in ("pass", "check"))
            widgets.configure(made, focusPolicy=Qt.FocusPolicy.NoFocus, accessibleName=text)
            actions[name].changed.connect(lambda made=made, action=actions[name]: _show_key(made, action))
            _show_key(made, actions[name])
        start, here, blind, *tools = self.buttons.values()
        self._idle.setLayout(row_of(start, here, 4, self.standing, blind))
        self._tools.setLayout(row_of(*tools[:5], None, *tools[5:], spacing=4))
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._guided.stop()

    def _follow(self) -> None:
        session, active, video = self._session, self._guided.active, self._session.playhead.video
        for part in (self.prompt, self.edge, self._tools):
            part.setVisible(active)
        self._idle.setVisible(not active)
        self.setFocusProxy(self.edge if active else None)  # type: ignore[arg-type]
        if active and not self._shown_active:
            self.edge.setFocus()
        self._shown_active = active
        if self.buttons and not active:
            self.buttons["end blind"].setVisible(session.blind)
            share = f"{percent(session.checked_share(video))} of this video is checked. " if video else ""
            live = "To code live, play and press labels’ keys."
            self.standing.setText("Nothing is left to check." if self._guided.finished else share + live)


def _show_key(made: QPushButton, action: QAction) -> None:
    keys = action.shortcut().toString()
    made.setText(
        f"{made.accessibleName()}  {_SIGNS.get(keys, keys)}".strip() if len(keys) < 8 else made.accessibleName()
    )
    made.setToolTip(widgets.tooltip(action.toolTip()))
