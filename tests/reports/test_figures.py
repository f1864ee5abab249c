import itertools
import random
from functools import partial

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from egoview.evaluation import compare_coders
from egoview.labels import Segment, Track
from egoview.reports.figures.catalogue import of_coding, of_comparison
from egoview.reports.figures.colours import as_seen, distinct_colours
from egoview.reports.figures.page import render
from egoview.reports.findings import Findings, Map
from egoview.reports.look import Look
from egoview.reports.observed import Comparison, Observed, completed_scheme

AWKWARD = [
    r"$\nosuchcommand$",
    "_private",
    "切る",
    "мыть руки",
    "a very long name that goes on " * 8,
    "x" * 300,
    "a\nb",
]


def study(labels, videos, length=60):
    """Two codings at random, of which the first is partly draft."""
    draw, time = random.Random(0), {video: [(0, length / 3), (length / 2, length)] for video in videos}
    codings = [
        [
            Segment(video, start, start + length / 20, draw.choice(labels), draw.choice(sources))
            for video in videos
            for start in np.arange(0, length, length / 20).tolist()
        ]
        for sources in (["manual", "suggested"], ["manual"])
    ]
    classes = completed_scheme((), codings[0] + codings[1])
    first, second = (Observed.of(Track(name, classes), own, time) for name, own in zip(labels, codings, strict=False))
    moments = Map(np.random.default_rng(0).random((500, 2)), np.array(draw.choices([*labels, ""], k=500), object))
    return Findings(first, map=moments), Comparison(first, second, compare_coders(*codings, time))


def drawings(found, comparison):
    return {
        **{kind: of_coding(kind, found) for kind in ("time-budget", "transitions", "ethogram", "map")},
        "by video": of_coding("time-budget", found, "video"),
        **{kind: of_comparison(kind, comparison) for kind in ("confusion", "codings")},
    }


def kept(figures, drawing, look):
    figures.append(drawing(look))
    return figures[-1]


@pytest.mark.parametrize(
    ("labels", "videos"), [(AWKWARD[::-1], AWKWARD[3:5]), ([f"label {n}" for n in range(50)], [*AWKWARD])]
)
def test_no_text_leaves_the_column_whatever_the_names(labels, videos, tmp_path):
    for name, drawing in drawings(*study(labels, videos)).items():
        figures, path = [], tmp_path / "figure.png"
        path.write_bytes(render(partial(kept, figures, drawing), Look(85, dpi=100), "png"))
        assert imread(path).shape[1] == 334, name
        [figure] = figures
        drawn, page = figure.get_tightbbox(FigureCanvasAgg(figure).get_renderer()), figure.bbox_inches.padded(0.02)
        assert page.contains(*drawn.min) and page.contains(*drawn.max), name
        assert figure.axes[0].get_position().width > 0.3, name


def test_files_keep_text_as_text_and_are_the_same_each_time():
    drawing = drawings(*study(AWKWARD, ["v"]))["time-budget"]
    svg = render(drawing, Look(), "svg")
    assert all(f">{name}<".encode() in svg for name in AWKWARD[:4])
    assert svg == render(drawing, Look(), "svg")
    assert render(drawing, Look(), "pdf") == render(drawing, Look(), "pdf")


def test_the_first_dozen_colours_differ_in_every_kind_of_vision():
    def closest(colours):
        seen = as_seen(np.array([to_rgb(colour) for colour in colours]))
        return min(np.linalg.norm(a - b, axis=-1).min() for a, b in itertools.combinations(seen, 2))

    classes = completed_scheme((), [Segment("v", 0, 1, str(number)) for number in range(12)])
    colours = distinct_colours(classes)
    assert closest(label.colour for label in classes) < 0.03 < 0.06 < closest(colours.values())
    assert colours["0"] == classes[0].colour
