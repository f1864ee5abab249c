"""A command, and its action in the window."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from egoview.gui.common.keys import native
from egoview.gui.common.theme import icon

Runner = Callable[[Callable[[], object]], object]


@dataclass(frozen=True)
class Command:
    menu: str
    name: str
    text: str
    run: Callable[[], object]
    shortcuts: str = ""
    """Separated by spaces."""
    icon: str = ""
    divided: bool = False
    """Whether a line goes above it in its menu."""
    at_once: bool = False
    """Run without waiting for queued edits. For commands that move the focus, so that the next keys reach the field."""

    @property
    def keys(self) -> list[str]:
        return self.shortcuts.split()

    def action(self, owner: QWidget, in_order: Runner | None = None) -> QAction:
        action = QAction(self.text, owner)
        action.setShortcuts([QKeySequence(keys) for keys in self.keys])
        action.setToolTip(self.text.rstrip("…") + (f" ({native(self.keys[0])})" if self.keys else ""))
        if self.icon:
            action.setIcon(icon(self.icon))
        action.triggered.connect(lambda: self.run() if self.at_once or in_order is None else in_order(self.run))
        owner.addAction(action)
        return action
