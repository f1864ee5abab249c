"""The page that a figure is drawn on."""

from dataclasses import dataclass
from typing import Literal

from egoview.errors import InputError

FigureKind = Literal["time-budget", "transitions", "ethogram", "map", "confusion", "codings"]
FIGURE_FORMATS = ("pdf", "svg", "png")
ONE_COLUMN, TWO_COLUMNS = 85.0, 175.0
"""The usual widths of a journal's figures, in millimetres."""
MM_PER_INCH = 25.4


@dataclass(frozen=True)
class Look:
    """The defaults are for print."""

    width_mm: float | None = None
    """None leaves the choice of one column or two to the figure."""
    dpi: float = 300
    ink: str = "#000000"
    paper: str = "#ffffff"
    height_mm: float | None = None
    """The room on a screen. A figure fills it where it can, and is taller where its rows need it."""

    def __post_init__(self) -> None:
        if self.width_mm is not None and not 60 <= self.width_mm <= 5000:
            raise InputError(f"A figure is from 60 to 5000 mm wide, not {self.width_mm}.")
