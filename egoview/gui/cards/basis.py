"""The choice of what the moments of a cluster have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from egoview.gui.common.widgets import configure
from egoview.session.analyser import Analyser

_TEXTS = {"all": "By everything", "hands": "By hands", "movement": "By movement", "place": "By place"}


class ClusterBasis(QComboBox):
    def __init__(self, analyser: Analyser, parent: QWidget) -> None:
        super().__init__(parent)
        self._analyser = analyser
        self._shown = ""
        for value, text in _TEXTS.items():
            self.addItem(text, value)
        tip = "What the moments of a cluster have in common. Your labels stay as they are."
        configure(self, accessibleName="Cluster by", toolTip=tip, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.activated.connect(self._choose)
        analyser.changed.connect(self._follow)
        analyser.session.analysis_changed.connect(self._follow)
        self._follow()

    def _choose(self) -> None:
        analyser, chosen = self._analyser, self.currentData()
        if chosen != self._shown:
            self._shown = chosen
            analyser.session.query(
                "cluster by", lambda project: project.remember("cluster_by", chosen), lambda _: analyser.start()
            )

    def _follow(self) -> None:
        session = self._analyser.session
        analysis, busy = session.analysis, self._analyser.running or self.view().isVisible()
        self.setEnabled(not session.project.read_only)
        self.setHidden(analysis is None or analysis.provisional)
        if analysis and not analysis.provisional and not (busy and self._shown):
            self._shown = analysis.cluster_by
            self.setCurrentIndex(self.findData(self._shown))
