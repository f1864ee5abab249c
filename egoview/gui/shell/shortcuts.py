"""Which key does what. A label's key comes first, then the guided pass's commands, and then all others."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from string import digits

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from egoview.gui.common import Command, QtSession
from egoview.gui.common.keys import native
from egoview.session.guided_pass import GuidedPass

SPARE = "Alt+Shift+"
"""With this, a letter always reaches its command, even if a label has taken it."""


class Shortcuts(QObject):
    def __init__(
        self,
        window: QWidget,
        session: QtSession,
        guided: GuidedPass,
        commands: Sequence[Command],
        actions: Mapping[str, QAction],
        press_label: Callable[[str], object],
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._guided = window, session, guided
        self._commands, self._actions, self._press_label = commands, actions, press_label
        self._labels: dict[str, QShortcut] = {}
        self._assigned: object = None
        for signal in (session.edited, session.track_changed, guided.changed):
            signal.connect(self._assign)
        self._assign()

    def _assign(self) -> None:
        labels = {*digits, *(label.key.upper() for label in self._session.classes() if label.key)}
        passing = self._guided.active
        if (labels, passing) == self._assigned:
            return
        self._assigned = labels, passing
        for key in labels - self._labels.keys():
            shortcut = self._labels[key] = QShortcut(QKeySequence(key), self._window)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(partial(self._press_label, key))
        for key, shortcut in self._labels.items():
            shortcut.setEnabled(key in labels)
        of_pass = {keys for command in self._commands if command.in_pass and passing for keys in _keys_of(command)}
        for command in self._commands:
            taken = labels if command.in_pass else labels | of_pass
            own, action = [keys for keys in _keys_of(command) if keys not in taken], self._actions[command.name]
            action.setShortcuts([QKeySequence(keys) for keys in own])
            action.setToolTip(command.text.rstrip("…") + (f" ({native(own[0])})" if own else ""))
            if command.in_pass:
                action.setEnabled(passing)
                action.setAutoRepeat(any(keys.endswith(("Left", "Right")) for keys in own))


def _keys_of(command: Command) -> list[str]:
    return [*command.keys, *(SPARE + keys for keys in command.keys if len(keys) == 1 and keys.isalpha())]
