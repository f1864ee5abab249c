"""Asking for files."""

from pathlib import Path

from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from egoview.errors import ProjectError, explained
from egoview.files import replacing
from egoview.gui.common.preferences import preferences
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import icon
from egoview.project import Project
from egoview.video import PICTURE_SUFFIXES, VIDEO_SUFFIXES

_TOOL_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-list-outline",
    "detailModeButton": "table",
}
_PATTERNS = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(VIDEO_SUFFIXES | PICTURE_SUFFIXES))
VIDEO_KINDS = f"Videos and pictures ({_PATTERNS});;All files (*)"


def ask_open_paths(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    return _ask(QFileDialog(parent, title, filter=kinds), QFileDialog.FileMode.ExistingFiles)


def ask_open_path(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    return next(iter(_ask(QFileDialog(parent, title, filter=kinds), QFileDialog.FileMode.ExistingFile)), None)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return next(iter(_ask(QFileDialog(parent, title), QFileDialog.FileMode.Directory)), None)


def ask_save_path(parent: QWidget, title: str, name: str, kinds: str = "", *, confirm: bool = True) -> Path | None:
    """A name typed without a suffix gets that of `name`. With `confirm`, it asks before replacing a file."""
    dialog = QFileDialog(parent, title, filter=kinds, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not confirm)
    dialog.setDefaultSuffix(Path(name).suffix)
    return next(iter(_ask(dialog, QFileDialog.FileMode.AnyFile, name)), None)


def save_picture(parent: QWidget, session: QtSession, picture: QImage | QPixmap, name: str) -> None:
    """Ask where, and write a PNG. `name` is the file name to offer."""
    image = picture.toImage() if isinstance(picture, QPixmap) else picture
    path = ask_save_path(parent, "Save picture", name, "PNG picture (*.png)")
    if path is None:
        return

    def write(project: Project) -> None:
        with explained(f"write {path}"), replacing(project.checked_output(path)) as scratch:
            if not image.save(str(scratch), "PNG"):  # type: ignore[call-overload]
                raise ProjectError(f"Could not write {path}.")

    session.edit(write, lambda _: session.told.emit(f"Saved {path}"))


def _ask(dialog: QFileDialog, mode: QFileDialog.FileMode, name: str = "") -> list[Path]:
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setDirectory(preferences().folder)
    # Where the system has no file dialog, Qt's own has black icons that vanish in the dark theme.
    for tool in dialog.findChildren(QToolButton):
        if tool.objectName() in _TOOL_ICONS:
            tool.setIcon(icon(_TOOL_ICONS[tool.objectName()]))
    if name:
        dialog.selectFile(name)
    paths = [Path(path) for path in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences().folder = str(paths[0].parent)
    return paths
