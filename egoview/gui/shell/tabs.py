"""The tabs on the right, which hold the panels.

To add a panel, subclass `common.panel.Panel` in a folder of its own, then create and list it below. Its entry in the
View menu and its Ctrl+number key follow from its place in the list.
"""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from egoview.gui.cards.panel import ClusterPanel
from egoview.gui.common import QtSession, widgets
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
        self.clusters = QSplitter(Qt.Orientation.Vertical, handleWidth=widgets.GAP)
        self.clusters.addWidget(self.map)
        self.clusters.addWidget(self.cards)
        self.clusters.setFocusProxy(self.cards)
        self.addTab(self.clusters, "Clusters")
        self.addTab(self.review, "Review")
        self.addTab(self.similar, "Similar")
        self.addTab(self.summary, "Summary")

    def enter(self, index: int) -> None:
        self.setCurrentIndex(index)
        self.currentWidget().setFocus()

    def entering(self, panel: QWidget, action: Callable[[], object]) -> Callable[[], object]:
        """A function that shows a panel's tab, and then runs `action`."""

        def run() -> None:
            self.enter(self.indexOf(panel))
            action()

        return run
