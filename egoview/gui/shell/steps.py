"""The four steps of the job, of which one fills the middle of the window.

The one player moves into the `player_slot` layout of whichever step shows, if that has one.
"""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from egoview.gui.common import QtSession, widgets
from egoview.gui.finish.panel import FinishPanel
from egoview.gui.player.panel import PlayerPanel
from egoview.gui.results.panel import ResultsPanel
from egoview.gui.review.panel import ReviewPanel
from egoview.gui.shell.explore import ExploreStep
from egoview.gui.table.panel import ActionTable
from egoview.session.guided_pass import GuidedPass

_TITLES = {
    "Explore": "See what recurs in the footage, and name it",
    "Teach": "Answer a few questions, from which egoview drafts all the rest",
    "Finish": "Check the draft action by action, or code by hand",
    "Results": "Time budgets, agreement and figures",
}


class Steps(widgets.Surface):
    def __init__(
        self, session: QtSession, guided: GuidedPass, player: PlayerPanel, export: Callable[[], object]
    ) -> None:
        super().__init__(4)
        self._session, self._player = session, player
        self.explore = ExploreStep(session)
        self.teach = ReviewPanel(session, self)
        self.checking = FinishPanel(session, guided)
        self.table = ActionTable(session, self)
        self.finish = widgets.splitter(Qt.Orientation.Horizontal, {self.checking: 3, self.table: 1})
        self.finish.setCollapsible(1, True)
        self.finish.setFocusProxy(self.checking)
        self.results = ResultsPanel(session, self)
        self.bar = widgets.configure(QTabBar(), focusPolicy=Qt.FocusPolicy.NoFocus, accessibleName="Steps")
        self._pages = QStackedWidget()
        pages = self.explore, self.teach, self.finish, self.results
        for page, (title, tip) in zip(pages, _TITLES.items(), strict=True):
            self._pages.addWidget(page)
            self.bar.setTabToolTip(self.bar.addTab(title), tip)
        head = widgets.row_of(4, self.bar, None, widgets.button("Export", export, "tray-arrow-up", primary=True), 4)
        self.column.setSpacing(0)
        widgets.pack(self.column, head, self._pages, stretch=self._pages)
        self.bar.currentChanged.connect(self._turn)
        self.bar.setCurrentIndex(session.step)
        self._turn(session.step)
        for signal in (session.edited, session.track_changed):
            signal.connect(self._follow_blind)
        self._follow_blind()

    @property
    def current(self) -> QWidget:
        return self._pages.currentWidget() or self.explore

    def enter(self, index: int) -> bool:
        """Show a step and give it the keys. False if it is closed to a blind coder."""
        if not self.bar.isTabEnabled(index):
            self._session.told.emit(f"{self.bar.tabText(index)} is hidden until the blind coding ends.")
            return False
        self.bar.setCurrentIndex(index)
        self.current.setFocus()
        return True

    def entering(self, page: QWidget, action: Callable[[], object]) -> Callable[[], object]:
        """A function that shows a step, and then runs `action`."""
        return lambda: self.enter(self._pages.indexOf(page)) and action()

    def _turn(self, index: int) -> None:
        self._session.step = index
        self._pages.setCurrentIndex(index)
        page = self.checking if self.current is self.finish else self.current
        if (slot := getattr(page, "player_slot", None)) is not None:
            slot.addWidget(self._player)
            self._player.show()
        else:
            self._session.playhead.pause()

    def _follow_blind(self) -> None:
        finish = self._pages.indexOf(self.finish)
        if self._session.blind and self.bar.currentIndex() != finish:
            self.enter(finish)
        for index in range(self.bar.count()):
            self.bar.setTabEnabled(index, index == finish or not self._session.blind)
