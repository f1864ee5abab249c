"""A kitchen table seen from above by the person who works at it."""

from cmath import exp, phase
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from egoview.video.pixels import Image, Size
from egoview.video.sample.actions import ACTIONS
from egoview.video.sample.canvas import Colour, Pen, shade

_TABLE = 46 + 30j
_VIEW_WIDTH = 16
_SPOTS = (12 + 19j, 17 + 11j, 23 + 19.5j, 29 + 11j, 34 + 19j)
_FRUIT_SPOTS = (9 + 12j, 23 + 12.5j, 37 + 12j, 17.7 + 16.3j, 28.7 + 16j)
_REACH_SECONDS = 0.45
_WOODS = ((190, 142, 96), (214, 190, 152), (140, 98, 70), (172, 136, 108))
_ACCENTS = ((58, 150, 158), (206, 92, 78), (92, 116, 190), (112, 158, 92))
_SKINS = ((232, 184, 152), (168, 116, 84), (214, 160, 122))
_SLEEVES = ((62, 92, 140), (84, 122, 96), (138, 70, 84), (88, 88, 100))
_FRUITS = ((214, 62, 52), (150, 190, 70), (244, 158, 44))


@dataclass(frozen=True)
class Turn:
    """One go at an action, in seconds."""

    action: int
    start: float
    end: float
    pace: float


