"""Users' text in a figure: in a font that has its letters, and wrapped to the room that there is."""

import textwrap
from collections.abc import Iterable
from functools import lru_cache

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.textpath import text_to_path

FONT = "DejaVu Sans"
POINTS = 7
LINE = 1.25 * POINTS / 72
"""Inches from one line of text to the next."""


def fitted(text: str, inches: float, lines: int = 1) -> str:
    """The text in at most that many lines. What is still too long loses its middle, since names differ at the ends."""
    text = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    _add_fonts_for(text)
    letters = min(len(text), int(len(text) * inches / max(inches_of(text), 1e-6) * 1.15) + 1)
    for length in range(letters, 1, -1):
        kept, wrapped = length * lines, textwrap.wrap(text, length)
        while len(wrapped) > lines:
            kept -= 1
            wrapped = textwrap.wrap(f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}", length)
        if inches_of(result := "\n".join(wrapped)) <= inches:
            return result
    return text[:1]


def inches_of(text: str) -> float:
    """The width of its longest line."""
    font = font_manager.FontProperties()
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n")) / 72


def line_count(texts: Iterable[str]) -> int:
    """Of the one that has the most."""
    return max((text.count("\n") + 1 for text in texts), default=1)


def _add_fonts_for(text: str) -> None:
    if not text.isascii():
        families = mpl.rcParams["font.family"]
        mpl.rcParams["font.family"] = list(dict.fromkeys([*families, *_fonts_with(frozenset(text), tuple(families))]))


@lru_cache(1024)
def _fonts_with(letters: frozenset[str], preferred: tuple[str, ...]) -> list[str]:
    """Installed fonts that have these letters between them."""
    upright = (f for f in font_manager.fontManager.ttflist if f.style == "normal" and "Last Resort" not in f.name)
    missing, found = set(letters), []
    for entry in sorted(
        upright, key=lambda f: (f.name not in preferred, f.weight != 400, "Sans" not in f.name, f.name)
    ):
        if not missing:
            break
        try:
            font = font_manager.get_font(entry.fname)
        except (OSError, RuntimeError):  # matplotlib's list can name a font that has been removed since.
            continue
        if held := {letter for letter in missing if font.get_char_index(ord(letter))}:
            missing -= held
            found.append(entry.name)
    return found
