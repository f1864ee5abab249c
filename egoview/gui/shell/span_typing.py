"""Typing a label straight after dragging a span, without the letters running commands."""

import time
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from egoview.gui.common import Action, Keys, QtSession
from egoview.gui.common.keys import typed
from egoview.gui.common.widgets import LabelField
from egoview.project import Project
from egoview.session.editing import Editing
from egoview.session.selection import VideoSpan

_DRAG_PIXELS = 4
_WORD_SECONDS = 0.6
"""A letter that follows a label's key sooner than this shows that the key was the start of a word."""


class SpanTyping(QObject):
    def __init__(self, session: QtSession, timeline: QWidget, field: LabelField) -> None:
        super().__init__(timeline)
        self._session, self._field = session, field
        self._pressed_x = 0.0
        self._dragged: VideoSpan | None = None
        self._keyed = "", 0.0
        """The letter with which the dragged span was labelled, and when."""
        self._before = session.snapshot
        timeline.installEventFilter(self)
        Keys(timeline, self._action_for)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            self._pressed_x, self._dragged, self._keyed = event.position().x(), None, ("", 0.0)
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease:
            moved = abs(event.position().x() - self._pressed_x) >= _DRAG_PIXELS
            self._dragged = self._session.selection.span if moved else None
        return False

    def _action_for(self, event: QKeyEvent) -> Action | None:
        letter, session, (first, when) = typed(event), self._session, self._keyed
        if self._dragged is None or not letter.isalpha():
            return None
        if first and time.monotonic() - when < _WORD_SECONDS:
            return partial(self._take_back, first + letter, self._dragged)
        if session.selection.span != self._dragged:
            return None
        if name := session.label_on(letter):
            return partial(self._label, letter, name)
        # Excluding is about privacy, so X keeps its command unless a label starts with it.
        if letter.lower() == "x" and not any(label.name.lower().startswith("x") for label in session.classes()):
            return None
        return partial(self._field.begin, letter)

    def _label(self, letter: str, name: str) -> None:
        self._keyed, self._before = (letter, time.monotonic()), self._session.project.snapshot
        Editing(self._session).apply_label(name)

    def _take_back(self, text: str, span: VideoSpan) -> None:
        before, self._keyed = self._before, ("", 0.0)

        def undo(project: Project) -> bool:
            return project.snapshot is not before and project.undo()

        self._session.edit(undo)
        self._session.selection.select_span(*span)
        self._field.begin(text)
