"""All of a cluster's members, to leave some out of its name."""

from PySide6.QtWidgets import QWidget

from egoview.gui.common import QtSession
from egoview.gui.common.gallery import Gallery
from egoview.gui.common.widgets import LabelField, button, row_of, text_label
from egoview.gui.dialogs.forms import Form
from egoview.session.clustering import cluster_mark
from egoview.session.editing import Editing
from egoview.session.members import Members
from egoview.wording import counted


class MemberBrowser(Form):
    def __init__(self, session: QtSession, members: Members, number: int, name: str, parent: QWidget) -> None:
        super().__init__(parent, f"Members of cluster {cluster_mark(number)}", "Name")
        self.resize(940, 640)
        self._session = session
        self._members = members
        self.field = LabelField(session, name)
        self.gallery = Gallery(session, self.field, "member clips", dims_unticked=True)
        advice = text_label("The least typical come first. Click those that do not belong, to leave them out.")
        self.column.insertLayout(0, row_of(advice, None, button("All or none", self.gallery.toggle_all)))
        self.column.insertWidget(1, self.gallery, 1)
        self.column.setStretchFactor(self.body, 0)
        self.fields.addRow("Name the ticked clips", self.field)
        self.submit = self._name
        self.gallery.ticks_changed.connect(self._show_ticks)
        self.field.textChanged.connect(self._show_ticks)
        self.field.entered.connect(self._name)
        self.field.escaped.connect(self.reject)
        session.clusters.changed.connect(self._on_clusters)
        loops = members.all_of(number)
        self.gallery.coverage.labels()
        self.gallery.show_loops(loops, [True] * len(loops))
        self.gallery.setFocus()

    def _show_ticks(self) -> None:
        ticks = self.gallery.ticks
        self.ok.setText(f"Name {ticks.sum():,} of {counted(len(ticks), 'clip')}")
        self.ok.setEnabled(bool(ticks.any() and self.field.text().strip()))

    def _on_clusters(self) -> None:
        if self.isVisible():
            self._session.told.emit("The clusters have changed. Open the members again.")
            self.reject()

    def _name(self) -> None:
        if not self.ok.isEnabled():
            return
        name, gallery, moments = self.field.text().strip(), self.gallery, self._members.analysis.moments
        Editing(self._session).name_time(moments.spans(gallery.rows()), name, moments.spans(gallery.rows(ticked=False)))
        self.accept()
