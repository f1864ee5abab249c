"""The File menu's commands: placing the project, and moving labels and models in and out."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox

from egoview.gui.common.files import ask_folder, ask_open_path, ask_save_path
from egoview.gui.dialogs.forms import Commands, Form, ask_text, confirm
from egoview.project import Project
from egoview.project.footage.places import SUFFIX
from egoview.session.signals import Signal

_MODEL_SUFFIX = ".egomodel"
_MODEL_KINDS = f"egoview model (*{_MODEL_SUFFIX});;All files (*)"
_REPLACING = (
    "The saved model takes the place of this project’s own, or of one applied earlier. The clusters and suggestions "
    "will change, and undo does not bring them back. Your labels stay as they are."
)
_COPY = (
    "The copy holds your labels and the analysis. It holds no footage, no backups, and no actions or notes from "
    "removed videos or excluded time. Your colleague relinks it to their own copy of the footage."
)


class FileCommands(Commands):
    """The formats are slow to import, so their dialogs load on first use."""

    copied = Signal(Path)
    """The path of a writable copy of a read-only project, for the window to open."""

    def export(self) -> None:
        from egoview.gui.dialogs.export import ExportDialog

        ExportDialog(self.parent, self.session).open()

    def import_from(self, path: Path | None) -> None:
        from egoview.gui.dialogs.importing import ImportDialog

        if path is not None:
            ImportDialog(self.parent, self.session, path).open()

    def import_file(self) -> None:
        self.import_from(ask_open_path(self.parent, "Import labels"))

    def import_folder(self) -> None:
        self.import_from(ask_folder(self.parent, "Import a folder of label files"))

    def save_model(self) -> None:
        if path := ask_save_path(self.parent, "Save model", self.session.title + _MODEL_SUFFIX, _MODEL_KINDS):
            self.session.in_order(partial(self.analyser.save_model, path))

    def apply_model(self) -> None:
        def use(_: object) -> None:
            self.session.show_suggestions(True)
            self.analyser.start_if_needed()

        if path := ask_open_path(self.parent, "Apply a model", _MODEL_KINDS):
            apply = partial(self.session.edit, lambda project: project.apply_model(path), use)
            if self.session.analysis or self.session.project.has_applied_model:
                confirm(self.parent, "Replace the project’s model?", _REPLACING, "Apply", apply, final=True)
            else:
                apply()

    def show_in_folder(self) -> None:
        path = self.session.state.path
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent)):
            self.session.noted.emit(f"The project is in {path}")

    def rename(self) -> None:
        def submit(form: Form, name: str) -> None:
            form.save(self.session, lambda project: project.rename(name))
            self._resume_analysis()

        hint = f"The project’s folder gets this name too. It stays in {self.session.state.path.parent}"
        ask_text(self.parent, "Rename project", "Rename", "Name", self.session.title, submit, hint)

    def save_as(self) -> None:
        """Move the project. A copy left behind would keep data that the user later purges."""
        session, read_only = self.session, self.session.project.read_only
        title = "Save a copy to work on" if read_only else "Save as: the project moves there"
        if (path := ask_save_path(self.parent, title, session.title + SUFFIX, confirm=False)) is None:
            return
        session.told.emit("Saving…")
        if read_only:
            session.query("copy", lambda project: project.save_copy(path, whole=True), lambda _: self.copied.emit(path))
        else:
            session.edit(lambda project: project.move(path), lambda _: self._finish(f"The project is now in {path}"))
            self._resume_analysis()

    def copy(self) -> None:
        form = Form(self.parent, "Copy for a colleague", "Choose a place…", _COPY, width=520)
        pictures = QCheckBox("Include the cached pictures, in which people can be recognised")
        form.fields.addRow(pictures)

        def submit() -> None:
            wanted = pictures.isChecked()
            if path := ask_save_path(form, "Copy to", f"{self.session.title} copy{SUFFIX}", confirm=False):
                notes = [f"The copy is in {path}."]

                def save(project: Project) -> None:
                    notes.extend(project.save_copy(path, pictures=wanted))

                form.save(self.session, save, lambda: self._finish(" ".join(notes)))
                self._resume_analysis()

        form.submit = submit
        form.open()

    def _finish(self, remark: str) -> None:
        self.session.told.emit("")
        self.session.noted.emit(remark)

    def _resume_analysis(self) -> None:
        """Moving or copying stops a running analysis, even if it then fails."""
        self.session.in_order(self.analyser.start_if_needed)
