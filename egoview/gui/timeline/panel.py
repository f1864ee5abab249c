"""The timeline with its tools, its scroll bar and the overview."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QScrollArea, QScrollBar, QStackedWidget, QWidget

from egoview.gui.common import preferences
from egoview.gui.common.widgets import (
    ElidedLabel,
    LabelField,
    Surface,
    action_button,
    configure,
    pack,
    row_of,
    tool_button,
)
from egoview.gui.timeline.blocks import origin, times_of
from egoview.gui.timeline.canvas import Timeline
from egoview.gui.timeline.gestures import TimelineContext
from egoview.gui.timeline.overview import Overview
from egoview.gui.timeline.viewport import GUTTER, least_height
from egoview.wording import counted, length, timecode

_TRACKS_IN_SIGHT = 3
_WAVEFORM_SETTING = "waveform"
_SCROLL_STEPS = 1_000_000_000
_LEFT_TOOLS = ("undo", "redo", 10, "mark in", "mark out", "split", "merge", "accept", "note", "delete", 10)
_RIGHT_TOOLS = ("overview", 10, "zoom out", "zoom in", "fit")
_MENU = ("label", "accept", "note", "split", "merge", "delete", "loop", "similar", "exclude", "include")


class TimelinePanel(Surface):
    def __init__(self, context: TimelineContext) -> None:
        super().__init__()
        self._context = context
        self.timeline = Timeline(context)
        self.overview = Overview(context)
        self.field = configure(LabelField(context.session, hint="Type a label (Enter)"), fixedWidth=190)
        self.about = ElidedLabel("muted")
        self.waveform_button = tool_button("waveform", "Show the sound’s waveform", self.toggle_waveform)
        configure(self.waveform_button, checkable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.menu = QMenu(self)
        self.scroll_bar = QScrollBar(Qt.Orientation.Horizontal, self)
        self.scroll_bar.valueChanged.connect(self._scroll)
        self._pages = QStackedWidget()
        for page in (self.timeline, self.overview):
            scroller = configure(QScrollArea(), widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus, widget=page)
            scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self._pages.addWidget(scroller)
        context.view.changed.connect(self._follow_view)
        context.bands.changed.connect(self._describe_selection)
        self.timeline.menu_wanted.connect(lambda where: self.menu.popup(where))
        for signal in (context.session.edited, context.session.track_changed):
            signal.connect(self._make_room_for_tracks)
        self._show_waveform(bool(preferences().value(_WAVEFORM_SETTING, False, bool)))
        self._follow_view()

    def arrange(self, actions: Mapping[str, QAction]) -> None:
        def tools(names: tuple[str | int, ...]) -> list[QWidget | int]:
            return [action_button(actions[name]) if isinstance(name, str) else name for name in names]

        self._overview_shown = actions["overview"]
        self._overview_shown.setCheckable(True)
        suggestions = action_button(actions["suggestions"])
        suggestions.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        actions["suggestions"].setIconText("Suggestions")
        left, right = tools(_LEFT_TOOLS), tools(_RIGHT_TOOLS)
        row = row_of(*left, self.field, 10, self.about, suggestions, self.waveform_button, *right, spacing=1)
        self.menu.addActions([actions[name] for name in _MENU])
        self.timeline.label_wanted.connect(actions["label"].trigger)
        self.column.setContentsMargins(8, 8, 8, 3)
        self.column.setSpacing(2)
        pack(self.column, row, self._pages, row_of(GUTTER, self.scroll_bar, spacing=0), stretch=self._pages)

    @property
    def page(self) -> QWidget:
        """The timeline or the overview, whichever shows."""
        return self.overview if self._pages.currentIndex() else self.timeline

    def toggle_overview(self) -> None:
        self._pages.setCurrentIndex(1 - self._pages.currentIndex())
        self._overview_shown.setChecked(self.page is self.overview)
        self.page.setFocus()
        self._follow_view()

    def toggle_waveform(self) -> None:
        """The choice holds for every project."""
        self._show_waveform(not self.timeline.waveform.shown)
        preferences().setValue(_WAVEFORM_SETTING, self.timeline.waveform.shown)

    def _show_waveform(self, shown: bool) -> None:
        self.timeline.waveform.show(shown)
        self.waveform_button.setChecked(shown)
        self._make_room_for_tracks()

    def _make_room_for_tracks(self) -> None:
        """Beyond a few tracks, the rows scroll."""
        session, scroller = self._context.session, self._pages.widget(0)
        rows = self.timeline.rows
        self._pages.setMinimumHeight(least_height(rows[: sum(not row.track for row in rows) + _TRACKS_IN_SIGHT]))
        strip = next(strip for strip in self.timeline.strips if strip.track == session.track)
        if isinstance(scroller, QScrollArea):
            scroller.ensureVisible(0, strip.top + strip.height // 2, 0, strip.height)

    def _follow_view(self) -> None:
        view, bar, whole = self._context.view, self.scroll_bar, self._context.bands.axis.length or 1
        page = max(round(_SCROLL_STEPS * min(view.span / whole, 1)), 1)
        with QSignalBlocker(bar):
            bar.setRange(0, _SCROLL_STEPS - page)
            bar.setPageStep(page)
            bar.setSingleStep(max(page // 10, 1))
            bar.setValue(round(_SCROLL_STEPS * view.start / whole))
        bar.setVisible(self.page is self.timeline)

    def _scroll(self, value: int) -> None:
        self._context.view.show(self._context.bands.axis.length * value / _SCROLL_STEPS, self._context.view.span)

    def _describe_selection(self) -> None:
        selection, band = self._context.session.selection, self._context.bands.selected
        total = length(float((band.ends - band.starts).sum()))
        if self._context.session.concealed:
            text = ""
        elif len(selection.segments) == 1:
            one = selection.segments[0]
            # Times go first: after a name in a right-to-left script, they would show in reverse order.
            text = f"{times_of(one)} · {origin(one)} · {one.label} · {one.note}"
        elif selection.segments:
            text = f"{counted(len(selection.segments), 'action')} · {total}"
        elif selection.span:
            text = f"{timecode(selection.span[1])} – {timecode(selection.span[2])} · press a label’s key, or Enter"
        elif selection.mark and selection.running:
            text = f"From {timecode(selection.mark[1])} · {selection.running} · its key ends it"
        elif selection.mark:
            text = f"From {timecode(selection.mark[1])} · go to its last frame, then press a label’s key, or Enter"
        else:
            text = f"{total} of moments · press a label’s key, or Enter" if selection else ""
        self.about.setText(text.removesuffix(" · "))
