"""Playing one action of the guided pass, and knowing whether all of it has been seen."""

from egoview.labels import Segment
from egoview.session.moving import SPEEDS
from egoview.session.playhead import INSTANT, Clip, Playhead
from egoview.session.signals import Signal

LEAD_SECONDS = 1.0
"""A clip starts this long before its onset, and so also shows the end of the action before."""
_SURE = 0.8
_LEAST_PLAYING_SECONDS = 5.0


class Watching:
    """Loops the action. Past its onset, a long one that the model is sure of plays fast."""

    watched = Signal()
    """All of the action has now been shown."""
    left = Signal()
    """The user moved the playhead somewhere else."""

    def __init__(self, playhead: Playhead) -> None:
        self._playhead = playhead
        self._action: Segment | None = None
        self._start = self._reached = 0.0
        self._own_speed = self._speed = playhead.playback.speed
        """The user's speed, and the one last set here."""
        self._steering = self._may_hurry = False
        playhead.moved.connect(self._follow)
        playhead.problem_changed.connect(self._follow)

    @property
    def complete(self) -> bool:
        action = self._action
        return action is None or bool(self._playhead.problem) or self._reached >= action.end - LEAD_SECONDS

    def play(self, action: Segment) -> None:
        """Start on another action."""
        self._set_speed(fast=1)
        self._action, self._reached, self._may_hurry = action, action.start, True
        self._start = max(action.start - LEAD_SECONDS, 0)
        self.resume(self._start)

    def adjust(self, action: Segment) -> None:
        """The action's edges have changed. Playing goes on from where it is."""
        self._action, self._start = action, max(min(self._start, action.start - LEAD_SECONDS), 0)
        playing = self._playhead.playing
        self.resume(self._playhead.time)
        if not playing:
            self._playhead.pause()

    def resume(self, time: float) -> None:
        if (action := self._action) is None:
            return
        self._steering = True
        self._playhead.play_clip(Clip(action.video, self._start, action.end, action.start), time)
        self._steering = False
        self._follow()

    def stop(self) -> None:
        if self._action is not None:
            self._action = None
            self._set_speed(fast=1)
            self._playhead.drop_clip()

    def _follow(self) -> None:
        action, playhead = self._action, self._playhead
        if action is None or self._steering:
            return
        if playhead.video != action.video or playhead.frame_end < self._start - INSTANT or playhead.time > action.end:
            self.left.emit()
            return
        self._reached = max(self._reached, playhead.frame_end)
        sure = action.checked or (action.confidence or 0) >= _SURE
        most = (action.end - action.start) / _LEAST_PLAYING_SECONDS if sure else 1
        inside = playhead.time > action.start + LEAD_SECONDS
        self._set_speed(fast=max(speed for speed in SPEEDS if speed <= max(most, 1)) if inside else 1)
        if self.complete:
            self.watched.emit()

    def _set_speed(self, fast: float) -> None:
        if (now := self._playhead.playback.speed) != self._speed:
            # The user has chosen a speed, which then holds for the rest of this action.
            self._own_speed, self._may_hurry = now, False
        self._speed = max(fast, self._own_speed) if fast > 1 and self._may_hurry else self._own_speed
        if self._speed != now:
            self._playhead.set_speed(self._speed)
