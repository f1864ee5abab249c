"""The disagreements of two coders, beside the player, with a key to settle each."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QSplitter, QVBoxLayout, QWidget

from egoview.evaluation import Agreement, Disagreement
from egoview.gui.common import QtSession, widgets
from egoview.gui.common.keys import Action, Keys, bind, chord
from egoview.gui.dialogs.forms import choice
from egoview.gui.results.comparison import ComparisonPage
from egoview.gui.results.pages import Scope
from egoview.gui.results.table import ResultTable
from egoview.reports.tables import NO_LABEL
from egoview.session.disagreements import Disagreements
from egoview.wording import counted, length, timecode

_LENGTHS = {0.0: "Of any length", **{seconds: f"Longer than {seconds:g} s" for seconds in (0.25, 0.5, 1.0, 2.0, 5.0)}}
_HEADINGS = "Video", "First", "Second", "Settled on", "At", "Length"


class SettlingPage(ComparisonPage):
    def __init__(self, session: QtSession, scope: Scope, second: QComboBox) -> None:
        super().__init__(session, scope, second)
        self.disagreements = steps = Disagreements(session)
        self._entered = False
        self.shortest = widgets.configure(choice(_LENGTHS), accessibleName="Length of the disagreements to list")
        self.progress = widgets.ElidedLabel("muted")
        self.table = ResultTable("Disagreements")
        self.table.setSelectionMode(ResultTable.SelectionMode.SingleSelection)
        self.keys: dict[str, Action] = {
            "1": partial(steps.settle, for_second=False),
            "2": partial(steps.settle, for_second=True),
            "Up": partial(steps.step, -1),
            "Down": partial(steps.step, 1),
        }
        self.choices = [widgets.button("", self.keys[key]) for key in "12"]
        for button in self.choices:
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.player_slot = QVBoxLayout()
        listed, shown, halves = QWidget(), QWidget(), QSplitter(childrenCollapsible=False)
        widgets.column_in(listed, widgets.row_of(self.shortest, self.progress), self.table, stretch=self.table)
        widgets.column_in(shown, self.player_slot, widgets.row_of(*self.choices)).setStretch(0, 1)
        halves.addWidget(listed)
        halves.addWidget(shown)
        halves.setSizes([590, 520])
        widgets.column_in(self.body, halves)
        self.setFocusProxy(self.table)
        bind(self.table, self.keys)
        self._everywhere = Keys(self, self._action_for)
        self.table.clicked.connect(lambda index: steps.go_to(index.row()))
        self.shortest.activated.connect(self._filter)
        steps.changed.connect(self._follow)

    def refresh(self) -> None:
        self.compare(self._take)

    def showEvent(self, event: QShowEvent) -> None:
        # Wherever the focus is, 1 and 2 must settle, and not give the marked span the label on that key.
        self.window().installEventFilter(self._everywhere)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._entered and not self.session.closed:
            self.session.playhead.pause()
            self.session.selection.clear()
        self._entered = False

    def _action_for(self, event: QKeyEvent) -> Action | None:
        return self.keys.get(chord(event)) if self.body.isVisible() else None

    def _filter(self) -> None:
        self._entered = False
        self.table.setFocus()
        self.refresh()

    def _take(self, found: Agreement) -> None:
        steps, shortest = self.disagreements, self.shortest.currentData()
        steps.take(self.names[1], [own for own in found.disagreements if own.end - own.start > shortest])
        colours = dict.fromkeys((1, 2, 3), self.session.label_colours())
        self.table.show_rows(_HEADINGS, _Rows(steps.items), 4, colours)
        self._follow()
        if self.isVisible() and not self._entered:
            self._entered = True
            steps.go_to(steps.index)

    def _follow(self) -> None:
        steps, current = self.disagreements, self.disagreements.current
        self.progress.setText(
            f"{steps.open_count:,} of {counted(len(steps.items), 'disagreement')} open. Press 1 or 2 to settle."
            if current
            else "There is no disagreement to list."
        )
        labels = (current.first, current.second) if current else ("", "")
        for key, button, label, name in zip("12", self.choices, labels, self.names, strict=True):
            text = f"{key}: {label or NO_LABEL}, as in {name}" if current else key
            shortened = button.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, max(button.width() - 28, 120)
            )
            widgets.configure(
                button, text=widgets.literal(shortened), toolTip=widgets.tooltip(text), enabled=bool(current)
            )
        self.table.selectRow(steps.index)
        self.table.viewport().update()


class _Rows(Sequence[Sequence[str]]):
    """Written out only when they show, since a long study has many thousands."""

    def __init__(self, items: Sequence[Disagreement]) -> None:
        self._items = items

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> Sequence[str]:  # type: ignore[override]
        own = self._items[index]
        labels = own.first or NO_LABEL, own.second or NO_LABEL, "" if own.settled is None else own.settled or NO_LABEL
        return own.video, *labels, timecode(own.start, 1), length(own.end - own.start)
