"""The table of the current track's actions, under its filters."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from egoview.gui.common import Panel, QtSession, bind, icon, theme, widgets
from egoview.gui.dialogs.forms import choice
from egoview.gui.table.model import ActionModel
from egoview.gui.table.view import ActionView
from egoview.session.editing import Editing
from egoview.session.table import START, Filter, Rows, longest_texts
from egoview.wording import counted

_NARROWEST = 336
"""Pixels for a label, a modifier and both times."""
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
        self.model = ActionModel(session)
        self.view = ActionView(self.model)
        self.count = widgets.ElidedLabel("muted")
        self.problem = widgets.text_label(role="danger", wrap=True)
        self.problem.hide()
        self.setFocusProxy(self.view)
        self.setMinimumWidth(_NARROWEST)
        self._arrange()
        self._connect()

    def missing(self) -> tuple[str, str] | None:
        return None if self.session.snapshot.videos else ("No actions yet", "Add a video. Its actions are listed here.")

    def refresh(self) -> None:
        if self.view.editing:
            return
        self._list_labels()
        wanted = Filter(self.search.text(), *(box.currentData() for box in (self.label, self.status, self.videos)))
        rows = Rows(self.session, wanted, *self._order)
        self.view.colours = self.session.label_colours()
        with self._in_step():
            self.model.show_rows(rows)
        self.view.fit_columns(longest_texts(self.session))
        direction = Qt.SortOrder.DescendingOrder if self._order[1] else Qt.SortOrder.AscendingOrder
        self.view.horizontalHeader().setSortIndicator(rows.columns.index(rows.sorted_by), direction)
        self.count.setText(("" if len(rows) == rows.total else f"{len(rows):,} of ") + counted(rows.total, "action"))
        self._follow_playhead()
        self._follow_selection()
        self.view.viewport().update()

    def _arrange(self) -> None:
        self.search.setAccessibleName("Search the actions")
        for box, name in ((self.label, "Label"), (self.status, "Status"), (self.videos, "Videos")):
            widgets.configure(box, accessibleName=name, minimumContentsLength=7, focusPolicy=Qt.FocusPolicy.TabFocus)
        top, filters = widgets.row_of(self.search, self.videos), widgets.row_of(self.label, self.status)
        widgets.pack(self.column, top, filters, self.view, self.problem, self.count, stretch=self.view)

    def _connect(self) -> None:
        session = self.session
        session.labels_changed.connect(self.invalidate)
        session.track_changed.connect(self._show_other_rows)
        session.playhead.video_changed.connect(self._on_video_changed)
        session.playhead.moved.connect(self._follow_playhead)
        session.selection.changed.connect(self._follow_selection)
        self.search.textChanged.connect(self.invalidate)
        for box in (self.label, self.status, self.videos):
            box.activated.connect(self._show_other_rows)
        self.view.horizontalHeader().sectionClicked.connect(self._sort)
        self.view.selectionModel().selectionChanged.connect(self._choose)
        self.view.clicked.connect(self._seek)
        self.view.refused.connect(self._complain)
        self.view.editor_closed.connect(lambda: session.in_order(self.invalidate))
        bind(self.search, dict.fromkeys(("Return", "Down"), self.view.setFocus))
        bind(self.view, {"Del": self._delete, "Backspace": self._delete, "Ctrl+A": self.view.selectAll})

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

    def _show_other_rows(self) -> None:
        self.view.editor.leave()
        self.invalidate()

    def _sort(self, section: int) -> None:
        column = self.model.rows.columns[section]
        self._order = column, self._order == (column, False)
        self._show_other_rows()

    def _choose(self) -> None:
        if not self._syncing:
            actions = [self.model.rows[row] for row in self.view.selected_rows()]
            with self._in_step():
                if len(actions) == 1:
                    self.session.playhead.seek_within(actions[0].video, actions[0].start, actions[0].end)
                self.session.selection.select_segments(actions)

    def _seek(self, index: QModelIndex) -> None:
        action, column = self.model.cell(index.row(), index.column())
        if self.session.selection.segments == (action,):
            if column.field == "end" and not action.is_point:
                self.session.playhead.seek_before(action.video, action.end)
            else:
                self.session.playhead.seek_within(action.video, action.start, action.end)

    def _delete(self) -> None:
        def delete() -> None:
            if rows := self.view.selected_rows():
                Editing(self.session).delete()
                self.session.in_order(lambda: self.view.selectRow(min(*rows, len(self.model.rows) - 1)))

        self.session.in_order(delete)

    def _complain(self, sentence: str) -> None:
        self.problem.setText(sentence)
        self.problem.setVisible(bool(sentence))

    def _on_video_changed(self) -> None:
        if not self.videos.currentData():
            self._show_other_rows()

    def _follow_selection(self) -> None:
        if self._syncing:
            return
        if not self.isVisible():
            self.invalidate()
            return
        # While a cell is open, the rows are older than the selection.
        if not self.view.editing:
            with self._in_step():
                self.view.select_runs(self.model.rows.runs_of(self.session.selection.segments))

    def _follow_playhead(self) -> None:
        here = self.session.segment_at_playhead() if self.isVisible() else None
        row = self.model.rows.row_of(here) if here else None
        if row != self.view.playhead_row:
            self.view.playhead_row = row
            if row is not None and not (self.view.editing or self.view.underMouse() or self.session.selection.segments):
                self.view.reveal(row)
            self.view.viewport().update()
