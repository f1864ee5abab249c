"""The Results step: a page for each result, the choice of videos, and the buttons that save."""

from typing import Any

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from egoview.gui.common import QtSession, files, widgets
from egoview.gui.common.panel import Panel
from egoview.gui.dialogs.forms import choice
from egoview.gui.results.agreement import AgreementPage
from egoview.gui.results.blind import ask_blind_coding
from egoview.gui.results.budget import BudgetPage
from egoview.gui.results.comparison import ComparisonPage
from egoview.gui.results.pages import FigurePage, Page, refill
from egoview.gui.results.saving import FigureForm, ReportForm
from egoview.gui.results.settling import SettlingPage
from egoview.gui.results.videos import ask_videos
from egoview.wording import counted


class ResultsPanel(Panel):
    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "chart-bar")
        self._left_out: set[str] = set()
        """The ids of the videos that are not counted."""
        self.second = widgets.configure(choice({}), accessibleName="Second coding", minimumContentsLength=10)
        self.budget = BudgetPage(session, self._scope)
        self.agreement = AgreementPage(session, self._scope, self.second)
        self.settling = SettlingPage(session, self._scope, self.second)
        self.player_slot = self.settling.player_slot
        self.pages: dict[str, Page] = {
            "Time budget": self.budget,
            **{
                kind.capitalize(): FigurePage(session, self._scope, kind) for kind in ("transitions", "ethogram", "map")
            },
            "Agreement": self.agreement,
            "Disagreements": self.settling,
        }
        self.tabs, self._stack = widgets.configure(QTabBar(), accessibleName="Results"), QStackedWidget()
        for title, page in self.pages.items():
            self.tabs.addTab(title)
            self._stack.addWidget(page)
        self.videos_button = widgets.button("All videos", self._choose_videos, "filter-outline")
        self.figure_button = widgets.button("Save figure…", self.save_figure)
        self.report_button = widgets.button("Write report…", self.write_report, "file-chart-outline")
        buttons = self.second, self.videos_button, self.figure_button, self.report_button
        widgets.pack(self.column, widgets.row_of(self.tabs, None, *buttons), self._stack, stretch=self._stack)
        self.column.setContentsMargins(widgets.MARGIN, 2, widgets.MARGIN, 4)
        self.setFocusProxy(self.tabs)
        self.tabs.currentChanged.connect(self._turn)
        self.second.activated.connect(self.invalidate)
        session.track_changed.connect(self._follow_track)
        for signal in (session.labels_changed, session.analysis_changed):
            signal.connect(self.invalidate)

    @property
    def page(self) -> Page:
        return list(self.pages.values())[self.tabs.currentIndex()]

    def missing(self) -> tuple[str, str] | None:
        return None if self.session.snapshot.videos else ("No results yet", "Add a video, and code some of it.")

    def refresh(self) -> None:
        videos = self._scope()["videos"]
        self.videos_button.setText("All videos" if videos is None else counted(len(videos), "video"))
        self._list_second_codings()
        self.second.setVisible(isinstance(self.page, ComparisonPage) and self.second.count() > 1)
        self.page.refresh()
        self.figure_button.setEnabled(self.page.request() is not None)

    def save_figure(self) -> None:
        if request := self.page.request():
            FigureForm(self, self.session, request).open()
        else:
            self.session.told.emit("This page has no figure to save.")

    def write_report(self) -> None:
        options = {"suggested": None, "videos": self._scope()["videos"], "tolerance": self.agreement.tolerance.value()}
        if place := files.ask_folder(self, "Where should the report go?"):
            ReportForm(self, self.session, place, options).open()

    def begin_blind_coding(self) -> None:
        ask_blind_coding(self, self.session)

    def _scope(self) -> dict[str, Any]:
        session, every = self.session, self.session.snapshot.videos
        names = [video.name for video in every if video.id not in self._left_out]
        videos = names if 0 < len(names) < len(every) else None
        return {"track": session.track, "suggested": session.suggestions_shown, "videos": videos}

    def _choose_videos(self) -> None:
        def take(names: list[str]) -> None:
            self._left_out = {video.id for video in self.session.snapshot.videos if video.name not in names}
            self.invalidate()

        ask_videos(self, self.session, self._scope()["videos"], take)

    def _list_second_codings(self) -> None:
        refill(self.second, {own.name: own.coder for own in self.session.snapshot.codings(self.session.track)[1:]})

    def _follow_track(self) -> None:
        self._list_second_codings()
        if (place := self.second.findData(self.session.track)) >= 0:
            self.second.setCurrentIndex(place)

    def _turn(self) -> None:
        self._stack.setCurrentWidget(self.page)
        self.invalidate()
