"""The editor of a track's scheme. Each change is stored as it is made, and can be undone."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QCheckBox, QTabWidget, QWidget

from egoview.gui.common import QtSession, files, painting, widgets
from egoview.gui.dialogs.forms import Form, confirm
from egoview.gui.dialogs.scheme.labels import LabelsPage
from egoview.gui.dialogs.scheme.lists import AddField, ItemList
from egoview.gui.dialogs.scheme.modifiers import ModifiersPage
from egoview.session.editing import Editing
from egoview.session.scheme import SchemeEditing

_SHEETS = "Spreadsheets (*.xlsx *.csv)"
_LOCK_TIP = "While it is locked, no label, modifier or value can be added, renamed or deleted."


def ask_scheme_to_load(parent: QWidget) -> Path | None:
    kinds = "Spreadsheets and lists (*.xlsx *.csv *.tsv *.txt);;All files (*)"
    return files.ask_open_path(parent, "Load a scheme, or a list of labels", kinds)


class SchemeDialog(Form):
    def __init__(self, parent: QWidget, session: QtSession, taken_keys: Mapping[str, str], label: str = "") -> None:
        """It opens with the cursor on `label`, or else ready for a new one."""
        super().__init__(parent, f"Scheme of {session.track}", "Done", width=860)
        self._session, self._opened_on = session, session.snapshot
        self._editing = editing = SchemeEditing(session, partial(confirm, self), self._tell, self._refuse)
        self.labels, self.modifiers = LabelsPage(session, editing, taken_keys), ModifiersPage(session, editing)
        self.pages = widgets.configure(QTabWidget(), minimumHeight=470, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.pages.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pages.addTab(self.labels, "&Labels")
        self.pages.addTab(self.modifiers, "&Modifiers")
        self.pages.currentChanged.connect(lambda: self.pages.currentWidget().setFocus())
        self.lock = widgets.configure(QCheckBox("Loc&k the scheme"), toolTip=widgets.tooltip(_LOCK_TIP))
        self.lock.clicked.connect(editing.lock)
        self.load = widgets.button("L&oad…", self._load, "tray-arrow-down")
        self.export = widgets.button("&Save as spreadsheet…", self._save, "tray-arrow-up")
        self.told = widgets.configure(widgets.ElidedLabel("muted"), alignment=painting.RIGHT, fixedWidth=620)
        self.pages.setCornerWidget(self.told)
        self.fields.addRow(self.pages)
        self.cancel.hide()
        self.submit = self._finish
        self.beside_buttons = (self.load, self.export, 8, self.lock, None)
        self._connect()
        self._refresh()
        names = [own.name for own in session.classes()]
        if label in names or editing.scheme.locked:
            self.labels.list.choose(names.index(label) if label in names else 0)
            self.labels.list.setFocus()
        else:
            self.labels.setFocus()

    def done(self, result: int) -> None:
        """It closes only once its edits are stored, since they report back to it."""
        self._session.in_order(partial(super().done, result))

    def _finish(self) -> None:
        """What is typed but not yet entered is stored too. If it is refused, or raises a question, the dialog stays."""

        def close() -> None:
            if self.problem.isHidden() and QApplication.activeModalWidget() is self:
                self.accept()

        self.complain("")
        for field in self.findChildren(AddField):
            field.submit()
        for items in self.findChildren(ItemList):
            items.editor.leave()
        self._session.in_order(close)

    def _connect(self) -> None:
        session = self._session
        session.labels_changed.connect(self._refresh)
        session.told.connect(self._tell)
        for items in self.findChildren(ItemList):
            items.refused.connect(self.complain)
            items.editor_closed.connect(partial(session.in_order, self._refresh))
        for keys, step in (("Ctrl+Z", self._undo), ("Ctrl+Shift+Z", self._redo), ("Ctrl+Y", self._redo)):
            QShortcut(QKeySequence(keys), self).activated.connect(partial(session.in_order, step))

    def _refresh(self) -> None:
        counts = self._editing.counts()
        self.labels.refresh(counts)
        self.modifiers.refresh(counts)
        widgets.configure(self.lock, checked=self._editing.scheme.locked, enabled=not self._session.blind)

    def _undo(self) -> None:
        """Earlier steps changed the coding behind this dialog, where the user would not see them go."""
        if self._session.snapshot == self._opened_on:
            self._tell("Nothing to undo here")
        else:
            Editing(self._session).undo()

    def _redo(self) -> None:
        Editing(self._session).redo()

    def _tell(self, remark: str) -> None:
        self.complain("")
        self.told.setText(remark)

    def _refuse(self, sentence: str) -> None:
        self._refresh()
        self.told.setText("")
        self.complain(sentence)

    def _load(self) -> None:
        if path := ask_scheme_to_load(self):
            self._editing.load(path)

    def _save(self) -> None:
        if path := files.ask_save_path(self, "Save the scheme", f"{self._session.title}-scheme.xlsx", _SHEETS):
            self._editing.save(path)
