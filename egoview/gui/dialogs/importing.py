"""Showing what an import will do, before it does it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from egoview.formats import FrameRateNeeded, ImportPlan
from egoview.gui.common import QtSession, widgets
from egoview.gui.dialogs.forms import Form, choice
from egoview.project import Project
from egoview.wording import counted

_CHANNEL = "import"


class ImportDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, path: Path) -> None:
        intro = f"{path.name}: imported segments replace what the same time holds in their track. Undo takes it back."
        super().__init__(parent, "Import labels", "Import", intro, width=600)
        self._session, self._path = session, path
        self._plan: ImportPlan | None = None
        self.video = choice({"": "As the file names them", **{name: name for name in session.project.videos}})
        self.frame_rate = QDoubleSpinBox(maximum=10000, decimals=3)
        widgets.configure(self.frame_rate, specialValueText="Not given", keyboardTracking=False)
        self.tracks = widgets.configure(QListWidget(), maximumHeight=110)
        self.tracks.setProperty("role", "boxed")
        self.preview = widgets.configure(QPlainTextEdit(), readOnly=True, tabChangesFocus=True, minimumHeight=170)
        self.fields.add({"Video": self.video, "Frames a second": self.frame_rate, "Tracks": self.tracks})
        self.fields.addRow(self.preview)
        for optional in (self.frame_rate, self.tracks):
            self.fields.setRowVisible(optional, False)
        for signal in (self.video.currentIndexChanged, self.frame_rate.valueChanged, self.tracks.itemChanged):
            signal.connect(self._make_plan)
        self.finished.connect(lambda: session.forget(_CHANNEL))
        self.submit = self._apply
        self._make_plan()

    def _make_plan(self) -> None:
        items = [self.tracks.item(index) for index in range(self.tracks.count())]
        tracks = [item.text() for item in items if item.checkState() == Qt.CheckState.Checked] if items else None
        path, video, rate = self._path, self.video.currentData() or None, self.frame_rate.value() or None

        def plan(project: Project) -> ImportPlan | FrameRateNeeded:
            try:
                return project.plan_import(path, video=video, tracks=tracks, frame_rate=rate)
            except FrameRateNeeded as need:
                return need

        self._plan = None
        self.ok.setEnabled(False)
        self.complain("")
        self.preview.setPlainText("Reading…")
        self._session.query(_CHANNEL, plan, self._show, self._refuse)

    def _show(self, plan: ImportPlan | FrameRateNeeded) -> None:
        if isinstance(plan, FrameRateNeeded):
            self.fields.setRowVisible(self.frame_rate, True)
            self._refuse(str(plan))
            return
        self._plan = plan
        if not self.tracks.count() and len(plan.available_tracks) > 1:
            for name in plan.available_tracks:
                item = QListWidgetItem(name)
                item.setCheckState(Qt.CheckState.Checked)
                self.tracks.addItem(item)
            self.fields.setRowVisible(self.tracks, True)
        self.preview.setPlainText(plan.describe())
        self.ok.setEnabled(bool(plan.segments))

    def _refuse(self, sentence: str) -> None:
        self.preview.clear()
        self.complain(sentence)

    def _apply(self) -> None:
        if (plan := self._plan) is not None:
            told = f"Imported {counted(len(plan.segments), 'segment')} from {self._path.name}"
            self.save(self._session, lambda project: project.apply_import(plan), lambda: self._session.told.emit(told))
