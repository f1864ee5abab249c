"""The Explore step: the map, the cards and similar moments, beside a small player."""

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from egoview.gui.cards.panel import ClusterPanel
from egoview.gui.cards.slider import ClusterSlider
from egoview.gui.common import QtSession, widgets
from egoview.gui.map.panel import MapPanel
from egoview.gui.similar.panel import SimilarPanel


class ExploreStep(QWidget):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self.map = MapPanel(session, self)
        self.cards = ClusterPanel(session, self)
        self.similar = SimilarPanel(session, self)
        self.slider = ClusterSlider(session)
        self.player_slot = QVBoxLayout()
        self._tabs = QTabWidget()
        self._tabs.addTab(self.cards, "Clusters")
        self._tabs.addTab(self.similar, "Similar")
        left = QWidget()
        widgets.column_in(left, self.map, self.slider, self.player_slot, stretch=self.map)
        self.setLayout(widgets.row_of(left, self._tabs))
        self.setFocusProxy(self.cards)

    def show_similar(self) -> None:
        self._tabs.setCurrentWidget(self.similar)
        self.similar.setFocus()
        self.similar.find_similar()
