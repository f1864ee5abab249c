"""Showing, renaming, moving and copying the project."""

from pathlib import Path

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QWidget

from egoview.gui.common.files import ask_save_path
from egoview.gui.common.qt_session import QtSession
from egoview.gui.dialogs.forms import Form, ask_text
from egoview.project import Project
from egoview.project.footage.places import SUFFIX
from egoview.session.analyser import Analyser

_COPY = (
    "The copy holds your labels and the analysis. It holds no footage, no backups, and no actions or notes from "
    "removed videos or excluded time. Your colleague relinks it to their own copy of the footage."
)


class Location(QObject):
    copied = Signal(Path)
    """The path of a writable copy of a read-only project, for the window to open."""

    def __init__(self, session: QtSession, analyser: Analyser, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._analyser = analyser
        self._parent = parent

    def show_in_folder(self) -> None:
        path = self._session.state.path
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent)):
            self._session.noted.emit(f"The project is in {path}")

    def rename(self) -> None:
        def submit(form: Form, name: str) -> None:
            form.save(self._session, lambda project: project.rename(name))
            self._resume_analysis()

        hint = f"The project’s folder gets this name too. It stays in {self._session.state.path.parent}"
        ask_text(self._parent, "Rename project", "Rename", "Name", self._session.title, submit, hint)

    def save_as(self) -> None:
        """Move the project. A copy left behind would keep data that the user later purges."""
        session, read_only = self._session, self._session.project.read_only
        title = "Save a copy to work on" if read_only else "Save as: the project moves there"
        if (path := ask_save_path(self._parent, title, session.title + SUFFIX, confirm=False)) is None:
            return
        session.told.emit("Saving…")
        if read_only:
            session.query("copy", lambda project: project.save_copy(path, whole=True), lambda _: self.copied.emit(path))
        else:
            session.edit(lambda project: project.move(path), lambda _: self._finish(f"The project is now in {path}"))
            self._resume_analysis()

    def copy(self) -> None:
        form = Form(self._parent, "Copy for a colleague", "Choose a place…", _COPY, width=520)
        pictures = QCheckBox("Include the cached pictures, in which people can be recognised")
        form.fields.addRow(pictures)

        def submit() -> None:
            wanted = pictures.isChecked()
            if path := ask_save_path(form, "Copy to", f"{self._session.title} copy{SUFFIX}", confirm=False):
                notes = [f"The copy is in {path}."]

                def save(project: Project) -> None:
                    notes.extend(project.save_copy(path, pictures=wanted))

                form.save(self._session, save, lambda: self._finish(" ".join(notes)))
                self._resume_analysis()

        form.submit = submit
        form.open()

    def _finish(self, remark: str) -> None:
        self._session.told.emit("")
        self._session.noted.emit(remark)

    def _resume_analysis(self) -> None:
        """Moving or copying stops a running analysis, even if it then fails."""
        self._session.in_order(self._analyser.start_if_needed)
