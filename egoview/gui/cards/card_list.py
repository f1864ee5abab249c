"""A scrolling column of cards, of which only those in view are made and kept up to date."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from egoview.gui.cards.card import Card
from egoview.gui.common.widgets import GAP


class CardList(QScrollArea):
    """`make` builds a card, and `fill` gives it the content of a place in the column."""

    def __init__(self, make: Callable[[QWidget], Card], fill: Callable[[Card, int], None]) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.cards: dict[int, Card] = {}
        self._make = make
        self._fill = fill
        self._count = 0
        self._filled: set[int] = set()
        self._content = QWidget()
        self.setWidget(self._content)
        self.verticalScrollBar().valueChanged.connect(self._arrange)

    def reset(self, count: int) -> None:
        """Show this many cards, and fill each again."""
        self._count = count
        self._filled.clear()
        self._arrange()
        for place in [place for place, card in self.cards.items() if card.current]:
            if place < count:
                self.card(place)
            elif count:
                self.reveal(count - 1).field.setFocus()
        for place, card in list(self.cards.items()):
            card.setVisible(place < count)

    def card(self, place: int) -> Card:
        """The card at a place, up to date."""
        card = self._made(place)
        if place not in self._filled:
            self._filled.add(place)
            self._fill(card, place)
        pitch = self._pitch()
        card.setGeometry(0, place * pitch, self.viewport().width(), pitch - GAP)
        card.show()
        return card

    def reveal(self, place: int, *, with_next: bool = False) -> Card:
        bar, pitch = self.verticalScrollBar(), self._pitch()
        bottom = (place + 1 + with_next) * pitch - GAP
        bar.setValue(min(max(bar.value(), bottom - self.viewport().height()), place * pitch))
        return self.card(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _made(self, place: int) -> Card:
        if place not in self.cards:
            self.cards[place] = self._make(self._content)
        return self.cards[place]

    def _pitch(self) -> int:
        return self._made(0).heightForWidth(self.viewport().width()) + GAP

    def _arrange(self) -> None:
        if not self._count:
            return
        pitch = self._pitch()
        if self._content.width() != self.viewport().width():
            for place, card in self.cards.items():
                card.setGeometry(0, place * pitch, self.viewport().width(), pitch - GAP)
        self._content.resize(self.viewport().width(), self._count * pitch - GAP)
        top = self.verticalScrollBar().value()
        for place in range(top // pitch, min((top + self.viewport().height()) // pitch + 1, self._count)):
            self.card(place)
