"""The window's content while a project is open."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from egoview.gui.common import Command, Keys, QtSession, files, preferences, widgets
from egoview.gui.dialogs.forms import confirm
from egoview.gui.player.panel import PlayerPanel
from egoview.gui.player.playback import Playback
from egoview.gui.shell.file_commands import FileCommands
from egoview.gui.shell.pass_mode import PassMode
from egoview.gui.shell.shortcuts import Shortcuts
from egoview.gui.shell.span_typing import SpanTyping
from egoview.gui.shell.status import StatusLine
from egoview.gui.shell.steps import Steps
from egoview.gui.sidebar.label_commands import LabelCommands
from egoview.gui.sidebar.label_list import LabelList
from egoview.gui.sidebar.video_commands import VideoCommands
from egoview.gui.sidebar.video_list import VideoList
from egoview.gui.timeline.bands import Bands
from egoview.gui.timeline.gestures import TimelineContext
from egoview.gui.timeline.panel import TimelinePanel
from egoview.gui.timeline.viewport import Viewport
from egoview.project import Project
from egoview.session.analyser import Analyser
from egoview.session.editing import Editing
from egoview.session.guided_pass import GuidedPass
from egoview.session.label_keys import LabelKeys
from egoview.session.moving import Moving

_SIZES = {
    "rows": [540, 150],
    "sidebar": [200, 1150],
    "lists": [210, 330],
    "finish": [830, 310],
    "explore": [4100, 5900],
    "map": [6400, 3600],
}
_PICTURE_SCALE = 2


class Workspace(QWidget):
    """Holds the session and the parts on screen. It is complete once `install` has given it its commands."""

    escaped = Signal()

    def __init__(self, project: Project, parent: QWidget) -> None:
        super().__init__(parent)
        project.coder = preferences().coder
        self.session = session = QtSession(project, Playback(self), self)
        session.reaction_seconds = preferences().reaction_seconds
        self.analyser = Analyser(session)
        bands = Bands(session)
        self.context = TimelineContext(session, bands, Viewport(session, bands))
        self.editing = Editing(session)
        self.moving = Moving(session)
        self.guided = GuidedPass(session)
        self.label_keys = LabelKeys(session, self.guided)
        self.footage = VideoCommands(session, self.analyser, self)
        self.files = FileCommands(session, self.analyser, self)
        self.vocabulary = LabelCommands(session, self.analyser, self)
        self.videos = VideoList(self.context)
        self.labels = LabelList(session, self.vocabulary)
        self.player = PlayerPanel(session)
        self.steps = Steps(session, self.guided, self.player, lambda: self.named["export"].trigger())
        self.steps.explore.slider.offer_basis(self.analyser)
        self.strips = TimelinePanel(self.context)
        self.status = StatusLine(self.analyser, self.files.show_in_folder)

    def install(self, commands: list[Command]) -> None:
        """Make an action for each command, and lay the parts out with the buttons that trigger them."""
        self.commands = commands
        self.named = {command.name: command.action(self, self.session.in_order) for command in commands}
        self._arrange()
        self._bind_keys()
        self._connect()

    def shut(self) -> None:
        """Save what is queued, end every thread and close the project."""
        settings = preferences()
        for name, splitter in self._splitters.items():
            settings.keep_layout(name, splitter.saveState())
        self.analyser.cancel()
        self.session.finish_edits()
        self.analyser.stop()
        self.session.close()

    def type_label(self) -> None:
        # With no selection the label applies at the playhead, so hold that still while the user types.
        if not self.session.selection:
            self.session.playhead.pause()
        self.strips.field.setFocus()
        self.strips.field.selectAll()

    def escape(self) -> None:
        """Back out of one thing: a drag, another part of the window, or the selection."""
        if not self.strips.page.hasFocus():
            self.strips.field.clear()
            self.strips.page.setFocus()
        elif not self.strips.timeline.abandon_gesture():
            self.session.in_order(self.session.selection.clear)
            self.escaped.emit()

    def end_blind_coding(self) -> None:
        session, track = self.session, self.session.track
        question = "The other codings, the clusters and the draft will show again. Is the second coder done?"
        if session.blind:
            confirm(
                self, "End blind coding", question, "End it", lambda: session.edit(lambda p: p.end_blind_coding(track))
            )
        else:
            session.told.emit("Nobody is coding blind. A blind coding begins in Results, under Agreement.")

    def toggle_suggestions(self) -> None:
        self.session.show_suggestions(not self.session.suggestions_shown)

    def save_timeline(self) -> None:
        strips = self.strips
        picture = strips.timeline.picture(_PICTURE_SCALE) if strips.page is strips.timeline else strips.page.grab()
        files.save_picture(self, self.session, picture, f"{self.session.title}-timeline.png")

    def reset_layout(self) -> None:
        for name, splitter in self._splitters.items():
            splitter.setSizes(_SIZES[name])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Esc arrives here from a text field, which keeps it from being a shortcut.
        if event.key() == Qt.Key.Key_Escape:
            self.escape()
        else:
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        for panel in (self.videos, self.labels, self.player, self.strips, self.steps.checking):
            panel.arrange(self.named)
        lists = widgets.splitter(Qt.Orientation.Vertical, {self.videos: 1, self.labels: 1})
        columns = widgets.splitter(Qt.Orientation.Horizontal, {lists: 0, self.steps: 1})
        rows = widgets.splitter(Qt.Orientation.Vertical, {columns: 4, self.strips: 1})
        self._splitters = {
            "rows": rows,
            "sidebar": columns,
            "lists": lists,
            "finish": self.steps.finish,
            "explore": self.steps.explore.columns,
            "map": self.steps.explore.rows,
        }
        widgets.column_in(self, rows, self.status, stretch=rows)
        self.reset_layout()
        for name, splitter in self._splitters.items():
            splitter.restoreState(preferences().layout_of(name))

    def _bind_keys(self) -> None:
        letters = ((keys, command) for command in self.commands[::-1] for keys in command.keys if len(keys) == 1)
        self.vocabulary.taken_keys = {key.lower(): command.text for key, command in letters if key.isalpha()}
        Shortcuts(self, self.session, self.guided, self.commands, self.named, self._press_label)
        Keys(self).follow_focus()
        SpanTyping(self.session, self.strips.timeline, self.strips.field)

    def _press_label(self, key: str) -> None:
        teach = self.steps.teach
        if teach.isVisible() and teach.flow.question and not self.session.selection:
            teach.answer_by_key(key)
        else:
            self.label_keys.press(key)

    def _connect(self) -> None:
        session, suggestions = self.session, self.named["suggestions"]
        suggestions.setCheckable(True)
        suggestions.setChecked(session.suggestions_shown)
        session.suggestions_toggled.connect(suggestions.setChecked)
        session.edited.connect(self._name_undo_steps)
        session.playhead.video_changed.connect(self._on_video_changed)
        session.concealment_changed.connect(self.strips.setHidden)
        PassMode(self.guided, self.steps, self.player, self.strips, self.context.view)
        self.strips.field.entered.connect(self._enter_label)

    def _on_video_changed(self) -> None:
        # A click on the timeline may be about to extend the selection into this video.
        if not self.context.view.held:
            self.moving.drop_distant_selection()

    def _enter_label(self, name: str) -> None:
        self.escape()
        self.session.in_order(partial(self.editing.type_label, name))

    def _name_undo_steps(self) -> None:
        for name, title in (("undo", self.session.state.undo_title), ("redo", self.session.state.redo_title)):
            self.named[name].setText(f"{name.capitalize()} {(title or '').lower()}".strip())
