"""What a label's key means at the moment when it is pressed."""

from egoview.session.editing import Editing
from egoview.session.guided_pass import GuidedPass
from egoview.session.live import LiveCoding
from egoview.session.session import Session


class LabelKeys:
    """In the guided pass it corrects the action, while the video plays it codes live, and otherwise it labels."""

    def __init__(self, session: Session, guided: GuidedPass) -> None:
        self.live = LiveCoding(session)
        self._session = session
        self._guided = guided
        self._editing = Editing(session)

    def press(self, key: str) -> None:
        session = self._session
        # The time is taken now, but the label only after earlier edits, since one of them may create it.
        video, time, playing = session.playhead.video, session.pressed_at(), session.playhead.playing

        def act() -> None:
            if (name := session.label_on(key)) is None:
                session.told.emit(f"No label has the key {key.upper()}. Press L to type a name.")
            elif video and session.is_point(name) and (playing or self._guided.active):
                self._editing.add_point(name, video, time)
            elif self._guided.active:
                self._guided.set_label(name)
            elif video and self.live.takes_keys and not session.is_point(name):
                self.live.press(name, video, time)
            else:
                self._editing.apply_label(name)

        session.in_order(act)
