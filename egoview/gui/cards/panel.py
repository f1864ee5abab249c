"""The cluster cards, and what their fields, buttons and keys do."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QApplication, QWidget

from egoview.gui.cards.browser import MemberBrowser
from egoview.gui.cards.card import ENLARGE_KEY, MEMBERS_KEY, PLAY_KEY, SPLIT_KEY, TYPICAL_CLIPS, Card
from egoview.gui.cards.grid import CardGrid
from egoview.gui.common import Action, Panel, QtSession, bind
from egoview.gui.common.loop_player import LoopPlayer
from egoview.gui.common.theme import application
from egoview.gui.common.widgets import GAP, MARGIN, pack, text_label
from egoview.session.clustering import cluster_mark
from egoview.session.coverage import ClusterCover, Coverage, same_name
from egoview.session.editing import Editing
from egoview.session.loop import Loop
from egoview.session.members import Members

_RANKING_DELAY_MS = 150


class ClusterPanel(Panel):
    hovered = Signal(int)
    """The cluster whose card the mouse is on, or 0."""

    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "cards-outline")
        self.order: list[int] = []
        """The clusters' numbers, in the order of their cards."""
        self._current = 0
        self._at_playhead = 0
        self._coverage = Coverage.of(session)
        self._covers: dict[int, ClusterCover] = {}
        self._members: Members | None = None
        self._key = ""
        self._typicality: NDArray[np.float32] = np.zeros(0, np.float32)
        self._changed_while_typing = False
        self.grid = CardGrid(self._make_card, self._fill_card)
        self.player = LoopPlayer(session, self.grid.content, "card clips")
        self.warning = text_label("Provisional: these clusters will change, but names stay.", "warning", wrap=True)
        self.column.setContentsMargins(MARGIN // 2, GAP, 0, MARGIN // 2)
        pack(self.column, self.warning, self.grid, stretch=self.grid)
        # Ranking reads every moment's features, so it waits for the slider to rest.
        self._ranking = QTimer(self, singleShot=True, interval=_RANKING_DELAY_MS)
        self._ranking.timeout.connect(self._rank)
        session.clusters.changed.connect(self._on_clusters)
        session.labels_changed.connect(self.invalidate)
        session.playhead.moved.connect(self._follow_playhead)
        application().focusChanged.connect(self._on_focus)

    def card(self, number: int) -> Card:
        """A cluster's card, scrolled into view."""
        return self.grid.reveal(self.order.index(number))

    def missing(self) -> tuple[str, str] | None:
        if self.session.clusters.pending and not self.session.clusters.numbers.any():
            return "Finding the clusters", "The paper’s method clusters the footage anew for each count."
        return self.awaited_analysis("No clusters yet", "The analysis groups like moments, for you to name.")

    def refresh(self) -> None:
        analysis, clusters = self.session.analysis, self.session.clusters
        assert analysis is not None
        self.warning.setVisible(analysis.provisional)
        if analysis.key != self._key:
            self._key, self._typicality = analysis.key, np.zeros(len(clusters.numbers), np.float32)
            self._rank()
        elif self._members is None:
            self._ranking.start()
        self._members = self._members or Members(analysis, clusters.numbers, self._typicality)
        self._covers = self._coverage.clusters()
        self.order = clusters.card_order(self._covers.keys())
        self._at_playhead = clusters.number_at(self.session.playhead.video, self.session.playhead.time)
        self.grid.reset(len(self.order))

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._members is not None and self.order:
            self._go_to(self._current if self._current in self.order else self.order[0], seek=False)

    def _on_clusters(self) -> None:
        self._members = None
        for card in self.grid.cards.values():
            card.show_examples([], None)
            if card.field.isModified():
                self._changed_while_typing = card.field.hasFocus()
        self.invalidate()

    def _rank(self) -> None:
        analysis, clusters = self.session.analysis, self.session.clusters
        if analysis is None:
            return
        count, splits, numbers = clusters.count, clusters.splits, clusters.numbers

        def show(typicality: NDArray[np.float32]) -> None:
            if numbers is clusters.numbers:
                self._typicality, self._members = typicality, Members(analysis, numbers, typicality)
                self.invalidate()

        self.session.query("typicality", lambda _: analysis.typicality(count, splits), show)

    def _make_card(self, parent: QWidget) -> Card:
        card = Card(self.session, self.player, parent)
        card.clicked.connect(partial(self._on_clicked, card))
        card.double_clicked.connect(partial(self._enlarge, card))
        card.hovered.connect(self.hovered)
        card.field.entered.connect(partial(self._name, card))
        card.field.cleared.connect(partial(self._name, card, ""))
        card.enlarge_button.clicked.connect(lambda: self._enlarge(card))
        card.play_button.clicked.connect(lambda: self._play(card))
        card.split_button.clicked.connect(lambda: self._split(card))
        card.members_button.clicked.connect(lambda: self._browse(card))
        actions: dict[str, Action] = {
            "Up": partial(self._step, card, -1),
            "Down": partial(self._step, card, 1),
            "Alt+Left": partial(self._step_clip, card, -1),
            "Alt+Right": partial(self._step_clip, card, 1),
            ENLARGE_KEY: partial(self._enlarge, card),
            PLAY_KEY: partial(self._play, card),
            SPLIT_KEY: partial(self._split, card),
            MEMBERS_KEY: partial(self._browse, card),
        }
        bind(card.field, actions)
        return card

    def _fill_card(self, card: Card, place: int) -> None:
        if self._members is None:
            return
        number = self.order[place]
        card.show_examples(*self._members.examples(number, TYPICAL_CLIPS))
        card.show_cover(number, self._covers[number], same_name(self._covers, number))
        if card.field.hasFocus():
            self._current = number
        self._mark(card)

    def _mark(self, card: Card) -> None:
        focused = card.isAncestorOf(QApplication.focusWidget() or self)
        card.mark(current=focused, at_playhead=card.number == self._at_playhead)

    def _on_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        for card in self.grid.cards.values():
            self._mark(card)
            if card.current:
                self._current = card.number
            elif new is not None and card.field.isModified():
                # A name that was typed but not entered must not look saved.
                card.field.setText(card.cover.name)

    def _follow_playhead(self) -> None:
        number = self.session.clusters.number_at(self.session.playhead.video, self.session.playhead.time)
        if not self.isVisible() or self._members is None or number == self._at_playhead:
            return
        self._at_playhead = number
        for card in self.grid.cards.values():
            self._mark(card)
        in_use = self.underMouse() or any(card.field.isModified() for card in self.grid.cards.values())
        if number in self.order and not in_use and not any(card.current for card in self.grid.cards.values()):
            self.card(number)

    def _go_to(self, number: int, *, seek: bool = True) -> None:
        card = self.grid.reveal(self.order.index(number), with_next=seek)
        card.field.setFocus()
        card.field.selectAll()
        if seek and card.loops:
            self.session.playhead.pause()
            self._show_clip(card, card.loops[0])

    def _show_clip(self, card: Card, loop: Loop) -> None:
        card.turn_to(loop)
        loop.seek(self.session)

    def _enlarge(self, card: Card) -> None:
        self.grid.enlarge(not self.grid.enlarged)
        self.card(card.number).field.setFocus()

    def _step(self, card: Card, places: int) -> None:
        self._go_to(self.order[min(max(self.order.index(card.number) + places, 0), len(self.order) - 1)])

    def _step_clip(self, card: Card, places: int) -> None:
        assert self._members is not None
        playhead, loops = self.session.playhead, card.loops
        row = self._members.analysis.moment_at(playhead.video or "", playhead.time)
        shown = next((index for index, loop in enumerate(loops) if row in loop.rows), -1)
        self._show_clip(card, loops[(shown + places) % len(loops)])

    def _on_clicked(self, card: Card, loop: Loop | None) -> None:
        card.field.setFocus()
        if not card.field.isModified():
            card.field.selectAll()
        for shown in [loop] if loop else card.loops[:1]:
            self._show_clip(card, shown)

    def _name(self, card: Card, name: str) -> None:
        assert self._members is not None
        if self._changed_while_typing and card.field.isModified():
            self._changed_while_typing = False
            self.session.told.emit("The clusters changed while you typed. Look at this one again, then press Enter.")
            return
        self._changed_while_typing = False
        # Naming an untouched card again would paint its cluster over later corrections.
        if name != card.cover.name or (name and card.field.isModified()):
            Editing(self.session).name_time(self._members.spans(card.number), name)
        card.field.setModified(False)
        self._step(card, 1)
        self.session.in_order(self.invalidate)

    def _play(self, card: Card) -> None:
        assert self._members is not None
        playhead = self.session.playhead
        if playhead.playing and card.at_playhead:
            playhead.pause()
        else:
            playhead.play_spans(self._members.spans(card.number))

    def _split(self, card: Card) -> None:
        number, place = card.number, self.order.index(card.number)

        def show(possible: bool) -> None:
            if possible:
                self.grid.reveal(place, with_next=True)
            else:
                mark = cluster_mark(number)
                self.session.told.emit(f"Cluster {mark} cannot be split further. Leave members out to divide it.")

        card.field.setText(card.cover.name)
        self.session.clusters.split(number, show)

    def _browse(self, card: Card) -> None:
        assert self._members is not None
        MemberBrowser(self.session, self._members, card.number, card.field.text(), self).open()
