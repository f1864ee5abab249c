"""What a lasso caught, as clips to look at before it is labelled."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from egoview.gui.common import Panel, QtSession, bind, widgets
from egoview.gui.common.gallery import Gallery
from egoview.session.editing import Editing
from egoview.session.members import sample_of
from egoview.wording import counted, length

MOST_CLIPS = 120


class CatchPanel(Panel):
    """Shows the selected moments. A clip that is unticked leaves the selection, and stays in sight."""

    emptied = Signal()
    """The moments were labelled, or something else was selected."""

    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "lasso")
        self._caught = self._kept = session.selection.rows
        self._fresh = True
        self.field = widgets.LabelField(session)
        self.gallery = Gallery(session, self.field, "lasso clips", dims_unticked=True)
        self.summary = widgets.ElidedLabel("muted")
        self.label_button = widgets.button("Label", self._label, primary=True)
        self.drop_button = widgets.tool_button("close", "Drop the lasso", self._drop)
        foot = widgets.row_of(self.summary, self.field, self.label_button, self.drop_button)
        self.field.setFixedWidth(190)
        widgets.pack(self.column, self.gallery, foot, stretch=self.gallery)
        self.setFocusProxy(self.gallery)
        bind(self.field, {})
        self.field.entered.connect(self._label)
        self.field.textChanged.connect(self._show_amount)
        self.gallery.ticks_changed.connect(self._on_ticked)
        session.selection.changed.connect(self._on_selection)
        session.analysis_changed.connect(self._take_selection)
        session.labels_changed.connect(self.invalidate)

    def missing(self) -> tuple[str, str] | None:
        advice = "Drag around dots on the map. What you caught plays here, so that you see it before you label it."
        waiting = self.awaited_analysis("Nothing caught yet", "The analysis draws a map to lasso moments on.")
        return waiting or (None if len(self._caught) else ("Nothing caught yet", advice))

    def refresh(self) -> None:
        assert self.session.analysis is not None
        self.gallery.coverage.labels()
        if self._fresh:
            self._fresh = False
            loops, count = sample_of(self.session.analysis, self._caught, MOST_CLIPS)
            self.gallery.show_loops(loops, [True] * len(loops))
            self.gallery.scrollToTop()
            shown = counted(count, "clip") if count == len(loops) else f"A sample of {len(loops)} from {count:,} clips"
            self.summary.setText(f"{shown}. Click one to leave it out.")

    def _on_selection(self) -> None:
        if not np.array_equal(self.session.selection.rows, self._kept):
            self._take_selection()

    def _take_selection(self) -> None:
        held, self._fresh = len(self._caught), True
        self._caught = self._kept = self.session.selection.rows
        if held or len(self._caught):
            self.gallery.show_loops([], [])
            self.invalidate()
        if held and not len(self._caught):
            self.emptied.emit()

    def _drop(self) -> None:
        self.session.selection.clear()
        self._take_selection()

    def _on_ticked(self) -> None:
        left_out = self.gallery.rows(ticked=False)
        kept = self._caught[~np.isin(self._caught, left_out)] if len(left_out) else self._caught
        if not np.array_equal(kept, self._kept):
            self._kept = kept
            self.session.selection.select_moments(kept)
        self._show_amount()

    def _show_amount(self) -> None:
        if analysis := self.session.analysis:
            seconds = float((analysis.moments.end[self._kept] - analysis.moments.start[self._kept]).sum())
            self.field.setPlaceholderText(f"Label these {length(seconds)}")
        self.label_button.setEnabled(bool(len(self._kept) and self.field.text().strip()))

    def _label(self) -> None:
        if len(self._kept):
            name = self.field.text().strip()
            self.field.clear()
            Editing(self.session).label_selection(name)
        else:
            self.session.told.emit("Tick the clips to label first.")
