"""Saving one figure, and writing the whole report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from egoview.errors import Cancelled, EgoviewError
from egoview.formats import Exported, FilesInTheWay
from egoview.formats.names import file_name
from egoview.gui.common import QtSession, files, widgets
from egoview.gui.dialogs.forms import choice, confirm
from egoview.gui.dialogs.job import JobForm
from egoview.gui.results.figure import Request
from egoview.progress import Tick
from egoview.reports.look import FIGURE_FORMATS, ONE_COLUMN, TWO_COLUMNS, Look
from egoview.wording import counted

_WIDTHS = {
    None: "What suits the figure",
    ONE_COLUMN: f"One column, {ONE_COLUMN:g} mm",
    TWO_COLUMNS: f"Two columns, {TWO_COLUMNS:g} mm",
}


class FigureForm(JobForm):
    def __init__(self, parent: QWidget, session: QtSession, request: Request) -> None:
        super().__init__(parent, "Save figure", "Save…", width=400)
        self._session, self._request = session, request
        self.format, self.columns = choice({format: format.upper() for format in FIGURE_FORMATS}), choice(_WIDTHS)
        self.fields.add({"Format": self.format, "Width": self.columns})
        self.submit = self._save

    def _save(self) -> None:
        session, format, look = self._session, self.format.currentData(), Look(self.columns.currentData())
        name, kinds = f"{self._request['kind']}.{format}", f"{format.upper()} figure (*.{format})"

        def finish(_: None) -> None:
            session.told.emit(f"Saved {path}")
            self.accept()

        if path := files.ask_save_path(self, "Save figure", name, kinds):
            self.run("Drawing", lambda _: session.project.save_figure(path, look=look, **self._request), finish)


class ReportForm(JobForm):
    """Starts to write as soon as it opens."""

    def __init__(self, parent: QWidget, session: QtSession, place: Path, options: Mapping[str, Any]) -> None:
        """The report gets a folder of its own in `place`, unless that is its folder already."""
        super().__init__(parent, "Write report", "Write", width=480)
        name = file_name(f"{session.title} report")
        self._session, self._options, self._folder = session, options, place if place.name == name else place / name
        self.fields.add({"Folder": widgets.text_label(str(self._folder), wrap=True)})
        self.submit = self._write

    def open(self) -> None:
        super().open()
        self._write()

    def _write(self, overwrite: bool = False) -> None:
        def work(tick: Tick) -> Exported | FilesInTheWay:
            try:
                return self._session.project.report(self._folder, overwrite=overwrite, tick=tick, **self._options)
            except FilesInTheWay as refusal:
                return refusal
            except Cancelled as error:
                raise EgoviewError("Cancelled. No file was changed.") from error

        self.run("Writing", work, self._finish)

    def _finish(self, outcome: Exported | FilesInTheWay) -> None:
        if isinstance(outcome, FilesInTheWay):
            confirm(self, "Lose these files?", outcome.reason, "Overwrite", lambda: self._write(True), final=True)
            return
        self._session.noted.emit(
            " ".join([f"Wrote {counted(len(outcome), 'file')} to {self._folder}.", *outcome.problems])
        )
        self.accept()
