"""The Explore step: the map over a small player, beside the cards, a lasso's catch or similar moments."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from egoview.gui.cards.panel import ClusterPanel
from egoview.gui.cards.slider import ClusterSlider
from egoview.gui.common import QtSession, widgets
from egoview.gui.map.catch import CatchPanel
from egoview.gui.map.panel import MapPanel
from egoview.gui.similar.panel import SimilarPanel


class ExploreStep(QWidget):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self.map = MapPanel(session, self)
        self.cards = ClusterPanel(session, self)
        self.catch = CatchPanel(session, self)
        self.similar = SimilarPanel(session, self)
        self.slider = ClusterSlider(session)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for panel, title in ((self.cards, "Clusters"), (self.catch, "Lasso"), (self.similar, "Similar")):
            self.tabs.addTab(panel, title)
        self.tabs.setCornerWidget(self.slider)
        stand = QWidget()
        self.player_slot = widgets.column_in(stand)
        self.player_slot.setContentsMargins(widgets.MARGIN, 0, widgets.MARGIN, widgets.MARGIN // 2)
        self.rows = widgets.splitter(Qt.Orientation.Vertical, {self.map: 1, stand: 1})
        self.columns = widgets.splitter(Qt.Orientation.Horizontal, {self.rows: 1, self.tabs: 1})
        # Sizes beyond the room that there is are scaled down together.
        widgets.column_in(self, self.columns)
        self.setFocusProxy(self.cards)
        self.tabs.currentChanged.connect(lambda index: self.setFocusProxy(self.tabs.widget(index) or self.cards))
        self.cards.hovered.connect(self.map.canvas.plot.single_out)
        self.map.canvas.lassoed.connect(self._show_catch)
        self.map.label_wanted.connect(self._name_catch)
        self.catch.emptied.connect(self._leave_catch)

    def show_similar(self) -> None:
        self.tabs.setCurrentWidget(self.similar)
        self.similar.setFocus()
        self.similar.find_similar()

    def _show_catch(self) -> None:
        self.tabs.setCurrentWidget(self.catch)

    def _name_catch(self) -> None:
        self._show_catch()
        self.catch.field.setFocus()

    def _leave_catch(self) -> None:
        """The keys go to the map, since a card's field would take a label's key for a name."""
        if self.tabs.currentWidget() is self.catch:
            if self.catch.isAncestorOf(self.focusWidget() or self):
                self.map.setFocus()
            self.tabs.setCurrentWidget(self.cards)
