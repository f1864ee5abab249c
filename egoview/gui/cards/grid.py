"""A scrolling grid of cards, of which only those in view are made and kept up to date."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from egoview.gui.cards.card import Card
from egoview.gui.common.loop_player import columns_in
from egoview.gui.common.widgets import GAP


class CardGrid(QScrollArea):
    """`make` builds a card, and `fill` gives it the content of a place. Places count in reading order."""

    def __init__(self, make: Callable[[QWidget], Card], fill: Callable[[Card, int], None]) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.cards: dict[int, Card] = {}
        self.enlarged = False
        """Whether one card fills the view."""
        self.content = QWidget()
        self._make = make
        self._fill = fill
        self._count = 0
        self._filled: set[int] = set()
        self.setWidget(self.content)
        self.verticalScrollBar().valueChanged.connect(self._fill_view)

    @property
    def columns(self) -> int:
        return 1 if self.enlarged else columns_in(self.viewport().width())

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

    def enlarge(self, enlarged: bool) -> None:
        self.enlarged = enlarged
        for card in self.cards.values():
            card.enlarge(enlarged)
        self._arrange()

    def card(self, place: int) -> Card:
        """The card at a place, up to date."""
        card = self._made(place)
        if place not in self._filled:
            self._filled.add(place)
            self._fill(card, place)
        self._put(place, self._pitch())
        card.show()
        return card

    def reveal(self, place: int, *, with_next: bool = False) -> Card:
        bar, pitch = self.verticalScrollBar(), self._pitch().height()
        bottom = ((place + with_next) // self.columns + 1) * pitch - GAP
        bar.setValue(min(max(bar.value(), bottom - self.viewport().height()), place // self.columns * pitch))
        return self.card(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _made(self, place: int) -> Card:
        if place not in self.cards:
            self.cards[place] = self._make(self.content)
            self.cards[place].enlarge(self.enlarged)
        return self.cards[place]

    def _pitch(self) -> QSize:
        """A card with the gap after it."""
        width = (self.viewport().width() + GAP) // self.columns
        height = self.viewport().height() if self.enlarged else self._made(0).heightForWidth(width - GAP)
        return QSize(width, height + GAP)

    def _put(self, place: int, pitch: QSize) -> None:
        (row, column), width, height = divmod(place, self.columns), pitch.width(), pitch.height()
        self.cards[place].setGeometry(column * width, row * height, width - GAP, height - GAP)

    def _arrange(self) -> None:
        if not self._count:
            return
        pitch = self._pitch()
        for place in self.cards:
            self._put(place, pitch)
        self.content.resize(self.viewport().width(), -(-self._count // self.columns) * pitch.height() - GAP)
        self._fill_view()

    def _fill_view(self) -> None:
        if not self._count:
            return
        top, pitch = self.verticalScrollBar().value(), self._pitch().height()
        first, last = top // pitch, (top + self.viewport().height()) // pitch
        for place in range(first * self.columns, min((last + 1) * self.columns, self._count)):
            self.card(place)
