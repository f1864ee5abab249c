"""Showing what an import will do, and asking what it leaves open, before anything is stored."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from egoview.errors import EgoviewError
from egoview.formats import FrameRateNeeded, ImportPlan, MappingNeeded, TableMapping, TablePreview, preview_table
from egoview.gui.common import QtSession, files, widgets
from egoview.gui.dialogs.forms import Fields, Form, choice
from egoview.gui.dialogs.import_columns import ColumnChoices
from egoview.gui.dialogs.import_timeline import ImportTimeline, Strip, strips_of
from egoview.project import Project
from egoview.project.exchange.importing import ImportOptions
from egoview.project.exchange.video_infos import identity_of
from egoview.wording import counted

_CHANNEL = "import"
_DESTINATIONS = {"second": "A second coding, beside mine", "new": "A new track", "own": "My own coding"}
_MAPPINGS = "Mapping (*.json)"


@dataclass
class _Outcome:
    table: TablePreview | None = None
    plan: ImportPlan | None = None
    error: EgoviewError | None = None
    strips: list[Strip] = field(default_factory=list)


class ImportDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, path: Path) -> None:
        super().__init__(parent, "Import labels", "Import", width=1060)
        self._session, self._path = session, path
        self._plan: ImportPlan | None = None
        self._asked_where = self._planned = False
        self.columns = ColumnChoices()
        self.video = choice({"": "As the file names them", **{name: name for name in session.project.videos}})
        self.video_start = QLineEdit(placeholderText="0, or such as 12.5 or 14:03:20")
        self.frame_rate = QDoubleSpinBox(maximum=10000, decimals=3)
        widgets.configure(self.frame_rate, specialValueText="Not given", keyboardTracking=False)
        self.tracks = widgets.configure(QListWidget(), maximumHeight=72)
        self.tracks.setProperty("role", "boxed")
        self.destination = choice(_DESTINATIONS, "own")
        self.into = choice({"": "As the file names them", **{name: name for name in session.project.tracks}})
        coders = {track.coder for track in session.snapshot.tracks}
        self.coder = QLineEdit(next(name for number in count(2) if (name := f"Coder {number}") not in coders))
        self.new_track = QLineEdit(path.stem)
        self.merge_case = QCheckBox("Merge labels that differ only in case")
        self.question = widgets.text_label(role="warning", wrap=True)
        self.preview = widgets.configure(QPlainTextEdit(), readOnly=True, tabChangesFocus=True, fixedHeight=104)
        self.timeline = ImportTimeline()
        self.load = widgets.button("Load a mapping…", self._load_mapping)
        self.keep = widgets.button("Save the mapping…", self._save_mapping)
        self._arrange()
        for signal in (
            *(self.columns.changed, self.video.currentIndexChanged, self.into.activated, self.tracks.itemChanged),
            *(self.frame_rate.valueChanged, self.merge_case.toggled, self.destination.activated),
            *(self.video_start.textChanged, self.coder.textChanged, self.new_track.textChanged),
        ):
            signal.connect(self._make_plan)
        self.finished.connect(lambda: session.forget(_CHANNEL))
        self.submit = self._apply
        self._make_plan()

    def _arrange(self) -> None:
        self._options = Fields(options := widgets.configure(QWidget(), fixedWidth=370))
        self._options.add(
            {
                **{"Video": self.video, "Video starts at": self.video_start, "Frames a second": self.frame_rate},
                **{"Tracks": self.tracks, "Labels go to": self.destination, "Coder": self.coder},
                **{"Name": self.new_track, "Track": self.into, "": self.merge_case},
            }
        )
        for optional in (self.frame_rate, self.tracks, self.merge_case):
            self._options.setRowVisible(optional, False)
        intro = widgets.ElidedLabel()
        intro.setText(f"{self._path.name}: nothing is stored until you import it, and Undo takes it back.")
        widgets.column_in(result := QWidget(), self.timeline, self.preview).setStretch(0, 1)
        self.body.hide()
        self.column.insertWidget(0, page := QWidget(), 1)
        below = widgets.row_of(options, result, spacing=16, stretch=result)
        below.setAlignment(options, Qt.AlignmentFlag.AlignTop)
        rows = widgets.column_in(page, widgets.row_of(intro, self.load, self.keep), self.columns, below, self.question)
        rows.setSpacing(10)
        rows.setStretch(1, 4)
        rows.setStretch(2, 5)
        for later in (self.columns, self.question, self.load, self.keep):
            later.hide()
        self.resize(self.minimumWidth(), 660)

    def open(self) -> None:
        super().open()
        self.video.setFocus()

    def _chosen(self) -> ImportOptions:
        items = [self.tracks.item(index) for index in range(self.tracks.count())]
        where = self.destination.currentData()
        return ImportOptions(
            video=self.video.currentData() or None,
            tracks=[i.text() for i in items if i.checkState() == Qt.CheckState.Checked] if items else None,
            frame_rate=self.frame_rate.value() or None,
            mapping=dict(self.columns.given),
            video_start=self.video_start.text().strip() or None,
            into=self.new_track.text() if where == "new" else self.into.currentData() or None,
            coder=self.coder.text() if where == "second" else None,
            merge_case=self.merge_case.isChecked(),
        )

    def _make_plan(self) -> None:
        if self.sender() is self.columns:
            # Other columns may give other tracks.
            self.tracks.clear()
        where = self.destination.currentData()
        self._asked_where |= self.sender() is self.destination
        for row, shown in (
            (self.coder, where == "second"),
            (self.new_track, where == "new"),
            (self.into, where != "new"),
        ):
            self._options.setRowVisible(row, shown)
        path, options, with_old = self._path, self._chosen(), not self._session.concealed

        def work(project: Project) -> _Outcome:
            outcome = _Outcome()
            try:
                outcome.table = preview_table(path, list(map(identity_of, project.snapshot.videos)), options["mapping"])
                outcome.plan = project.plan_import(path, **options)
                outcome.strips = strips_of(project, outcome.plan, with_old=with_old)
            except EgoviewError as error:
                outcome.error = error
            return outcome

        self._plan = None
        self.ok.setEnabled(False)
        self.preview.setPlainText("Reading…")
        self._session.query(_CHANNEL, work, self._show, self.complain)

    def _show(self, outcome: _Outcome) -> None:
        plan, error, table = outcome.plan, outcome.error, outcome.table
        asked = error if isinstance(error, MappingNeeded) else None
        self.columns.show_table(table, asked.choice if asked else "")
        self.load.setVisible(table is not None)
        widgets.configure(self.keep, visible=table is not None, enabled=plan is not None)
        counts_frames = (table and table.mapping.unit == "frames") or (plan and plan.format == "label-studio")
        if isinstance(error, FrameRateNeeded) or counts_frames:
            self._options.setRowVisible(self.frame_rate, True)
        if plan and self._preselect(plan):
            self._make_plan()
            return
        self._plan = plan
        self.timeline.show_strips(outcome.strips)
        self.preview.setPlainText(plan.describe() if plan else "")
        self.ok.setEnabled(plan is not None)
        self.ok.setText(f"Replace {counted(plan.covered, 'checked action')}" if plan and plan.covered else "Import")
        if plan and not self.tracks.count():
            for name in plan.available_tracks if len(plan.available_tracks) > 1 else ():
                item = QListWidgetItem(name)
                item.setCheckState(Qt.CheckState.Checked)
                self.tracks.addItem(item)
            self._options.setRowVisible(self.tracks, bool(self.tracks.count()))
        self._options.setRowVisible(self.merge_case, self.merge_case.isChecked() or bool(plan and plan.lookalikes))
        self.complain((asked.question if asked else str(error or "")).replace(str(self._path), self._path.name))

    def _preselect(self, plan: ImportPlan) -> bool:
        """Offer the track in use, and a second coding in place of covering anything. Returns whether either changed."""
        first, self._planned = not self._planned, True
        if first and plan.available_tracks == (self._session.snapshot.track().name,) != (self._session.track,):
            self.into.setCurrentIndex(self.into.findData(self._session.track))
            return True
        if self._asked_where or not (plan.covered or plan.covered_drafts):
            return False
        covered = ((plan.covered, "checked action"), (plan.covered_drafts, "draft"))
        words = " and ".join(counted(number, noun) for number, noun in covered if number)
        self.question.setText(
            f"These labels cover {words} of yours. As a second coding, they are kept beside yours, to compare. "
            "To replace yours, send them to your own coding."
        )
        self.question.show()
        self._asked_where = True
        self.destination.setCurrentIndex(self.destination.findData("second"))
        return True

    def _load_mapping(self) -> None:
        if path := files.ask_open_path(self, "Load a mapping", _MAPPINGS):
            self._session.query(_CHANNEL, lambda _: TableMapping.of(path), self.columns.take, self.complain)

    def _save_mapping(self) -> None:
        mapping = self._plan.mapping if self._plan else None
        if mapping and (path := files.ask_save_path(self, "Save the mapping", "mapping.json", _MAPPINGS)):
            self._session.edit(
                lambda project: mapping.save(project.checked_output(path)),
                lambda _: self._session.told.emit(f"Saved {path}"),
                self.complain,
            )

    def _apply(self) -> None:
        if (plan := self._plan) is not None:
            told = f"Imported {counted(len(plan.segments), 'action')} from {self._path.name}"
            self.save(
                self._session,
                # The button has said how many it replaces.
                lambda project: project.apply_import(plan, replace=bool(plan.covered)),
                lambda: self._session.told.emit(told),
            )
