"""The time budget: a bar for each label, with its interval, or for many groups a stacked bar for each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from egoview.labels import LabelClass, Track
from egoview.reports.budget import BudgetRow, caveat
from egoview.reports.figures.colours import distinct_colours
from egoview.reports.figures.lettering import LINE, fitted, line_count
from egoview.reports.figures.page import AXIS, Key, new_figure, sentences, shown_of, width_of
from egoview.reports.look import Look

_MOST_LABELS, _MOST_GROUPS = 40, 100
_MARKERS = "os^D"
_GROUP_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
"""From Okabe and Ito's palette for colour-blind readers."""

Groups = Mapping[str, Sequence[BudgetRow]]
"""The same labels in the same order in each."""


def draw_budget(rows: Sequence[BudgetRow], track: Track, look: Look) -> Figure:
    """Point events take no time, and are left out."""
    states = {label.name for label in track.classes if label.kind == "state"}
    groups, seconds = defaultdict[str, list[BudgetRow]](list), defaultdict[str, float](float)
    for row in (row for row in rows if row.label in states):
        groups["(none)" if row.group == "" else row.group or ""].append(row)
        seconds[_name(row)] += row.share * row.observed_seconds
    names = sorted(seconds, key=lambda name: -seconds[name])[:_MOST_LABELS]
    shown = {
        group: [own[name] for name in names]
        for group in list(groups)[:_MOST_GROUPS]
        for own in [{_name(row): row for row in groups[group]}]
    }
    note = sentences(shown_of(len(names), len(seconds), "labels"), shown_of(len(shown), len(groups), "groups"))
    colours = distinct_colours(track.classes)
    if len(shown) > len(_MARKERS):
        return _stacked(shown, colours, note, look)
    return _side_by_side(shown, colours, sentences(caveat(row for own in shown.values() for row in own), note), look)


def _side_by_side(groups: Groups, colours: Mapping[str, str], note: str, look: Look) -> Figure:
    """One group has bars in the labels' colours. Several have a marker each."""
    first, count = next(iter(groups.values())), len(groups)
    keys: list[Key] = [
        (Line2D([], [], linestyle="", marker=marker, markersize=4, color=colour), _marked(group, own))
        for (group, own), marker, colour in zip(groups.items(), _MARKERS, _GROUP_COLOURS, strict=False)
    ]
    figure, axes = _chart(
        [_name(row) for row in first], 0.07 * count + 0.08, note, keys * (count > 1), look, wide=False
    )
    for number, own in enumerate(groups.values()):
        places = np.arange(len(own)) + (number - (count - 1) / 2) * 0.7 / count
        shares = [100 * row.share for row in own]
        if count == 1:
            axes.barh(places, shares, 0.72, color=[colours[row.label] for row in own])
        else:
            axes.plot(shares, places, _MARKERS[number], markersize=3.5, color=_GROUP_COLOURS[number], clip_on=False)
        for place, row in zip(places, own, strict=True):
            if row.basis == "corrected":
                ends = 100 * np.array([row.low, row.high])
                ink = look.ink if count == 1 else _GROUP_COLOURS[number]
                axes.plot(ends, [place] * 2, "|-", color=ink, linewidth=0.7, markersize=3, mew=0.7, clip_on=False)
            if count == 1:
                text, end = f"{100 * row.share:.1f}{'*' * (row.low is None)}", 100 * (row.high or row.share)
                axes.annotate(text, (end, place), (3, 0), textcoords="offset points", va="center")
    most = max(100 * (row.high or row.share) for own in groups.values() for row in own)
    axes.set_xlim(0, min(max(most * 1.12, 1), 100))
    if count == 1 and (title := next(iter(groups))):
        axes.set_title(fitted(title, figure.get_figwidth() / 2), loc="left")
    return figure


def _stacked(groups: Groups, colours: Mapping[str, str], note: str, look: Look) -> Figure:
    first, bases = next(iter(groups.values())), {row.basis for own in groups.values() for row in own}
    fills = {_name(row): colours[row.label] for row in first}
    if any(row.value for row in first):
        fills = distinct_colours([LabelClass(*fill) for fill in fills.items()])
    names = [_marked(group, own) for group, own in groups.items()]
    note = sentences(
        "Shares are corrected by spot checks, except where marked. The table has their intervals."
        * ("corrected" in bases),
        caveat(row for own in groups.values() for row in own if row.basis != "corrected"),
        note,
    )
    figure, axes = _chart(names, 0.16, note, [(Patch(color=c), name) for name, c in fills.items()], look, wide=True)
    for place, own in enumerate(groups.values()):
        shares = np.array([100 * row.share for row in own])
        parts = list(zip(shares.cumsum() - shares, shares, strict=True))
        style = {"edgecolor": look.paper, "linewidth": 0.3}
        axes.broken_barh(parts, (place - 0.38, 0.76), facecolors=list(fills.values()), **style)  # type: ignore[arg-type]
    axes.set_xlim(0, 100)
    return figure


def _chart(
    names: Sequence[str], pitch: float, note: str, keys: Sequence[Key], look: Look, *, wide: bool
) -> tuple[Figure, Axes]:
    """With a row for each name, at least `pitch` inches high."""
    width = width_of(look, wide=wide)
    names = [fitted(name, min(0.4 * width, 2.2), lines=3) for name in names]
    height = max(pitch, LINE * line_count(names) + 0.03) * len(names)
    figure = new_figure(look, width, height + AXIS + 0.2, note, keys, tallest=1.8 * height + AXIS)
    axes = figure.subplots()
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="Share of observed time (%)", ylim=(len(names) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    return figure, axes


def _name(row: BudgetRow) -> str:
    return f"{row.label}: {row.value}" if row.value else row.label


def _marked(group: str, rows: Sequence[BudgetRow]) -> str:
    return group + " *" * (rows[0].low is None)
