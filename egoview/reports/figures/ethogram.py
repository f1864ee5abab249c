"""Actions along time: one coding, or two of them one above the other."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from egoview.labels import Segment, Span
from egoview.labels.spans import subtract, union
from egoview.reports.figures.colours import distinct_colours
from egoview.reports.figures.lettering import LINE, fitted, line_count
from egoview.reports.figures.page import AXIS, GREY, Key, new_figure, sentences, shown_of, width_of
from egoview.reports.look import Look
from egoview.reports.observed import Observed, ObservedVideo

MOST_VIDEOS = 100
_MOST_LABEL_ROWS = 48
"""Up to this many in all, each label has a row of its own in each video. Beyond it, a video is one strip."""
_MOST_KEYS = 40
# In inches.
_TITLE, _STRIP, _DRAFT_MARK = 1.6 * LINE, 0.17, 0.035
_UNOBSERVED = {"facecolor": "none", "edgecolor": GREY, "hatch": "////", "linewidth": 0}


class _Row(NamedTuple):
    name: str
    actions: Sequence[Segment]
    drafts: Sequence[Span]
    """Marked under the row."""


def draw_ethogram(codings: Sequence[Observed], look: Look) -> Figure:
    """The codings have the same videos and one scheme."""
    width, classes, total = width_of(look, wide=True), codings[0].track.classes, len(codings[0].videos)
    videos = list(zip(*(coding.videos[:MOST_VIDEOS] for coding in codings), strict=True))
    actions = [action for own in videos for video in own for action in video.actions]
    counts, colours = Counter(action.label for action in actions), distinct_colours(classes)
    used = [label for label in classes if counts[label.name]]
    by_label = len(codings) == 1 and 0 < len(used) * len(videos) <= _MOST_LABEL_ROWS
    names = [label.name for label in used] if by_label else [c.track.name for c in codings] if codings[1:] else [""]
    ticks = {name: fitted(name, min(width / 4, 2), lines=2) for name in names}
    pitch = max(LINE * line_count(ticks.values()) + 0.01, 0 if by_label else _STRIP)

    listed = set() if by_label else {name for name, _ in counts.most_common(_MOST_KEYS)}
    keys: list[Key] = [
        (_point(colours[c.name], look) if c.kind == "point" else Patch(color=colours[c.name]), c.name)
        for c in used
        if c.name in listed
    ]
    if any(not action.checked for action in actions):
        keys.append((Line2D([], [], color=GREY, linewidth=2), "underlined: draft"))
    if any(_unobserved(own[0]) for own in videos):
        keys.append((Patch(**_UNOBSERVED), "not observed"))  # type: ignore[arg-type]
    note = sentences(
        shown_of(len(videos), total, "videos"),
        f"The legend has the {_MOST_KEYS} commonest of {len(used)} labels." * (0 < len(listed) < len(used)),
    )

    rows = [list(_rows(own, names, by_label=by_label)) for own in videos]
    height = sum(
        _TITLE + pitch + 1.5 * _DRAFT_MARK * bool(row.drafts) - _TITLE * bool(n)
        for own in rows
        for n, row in enumerate(own)
    )
    figure = new_figure(look, width, height + AXIS + 0.1, note, keys, tallest=1.6 * height + AXIS)
    axes, longest = figure.subplots(), max(own[0].spans[-1][1] for own in videos)
    unit, per = ("s", 1) if longest <= 300 else ("min", 60) if longest <= 3 * 3600 else ("h", 3600)
    top, places = 0.0, []
    for own, own_rows in zip(videos, rows, strict=True):
        top += _TITLE
        axes.text(0, top - 0.02, fitted(own[0].name, 0.68 * width), va="bottom", in_layout=False)
        for row in own_rows:
            _draw_row(axes, row, own[0], (top, pitch - 0.015), per, colours, look)
            places.append(top + pitch / 2)
            top += pitch + 1.5 * _DRAFT_MARK * bool(row.drafts)
    axes.set_yticks(places if any(names) else [], [ticks[name] for name in names if name] * len(videos))
    axes.set(xlabel=f"Time ({unit})", xlim=(0, longest / per), ylim=(top + 0.03, 0))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return figure


def _rows(videos: Sequence[ObservedVideo], names: Sequence[str], *, by_label: bool) -> Iterator[_Row]:
    drafts = [union((s.start, s.end) for s in video.actions if not s.checked) for video in videos]
    for number, name in enumerate(names):
        if by_label:
            yield _Row(name, [s for s in videos[0].actions if s.label == name], drafts[0] * (name == names[-1]))
        else:
            yield _Row(name, videos[number].actions, drafts[number])


def _draw_row(
    axes: Axes, row: _Row, video: ObservedVideo, band: Span, per: float, colours: Mapping[str, str], look: Look
) -> None:
    """`band` is the row's top and height, and `per` the seconds in a unit of the axis."""

    def bars(spans: Sequence[Span], band: Span, **style: object) -> None:
        if spans:
            axes.broken_barh([(start / per, (end - start) / per) for start, end in spans], band, **style)  # type: ignore[arg-type]

    states, points = [s for s in row.actions if not s.is_point], [s for s in row.actions if s.is_point]
    bars(video.spans, band, facecolor=GREY, alpha=0.1, linewidth=0)
    bars(_unobserved(video), band, **_UNOBSERVED)
    bars([(s.start, s.end) for s in states], band, facecolors=[colours[s.label] for s in states], linewidth=0)
    bars(row.drafts, (sum(band) + 0.015, _DRAFT_MARK), facecolor=GREY, linewidth=0)
    if points:
        times, middle = [point.start / per for point in points], [band[0] + band[1] / 2] * len(points)
        fills = [colours[point.label] for point in points]
        axes.scatter(times, middle, 12, fills, marker="D", edgecolors=look.ink, linewidths=0.4, clip_on=False)


def _unobserved(video: ObservedVideo) -> list[Span]:
    return subtract((0.0, video.spans[-1][1]), video.spans)


def _point(colour: str, look: Look) -> Line2D:
    return Line2D([], [], linestyle="", marker="D", markersize=3.5, color=colour, mec=look.ink, mew=0.4)
