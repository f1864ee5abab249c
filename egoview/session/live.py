"""Live coding: a label's key starts an action while the video plays, and ends the one before."""

from egoview.session.session import Session
from egoview.wording import length, timecode

_LONGEST_STEP = 3.0
"""Seconds. A longer jump ends the running action, since nobody saw the time between."""


class LiveCoding:
    """The running action is the selection's open span. It is stored however it ends, so that it is never lost."""

    def __init__(self, session: Session) -> None:
        self._session, self._playhead, self._selection = session, session.playhead, session.selection
        self._running: tuple[str, str, str, float] | None = None
        """Its track, label, video and start."""
        self._reached = 0.0
        self._playhead.moved.connect(self._follow_playhead)
        self._playhead.playback.finished.connect(self._end_with_video)
        self._selection.changed.connect(self._follow_selection)
        for signal in (session.track_changed, session.closing):
            signal.connect(self.end)

    @property
    def takes_keys(self) -> bool:
        """Whether a label's key is meant live. It is not while the user loops, marks or has lassoed something."""
        selection = self._selection
        marked = selection.mark or selection.span or len(selection.rows)
        return bool(self._running) or (self._playhead.playing and not self._playhead.looping and not marked)

    def press(self, label: str, video: str, time: float) -> None:
        """Start the label's action at that time, or end it if it is the one that runs."""
        ended = self._running and self._running[1]
        self._store(time)
        if label == ended:
            self._selection.clear()
        else:
            self._running, self._reached = (self._session.track, label, video, time), self._playhead.time
            self._selection.set_mark(video, time, label)

    def end(self) -> None:
        """End the running action where the playhead last stood in it."""
        if self._running:
            self._store(self._reached)
            self._selection.clear()

    def _store(self, end: float) -> None:
        if self._running is None:
            return
        (track, label, video, start), self._running = self._running, None
        if end > start:
            told = f"{label} from {timecode(start, 1)}, for {length(end - start)}"
            self._session.edit(
                lambda project: project.set_label(video, start, end, label, track=track),
                lambda _: self._session.told.emit(told),
            )

    def _follow_playhead(self) -> None:
        if self._running is None:
            return
        playhead, (_, _, video, start) = self._playhead, self._running
        if playhead.video == video and start <= playhead.time <= playhead.edge_after(self._reached) + _LONGEST_STEP:
            self._reached = playhead.time
        else:
            self.end()

    def _end_with_video(self) -> None:
        self._reached = self._playhead.frame_end
        self.end()

    def _follow_selection(self) -> None:
        if not self._selection.running:
            self._store(self._reached)
