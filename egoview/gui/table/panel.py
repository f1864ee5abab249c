"""The table of the current track's actions, under its filters."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from egoview.gui.common import Panel, QtSession, bind, icon, theme, widgets
from egoview.gui.dialogs.forms import choice
from egoview.gui.table.editor import CellEditor
from egoview.gui.table.model import ActionModel
from egoview.gui.table.view import ActionView
from egoview.session.editing import Editing
from egoview.session.table import START, Cells, Filter, Rows
from egoview.wording import counted

_STATUSES = {"": "Any status", "checked": "Checked", "draft": "Draft"}


class ActionTable(Panel):
    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "table")
        self._order = START, False
        self._syncing = False
        """Set while the view and the session's selection are brought into step, so that neither answers the other."""
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.addAction(icon("magnify", theme.colours.muted), QLineEdit.ActionPosition.LeadingPosition)
        self.label, self.status = choice({"": "All labels"}), choice(_STATUSES)
        self.videos = choice({False: "This video", True: "All videos"})
        self.model = ActionModel(Rows(session, Filter()), Cells(session), self)
        self.view = ActionView(self.model)
        self.view.fit_columns()
        self.editor = CellEditor(self.view)
        self.count = widgets.ElidedLabel("muted")
        self.problem = widgets.text_label(role="danger", wrap=True)
        self.problem.hide()
        self.setFocusProxy(self.view)
        self._arrange()
        self._connect()

    def missing(self) -> tuple[str, str] | None:
        return None if self.session.snapshot.videos else ("No actions yet", "Add a video. Its actions are listed here.")

    def refresh(self) -> None:
        # Rows must not move under a cell that is being typed in. Closing it refreshes.
        if self.editor.index.isValid():
            return
        self._list_labels()
        wanted = Filter(self.search.text(), *(box.currentData() for box in (self.label, self.status, self.videos)))
        rows, columns = Rows(self.session, wanted, *self._order), self.model.rows.columns
        self.view.colours = self.session.label_colours()
        with self._in_step():
            self.model.show_rows(rows)
        if rows.columns != columns:
            self.view.fit_columns()
        direction = Qt.SortOrder.DescendingOrder if self._order[1] else Qt.SortOrder.AscendingOrder
        self.view.horizontalHeader().setSortIndicator(rows.columns.index(rows.sorted_by), direction)
        self.count.setText(("" if len(rows) == rows.total else f"{len(rows):,} of ") + counted(rows.total, "action"))
        self._follow_playhead()
        self._follow_selection()
        self.view.viewport().update()

    def _arrange(self) -> None:
        self.search.setAccessibleName("Search the actions")
        for box, name in ((self.label, "Label"), (self.status, "Status"), (self.videos, "Videos")):
            widgets.configure(box, accessibleName=name, minimumContentsLength=4, focusPolicy=Qt.FocusPolicy.TabFocus)
        top, filters = widgets.row_of(self.search, self.videos), widgets.row_of(self.label, self.status)
        widgets.pack(self.column, top, filters, self.view, self.problem, self.count, stretch=self.view)

    def _connect(self) -> None:
        session = self.session
        session.labels_changed.connect(self.invalidate)
        session.playhead.video_changed.connect(self._on_video_changed)
        session.playhead.moved.connect(self._follow_playhead)
        session.selection.changed.connect(self._follow_selection)
        self.search.textChanged.connect(self.invalidate)
        for box in (self.label, self.status, self.videos):
            box.activated.connect(self.invalidate)
        self.view.horizontalHeader().sectionClicked.connect(self._sort)
        self.view.selectionModel().selectionChanged.connect(self._choose)
        self.view.clicked.connect(self._seek)
        self.view.doubleClicked.connect(self.editor.open)
        self.editor.refused.connect(self._complain)
        self.editor.closed.connect(self._on_editor_closed)
        bind(self.search, dict.fromkeys(("Return", "Down"), self.view.setFocus))
        keys = dict.fromkeys(("Return", "F2"), self._edit) | dict.fromkeys(("Del", "Backspace"), self._delete)
        bind(self.view, keys | {"Ctrl+A": self.view.selectAll})

    @contextmanager
    def _in_step(self) -> Iterator[None]:
        before, self._syncing = self._syncing, True
        try:
            yield
        finally:
            self._syncing = before

    def _list_labels(self) -> None:
        names = [label.name for label in self.session.classes()]
        if names != [self.label.itemData(row) for row in range(1, self.label.count())]:
            current = self.label.currentData()
            self.label.clear()
            for name in ("", *names):
                self.label.addItem(name or "All labels", name)
            self.label.setCurrentIndex(max(self.label.findData(current), 0))

    def _sort(self, section: int) -> None:
        column = self.model.rows.columns[section]
        self._order = column, self._order == (column, False)
        self.invalidate()

    def _choose(self) -> None:
        if not self._syncing:
            actions = [self.model.rows[row] for row in self.view.selected_rows()]
            with self._in_step():
                if len(actions) == 1:
                    self.session.playhead.seek_within(actions[0].video, actions[0].start, actions[0].end)
                self.session.selection.select_segments(actions)

    def _seek(self, index: QModelIndex) -> None:
        action, column = self.model.cell(index)
        if self.session.selection.segments == (action,):
            if column.field == "end" and not action.is_point:
                self.session.playhead.seek_before(action.video, action.end)
            else:
                self.session.playhead.seek_within(action.video, action.start, action.end)

    def _edit(self) -> None:
        self.editor.open(self.view.currentIndex())

    def _delete(self) -> None:
        if self.view.selected_rows():
            self.session.in_order(Editing(self.session).delete)

    def _complain(self, sentence: str) -> None:
        self.problem.setText(sentence)
        self.problem.setVisible(bool(sentence))

    def _on_editor_closed(self) -> None:
        self._complain("")
        self.session.in_order(self.invalidate)

    def _on_video_changed(self) -> None:
        if not self.videos.currentData():
            self.invalidate()

    def _follow_selection(self) -> None:
        if self._syncing:
            return
        if not self.isVisible():
            self.invalidate()
            return
        runs, cursor = self.model.rows.runs_of(self.session.selection.segments), self.view.currentIndex().row()
        with self._in_step():
            self.view.select_runs(runs)
            if runs and not any(first <= cursor <= last for first, last in runs):
                self.view.put_cursor(runs[0][0])

    def _follow_playhead(self) -> None:
        here = self.session.segment_at_playhead() if self.isVisible() else None
        row = self.model.rows.row_of(here) if here else None
        if row != self.view.playhead_row:
            self.view.playhead_row = row
            self.view.viewport().update()
