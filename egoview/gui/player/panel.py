"""The picture with its transport."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from egoview.gui.common.preferences import preferences
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import icon
from egoview.gui.common.widgets import ElidedLabel, Surface, action_button, button, row_of
from egoview.gui.dialogs.forms import choice
from egoview.gui.player import PictureView, Playback
from egoview.labels import Segment
from egoview.session.moving import SPEEDS
from egoview.wording import clock_time, timecode


class PlayerPanel(Surface):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session, self._playhead = session, session.playhead
        self.view = PictureView()
        self.time = QToolButton(autoRaise=True)
        self.time.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.place = ElidedLabel("muted")
        self.speed = choice({speed: f"{speed:g}×" for speed in SPEEDS}, 1.0)
        self.speed.setMinimumContentsLength(3)
        self.speed.setAccessibleName("Speed")
        self.speed.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.speed.activated.connect(lambda: self._playhead.set_speed(self.speed.currentData()))
        self._actions: Mapping[str, QAction] = {}
        playback = self._playhead.playback
        assert isinstance(playback, Playback)
        self._playback = playback
        playback.set_muted(preferences().muted)
        playback.shown.connect(self.view.show_picture)
        playback.glimpsed.connect(self.view.show_picture)
        self.view.resized.connect(playback.set_view_size)
        self._playhead.video_changed.connect(self._blank)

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
        self.view.setLayout(row_of(None, self._add, self._relink, self._replace, None))
        if layout := self.view.layout():
            layout.setContentsMargins(0, 130, 0, 0)
        self.column.addWidget(self.view, 1)
        self.column.addLayout(row_of(*moves, 6, self.time, 4, self.place, loop, mute, 4, self.speed, spacing=1))
        playhead = self._playhead
        for signal in (playhead.moved, self._session.labels_changed):
            signal.connect(self._show_place)
        for signal in (self._playback.playing_changed, playhead.mode_changed):
            signal.connect(self._show_mode)
        actions["loop"].triggered.connect(self._show_mode)
        playhead.problem_changed.connect(self._show_problem)
        self._show_place()
        self._show_mode()
        self._show_problem()

    def toggle_sound(self) -> None:
        self._playback.set_muted(not self._playback.muted)
        preferences().muted = self._playback.muted
        self._show_mode()

    def _blank(self) -> None:
        self.view.show_picture(None)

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
        self.place.setText(
            " · ".join(filter(None, ["" if frame is None else f"frame {frame}", clock and f"clock {clock}"]))
        )
        here = (session.segment_at_playhead(track.name) for track in session.snapshot.tracks)
        self.view.set_caption((_caption(s), session.snapshot.label_class(s.label, s.track).colour) for s in here if s)


def _caption(segment: Segment) -> str:
    if segment.source == "suggested":
        return f"{segment.label}?" + ("" if segment.confidence is None else f" {segment.confidence:.0%}")
    return f"{segment.label} (in bulk)" if segment.source == "cluster" else segment.label