class Scene:
    """`look` picks the colours, and `random` the layout and the sway of the head."""

    def __init__(self, size: Size, look: int, random: np.random.Generator) -> None:
        self._size = size
        self._scale = size[0] / _VIEW_WIDTH
        self._accent: Colour = _ACCENTS[look % len(_ACCENTS)]
        self._skin: Colour = _SKINS[look % len(_SKINS)]
        self._sleeve: Colour = _SLEEVES[look % len(_SLEEVES)]
        self._spots = [_SPOTS[place] for place in random.permutation(len(ACTIONS))]
        self._sway = random.uniform(0, 2 * np.pi, 4)
        self._table = self._wood(_WOODS[look % len(_WOODS)], random)
        pen = Pen()
        for place in _FRUIT_SPOTS:
            _draw_fruit(pen.at(place + complex(*random.uniform(-0.3, 0.3, 2))), _FRUITS[random.integers(len(_FRUITS))])
        for action, spot in zip(ACTIONS, self._spots, strict=True):
            action.draw_setting(pen.at(spot), self._accent)
        pen.paint(self._table, self._scale, 0)

    def _wood(self, colour: Colour, random: np.random.Generator) -> Image:
        size = round(_TABLE.real * self._scale), round(_TABLE.imag * self._scale)
        light: Any = np.ones(size[::-1], np.float32)
        for rows, columns, strength in ((40, 5, 0.035), (300, 14, 0.03)):
            grain = random.normal(0, strength, (rows, columns)).astype(np.float32)
            light += cv2.resize(grain, size, interpolation=cv2.INTER_CUBIC)
        for plank in np.array_split(light, 9):
            plank *= random.uniform(0.94, 1.06)
            plank[: max(1, round(self._scale / 20))] *= 0.72
        return np.asarray(cv2.merge([cv2.convertScaleAbs(light, alpha=channel) for channel in colour]), np.uint8)

    def draw(self, time: float, turn: Turn, previous: Turn) -> Image:
        action, spot = ACTIONS[turn.action], self._spots[turn.action]
        elapsed = time - turn.start
        arrival = _ease(elapsed / _REACH_SECONDS)
        grip = _ease(min(elapsed - _REACH_SECONDS / 2, turn.end - time) / (_REACH_SECONDS / 2))
        last_action, last_spot = ACTIONS[previous.action], self._spots[previous.action]

        waves = np.sin(time * np.array([0.9, 1.7, 1.3, 0.6]) + self._sway)
        gaze = _mix(last_spot, spot, arrival) + 0.5j + 0.35 * waves[0] + 0.12 * waves[1] + 0.22j * waves[2]
        roll = exp(0.05j * waves[3])
        scale = self._scale * roll
        offset = complex(*self._size) / 2 - gaze * scale
        view = np.array([[roll.real, -roll.imag, offset.real], [roll.imag, roll.real, offset.imag]])
        picture = np.asarray(cv2.warpAffine(self._table, view, self._size, borderMode=cv2.BORDER_REFLECT), np.uint8)

        pen = Pen()
        for other, other_spot in zip(ACTIONS, self._spots, strict=True):
            if other is not action and abs(other_spot + other.tool_at_rest[0] - gaze) < 0.85 * _VIEW_WIDTH:
                other.draw_tool(pen.at(other_spot).at(*other.tool_at_rest), self._accent)
        in_use = action.tool_in_use(elapsed * turn.pace)
        place = spot + _mix(action.tool_at_rest[0], in_use[0], grip)
        action.draw_tool(pen.at(place, _mix(action.tool_at_rest[1], in_use[1], grip).real), self._accent)
        left = _mix(last_spot + last_action.other_hand, spot + action.other_hand, arrival) + 0.08 * waves[1]
        right = _mix(last_spot + last_action.tool_at_rest[0], place, arrival)
        self._draw_arm(pen, left, gaze - 6.5 + 9j, thumb_side=-1, curl=0.1)
        self._draw_arm(pen, right, gaze + 6.5 + 9j, thumb_side=1, curl=grip)
        pen.paint(picture, scale, offset)
        _mark_as_synthetic(picture)
        return picture

    def _draw_arm(self, pen: Pen, hand: complex, elbow: complex, thumb_side: int, curl: float) -> None:
        """The arm lies along the pen's real axis, with the knuckles at zero."""
        pen = pen.at(hand, phase(elbow - hand))
        outline = shade(self._skin, 0.8)
        for finger, length in enumerate((1.25, 1.45, 1.35, 1.0)):
            root = 0.2 + thumb_side * (0.57 - 0.38 * finger) * 1j
            tip = root.imag * (1.35 - 0.35 * curl) * 1j - length * (1 - 0.55 * curl)
            pen.rod(root, tip, (0.25, 0.21), outline)
            pen.rod(root, tip, (0.21, 0.17), self._skin)
        thumb = 1.3 + thumb_side * 0.45j, 0.1 - 0.3 * curl + thumb_side * (1.45 - 0.4 * curl) * 1j
        pen.rod(*thumb, (0.4, 0.24), outline)
        pen.rod(*thumb, (0.36, 0.2), self._skin)
        pen.rod(0.65, 1.7, (0.82, 0.6), self._skin)
        pen.rod(1.7, 4.0, (0.56, 0.7), self._skin)
        pen.polygon([3.2 - 0.85j, 14 - 1.6j, 14 + 1.6j, 3.2 + 0.85j], self._sleeve)
        pen.box(3.2, 0.6, 1.7, shade(self._sleeve, 1.2))


def _draw_fruit(pen: Pen, colour: Colour) -> None:
    pen.disc(0, 0.8, shade(colour, 0.88))
    pen.disc(-0.08 - 0.08j, 0.66, colour)
    pen.oval(-0.3 - 0.32j, 0.3, 0.2, shade(colour, 1.35))
    pen.rod(0, 0.2 - 0.15j, (0.05,), (84, 58, 36))


def _mark_as_synthetic(picture: Image) -> None:
    unit = picture.shape[1] / 640
    corner = round(10 * unit), round(20 * unit)
    cv2.putText(picture, "synthetic", corner, cv2.FONT_HERSHEY_SIMPLEX, 0.45 * unit, (255, 255, 255), 1, cv2.LINE_AA)


def _ease(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)


def _mix(start: complex, end: complex, share: float) -> complex:
    return start + (end - start) * share
