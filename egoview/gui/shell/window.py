"""The main window: its menus, and opening and closing projects."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QWidget

from egoview.gui.common import Command, files, preferences, widgets
from egoview.gui.common.qt_session import QtRuntime
from egoview.gui.dialogs.forms import confirm
from egoview.gui.dialogs.help import AboutDialog, GuideDialog, KeysDialog
from egoview.gui.dialogs.projects import ChooseProjectDialog
from egoview.gui.dialogs.settings import SettingsDialog
from egoview.gui.shell import opening
from egoview.gui.shell.opening import Opened
from egoview.gui.shell.status import Notice
from egoview.gui.shell.welcome import Welcome
from egoview.project import ChoiceNeeded, Project
from egoview.project.footage.places import folder_title
from egoview.session.workers import Worker, sentence

if TYPE_CHECKING:
    from egoview.gui.shell.workspace import Workspace

_FIRST_SIZE = QSize(1500, 900)
_MNEMONICS = {"Project": "P&roject", "Finish": "F&inish"}


class MainWindow(QMainWindow):
    workspace_deleted = Signal()
    _caught = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.workspace: Workspace | None = None
        self._runtime = QtRuntime(self)
        self._opener = Worker(self._runtime)
        self._closing = False
        self._first, self._last = self._own_commands()
        self.named = {command.name: command.action(self) for command in (*self._first, *self._last)}
        self._recent = QMenu("Open recent", self)
        self._recent.aboutToShow.connect(self._list_recent)
        self.notice = Notice()
        self._caught.connect(self.notice.complain)
        self.welcome = Welcome(self.named, self._open_project)
        self.setCentralWidget(content := QWidget())
        self._column = widgets.column_in(content, self.notice, self.welcome, stretch=self.welcome)
        self._column.setContentsMargins(widgets.GAP, 2, widgets.GAP, 4)
        self._show_content()
        if not self.restoreGeometry(preferences().layout_of("window")):
            self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    @property
    def opening(self) -> bool:
        return self._opener.pending

    def open_paths(self, paths: Sequence[Path], into: Path | None = None, new: bool = False) -> None:
        if paths:
            self._open("Opening…", partial(opening.open_paths, paths, preferences().recent, into, new))

    def open_demo(self) -> None:
        self._open("Drawing the demo’s footage…", partial(opening.open_demo, preferences().recent))

    def report(self, kind: type[BaseException], error: BaseException, trace: object) -> None:
        """An exception hook, for any thread."""
        self._caught.emit(sentence(error))

    def close_project(self) -> None:
        if self._must_ask(self.close_project):
            return
        for dialog in reversed(self.findChildren(QDialog)):
            if dialog.isVisible():
                dialog.done(QDialog.DialogCode.Rejected)
        space, self.workspace = self.workspace, None
        if space is not None:
            space.hide()
            space.shut()
            space.destroyed.connect(self.workspace_deleted)
            space.deleteLater()
            self.notice.hide()
            self._show_content()

    def _must_ask(self, again: Callable[[], object]) -> bool:
        """Whether closing the project would drop a model that waits to be saved. If the user agrees, `again` runs."""
        analyser = self.workspace.analyser if self.workspace else None
        if analyser is None or analyser.saving is None:
            return False

        def go_on() -> None:
            analyser.saving = None
            again()

        question = f"The model is not yet saved to {analyser.saving}, because it waits for the analysis."
        confirm(self, "Close without the model?", question, "Close anyway", go_on, final=True)
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._must_ask(self.close):
            event.ignore()
            return
        preferences().keep_layout("window", self.saveGeometry())
        # Hidden first: an analysis can take a moment to stop.
        self.hide()
        self._closing = True
        self._opener.settle()
        self._opener.stop()
        self.close_project()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        """Into an open project, footage is added and a label file is imported."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        if self.workspace is None or any(map(opening.project_at, paths)):
            self.open_paths(paths)
        elif len(paths) == 1 and _holds_labels(paths[0]):
            self.workspace.files.import_from(paths[0])
        else:
            self.workspace.footage.add(paths)

    def _own_commands(self) -> tuple[list[Command], list[Command]]:
        """The commands that need no project: those listed before a project's commands, and those listed after."""
        file, assistance = partial(Command, "File"), partial(Command, "Help")
        first = [
            file("open", "Open videos…", self._ask_videos, "Ctrl+O", "movie-open-outline"),
            file("open folder", "Open a folder or project…", self._ask_folder, "Ctrl+Shift+O", "folder-open-outline"),
            file("new", "New project…", self._ask_new, "Ctrl+N", "folder-plus-outline"),
        ]
        last = [
            file("settings", "Settings…", self._show_settings, "Ctrl+,", "cog-outline", divided=True),
            file("close", "Close project", self.close_project, "Ctrl+W"),
            file("quit", "Quit", self.close, "Ctrl+Q"),
            assistance("guide", "Guide", lambda: GuideDialog(self).open(), "F1", "book-open-outline"),
            assistance("keys", "Keys", self._show_keys, "?", "keyboard-outline"),
            assistance("demo", "Open the demo", self.open_demo, icon="play-circle-outline"),
            assistance("about", "About egoview", lambda: AboutDialog(self).open(), divided=True),
        ]
        return first, last

    def commands(self) -> list[Command]:
        commands = [*self._first, *(self.workspace.commands if self.workspace else ()), *self._last]
        menus = list(dict.fromkeys(command.menu for command in commands))
        return sorted(commands, key=lambda command: menus.index(command.menu))

    def _show_content(self) -> None:
        space, bar = self.workspace, self.menuBar()
        self._show_title()
        self.welcome.show_state()
        self.welcome.setVisible(space is None)
        self.named["close"].setEnabled(space is not None)
        for old in bar.findChildren(QMenu):
            old.deleteLater()
        bar.clear()
        actions: dict[str, QAction] = {**self.named, **(space.named if space else {})}
        menus: dict[str, QMenu] = {}
        for command in self.commands():
            if command.menu not in menus:
                menus[command.menu] = bar.addMenu(_MNEMONICS.get(command.menu, f"&{command.menu}"))
            if command.divided:
                menus[command.menu].addSeparator()
            menus[command.menu].addAction(actions[command.name])
        menus["File"].insertMenu(self.named["new"], self._recent)

    def _show_title(self) -> None:
        project = self.workspace.session.project if self.workspace else None
        title = f"{project.name}{' (read-only)' * project.read_only} – egoview" if project else "egoview"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))
        if project:
            preferences().note_opened(project.path)

    def _open(self, doing: str, work: Callable[[], Opened]) -> None:
        """Close the project and run `work` on the opener's thread. If it fails, reopen the earlier project."""
        if self.opening:
            self.notice.complain("Another project is still opening. Try again once it shows.")
            return
        if self._must_ask(partial(self._open, doing, work)):
            return
        before = self.workspace.session.project.path if self.workspace else None

        def load() -> Opened:
            # The workspace and pyqtgraph are slow to import, so neither the start nor the event loop waits for them.
            import egoview.gui.shell.menus  # noqa: F401

            return work()

        def go_back() -> None:
            if before is not None and not self._closing:
                self.open_paths([before])

        def fail(error: Exception) -> None:
            self.welcome.show_state()
            if isinstance(error, ChoiceNeeded) and not self._closing:
                dialog = ChooseProjectDialog(self, error, self.open_paths)
                dialog.rejected.connect(go_back)
                dialog.open()
            else:
                go_back()
                self.notice.complain(sentence(error))

        self.close_project()
        self.notice.hide()
        self.welcome.show_state(doing)
        self._opener.submit(load, self._adopt, fail)

    def _adopt(self, opened: Opened) -> None:
        from egoview.gui.shell.menus import commands_of
        from egoview.gui.shell.workspace import Workspace

        if self._closing:
            opened.project.close()
            return
        space = self.workspace = Workspace(opened.project, self)
        space.install(commands_of(space))
        space.session.failed.connect(self.notice.complain)
        space.analyser.advised.connect(self.notice.inform)
        space.session.noted.connect(self.notice.inform)
        space.session.moved.connect(self._show_title)
        space.files.copied.connect(lambda path: self._runtime.post(partial(self._open_project, path)))
        space.escaped.connect(self.notice.hide)
        self._show_content()
        self._column.addWidget(space, 1)
        space.show()
        space.strips.page.setFocus()
        if opened.problems:
            self.notice.complain(" ".join([opened.remark, *opened.problems]).strip())
        elif opened.remark:
            self.notice.inform(opened.remark)

    def _open_project(self, path: Path) -> None:
        self.open_paths([path])

    def _ask_videos(self) -> None:
        self.open_paths(files.ask_open_paths(self, "Open videos", files.VIDEO_KINDS))

    def _ask_folder(self) -> None:
        if folder := files.ask_folder(self, "Open a folder of videos, or a project"):
            self.open_paths([folder])

    def _ask_new(self) -> None:
        if path := files.ask_save_path(self, "New project", "Untitled.egoview", confirm=False):
            self._open("Creating the project…", lambda: Opened(Project.create(path)))

    def _show_keys(self) -> None:
        KeysDialog(self, self.commands(), self.workspace.session.classes() if self.workspace else ()).open()

    def _show_settings(self) -> None:
        SettingsDialog(self, self.workspace.analyser if self.workspace else None).open()

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences().recent:
            self._recent.addAction(widgets.literal(folder_title(path)), partial(self._open_project, path))
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)


def _holds_labels(path: Path) -> bool:
    from egoview.formats import SUFFIXES

    return path.suffix.lower() in SUFFIXES
