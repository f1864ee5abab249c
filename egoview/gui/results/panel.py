"""The summary with its controls."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QScrollArea, QStackedWidget, QWidget

from egoview.gui.common.files import ask_save_path, save_picture
from egoview.gui.common.panel import Panel, Placeholder
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import button, row_of
from egoview.gui.results.chart import MEASURES, Chart, bars_of
from egoview.gui.results.table import SummaryTable
from egoview.labels.summary import Tally
from egoview.project import Project

_TABLE = "Table"
_NO_LABELS = "No labels yet", "Name a cluster, answer a question or draw a segment, and its time is added up here."


class SummaryPanel(Panel):
    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "chart-bar")
        self._tallies: list[Tally] = []
        self.videos = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.videos.setAccessibleName("Videos to sum up")
        self.kind = QComboBox()
        self.kind.setAccessibleName("What to show")
        self.kind.addItems([*MEASURES, _TABLE])
        self.chart_button = button("Save chart…", self.save_chart)
        self.table_button = button("Save table…", self.save_table)
        self.chart = Chart()
        self.table = SummaryTable()
        self.nothing = Placeholder("chart-bar")
        self.nothing.say(*_NO_LABELS)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setWidget(self.chart)
        self._stack = QStackedWidget()
        for page in (self.nothing, self._scroller, self.table):
            self._stack.addWidget(page)
        self.column.addLayout(row_of(self.videos, self.kind, stretch=self.videos))
        self.column.addWidget(self._stack, 1)
        self.column.addLayout(row_of(None, self.chart_button, self.table_button))
        self.setFocusProxy(self.videos)
        self.videos.activated.connect(self._present)
        self.kind.currentIndexChanged.connect(self._present)
        session.labels_changed.connect(self.invalidate)

    def save_chart(self) -> None:
        def save() -> None:
            if self._tallies:
                save_picture(self, self.session, self.chart.picture(), "summary.png")
            else:
                self.session.told.emit(_NO_LABELS[1])

        self._sum_up("summary chart", save)

    def save_table(self) -> None:
        """Every label, over all videos and in each."""
        session, track, suggested = self.session, self.session.track, self.session.suggestions_shown
        if path := ask_save_path(self, "Save table", "summary.csv", "CSV table (*.csv)"):

            def write(project: Project) -> None:
                project.save_summary(path, suggested=suggested, track=track)

            session.edit(write, lambda _: session.told.emit(f"Saved {path}"))

    def refresh(self) -> None:
        self._sum_up("summary", lambda: None)

    def _sum_up(self, channel: str, then: Callable[[], None]) -> None:
        track, suggested = self.session.track, self.session.suggestions_shown

        def show(tallies: list[Tally]) -> None:
            self._tallies = tallies
            self._list_videos()
            self._present()
            then()

        self.session.query(channel, lambda project: project.summary(suggested=suggested, track=track), show)

    def _list_videos(self) -> None:
        names, chosen = [video.name for video in self.session.snapshot.videos], self.videos.currentData()
        if [None, *names] != [self.videos.itemData(index) for index in range(self.videos.count())]:
            self.videos.clear()
            self.videos.addItem("All videos", None)
            for name in names:
                self.videos.addItem(name, name)
            self.videos.setCurrentIndex(names.index(chosen) + 1 if chosen in names else 0)

    def _present(self) -> None:
        video, kind, colours = self.videos.currentData(), self.kind.currentText(), self.session.label_colours()
        shown = [tally for tally in self._tallies if video in (None, tally.video)]
        note = ", with suggestions" if self.session.suggestions_shown else ""
        self.chart.show_bars(bars_of(shown, video, kind if kind in MEASURES else "Time", colours, note))
        self.table.show_tallies(shown, colours)
        self._stack.setCurrentWidget(self.nothing if not shown else self.table if kind == _TABLE else self._scroller)
        self.chart_button.setEnabled(bool(shown))
        self.table_button.setEnabled(bool(self._tallies))
