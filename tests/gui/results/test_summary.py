import csv

import pytest
from PySide6.QtGui import QImage

from tests.gui.acting import colours_in, edit


@pytest.fixture
def summary(user):
    user.press("Ctrl+4")
    assert user.space.steps.results.nothing.isVisible()
    user.given((0, 2, "take"), (4, 8, "take"), (10, 11, "<i>pour"))
    edit(user, lambda project: project.set_label(project.videos[1], 0, 3, "take"))
    return user.space.steps.results


def bars(summary):
    return [(bar.name, bar.value) for bar in summary.chart.bars if bar.parts]


def test_the_chart_and_the_table_show_each_measure(user, summary):
    first, second = user.project.videos
    assert bars(summary) == [("take", "9.0 s"), ("<i>pour", "1.0 s"), (first, "7.0 s"), (second, "3.0 s")]
    user.press("Tab Down")
    assert bars(summary) == [("take", "3"), ("<i>pour", "1"), (first, "3"), (second, "1")]
    user.press("Down")
    assert bars(summary) == [("take", "3.0 s"), ("<i>pour", "1.0 s"), (first, "2.3 s"), (second, "3.0 s")]
    user.press("Down Ctrl+4 Down")
    model = summary.table.model()
    assert summary.table.isVisible()
    assert [[model.index(row, column).data() for column in range(5)] for row in range(model.rowCount())] == [
        ["take", first, "6.0 s", "2", "3.0 s"],
        ["<i>pour", first, "1.0 s", "1", "1.0 s"],
    ]


def test_suggestions_count_only_while_they_show(user, summary):
    user.choose("suggestions")
    user.settle()
    seconds = [sum(s.end - s.start for s in user.session.lane(video)) for video in user.project.videos]
    assert [value for _, value in bars(summary)[2:]] == [f"{total:.0f} s" for total in seconds] and min(seconds) > 12
    assert "with suggestions" in summary.chart.bars[0].name


def test_both_can_be_saved(user, summary, tmp_path):
    user.will_pick(tmp_path / "chart.png")
    user.click(summary.chart_button)
    assert set(user.session.label_colours().values()) <= colours_in(QImage(str(tmp_path / "chart.png")))
    user.will_pick(tmp_path / "table.csv")
    user.click(summary.table_button)
    rows = list(csv.DictReader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[0]["label"], float(rows[0]["seconds"]), len(rows)) == ("take", 9, 5)
