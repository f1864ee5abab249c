"""The picture with its transport."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton, QWidget

from egoview.gui.common import QtSession, icon, preferences
from egoview.gui.common.widgets import ElidedLabel, Surface, action_button, button, configure, pack, row_of
from egoview.gui.dialogs.forms import Form, ask_text, choice
from egoview.gui.player.playback import Playback
from egoview.gui.player.view import PictureView
from egoview.labels import Segment
from egoview.labels.colours import NOTHING_COLOUR
from egoview.session.moving import SPEEDS, Moving
from egoview.wording import clock_time, timecode


class PlayerPanel(Surface):
    def __init__(self, session: QtSession) -> None:
        super().__init__(0)
        self._session, self._playhead = session, session.playhead
        self.view = PictureView()
        self.time = configure(QToolButton(), autoRaise=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.place = ElidedLabel("muted")
        self.speed = choice({speed: f"{speed:g}×" for speed in SPEEDS}, 1.0)
        configure(self.speed, accessibleName="Speed", minimumContentsLength=3, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.speed.activated.connect(lambda: self._playhead.set_speed(self.speed.currentData()))
        playback = self._playhead.playback
        assert isinstance(playback, Playback)
        self._playback = playback
        playback.set_muted(preferences().muted)
        playback.shown.connect(self.view.show_picture)
        playback.glimpsed.connect(self.view.show_picture)
        self.view.scrubbed.connect(self._playhead.seek_in_clip)
        self.transport = QWidget()
        self.view.resized.connect(playback.set_view_size)
        self._playhead.video_changed.connect(lambda: self.view.show_picture(None))

    def arrange(self, actions: Mapping[str, QAction]) -> None:
        self._actions = actions
        actions["loop"].setCheckable(True)
        self.time.setToolTip(actions["go to"].toolTip())
        self.time.clicked.connect(actions["go to"].trigger)
        self.time.setMinimumWidth(self.fontMetrics().horizontalAdvance("00:00.000") + 20)
        names = ("previous edge", "previous frame", "play", "next frame", "next edge", "loop", "mute")
        *moves, loop, mute = (action_button(actions[name]) for name in names)
        self._relink = button("Relink footage…", actions["relink"].trigger, "link-variant", primary=True)
        self._replace = button("Use other footage…", actions["replace"].trigger)
        self._add = button("Add videos…", actions["add videos"].trigger, "plus", primary=True)
        offers = row_of(None, self._add, self._relink, self._replace, None)
        offers.setContentsMargins(0, 130, 0, 0)
        self.view.setLayout(offers)
        self.transport.setLayout(row_of(*moves, 6, self.time, 4, self.place, loop, mute, 4, self.speed, spacing=1))
        pack(self.column, self.view, self.transport, stretch=self.view)
        for signal in (self._playhead.moved, self._session.labels_changed, self._session.selection.changed):
            signal.connect(self._show_place)
        for changed in (self._playback.playing_changed, self._playhead.mode_changed, actions["loop"].triggered):
            changed.connect(self._show_mode)
        self._playhead.problem_changed.connect(self._show_problem)
        self._show_place()
        self._show_mode()
        self._show_problem()

    def ask_where(self) -> None:
        def submit(form: Form, text: str) -> None:
            moving = Moving(self._session)
            moving.go_to(moving.time_in(text.strip()))
            form.accept()

        hint = "A time such as 1:02.5 or 62.5, or a frame such as f187."
        ask_text(self, "Go to", "Go", "Time or frame", timecode(self._playhead.time), submit, hint)

    def toggle_sound(self) -> None:
        self._playback.set_muted(not self._playback.muted)
        preferences().muted = self._playback.muted
        self._show_mode()

    def _show_problem(self) -> None:
        empty, problem = self._playhead.video is None, self._playhead.problem
        self.view.set_message("This project has no videos yet. Drop some here." if empty else problem)
        self._add.setVisible(empty)
        self._relink.setVisible(bool(problem))
        self._replace.setVisible(bool(problem))

    def _show_mode(self) -> None:
        playhead = self._playhead
        self._actions["play"].setIcon(icon("pause" if playhead.playing else "play"))
        self._actions["mute"].setIcon(icon("volume-off" if self._playback.muted else "volume-high"))
        self._actions["loop"].setChecked(playhead.looping)
        self.speed.setCurrentIndex(self.speed.findData(playhead.playback.speed))

    def _show_place(self) -> None:
        session, video, time, frame = self._session, self._playhead.video, self._playhead.time, self._playhead.frame
        self.time.setText(timecode(time))
        if video is None:
            self.place.clear()
            self.view.set_caption([])
            return
        clock = clock_time(session.snapshot.video(video).started, time)
        parts = ("" if frame is None else f"frame {frame}", clock and f"clock {clock}")
        self.place.setText(" · ".join(filter(None, parts)))
        clip = self.view.clip = (
            self._playhead.clip if self._playhead.clip and self._playhead.clip.video == video else None
        )
        # While a clip is being judged, the step that asks says what the draft is.
        tracks = [] if clip else [session.track] if session.blind else [track.name for track in session.snapshot.tracks]
        here = map(session.segment_at_playhead, tracks)
        pills = [(_caption(s), session.snapshot.label_class(s.label, s.track).colour) for s in here if s]
        if running := session.selection.running:
            pills = [(f"● {running}", session.label_colours().get(running, NOTHING_COLOUR))]
        if self.transport.isHidden() and (speed := self._playhead.playback.speed) != 1:
            pills.append((f"{speed:g}×", NOTHING_COLOUR))
        self.view.set_caption(pills)


def _caption(segment: Segment) -> str:
    if segment.source == "suggested":
        return f"{segment.label}?" + ("" if segment.confidence is None else f" {segment.confidence:.0%}")
    return " · ".join([segment.label, *segment.modifiers.values()]) if segment.checked else f"{segment.label} (draft)"
