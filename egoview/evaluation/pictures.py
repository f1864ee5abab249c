"""A confusion matrix and a truth-over-prediction strip, as PNG files."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from egoview.errors import EgoviewError
from egoview.evaluation.matching import confusion
from egoview.evaluation.steps import RATE, UNLABELLED, Steps, classes_in, paired, runs
from egoview.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_CLASSES = 60
_MOST_VIDEOS = 60
_MOST_NUMBERED_COLUMNS = 25
_LONGEST_NAME = 28
_WIDE_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Arial Unicode MS")


def draw_confusion(truth: Steps, guess: Steps, path: Path, title: str = "") -> None:
    """Draw where each true class's time went. Of very many classes, the commonest are shown."""
    table = confusion(*paired(truth, guess))
    totals = table.counts.sum(axis=1)
    rows = np.sort(np.argsort(-totals, kind="stable")[:_MOST_CLASSES])
    names = [table.true[row] for row in rows]
    columns = {name: column for column, name in enumerate(names)}
    shares = np.zeros((len(names), len(names) + 1))
    for name, counts in zip(table.guessed, table.counts[rows].T, strict=True):
        shares[:, columns.get(name, -1)] += counts / totals[rows]
    guessed = [*names, "(other or none)"] if shares[:, -1].any() else names
    shares = shares[:, : len(guessed)]

    numbered = len(guessed) <= _MOST_NUMBERED_COLUMNS
    side = 3.5 + len(guessed) * (0.4 if numbered else 0.2)
    figure = new_figure(side + 1, side, _titled(title, len(names), len(table.true), "classes"))
    axes = figure.subplots()
    image = axes.imshow(shares * 100, cmap="Blues", vmin=0, vmax=100)
    figure.colorbar(image, ax=axes, shrink=0.7, label="% of the true class's time")
    axes.set_yticks(range(len(names)), map(_short, names), parse_math=False)
    axes.set_xticks(
        range(len(guessed)), map(_short, guessed), parse_math=False, rotation=45, ha="right", rotation_mode="anchor"
    )
    axes.set(xlabel="predicted", ylabel="true")
    if numbered:
        for row, column in np.argwhere(shares >= 0.005):
            share = shares[row, column]
            axes.text(column, row, f"{share * 100:.0f}", ha="center", va="center", color="w" if share > 0.55 else "k")
    save_figure(figure, path)


def draw_strips(truth: Steps, guess: Steps, path: Path, title: str = "") -> None:
    """Draw each video's true labels over its predicted ones. Of very many videos, the first are shown."""
    from matplotlib import colormaps
    from matplotlib.patches import Patch

    videos = list(truth)[:_MOST_VIDEOS]
    true_classes = classes_in(truth)
    classes = true_classes + sorted(set(classes_in(guess)) - set(true_classes))
    palette = [colormaps["tab20"](index) for index in (*range(0, 20, 2), *range(1, 20, 2))]
    palette += [colormaps[name](index) for name in ("tab20b", "tab20c") for index in range(20)]
    colours = {name: palette[index % len(palette)] for index, name in enumerate(classes)}
    listed = classes[:_MOST_CLASSES]

    height = 1.2 + 0.75 * len(videos) + 0.25 * -(-len(listed) // 6)
    figure = new_figure(13, height, _titled(title, len(videos), len(truth), "videos"))
    axes = figure.subplots()
    for place, video in enumerate(videos):
        axes.text(0, 3.2 * place - 0.12, video, parse_math=False, fontsize=9)
        for offset, labels in ((0, truth[video]), (1.05, guess[video])):
            drawn = [run for run in runs(labels) if run[2] != UNLABELLED]
            bars = [(start / RATE, (end - start) / RATE) for start, end, _ in drawn]
            axes.broken_barh(bars, (3.2 * place + offset, 0.95), facecolors=[colours[run[2]] for run in drawn])
    ticks = [3.2 * place + offset for place in range(len(videos)) for offset in (0.5, 1.55)]
    axes.set_yticks(ticks, ["true", "predicted"] * len(videos), fontsize=8)
    longest = max(len(truth[video]) for video in videos) / RATE
    axes.set(xlabel="seconds", xlim=(0, longest), ylim=(3.2 * len(videos) - 0.9, -0.9))
    axes.spines[["top", "right", "left"]].set_visible(False)
    patches = [Patch(color=colours[name]) for name in listed]
    legend = figure.legend(patches, [" "] * len(listed), loc="outside lower center", ncols=6, frameon=False)
    # Named afterwards, because a legend leaves out names that start with an underscore.
    for text, name in zip(legend.get_texts(), listed, strict=True):
        text.set(text=_short(name), parse_math=False)
    save_figure(figure, path)


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _titled(title: str, shown: int, total: int, things: str) -> str:
    return f"{title} ({shown} of {total} {things})".strip() if shown < total else title


def new_figure(width: float, height: float, title: str) -> "Figure":
    """The size is in inches."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
    if title:
        figure.suptitle(title, parse_math=False)
    return figure


def save_figure(figure: "Figure", path: Path) -> None:
    from matplotlib.font_manager import get_font_names
    from matplotlib.text import Text

    installed = get_font_names()
    for text in figure.findobj(Text):
        text.set_fontfamily(["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed)])
    try:
        with replacing(path) as scratch, warnings.catch_warnings():
            # A letter that none of these fonts has is drawn as a box, which says as much as the warning.
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
            figure.savefig(scratch, format="png", bbox_inches="tight")
    except OSError as error:
        raise EgoviewError(f"{path} cannot be written: {error.strerror or error}.") from error
