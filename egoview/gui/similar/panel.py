"""Moments like the playhead's, to tick and label together."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QStackedWidget, QWidget

from egoview.gui.common import Panel, QtSession, bind, painting, widgets
from egoview.gui.common.gallery import Gallery
from egoview.gui.common.loop_player import LoopPlayer
from egoview.gui.common.panel import Placeholder
from egoview.project import Analysis, Project
from egoview.session.editing import Editing
from egoview.session.loop import Loop
from egoview.wording import counted

PAGE = 60
_REACH = 2
"""A clip shows, and labels, this many moments either side of its match."""
_CHANNEL = "similar"


class SimilarPanel(Panel):
    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "image-search-outline")
        self._origin: tuple[str, float] | None = None
        self._searched: Analysis | None = None
        self._count = PAGE
        self._selected = np.zeros(0, np.intp)
        self.start_button = widgets.button("Find similar", self.find_similar, "magnify", primary=True)
        self.invitation = Placeholder("image-search-outline", self.start_button)
        self.field = widgets.LabelField(session)
        self.gallery = Gallery(session, self.field, "similar clips")
        self.label_button = widgets.button("Label", self._label, primary=True)
        self.again_button = widgets.button("From playhead", self.find_similar, "magnify")
        self.again_button.setToolTip(widgets.tooltip("Find moments like the one that the player shows now"))
        self.all_button = widgets.tool_button(
            "checkbox-multiple-marked-outline", "Tick all, or none", self.gallery.toggle_all
        )
        self.more_button = widgets.tool_button("plus-box-multiple-outline", f"Show {PAGE} more", self._show_more)
        self._example = _Example(session)
        self._place = widgets.ElidedLabel("muted")
        self._results = QWidget()
        self._stack = QStackedWidget()
        self._lay_out()
        self._invite()
        bind(self.field, {})
        self.field.entered.connect(self._label)
        self.field.textChanged.connect(self._show_ticks)
        self.gallery.ticks_changed.connect(self._on_ticked)
        session.analysis_changed.connect(self._on_analysis)
        session.labels_changed.connect(self.invalidate)
        session.selection.changed.connect(self._on_selection)

    def find_similar(self) -> None:
        """Search from the playhead's moment."""
        playhead = self.session.playhead
        if notice := self.missing():
            self.session.told.emit(notice[1])
        elif playhead.video is not None:
            self.gallery.show_loops([], [])
            self._origin, self._count = (playhead.video, playhead.time), PAGE
            self._search()
            self.setFocus()

    def missing(self) -> tuple[str, str] | None:
        promise = "Once the footage is analysed, any moment finds its like in all videos."
        return self.awaited_analysis("Nothing to search yet", promise, final=True)

    def refresh(self) -> None:
        self.gallery.coverage.labels()
        if self._origin is not None and self._searched is not self.session.analysis:
            self._search()

    def _lay_out(self) -> None:
        titles = QWidget()
        widgets.column_in(titles, widgets.text_label("Most like this first", "heading"), self._place).setSpacing(0)
        head = widgets.row_of(self._example, titles, self.again_button, stretch=titles)
        foot = widgets.row_of(self.all_button, self.more_button, self.field, self.label_button, stretch=self.field)
        widgets.column_in(self._results, head, self.gallery, foot, stretch=self.gallery)
        self._stack.addWidget(self.invitation)
        self._stack.addWidget(self._results)
        self.column.addWidget(self._stack)

    def _invite(self, problem: str = "") -> None:
        self._origin = self._example.loop = None
        advice = "Move the playhead to something of interest. You get its like from all videos, to label together."
        self.invitation.say("Find moments like this one", problem or advice)
        self._stack.setCurrentWidget(self.invitation)
        self.setFocusProxy(self.start_button)

    def _search(self) -> None:
        analysis = self._searched = self.session.analysis
        assert analysis is not None and self._origin is not None
        (video, time), count = self._origin, self._count
        row = analysis.moment_at(video, time)
        if row is None:
            self.session.forget(_CHANNEL)
            self._invite("That moment is excluded, or not analysed yet. Move the playhead, and try again.")
            return
        self._example.loop = Loop.around(analysis, row, _REACH)
        self._place.setText(painting.place_of(analysis.moments, row))
        self._stack.setCurrentWidget(self._results)
        self.setFocusProxy(self.gallery)

        def search(project: Project) -> list[int] | None:
            rows = project.similar(video, time, count)
            return rows if project.analysis is analysis else None

        self.session.query(_CHANNEL, search, partial(self._show_matches, analysis), self._invite)

    def _show_matches(self, analysis: Analysis, rows: list[int] | None) -> None:
        if rows is None or analysis is not self.session.analysis:
            return
        gallery, place = self.gallery, self.gallery.verticalScrollBar().value()
        ticked = {loop for loop, tick in zip(gallery.loops, gallery.ticks, strict=True) if tick}
        loops, known = [Loop.around(analysis, row, _REACH) for row in rows], len(gallery.loops)
        gallery.coverage.labels()
        gallery.show_loops(loops, [loop in ticked for loop in loops])
        gallery.doItemsLayout()
        gallery.verticalScrollBar().setValue(place)
        gallery.setCurrentIndex(gallery.model().index(min(known, len(loops) - 1), 0))
        self.more_button.setEnabled(len(rows) == self._count)

    def _show_more(self) -> None:
        self._count += PAGE
        self._search()

    def _on_analysis(self) -> None:
        self._searched = self._example.loop = None
        self.gallery.show_loops([], [])
        self.invalidate()

    def _on_ticked(self) -> None:
        """Ticked clips are the window's selection, so the timeline highlights them and a label's key applies."""
        selection, rows = self.session.selection, np.unique(self.gallery.rows())
        ours = len(self._selected) and np.array_equal(selection.rows, self._selected)
        self._selected = rows
        if len(rows) or ours:
            selection.select_moments(rows)
        self._show_ticks()

    def _on_selection(self) -> None:
        if len(self._selected) and not np.array_equal(self.session.selection.rows, self._selected):
            self.gallery.tick_all(False)

    def _show_ticks(self) -> None:
        count = int(self.gallery.ticks.sum())
        self.field.setPlaceholderText(f"Label for {counted(count, 'clip')}" if count else "Tick the clips that match")
        self.label_button.setEnabled(bool(count and self.field.text().strip()))

    def _label(self) -> None:
        if count := int(self.gallery.ticks.sum()):
            Editing(self.session).label_selection(self.field.text().strip(), counted(count, "clip"))
            self.gallery.setFocus()
        else:
            self.session.told.emit("Tick the clips to label first.")


class _Example(QAbstractButton):
    """The moment that was searched for."""

    def __init__(self, session: QtSession) -> None:
        super().__init__()
        widgets.configure(self, accessibleName="The moment searched for", fixedSize=QSize(80, 45))
        widgets.configure(self, focusPolicy=Qt.FocusPolicy.NoFocus, cursor=Qt.CursorShape.PointingHandCursor)
        self.loop: Loop | None = None
        self._player = LoopPlayer(session, self, "similar example")
        self.clicked.connect(lambda: self.loop and self.loop.seek(session))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.loop is not None:
            with painting.smooth_painter(self) as painter:
                self._player.draw(painter, QRectF(self.rect()), self.loop)
