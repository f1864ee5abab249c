"""Labels and models, in and out. The formats load on first use."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from egoview.gui.common.files import ask_folder, ask_open_path, ask_save_path
from egoview.gui.common.qt_session import QtSession
from egoview.gui.dialogs.forms import confirm
from egoview.session.analyser import Analyser

_MODEL_SUFFIX = ".egomodel"
_MODEL_KINDS = f"egoview model (*{_MODEL_SUFFIX});;All files (*)"
_REPLACING = (
    "The saved model takes the place of this project’s own, or of one applied earlier. The clusters and suggestions "
    "will change, and undo does not bring them back. Your labels stay as they are."
)


class Exchange:
    def __init__(self, session: QtSession, analyser: Analyser, parent: QWidget) -> None:
        self._session = session
        self._analyser = analyser
        self._parent = parent

    def export(self) -> None:
        from egoview.gui.dialogs.export import ExportDialog

        ExportDialog(self._parent, self._session).open()

    def import_from(self, path: Path | None) -> None:
        from egoview.gui.dialogs.importing import ImportDialog

        if path is not None:
            ImportDialog(self._parent, self._session, path).open()

    def import_file(self) -> None:
        self.import_from(ask_open_path(self._parent, "Import labels"))

    def import_folder(self) -> None:
        self.import_from(ask_folder(self._parent, "Import a folder of label files"))

    def save_model(self) -> None:
        session = self._session
        if path := ask_save_path(self._parent, "Save model", session.title + _MODEL_SUFFIX, _MODEL_KINDS):
            session.in_order(partial(self._analyser.save_model, path))

    def apply_model(self) -> None:
        def use(_: object) -> None:
            self._session.show_suggestions(True)
            self._analyser.start_if_needed()

        if path := ask_open_path(self._parent, "Apply a model", _MODEL_KINDS):
            apply = partial(self._session.edit, lambda project: project.apply_model(path), use)
            if self._session.analysis or self._session.project.has_applied_model:
                confirm(self._parent, "Replace the project’s model?", _REPLACING, "Apply", apply, final=True)
            else:
                apply()
