"""The slider that sets the number of clusters."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from egoview.gui.cards.basis import ClusterBasis
from egoview.gui.common import QtSession, painting
from egoview.gui.common.widgets import configure, row_of, text_label
from egoview.options import MAX_CLUSTERS
from egoview.session.analyser import Analyser
from egoview.session.clustering import MIN_CLUSTERS


class ClusterSlider(QWidget):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session = session
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(MIN_CLUSTERS, MAX_CLUSTERS)
        configure(self.slider, accessibleName="Number of clusters", pageStep=1, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.slider.setMinimumWidth(130)
        self.slider.valueChanged.connect(session.clusters.set_count)
        self.count = text_label(role="heading", align=painting.RIGHT)
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance("100 clusters") + 8)
        self.provisional = text_label("Provisional", "warning")
        self.provisional.setToolTip("A first look from a few pictures. The analysis will replace these clusters.")
        row = row_of(self.provisional, self.slider, self.count, spacing=8)
        row.setContentsMargins(0, 0, 10, 0)
        self.setLayout(row)
        self._row = row
        session.clusters.changed.connect(self._follow)
        self._follow()

    def offer_basis(self, analyser: Analyser) -> None:
        self.basis = ClusterBasis(analyser, self)
        self._row.insertWidget(1, self.basis)

    def _follow(self) -> None:
        clusters, analysis = self._session.clusters, self._session.analysis
        with QSignalBlocker(self.slider):
            self.slider.setValue(clusters.count)
        self.slider.setEnabled(analysis is not None)
        asked, found = clusters.count + len(clusters.splits), int(clusters.numbers.max(initial=0))
        short = found < asked and not clusters.pending
        count = f"{clusters.count}{f' + {len(clusters.splits)}' * bool(clusters.splits)}"
        self.count.setText("–" if analysis is None else f"only {found} of {count}" if short else f"{count} clusters")
        self.count.setToolTip("The footage has too few distinct moments for more clusters." * short)
        self.provisional.setVisible(bool(analysis and analysis.provisional))
        self.slider.setToolTip(f"Suggested: {analysis.clusters.suggested_count}" if analysis else "")
