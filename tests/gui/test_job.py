"""The main job from end to end, and the analysis that runs beside the user."""

import csv
from dataclasses import asdict

import pytest
from PySide6.QtCore import QPoint

from egoview import Project
from egoview.gui.common.widgets import LabelField
from egoview.options import Options
from tests.conftest import QUICK


@pytest.fixture
def fresh(sample):
    """The sample's own project, not yet analysed, set to a short schedule."""
    project, _ = Project.for_footage(sample)
    with project:
        project.remember("options", asdict(Options(schedule=QUICK)))
    return project.path


def test_open_analyse_drag_name_and_export(open_window, sample, fresh, tmp_path):
    user = open_window()
    assert user.window.welcome.isVisible()
    user.drop(sample[0].parent)
    assert user.space.status.cancel.isVisible()
    user.wait(lambda: user.session.analysis)
    assert user.space.steps.explore.slider.provisional.isVisible()
    user.press("I Shift+Right Left O L")
    user.enter("meanwhile")
    user.wait(lambda: not user.space.analyser.running)
    user.settle()
    assert not user.space.steps.explore.slider.provisional.isVisible()
    assert user.space.status.device.text()

    slider, counts = user.space.steps.explore.slider.slider, []
    assert slider.value() == user.session.analysis.clusters.suggested_count
    user.session.clusters.changed.connect(lambda: counts.append(user.session.clusters.count))
    handle = QPoint(8 + (slider.value() - 2) * (slider.width() - 16) // 98, slider.height() // 2)
    user.drag(slider, handle, handle + QPoint(40, 0))
    assert len(counts) == 2, "the clusters follow the slider before it is let go"
    user.click(next(field for field in user.space.steps.explore.cards.findChildren(LabelField) if field.isVisible()))
    user.enter("take")

    user.press("Ctrl+E")
    user.dialog.place.setText(str(tmp_path / "labels.csv"))
    user.press("Return")
    user.wait(lambda: not user.dialog)
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["video"], float(row["start"]), float(row["end"]), row["label"]) for row in csv.DictReader(file)]
    assert rows[0] == (sample[0].name, 0, 1, "meanwhile")
    clusters = {}
    for run in user.project.clusters(counts[-1]):
        start = max(run.start, 1) if run.video == sample[0].name else run.start
        if start < run.end:
            clusters.setdefault(run.label, []).append((run.video, round(start, 3), round(run.end, 3), "take"))
    assert [
        (video, round(start, 3), round(end, 3), label) for video, start, end, label in rows[1:]
    ] in clusters.values()

    labels = user.stored()
    user.press("Ctrl+Up Ctrl+W")
    user.drop(*sample)
    assert user.stored() == labels
    assert user.session.clusters.count == counts[1] + 1
    assert not user.space.analyser.running


def test_cancel_stops_the_analysis_and_offers_it_again(open_window, fresh):
    user = open_window(fresh)
    user.click(user.space.status.cancel)
    user.wait(lambda: user.space.status.start.isVisible())
    assert user.project.needs_analysis
    user.click(user.space.status.start)
    assert user.space.analyser.running


def test_closing_mid_run_saves_queued_keys_and_frees_the_project(open_window, fresh):
    user = open_window(fresh)
    user.wait(lambda: user.session.analysis and user.playhead.table)
    assert user.space.analyser.running
    user.press("I Shift+Right Left O L A Return Left S", settle=False)
    user.window.close()
    with Project.open(fresh) as project:
        assert [segment.label for segment in project.labels()] == ["a", "a"]
