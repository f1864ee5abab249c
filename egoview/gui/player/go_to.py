"""Asking for a time or a frame to go to."""

from PySide6.QtWidgets import QWidget

from egoview.gui.dialogs.forms import Form, ask_text
from egoview.session import Session
from egoview.session.moving import Moving
from egoview.wording import timecode


def ask_where(parent: QWidget, session: Session) -> None:
    def submit(form: Form, text: str) -> None:
        moving = Moving(session)
        moving.go_to(moving.time_in(text.strip()))
        form.accept()

    hint = "A time such as 1:02.5 or 62.5, or a frame such as f187."
    ask_text(parent, "Go to", "Go", "Time or frame", timecode(session.playhead.time), submit, hint)
