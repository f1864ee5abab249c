"""Who gets a key: the control that has the focus, a label, or a command."""

import string
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
    QWidget,
)

from egoview.gui.common.command import Command
from egoview.gui.common.qt_session import QtSession

Key = Qt.Key
_TABS = {Key.Key_Tab, Key.Key_Backtab}
_ENTER = {Key.Key_Return, Key.Key_Enter}
_ARROWS = {Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down}
_MOVES = _ARROWS | {Key.Key_Home, Key.Key_End, Key.Key_PageUp, Key.Key_PageDown}
_KEPT_BY = (
    (QLineEdit, _TABS | _MOVES | _ENTER | {Key.Key_Escape}),
    (QAbstractButton, _TABS | {Key.Key_Space}),
    (QAbstractSlider, _TABS | _MOVES),
    (QTabBar, _TABS | _ARROWS),
    (QComboBox, _TABS | _MOVES | {Key.Key_Space}),
    (QAbstractItemView, _TABS | _MOVES | _ENTER | {Key.Key_Delete, Key.Key_Backspace}),
)


class FocusKeys(QObject):
    """Lets the control with the focus keep the keys that work it. Qt itself lets a text field keep letters."""

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._owner = owner
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and _keeps(watched, event):
            event.accept()
            return True
        return False

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is not None and self._owner.isAncestorOf(new):
            new.installEventFilter(self)


def _keeps(control: QObject, event: QKeyEvent) -> bool:
    if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return False
    return any(isinstance(control, kind) and event.key() in keys for kind, keys in _KEPT_BY)


def free_keys(commands: Iterable[Command]) -> str:
    """The digits, and the letters that no command has."""
    taken = {keys.lower() for command in commands for keys in command.keys}
    return "1234567890" + "".join(letter for letter in string.ascii_lowercase if letter not in taken)


def bind_label_keys(owner: QWidget, session: QtSession, keys: str, apply: Callable[[str], None]) -> None:
    """Each key looks its label up when its turn comes, so it finds one that the key before it made."""
    for key in keys:
        shortcut = QShortcut(QKeySequence(key), owner)
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(partial(session.in_order, partial(apply, key)))
