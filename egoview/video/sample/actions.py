"""The sample's actions: what lies at each one's place on the table, the tool it uses, and how the hands move."""

from cmath import exp
from collections.abc import Callable
from dataclasses import dataclass
from math import sin

from egoview.video.sample.canvas import Colour, Pen, shade

_CHINA = (244, 242, 236)
_STEEL = (205, 211, 219)
_CARROT = (238, 128, 42)
_LEAF = (84, 150, 72)
_TEA = (128, 72, 34)
_INK = (120, 124, 134)


@dataclass(frozen=True)
class Action:
    """Places are relative to the action's own spot. A tool is drawn with its grip at zero."""

    name: str
    draw_setting: Callable[[Pen, Colour], None]
    draw_tool: Callable[[Pen, Colour], None]
    tool_at_rest: tuple[complex, float]
    tool_in_use: Callable[[float], tuple[complex, float]]
    """Place and angle after so many seconds."""
    other_hand: complex


def _bowl(pen: Pen, accent: Colour) -> None:
    pen.disc(0, 2.9, accent)
    for radius, light in ((2.65, 1.0), (2.4, 0.94), (2.2, 0.88)):
        pen.disc(0, radius, shade(_CHINA, light))
    for ring in range(6):
        pen.disc(0.1 * exp(2j * ring), 2.0 - 0.32 * ring, shade((244, 208, 110), 1.04 - 0.07 * (ring % 2)))


def _spoon(pen: Pen, accent: Colour) -> None:
    pen.rod(0.9, -2.6, (0.2, 0.13), (150, 98, 54))
    pen.oval(-3.0, 1.4, 0.95, (160, 106, 60))
    pen.oval(-3.05, 1.0, 0.62, (132, 84, 44))


def _cup(pen: Pen, accent: Colour) -> None:
    pen.box(0.6, 9.0, 5.8, (62, 74, 88), corner=0.6)
    pen.box(0.6, 8.5, 5.3, (76, 90, 106), corner=0.45)
    pen.disc(-1.6, 1.9, shade(_CHINA, 0.93))
    pen.disc(-1.6, 1.5, shade(_CHINA, 0.84))
    pen.rod(-2.5, -3.2 + 0.4j, (0.2,), _CHINA)
    pen.disc(-1.6, 1.25, _CHINA)
    pen.disc(-1.6, 1.02, _TEA)
    pen.oval(-1.95 - 0.4j, 0.5, 0.25, shade(_TEA, 1.4))


def _teapot(pen: Pen, accent: Colour) -> None:
    pen.rod(0.2, -1.0, (0.24,), shade(accent, 0.7))
    pen.rod(-3.0, -4.5, (0.55, 0.22), shade(accent, 0.88))
    pen.disc(-4.5, 0.14, _TEA)
    for radius, light in ((1.55, 0.88), (1.35, 1.0), (0.85, 0.75), (0.76, 1.12)):
        pen.disc(-2.0, radius, shade(accent, light))
    pen.disc(-2.0, 0.24, _CHINA)


def _board(pen: Pen, accent: Colour) -> None:
    pen.box(0, 8.4, 5.4, (226, 196, 146), corner=0.6)
    pen.box(0, 7.8, 4.8, (236, 210, 164), corner=0.45)
    for spread in (-0.6j, 0, 0.6j):
        pen.rod(-2.7, -3.7 + spread, (0.08, 0.2), _LEAF)
    pen.rod(-2.4, 0.1, (0.48, 0.38), _CARROT)
    for slice_place in (1.2 - 0.4j, 1.8 + 0.5j, 2.3 - 0.9j, 2.8 + 0.1j, 1.5 - 1.4j):
        pen.disc(slice_place, 0.38, _CARROT)
        pen.disc(slice_place, 0.18, shade(_CARROT, 1.3))


def _knife(pen: Pen, accent: Colour) -> None:
    pen.polygon([-0.7 - 0.22j, -4.4 - 0.22j, -3.4 + 0.35j, -2.4 + 0.55j, -0.7 + 0.6j], _STEEL)
    pen.rod(0.9, -0.7, (0.25,), (48, 46, 52))


def _plate(pen: Pen, accent: Colour) -> None:
    for radius, colour in ((3.2, _CHINA), (2.95, (92, 132, 188)), (2.8, _CHINA), (2.2, shade(_CHINA, 0.92))):
        pen.disc(0, radius, colour)
    for bubble in range(14):
        pen.disc((0.5 + 0.12 * bubble) * exp(2.4j * bubble), 0.12 + 0.05 * (bubble % 3), (196, 222, 238))


def _sponge(pen: Pen, accent: Colour) -> None:
    pen.box(-0.6, 2.7, 2.0, (48, 128, 92), corner=0.35)
    pen.box(-0.65 - 0.1j, 2.5, 1.7, (250, 220, 78), corner=0.35)


def _notebook(pen: Pen, accent: Colour) -> None:
    pen.box(0, 8.2, 5.8, shade(accent, 0.7), corner=0.25)
    for side, lines in ((-1.95, 8), (1.95, 3)):
        pen.box(side, 3.8, 5.4, (250, 247, 236))
        for line in range(lines):
            left = side - 1.45 + (0.55 * line - 2.0) * 1j
            pen.rod(left, left + 2.9 - 0.35 * (line * 2 % 3), (0.04,), _INK)


def _pencil(pen: Pen, accent: Colour) -> None:
    pen.rod(1.2, -1.9, (0.13,), (214, 60, 56))
    pen.polygon([-1.95 - 0.13j, -2.5, -1.95 + 0.13j], (60, 54, 50))


ACTIONS = (
    Action("stir", _bowl, _spoon, (3.7 + 2j, 1.5), lambda t: (2.3 + 1.9j + 1.1 * exp(7j * t), 0.7), -3.3 + 1.2j),
    Action("pour", _cup, _teapot, (4.2 + 1.2j, 0.9), lambda t: (2.9 + 0.7j + 0.25j * sin(2 * t), 0.2), -3.5 + 1.7j),
    Action("chop", _board, _knife, (3.6 + 1.9j, 1.5), lambda t: (1.0 + 2.3j + 0.75j * sin(13 * t), 1.4), -2 + 1.3j),
    Action("wash", _plate, _sponge, (4.6 + 1.5j, 1.2), lambda t: (0.9 + 0.7j + 1.7 * sin(8 * t), 1.0), -3.2 + 1.7j),
    Action(
        "write",
        _notebook,
        _pencil,
        (4.5 + 1.2j, 1.5),
        lambda t: (2.4 + 1.4j + t * 0.7 % 2 + 0.13 * exp(17j * t), 0.8),
        -2.6 + 2.4j,
    ),
)
