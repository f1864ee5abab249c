"""The tabs on the right, which hold the panels.

To add a panel, subclass `common.panel.Panel` in a folder of its own, then create and list it below. Its entry in the
View menu and its Ctrl+number key follow from its place in the list.
"""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget

from egoview.gui.cards.panel import ClusterPanel
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import GAP
from egoview.gui.map.panel import MapPanel
from egoview.gui.results.panel import SummaryPanel
from egoview.gui.review.panel import ReviewPanel
from egoview.gui.similar.panel import SimilarPanel


class SideTabs(QTabWidget):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.map = MapPanel(session, self)
        self.cards = ClusterPanel(session, self)
        self.review = ReviewPanel(session, self)
        self.similar = SimilarPanel(session, self)
        self.summary = SummaryPanel(session, self)
        self.clusters = QSplitter(Qt.Orientation.Vertical, handleWidth=GAP)
        self.clusters.addWidget(self.map)
        self.clusters.addWidget(self.cards)
        self.clusters.setFocusProxy(self.cards)
        for title, page in (
            ("Clusters", self.clusters),
            ("Review", self.review),
            ("Similar", self.similar),
            ("Summary", self.summary),
        ):
            self.addTab(page, title)

    def enter(self, index: int) -> None:
        self.setCurrentIndex(index)
        self.currentWidget().setFocus()

    def find_similar(self) -> None:
        self.enter(self.indexOf(self.similar))
        self.similar.find_similar()

    def ask(self) -> None:
        self._reviewing().ask()

    def spot_check(self) -> None:
        self._reviewing().spot_check()

    def check_all(self) -> None:
        self._reviewing().check_all()

    def _reviewing(self) -> ReviewPanel:
        self.enter(self.indexOf(self.review))
        return self.review
