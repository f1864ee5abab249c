"""From a kind of figure to the function that draws it, with its data."""

from functools import partial

from egoview.errors import InputError
from egoview.reports.budget import time_budget
from egoview.reports.figures.budget import draw_budget
from egoview.reports.figures.ethogram import draw_ethogram
from egoview.reports.figures.map import draw_map
from egoview.reports.figures.matrices import draw_confusion, draw_transitions
from egoview.reports.figures.page import Drawing
from egoview.reports.findings import Findings
from egoview.reports.look import FigureKind
from egoview.reports.observed import Comparison
from egoview.reports.transitions import transitions


class NothingToDraw(InputError):
    pass


def of_coding(kind: FigureKind, found: Findings, by: str | None = None, modifier: str | None = None) -> Drawing:
    observed, track = found.observed, found.observed.track
    if kind == "map":
        if found.map is None:
            raise NothingToDraw("There is no map until the footage has been analysed.")
        return partial(draw_map, found.map, observed)
    if not observed.actions:
        raise NothingToDraw(f"{track.name!r} has no actions there, so there is nothing to draw.")
    if kind == "ethogram":
        return partial(draw_ethogram, [observed])
    if kind == "transitions":
        if not (pairs := transitions(observed)):
            raise NothingToDraw(f"In {track.name!r}, no action follows another there, so there is nothing to draw.")
        return partial(draw_transitions, pairs, track)
    if all(label.kind == "point" for label in track.classes):
        raise NothingToDraw(f"{track.name!r} has only point events, which take no time.")
    return partial(draw_budget, time_budget(observed, by, modifier, found.checks), track)


def of_comparison(kind: FigureKind, comparison: Comparison) -> Drawing:
    if kind == "confusion":
        return partial(draw_confusion, comparison)
    return partial(draw_ethogram, [comparison.first, comparison.second])
