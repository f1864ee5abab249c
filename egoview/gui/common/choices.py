"""A button for each label or value on offer."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from egoview.gui.common import painting
from egoview.gui.common.keys import native
from egoview.gui.common.theme import ink_on, theme
from egoview.gui.common.widgets import tooltip
from egoview.session.choices import MOST_CHOICES, Choice

_GAP = 3


class ChoiceButton(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.choice = Choice("", "")
        self.leading = False
        self.note = ""

    def offer(self, choice: Choice, leading: bool, note: str) -> None:
        self.choice, self.leading, self.note = choice, leading, note
        self.setAccessibleName(choice.name)
        self.setToolTip(tooltip(f"{choice.name}\n{choice.definition}".strip()))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 9)

    def paintEvent(self, event: QPaintEvent) -> None:
        choice, colours, area = self.choice, theme.colours, QRectF(self.rect())
        with painting.smooth_painter(self) as painter:
            plate = colours.chosen if self.leading else colours.raised
            painting.fill(painter, area, colours.hover if self.underMouse() else plate, 6)
            painting.outline(painter, area, colours.accent if self.leading else colours.line, 1, 6)
            painter.setFont(painting.small_font(self, bold=True))
            keys, colour = native(choice.keys), QColor(choice.colour or colours.line)
            key = QRectF(3, 3, max(painting.tag_size(painter, keys, 60).width(), area.height() - 6), area.height() - 6)
            painting.draw_tag(painter, key, keys, colour, ink_on(colour))
            painter.setFont(painting.small_font(self))
            rest = area.adjusted(key.right() + 6, 0, -7, 0)
            painting.write(painter, rest, self.note, colours.accent, painting.RIGHT)
            rest.setRight(rest.right() - painter.fontMetrics().horizontalAdvance(self.note) - 4 * bool(self.note))
            painter.setFont(self.font())
            painting.write(painter, rest, choice.name, colours.text)


class Choices(QWidget):
    chosen = Signal(str)

    def __init__(self, columns: int) -> None:
        super().__init__()
        self.offered: list[Choice] = []
        self.buttons = [ChoiceButton() for _ in range(MOST_CHOICES)]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(_GAP)
        for place, button in enumerate(self.buttons):
            grid.addWidget(button, *divmod(place, columns))
            grid.setColumnStretch(place % columns, 1)
            button.hide()
            button.clicked.connect(lambda _=False, button=button: self.chosen.emit(button.choice.name))

    def offer(self, choices: list[Choice], leader: str | None, note: str = "") -> None:
        """`leader` is the name that Enter gives. It stands out, with the note beside it."""
        self.offered = choices
        for place, button in enumerate(self.buttons):
            if place < len(choices):
                leading = choices[place].name == leader
                button.offer(choices[place], leading, note * leading)
            button.setVisible(place < len(choices))

    def on_key(self, keys: str) -> str | None:
        return next((choice.name for choice in self.offered if choice.keys and choice.keys == keys), None)
