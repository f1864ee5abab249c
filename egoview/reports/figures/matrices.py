"""Tables of label against label, shaded: the confusion of two codings, and which action follows which."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure

from egoview.labels import Track
from egoview.reports.figures.lettering import LINE, POINTS, fitted, inches_of, line_count
from egoview.reports.figures.page import new_figure, sentences, shown_of, width_of
from egoview.reports.look import MM_PER_INCH, Look
from egoview.reports.observed import Comparison
from egoview.reports.tables import NO_LABEL, agreement_sentences
from egoview.reports.transitions import Transition

_MOST_LABELS = 30
_MOST_IN_ONE_COLUMN = 12
_SMALLEST_POINTS = 5
_ON_LIGHT, _ON_DARK = ("#8fc1e3", "#0b559f"), ("#2a5f94", "#a9d3f5")
"""The shades of a half and of the whole."""
_BESIDE = 0.95
"""Inches for the axis's title and the colour bar."""


def draw_confusion(comparison: Comparison, look: Look) -> Figure:
    found, (first, second) = comparison.agreement, comparison.names
    cells = {(a or NO_LABEL, b or NO_LABEL): time for a, row in found.confusion.items() for b, time in row.items()}
    order = [*(label.name for label in comparison.first.track.classes), NO_LABEL]
    over_time, _, drafts, *_ = agreement_sentences(found)
    note = sentences(over_time, drafts * any(found.draft_shares))
    return _draw_matrix(
        cells, order, (f"First: {first}", f"Second: {second}", "Share of the row (%)", "seconds"), note, look
    )


def draw_transitions(transitions: Sequence[Transition], track: Track, look: Look) -> Figure:
    cells = {(own.before, own.after): own.count for own in transitions}
    drafts = sum(own.draft_count for own in transitions)
    note = f"{drafts:,} of {sum(cells.values()):,} transitions involve a draft, uncorrected." * bool(drafts)
    titles = "Action", "Next action", "Share of the row (%)", "counts"
    return _draw_matrix(cells, [label.name for label in track.classes], titles, note, look)


def _draw_matrix(
    cells: Mapping[tuple[str, str], float], order: Sequence[str], titles: Sequence[str], note: str, look: Look
) -> Figure:
    """`titles` are of the rows, the columns, the shading and the numbers. Of very many labels, the commonest show."""
    totals, rows = defaultdict[str, float](float), defaultdict[str, float](float)
    for (row, column), value in cells.items():
        totals[row] += value
        totals[column] += value
        rows[row] += value
    names = [name for name in order if name in totals]
    width = width_of(look, wide=len(names) > _MOST_IN_ONE_COLUMN or max(map(len, names)) > 14)
    room = min(0.24 * width, 1.4)
    fit = min(int((width - room - _BESIDE) / LINE), _MOST_LABELS)
    kept = set(sorted(names, key=lambda name: -totals[name])[:fit])
    names = [name for name in names if name in kept]
    values = np.array([[cells.get((row, column), 0) for column in names] for row in names])
    shares = 100 * values / np.array([[rows[name] or 1] for name in names])

    across = min((width - room - _BESIDE) / len(names), 0.55)
    ticks = [fitted(name, room, lines=min(int(across / LINE), 2)) for name in names]
    longest, down = max(map(inches_of, ticks)), LINE * line_count(ticks) + 0.03
    level = longest < across - 0.04
    below = 0.35 + (down if level else longest)
    square = max(min(across, 0.3), down) * len(names) + below
    height = max(down * len(names) + below if look.height_mm else square, 1.9)
    if look.height_mm:
        width = min(width, max(0.55 * len(names) + longest + _BESIDE, look.height_mm / MM_PER_INCH))
    texts = {(r, c): f"{values[r, c]:.0f}" if values[r, c] > 0.5 else "<1" for r, c in np.argwhere(values).tolist()}
    size = min(POINTS, POINTS * (across - 0.02) / inches_of(max(texts.values(), key=len, default="0")))
    texts = texts if size >= _SMALLEST_POINTS else {}
    note = sentences(f"Cells give {titles[3]}." * bool(texts), note, shown_of(len(names), len(totals), "labels"))
    figure = new_figure(look, width, height, note, tallest=square)
    shades = look.paper, *(_ON_LIGHT if sum(to_rgb(look.paper)) > 1.5 else _ON_DARK)
    axes, shading = figure.subplots(), LinearSegmentedColormap.from_list("", shades)
    edges = np.arange(len(names) + 1) - 0.5
    style = {"cmap": shading, "vmin": 0, "vmax": 100, "edgecolors": look.paper, "linewidth": 0.5}
    mesh = axes.pcolormesh(edges, edges, np.ma.masked_equal(shares, 0), **style)  # type: ignore[arg-type]
    figure.colorbar(mesh, ax=axes, label=titles[2], aspect=25, pad=0.02).outline.set_visible(False)
    axes.set_yticks(range(len(names)), ticks)
    axes.set_xticks(range(len(names)), ticks, rotation=0 if level else 90)
    axes.set(ylabel=fitted(titles[0], height - below, 2), xlabel=fitted(titles[1], width / 2, 2))
    axes.set_ylim(edges[-1], edges[0])
    axes.tick_params(length=0)
    for (r, c), text in texts.items():
        ink = look.paper if shares[r, c] > 70 else look.ink
        axes.text(c, r, text, ha="center", va="center", color=ink, fontsize=size, in_layout=False)
    return figure
