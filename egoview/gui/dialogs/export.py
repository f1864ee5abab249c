"""Choosing what to export, in which format, and where."""

import glob
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QWidget

from egoview.errors import Cancelled, EgoviewError, InputError, explained
from egoview.formats import FORMATS, Exported, FilesInTheWay, cannot_hold
from egoview.gui.common.files import ask_folder, ask_save_path
from egoview.gui.common.preferences import preferences
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import button, row_of, text_label
from egoview.gui.dialogs.forms import Form, choice, confirm
from egoview.gui.dialogs.job import JobForm
from egoview.progress import Tick
from egoview.project import MEDIA_FORMATS, Project
from egoview.wording import counted

_REPLACED = (
    "This project's last export there in this format is replaced as a whole: its files that the new one lacks are "
    "deleted. Other files stay. You are asked again if a file that you edited is in the way."
)
_LISTED = 8
_CHANNEL = "export"


class ExportDialog(JobForm):
    def __init__(self, parent: QWidget, session: QtSession) -> None:
        super().__init__(parent, "Export", "Export", width=560)
        self._session = session
        self._labelled = bool(session.snapshot.lanes) or any(row.segments for row in session.state.rows.values())
        contents = {"labels": "Labels"}
        self._analysed = session.analysis is not None and not session.analysis.provisional
        if self._analysed:
            contents["clusters"] = f"The {counted(int(session.clusters.numbers.max()), 'cluster')}, by number"
        formats = {name: known.description for name, known in FORMATS.items()} | MEDIA_FORMATS
        self.format = choice(formats, preferences().export_format)
        self.content = choice(contents, "labels" if self._labelled else "clusters")
        self.track = choice({"": "All tracks", **{track.name: track.name for track in session.snapshot.tracks}})
        self.checked_only = QCheckBox("Checked actions only")
        self.features = QCheckBox("Add features and splits, to train on")
        self.losses = text_label(role="muted", wrap=True)
        self.bin_seconds = QDoubleSpinBox(minimum=0.01, maximum=86400, value=1, suffix=" s")
        self.place = QLineEdit()
        self.place_name = text_label()
        self.fields.addRow("Format", self.format)
        self.fields.addRow("Content", self.content)
        self.fields.addRow("Tracks", self.track)
        self.fields.addRow("Time bin", self.bin_seconds)
        self.fields.addRow("", self.checked_only)
        self.fields.addRow("", self.features)
        self.fields.addRow("", self.losses)
        self.fields.addRow(self.place_name, row_of(self.place, button("Browse…", self._browse)))
        self.format.currentIndexChanged.connect(self._offer_place)
        for box in (self.format, self.content, self.track):
            box.currentIndexChanged.connect(self._show_what_applies)
        self._offered = ""
        self._offer_place()
        self._show_what_applies()
        self.submit = self._check_place
        self.finished.connect(lambda: session.forget(_CHANNEL))

    def _suffix(self) -> str:
        """Empty for a format that fills a folder."""
        known = FORMATS.get(self.format.currentData())
        several = len(self._session.snapshot.videos) > 1
        return "" if known is None or known.subfolders or (known.per_video and several) else known.suffix

    def _offer_place(self) -> None:
        if self.place.text() == self._offered:
            name = self._session.title + (self._suffix() or f"-{self.format.currentData()}")
            self._offered = str(Path(preferences().folder, name))
            self.place.setText(self._offered)
        elif (typed := Path(self.place.text())).name:
            ours = typed.suffix.lower() in {known.suffix for known in FORMATS.values()}
            self.place.setText(str(typed.with_suffix("") if ours else typed) + self._suffix())
        self.place_name.setText("File" if self._suffix() else "Folder")

    def _show_what_applies(self) -> None:
        features = self.format.currentData() == "npy"
        labels = not features and self.content.currentData() == "labels"
        self.fields.setRowVisible(self.content, not features)
        self.fields.setRowVisible(self.track, labels and self.track.count() > 2)
        self.fields.setRowVisible(self.checked_only, labels)
        tracks = [track for track in self._session.snapshot.tracks if self.track.currentData() in ("", track.name)]
        self.losses.setText(cannot_hold(self.format.currentData(), tracks))
        self.fields.setRowVisible(self.losses, labels and bool(self.losses.text()))
        known = FORMATS.get(self.format.currentData())
        self.fields.setRowVisible(self.bin_seconds, bool(known and known.binned))
        self.fields.setRowVisible(self.features, bool(known and known.with_features and self._analysed))
        # A window's minimum size ignores wrapped text, which would then be cut off.
        self.fields.activate()
        self.resize(self.width(), self.heightForWidth(self.width()))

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
        known = FORMATS.get(self.format.currentData())

        def look(project: Project) -> tuple[str, str, str] | None:
            """The title, question and verb with which to confirm the export, if it replaces anything."""
            with explained(f"write {path}"):
                project.checked_output(path)
                filled, exists = path.is_dir() and any(path.iterdir()), path.is_file()
                # A format with a file per video writes NAME.VIDEO.eaf for NAME.eaf.
                stem = glob.escape(path.stem)
                family = known and known.per_video and any(path.parent.glob(f"{stem}.*{known.suffix}"))
            if filled or family:
                state = f"{path} is not empty." if filled else f"{path.parent} holds files called {path.stem} already."
                state += f" {path.name} is replaced." if exists else ""
                return "Replace the last export?", f"{state} {_REPLACED}", "Export"
            return ("Replace file?", f"{path} exists already.", "Replace") if exists else None

        def go_on(question: tuple[str, str, str] | None) -> None:
            if question:
                confirm(self, *question, lambda: self._export(path), final=True)
            else:
                self._export(path)

        self._session.query(_CHANNEL, look, go_on, self.complain)

    def _export(self, path: Path, overwrite: bool = False) -> None:
        session, name, track = self._session, self.format.currentData(), self.track.currentData()
        count = session.clusters.count if self.content.currentData() == "clusters" else None
        splits, checked, seconds = session.clusters.splits, self.checked_only.isChecked(), self.bin_seconds.value()
        suggested = None if count is None and not session.concealed else False
        features = self.features.isChecked() and self.fields.isRowVisible(self.features)

        def work(tick: Tick) -> Exported | FilesInTheWay:
            try:
                return session.project.export(
                    path,
                    name,
                    clusters=count,
                    splits=splits,
                    suggested=suggested,
                    checked_only=checked and count is None,
                    tracks=[track] if track and count is None else None,
                    bin_seconds=seconds,
                    features=features,
                    overwrite=overwrite,
                    tick=tick,
                )
            except FilesInTheWay as refusal:
                return refusal
            except Cancelled as error:
                raise EgoviewError("Cancelled. No file was changed.") from error

        def finish(outcome: Exported | FilesInTheWay) -> None:
            if isinstance(outcome, FilesInTheWay):
                question = f"{outcome.reason} To keep them, cancel and choose another place."
                confirm(self, "Lose these files?", question, "Overwrite", lambda: self._export(path, True), final=True)
                return
            settings = preferences()
            settings.export_format, settings.folder = name, str(path.parent)
            told = f"Exported {counted(len(outcome), 'file')} to {path}"
            if outcome.removed:
                told += f", and deleted {counted(len(outcome.removed), 'file')} of the last export"
            session.told.emit(told)
            if outcome.problems:
                self._show_problems(told, outcome.problems)
            else:
                self.accept()

        self.run("Exporting", work, finish)

    def _show_problems(self, told: str, problems: list[str]) -> None:
        more = [f"And {len(problems) - _LISTED} more."] if len(problems) > _LISTED else []
        notice = Form(self, "Exported", "Close", "\n\n".join([f"{told}.", *problems[:_LISTED], *more]), width=560)
        notice.finished.connect(self.accept)
        notice.open()
        notice.cancel.hide()
