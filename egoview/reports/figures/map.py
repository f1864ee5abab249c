"""The map of the footage, with each moment marked by its label."""

from collections import Counter

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from egoview.evaluation.steps import UNLABELLED
from egoview.numerics import evenly_spaced
from egoview.reports.figures.colours import distinct_colours
from egoview.reports.figures.page import Key, new_figure, sentences, width_of
from egoview.reports.findings import Map
from egoview.reports.look import MM_PER_INCH, Look
from egoview.reports.observed import Observed
from egoview.wording import percent

_MOST_POINTS, _MOST_LABELS = 12_000, 24
_MARKERS = "os^DvPX<>"
_REST = "#bbbbbb"


def draw_map(moments: Map, observed: Observed, look: Look) -> Figure:
    (positions, labels), track, draft_share = moments, observed.track, observed.draft_share
    sample = evenly_spaced(len(labels), _MOST_POINTS)
    note = sentences(
        "Moments that look alike lie close together.",
        f"An even sample of {len(sample):,} of them is shown." * (len(sample) < len(labels)),
        f"{percent(draft_share)} of the time has a draft label." * bool(draft_share),
    )
    positions, labels, colours = positions[sample], labels[sample], distinct_colours(track.classes)
    counts = Counter(labels[labels != UNLABELLED].tolist())
    common = [name for name, _ in counts.most_common(_MOST_LABELS)]
    names = [label.name for label in track.classes if label.name in common]
    styles = {name: (colours[name], _MARKERS[number % len(_MARKERS)]) for number, name in enumerate(names)}
    rest = ~np.isin(labels, common)
    listed = [
        *styles.items(),
        *[("other or none" if counts.keys() - styles else "no label", (_REST, "."))] * int(rest.any()),
    ]
    keys: list[Key] = [(Line2D([], [], ls="", marker=m, ms=4, mew=0, color=c), name) for name, (c, m) in listed]

    width = width_of(look, wide=False)
    if look.height_mm:
        width = min(width, 2.2 * look.height_mm / MM_PER_INCH)
    figure = new_figure(look, width, 1.8 if look.height_mm else min(width, 5), note, keys, tallest=width)
    axes, size = figure.subplots(), float(np.clip(12_000 / len(sample), 2, 10))
    # The rarest labels go on top. As a picture, thousands of points keep a PDF small.
    for chosen, (colour, marker) in [(rest, (_REST, ".")), *((labels == name, styles[name]) for name in common)]:
        axes.scatter(*positions[chosen].T, s=size, color=colour, marker=marker, linewidths=0, rasterized=True)  # type: ignore[misc]
    axes.set(xlabel="Map dimension 1", ylabel="Map dimension 2", xticks=[], yticks=[])
    return figure
