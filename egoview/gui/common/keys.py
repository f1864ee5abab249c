"""Commands, and the routing of key presses.

A key goes to the first of these that wants it:

1. the actions that a widget was given with `bind(widget, actions)` or `Keys(widget, action_for)`;
2. the standard control that has the focus, if the key is one that operates it;
3. the window's shortcuts: the commands in `shell/menus.py`, and the labels' keys.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from egoview.gui.common.theme import application, icon

Action = Callable[[], object]
Key = Qt.Key
_TABS = {Key.Key_Tab, Key.Key_Backtab}
_ENTER = {Key.Key_Return, Key.Key_Enter}
_ARROWS = {Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down}
_MOVES = _ARROWS | {Key.Key_Home, Key.Key_End, Key.Key_PageUp, Key.Key_PageDown}
_NO_FIRST_LETTERS = set(" [],.?=")
# Qt itself lets a text field keep the keys that type.
_KEPT_BY = {
    "QLineEdit": _TABS | _MOVES | _ENTER | {Key.Key_Escape},
    "QAbstractButton": _TABS | {Key.Key_Space},
    "QAbstractSlider": _TABS | _MOVES,
    "QScrollArea": _TABS | _MOVES,
    "QTabBar": _TABS | _ARROWS,
    "QComboBox": _TABS | _MOVES | {Key.Key_Space},
    "QAbstractItemView": _TABS | _MOVES | _ENTER | {Key.Key_Delete, Key.Key_Backspace},
}


def chord(event: QKeyEvent) -> str:
    """The key with its modifiers, such as "Ctrl+P". The keypad's keys read like the main ones."""
    key = Key.Key_Return if event.key() == Key.Key_Enter else Key(event.key())
    return QKeySequence(QKeyCombination(event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier, key)).toString()


def typed(event: QKeyEvent) -> str:
    """The character that a key types, or "" if it is held with Ctrl or Alt."""
    held = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    return event.text() if event.text().isprintable() and not held else ""


def native(keys: str) -> str:
    """A chord as this system writes it, such as "⌘P" on macOS."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


@dataclass(frozen=True)
class Command:
    menu: str
    name: str
    text: str
    run: Action
    shortcuts: str = ""
    """Separated by spaces."""
    icon: str = ""
    divided: bool = False
    """Whether a line goes above it in its menu."""
    at_once: bool = False
    """Run without waiting for queued edits. For commands that move the focus, so that the next keys reach the field."""
    in_pass: bool = False
    """Whether it works only in the guided pass, where it takes its keys from any other command."""

    @property
    def keys(self) -> list[str]:
        return self.shortcuts.split()

    def action(self, owner: QWidget, in_order: Callable[[Action], object] | None = None) -> QAction:
        action = QAction(self.text, owner)
        action.setShortcuts([QKeySequence(keys) for keys in self.keys])
        action.setToolTip(self.text.rstrip("…") + (f" ({native(self.keys[0])})" if self.keys else ""))
        if self.icon:
            action.setIcon(icon(self.icon))
        action.triggered.connect(lambda: self.run() if self.at_once or in_order is None else in_order(self.run))
        owner.addAction(action)
        return action


class Keys(QObject):
    """Routes the keys pressed in `widget`. `action_for` returns a key's action, or None to pass the key on.

    Of held keys, only Up and Down repeat their action. A text field that is given `action_for` also leaves Space, undo,
    redo and the punctuation that commands use to the window until something is typed in it.
    """

    _pressed = Signal(object)

    def __init__(self, widget: QWidget, action_for: Callable[[QKeyEvent], Action | None] | None = None) -> None:
        super().__init__(widget)
        self._action_for = action_for
        # PySide can crash on an error raised inside an event filter, while one raised in a slot is reported.
        self._pressed.connect(lambda action: action())
        widget.installEventFilter(self)

    def follow_focus(self) -> None:
        """Also route the keys of each control inside the widget, once it gets the focus."""
        application().focusChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        # Qt sends ShortcutOverride ahead of each press. Accepting it keeps the key from the window's shortcuts.
        asking = event.type() == QEvent.Type.ShortcutOverride
        if self._action_for and (action := self._action_for(event)):
            event.accept()
            if not asking and (not event.isAutoRepeat() or chord(event) in ("Up", "Down")):
                self._pressed.emit(action)
        elif asking and _operates(watched, event):
            event.accept()
        elif asking and self._action_for and _idle_in_untouched_field(watched, event):
            event.ignore()
        else:
            return False
        return True

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        widget = self.parent()
        if new is not None and isinstance(widget, QWidget) and widget.isAncestorOf(new):
            new.installEventFilter(self)


def bind(widget: QWidget, actions: Mapping[str, Action]) -> None:
    """`Keys` for actions that never change, by chord."""
    Keys(widget, lambda event: actions.get(chord(event)))


def _operates(control: QObject, event: QKeyEvent) -> bool:
    plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
    return plain and any(control.inherits(kind) and event.key() in keys for kind, keys in _KEPT_BY.items())


def _idle_in_untouched_field(control: QObject, event: QKeyEvent) -> bool:
    untouched = isinstance(control, QLineEdit) and not (control.isModified() and control.text())
    history = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
    return untouched and (history or chord(event) in ("Ctrl+Y", "Ctrl+Shift+Z") or typed(event) in _NO_FIRST_LETTERS)
