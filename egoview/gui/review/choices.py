"""A button for each label on offer."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from egoview.gui.common import painting
from egoview.gui.common.keys import native
from egoview.gui.common.theme import theme
from egoview.gui.common.widgets import tooltip
from egoview.session.choices import MOST_CHOICES, Choice
from egoview.wording import percent

_ROWS = 3
_GAP = 4


class ChoiceButton(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.choice: Choice | None = None

    def offer(self, choice: Choice) -> None:
        self.choice = choice
        self.setAccessibleName(choice.label.name)
        self.setToolTip(tooltip(f"{choice.label.name}\n{choice.label.definition}".strip()))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 11)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (choice := self.choice) is None:
            return
        colours, area = theme.colours, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(painting.SMOOTH)
            plate = colours.chosen if choice.guessed else colours.raised
            painting.fill(painter, area, colours.hover if self.underMouse() else plate, 6)
            painting.outline(painter, area, colours.accent if choice.guessed else colours.line, 1, 6)
            painter.setFont(painting.small_font(self, bold=True))
            keys = native(choice.keys)
            key = QRectF(4, 4, max(painting.tag_size(painter, keys, 60).width(), area.height() - 8), area.height() - 8)
            painting.draw_tag(painter, key, keys, QColor(choice.label.colour))
            painter.setFont(painting.small_font(self))
            chance = "" if choice.chance is None else percent(choice.chance)
            note = " · ".join(filter(None, [chance, "Enter" * choice.guessed]))
            rest = area.adjusted(key.right() + 6, 0, -7, 0)
            painting.write(painter, rest, note, colours.accent if choice.guessed else colours.muted, painting.RIGHT)
            rest.setRight(rest.right() - painter.fontMetrics().horizontalAdvance(note) - 4 * bool(note))
            painter.setFont(self.font())
            painting.write(painter, rest, choice.label.name, colours.text)


class Choices(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.offered: list[Choice] = []
        self.buttons = [ChoiceButton() for _ in range(MOST_CHOICES)]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(_GAP)
        for button in self.buttons:
            button.setParent(self)
            button.hide()
            button.clicked.connect(lambda _=False, button=button: self.chosen.emit(button.choice.label.name))

    def offer(self, choices: list[Choice]) -> None:
        if choices == self.offered:
            return
        self.offered = choices
        columns = 2 if len(choices) <= 2 * _ROWS else 3
        for place, button in enumerate(self.buttons):
            self._grid.removeWidget(button)
            if place < len(choices):
                button.offer(choices[place])
                self._grid.addWidget(button, *divmod(place, columns))
            button.setVisible(place < len(choices))
        for column in range(3):
            self._grid.setColumnStretch(column, int(column < columns))
