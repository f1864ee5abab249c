"""What all figures share: their style, their size and their legend, and turning one into a file's bytes."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.text import Text

from egoview.reports.figures.lettering import FONT, LINE, POINTS, fitted, inches_of
from egoview.reports.look import MM_PER_INCH, ONE_COLUMN, TWO_COLUMNS, Look

Drawing = Callable[[Look], Figure]
Key = tuple[Artist, str]
"""An entry of a legend."""

GREY = "#8c8c8c"
"""Shows on white and on the dark theme."""
AXIS = 0.42
"""Inches that a horizontal axis takes, with its title."""
_HANDLE = 0.32
"""Inches that a legend's entry takes besides its text."""
# Settings and fonts are global in matplotlib, so one figure is drawn at a time.
_drawing = threading.Lock()


def render(drawing: Drawing, look: Look, format: str) -> bytes:
    """The same figure gives the same bytes."""
    with _drawing, mpl.rc_context(), warnings.catch_warnings():
        # A letter that no installed font has is drawn as a box, which says as much as the warning.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        mpl.rcdefaults()
        mpl.rcParams.update(_style(look))  # type: ignore[arg-type]
        figure, file = drawing(look), io.BytesIO()
        for text in figure.findobj(Text):
            text.set_fontfamily(mpl.rcParams["font.family"])
        undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(format)
        figure.savefig(file, format=format, dpi=look.dpi, metadata=undated)
    return file.getvalue()


def width_of(look: Look, *, wide: bool) -> float:
    """In inches."""
    return (look.width_mm or (TWO_COLUMNS if wide else ONE_COLUMN)) / MM_PER_INCH


def new_figure(
    look: Look, width: float, height: float, note: str = "", keys: Sequence[Key] = (), *, tallest: float = 0
) -> Figure:
    """`height` is the inches that the plot needs. The note above it and the legend below it come on top of that.

    Where the screen has room, the plot grows up to `tallest`.
    """
    note = fitted(note, width - 0.15, lines=8)
    names = [fitted(name, min(width / 2, 2.2) - _HANDLE - 0.1, lines=3) for _, name in keys]
    columns = max(min(int((width - 0.1) / (max(map(inches_of, names), default=0) + _HANDLE)), len(names)), 1)
    rows = -(-len(names) // columns)
    lines = max((sum(name.count("\n") + 1.3 for name in names[n : n + rows]) for n in range(len(names))), default=0)
    around = LINE * (lines + bool(keys) + (note.count("\n") + 1.8) * bool(note))
    room = (look.height_mm or 0) / MM_PER_INCH - around
    figure = Figure(figsize=(width, max(height, min(room, tallest)) + around), layout="constrained")
    if note:
        figure.suptitle(note, x=0.05 / width, ha="left", fontsize=POINTS)
    if keys:
        legend = figure.legend([key for key, _ in keys], [" "] * len(keys), loc="outside lower center", ncols=columns)
        # Named afterwards, because a legend leaves out names that start with an underscore.
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)
    return figure


def shown_of(shown: int, total: int, things: str) -> str:
    """A sentence for a figure that has no room for all."""
    return f"Only {shown} of the {total} {things} are shown." if shown < total else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _style(look: Look) -> dict[str, object]:
    inked = "text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"
    return {
        **dict.fromkeys(inked, look.ink),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), look.paper),
        **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width", "hatch.linewidth"), 0.5),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon", "text.parse_math"), False),
        **{"font.family": [FONT], "font.size": POINTS, "axes.titlesize": POINTS, "axes.axisbelow": True},
        **{"legend.handlelength": 1.2, "legend.handletextpad": 0.5, "legend.columnspacing": 1.2},
        **{"legend.labelspacing": 0.35, "grid.color": GREY, "grid.alpha": 0.3, "grid.linewidth": 0.5},
        # Journals want fonts that are embedded as TrueType, and text that can still be edited.
        **{"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "egoview"},
    }
