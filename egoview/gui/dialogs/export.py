"""Choosing what to export, in which format, and where."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QWidget

from egoview.errors import InputError
from egoview.formats import FORMATS
from egoview.gui.dialogs.forms import choice, confirm
from egoview.gui.dialogs.job import JobForm
from egoview.gui.files import ask_folder, ask_save_path
from egoview.gui.preferences import preferences
from egoview.gui.state import Session
from egoview.gui.widgets import button, row_of, text_label
from egoview.gui.wording import counted
from egoview.project import MEDIA_FORMATS
from egoview.project.core import explained

_DIFFERS = "The timeline and the estimate count suggestions in. Without them, clusters keep the names that you gave."


class ExportDialog(JobForm):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Export", "Export", width=560)
        self._session = session
        self._labelled = any(row.labelled_seconds for row in session.state.rows.values())
        contents = {"labels": "Labels"}
        if session.analysis is not None and not session.analysis.provisional:
            contents["clusters"] = f"The {counted(int(session.clusters.numbers.max()), 'cluster')}, by number"
        formats = {name: known.description for name, known in FORMATS.items()} | MEDIA_FORMATS
        self.format = choice(formats, preferences().export_format)
        self.content = choice(contents, "labels" if self._labelled else "clusters")
        self.track = choice({"": "All tracks", **{track.name: track.name for track in session.snapshot.tracks}})
        self.suggested = QCheckBox("Include suggestions, marked as such")
        self.differs = text_label(_DIFFERS, "muted", wrap=True)
        self.bin_seconds = QDoubleSpinBox(minimum=0.01, maximum=86400, value=1, suffix=" s")
        self.place = QLineEdit()
        self.place_name = text_label()
        self.fields.addRow("Format", self.format)
        self.fields.addRow("Content", self.content)
        self.fields.addRow("Tracks", self.track)
        self.fields.addRow("Time bin", self.bin_seconds)
        self.fields.addRow("", self.suggested)
        self.fields.addRow("", self.differs)
        self.fields.addRow(self.place_name, row_of(self.place, button("Browse…", self._browse)))
        self.format.currentIndexChanged.connect(self._offer_place)
        for box in (self.format, self.content):
            box.currentIndexChanged.connect(self._show_what_applies)
        self._offered = ""
        self._offer_place()
        self._show_what_applies()
        self.submit = self._check_place

    def _suffix(self) -> str:
        """Empty for a format that fills a folder."""
        known = FORMATS.get(self.format.currentData())
        several = len(self._session.snapshot.videos) > 1
        return "" if known is None or known.name == "mstcn" or (known.per_video and several) else known.suffix

    def _offer_place(self) -> None:
        if self.place.text() == self._offered:
            name = self._session.title + (self._suffix() or f"-{self.format.currentData()}")
            self._offered = str(Path(preferences().folder, name))
            self.place.setText(self._offered)
        elif (typed := Path(self.place.text())).name:
            self.place.setText(str(typed.with_suffix(self._suffix())))
        self.place_name.setText("File" if self._suffix() else "Folder")

    def _show_what_applies(self) -> None:
        features = self.format.currentData() == "npy"
        labels = not features and self.content.currentData() == "labels"
        self.fields.setRowVisible(self.content, not features)
        self.fields.setRowVisible(self.track, labels and self.track.count() > 2)
        self.fields.setRowVisible(self.suggested, labels)
        self.fields.setRowVisible(self.differs, labels and self._session.suggestions_shown)
        self.fields.setRowVisible(self.bin_seconds, self.format.currentData() == "bins")

    def _browse(self) -> None:
        if suffix := self._suffix():
            path = ask_save_path(self, "Export to", Path(self.place.text()).name, f"*{suffix}", confirm=False)
        else:
            path = ask_folder(self, "Export into")
        if path is not None:
            self.place.setText(str(path))

    def _check_place(self) -> None:
        path = Path(self.place.text().strip()).expanduser()
        if not path.is_absolute():
            raise InputError("Give the whole path, or choose Browse.")
        with explained(f"write {path}"):
            self._session.project.checked_output(path)
            filled, exists = path.is_dir() and any(path.iterdir()), path.is_file()
        if filled:
            question = f"{path} is not empty. Files in it with the same names as the exported ones will be replaced."
            confirm(self, "Replace files?", question, "Export", lambda: self._export(path), final=True)
        elif exists:
            confirm(self, "Replace file?", f"{path} exists already.", "Replace", lambda: self._export(path), final=True)
        else:
            self._export(path)

    def _export(self, path: Path) -> None:
        session, name, track = self._session, self.format.currentData(), self.track.currentData()
        count = session.clusters.count if self.content.currentData() == "clusters" else None
        splits, suggested, seconds = session.clusters.splits, self.suggested.isChecked(), self.bin_seconds.value()

        def finish(written: Sequence[Path]) -> None:
            settings = preferences()
            settings.export_format, settings.folder = name, str(path.parent)
            session.told.emit(f"Exported {counted(len(written), 'file')} to {path}")
            self.accept()

        self.run(
            "Exporting",
            lambda tick: session.project.export(
                path,
                name,
                clusters=count,
                splits=splits,
                suggested=suggested and count is None,
                tracks=[track] if track and count is None else None,
                bin_seconds=seconds,
                tick=tick,
            ),
            finish,
        )
