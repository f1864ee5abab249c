"""Keys that a focused view takes before the window's shortcuts do."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QWidget

Action = Callable[[], object]
_MOVING_KEYS = {"Up", "Down", "Left", "Right", "PgUp", "PgDown", "Home", "End"}


def chord(event: QKeyEvent) -> str:
    """Such as "Ctrl+P". The keypad's keys read like the main ones."""
    key = Qt.Key.Key_Return if event.key() == Qt.Key.Key_Enter else Qt.Key(event.key())
    return QKeySequence(QKeyCombination(event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier, key)).toString()


def native(keys: str) -> str:
    """A chord as this system writes it."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def wanted_by(control: QWidget | None, keys: str) -> bool:
    """Whether a standard control needs a key that the window would otherwise take."""
    if keys in ("Tab", "Shift+Backtab", "Shift+Tab"):
        return True
    if isinstance(control, QLineEdit):
        return keys == "Return"
    if isinstance(control, QAbstractButton):
        return keys in ("Space", "Return")
    takes_arrows = control is not None and (control.inherits("QComboBox") or control.inherits("QAbstractScrollArea"))
    return takes_arrows and keys in _MOVING_KEYS


class Keys(QObject):
    """Runs the action that `action_for` gives for a key pressed in `widget`. Of held keys, only Up and Down repeat."""

    _pressed = Signal(object)

    def __init__(self, widget: QWidget, action_for: Callable[[QKeyEvent], Action | None]) -> None:
        super().__init__(widget)
        self._action_for = action_for
        # PySide can crash on an error raised inside an event filter, while one raised in a slot is reported.
        self._pressed.connect(lambda action: action())
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        if action := self._action_for(event):
            event.accept()
            if event.type() == QEvent.Type.KeyPress and (not event.isAutoRepeat() or chord(event) in ("Up", "Down")):
                self._pressed.emit(action)
            return True
        if event.type() == QEvent.Type.ShortcutOverride and _has_no_use_for(watched, event):
            event.ignore()
            return True
        return False


def _has_no_use_for(watched: QObject, event: QKeyEvent) -> bool:
    """Until something is typed in a field, Space plays and undo is the project's."""
    untouched = isinstance(watched, QLineEdit) and not (watched.isModified() and watched.text())
    history = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
    return untouched and (history or chord(event) in ("Space", "Ctrl+Y", "Ctrl+Shift+Z"))
