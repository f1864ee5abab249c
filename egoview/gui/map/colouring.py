"""The ways to colour the map, each with the names that explain its colours."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from egoview.gui.common import QtSession, theme
from egoview.gui.map.dots import Rows
from egoview.labels.colours import muted_colour_at
from egoview.session.clustering import cluster_mark
from egoview.session.coverage import Coverage

_TIME_COLOURS = ("#5b4bc4", "#3f8fd9", "#37b8a5", "#9cc653", "#f2b134")
_TIME_STEPS = 64


@dataclass(frozen=True)
class Colouring:
    groups_of: Callable[[Rows], NDArray[np.intp]]
    """Each moment's index into `colours`."""
    colours: list[str]
    tags: dict[int, str] = field(default_factory=dict)
    """Names to write beside the groups' dots."""
    unnamed: Set[int] = frozenset()
    """The groups whose tag is no label."""
    legend: list[tuple[str, str]] = field(default_factory=list)
    """Names and colours to list under the map."""
    pale: NDArray[np.bool_] | None = None
    """The moments whose colour is only a suggestion."""


def by_cluster(session: QtSession, coverage: Coverage) -> Colouring:
    numbers, covers, faint = session.clusters.numbers, coverage.clusters(), theme.colours.faint.name()
    colours = [covers[number].colour if number in covers else faint for number in range(numbers.max() + 1)]
    tags = {number: cover.name or cluster_mark(number) for number, cover in covers.items()}
    return Colouring(
        lambda rows: numbers[rows].astype(np.intp), colours, tags, {n for n in covers if not covers[n].name}
    )


def by_label(session: QtSession, coverage: Coverage) -> Colouring:
    labels, classes = coverage.labels(), session.classes()
    colours = [theme.colours.faint.name(), *(label_class.colour for label_class in classes)]
    tags = {number: label_class.name for number, label_class in enumerate(classes, 1)}
    legend = [("No label yet", colours[0])] * (not labels.all())
    return Colouring(lambda rows: np.abs(labels[rows]).astype(np.intp), colours, tags, legend=legend, pale=labels < 0)


def by_video(session: QtSession, coverage: Coverage) -> Colouring:
    assert session.analysis is not None
    moments, kept = session.analysis.moments, {video.name for video in session.snapshot.videos}
    colours = [muted_colour_at(index) for index in range(len(moments.videos))]
    legend = [(name, colour) for name, colour in zip(moments.videos, colours, strict=True) if name in kept]
    return Colouring(lambda rows: moments.video[rows].astype(np.intp), colours, legend=legend)


def by_time(session: QtSession, coverage: Coverage) -> Colouring:
    assert session.analysis is not None
    moments = session.analysis.moments
    lengths = np.array([moments.end[moments.rows(name).stop - 1] for name in moments.videos])
    stops = np.array([(colour.red(), colour.green(), colour.blue()) for colour in map(QColor, _TIME_COLOURS)])
    steps = np.linspace(0, len(stops) - 1, _TIME_STEPS + 1)
    ramp = np.stack([np.interp(steps, np.arange(len(stops)), channel) for channel in stops.T], axis=1)
    return Colouring(
        lambda rows: (moments.time[rows] / lengths[moments.video[rows]] * _TIME_STEPS).astype(np.intp),
        [QColor(*rgb).name() for rgb in ramp.round().astype(int).tolist()],
        legend=list(zip(("Start of its video", "Middle", "End"), _TIME_COLOURS[::2], strict=True)),
    )


Scheme = Callable[[QtSession, Coverage], Colouring]
COLOURINGS = {"By cluster": by_cluster, "By label": by_label, "By video": by_video, "By time": by_time}


def blended(colours: list[str], background: QColor, opacities: tuple[float, ...]) -> NDArray[np.uint32]:
    """ARGB values of the colours, blended with the background (a row for each opacity)."""
    channels = np.array([QColor(colour).rgb() for colour in colours], np.uint32).view(np.uint8).reshape(-1, 4)
    behind = np.array([background.rgb()], np.uint32).view(np.uint8)
    opacity = np.array(opacities)[:, None, None]
    mixed: NDArray[np.uint8] = np.rint(channels * opacity + behind * (1 - opacity)).astype(np.uint8)
    return mixed.view(np.uint32)[..., 0]
