"""Colours, icons and the style sheet, in light and dark."""

from copy import deepcopy
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import cast

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

RESOURCES = Path(str(files("egoview.resources")))
INK = QColor("#14171c")
"""For text on a cluster's or a label's colour."""


@dataclass(frozen=True)
class Colours:
    window: QColor
    panel: QColor
    raised: QColor
    """Buttons and cards."""
    sunken: QColor
    """Fields, tracks and plots."""
    hover: QColor
    line: QColor
    text: QColor
    muted: QColor
    faint: QColor
    """Disabled text."""
    accent: QColor
    on_accent: QColor
    chosen: QColor
    """Behind a selected row."""
    warning: QColor
    danger: QColor


def _colours(names: str) -> Colours:
    return Colours(*(QColor(f"#{name}") for name in names.split()))


LIGHT = _colours("e9ebef ffffff f6f7f9 f0f2f5 e4e8ee d3d8e0 1c2129 5d6675 a3abb8 2563d9 ffffff dbe7fd 9a5b00 c62f3b")
DARK = _colours("121418 1c1f25 282c34 15171c 323742 343a45 e6e9ee 9aa3b2 5b6370 5b9bff 0d1420 263a5c f0b252 ff7078")


def application() -> QApplication:
    return cast(QApplication, QApplication.instance())


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.dark = False
        self.colours = deepcopy(LIGHT)
        """These objects are recoloured in place, so that icons made from them follow the theme."""
        self._mode: str | None = None

    def apply(self, mode: str) -> None:
        """`mode` is "light", "dark" or "system"."""
        hints = QApplication.styleHints()
        first, self._mode = self._mode is None, mode
        if first:
            application().setStyle("Fusion")
            hints.colorSchemeChanged.connect(self._follow_system)
        dark = hints.colorScheme() == Qt.ColorScheme.Dark if mode == "system" else mode == "dark"
        if dark == self.dark and not first:
            return
        self.dark = dark
        named = {name: colour.name() for name, colour in vars(DARK if dark else LIGHT).items()}
        for name, value in named.items():
            getattr(self.colours, name).setRgba(QColor(value).rgba())
        application().setPalette(self._palette())
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
        application().setStyleSheet(sheet.substitute(named, resources=RESOURCES.as_posix()))
        self.changed.emit()

    def _follow_system(self) -> None:
        self.apply(self._mode or "system")

    def _palette(self) -> QPalette:
        own, role = self.colours, QPalette.ColorRole
        palette = QPalette(own.raised, own.panel)
        for colour, roles in (
            (own.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
            (own.panel, (role.Window, role.Base)),
            (own.raised, (role.AlternateBase, role.ToolTipBase)),
            (own.accent, (role.Highlight, role.Link, role.LinkVisited, role.Accent)),
            (own.on_accent, (role.HighlightedText,)),
            (own.muted, (role.PlaceholderText,)),
        ):
            for each in roles:
                palette.setColor(each, colour)
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, own.faint)
        return palette


theme = Theme()


def ink_on(colour: QColor) -> QColor:
    """For text on a colour that the user may have chosen."""
    return INK if colour.lightness() > 95 else QColor("white")


def icon(name: str, colour: QColor | None = None) -> QIcon:
    """A Material Design icon, such as "play". It follows the theme, unless given a colour from elsewhere."""
    made: QIcon = qtawesome.icon(f"mdi6.{name}", color=colour or theme.colours.text, color_disabled=theme.colours.faint)
    return made
