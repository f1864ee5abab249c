import csv
import json

import pytest

from tests.cli.test_commands import run  # noqa: F401


def test_a_report_of_a_draft_says_that_it_is_uncorrected(run, analysed, tmp_path):  # noqa: F811
    analysed.answer(analysed.next_question(spot_check=True), "take")
    out = tmp_path / "report"
    status, printed = run("report", analysed.path, "--suggested", "--video", analysed.videos[0], "--out", out)
    assert (status, "uncorrected draft" in printed.err) == (0, True)
    total, _ = csv.DictReader((out / "time-budget.csv").read_text("utf-8-sig").splitlines())
    assert (total["video"], float(total["share"]), total["low"]) == ("all", pytest.approx(1), "")
    assert total["share_basis"] == "too few spot checks"
    assert (out / "map.pdf").read_bytes().startswith(b"%PDF")


def test_folders_and_projects_are_compared(run, project, sample, tmp_path):  # noqa: F811
    truth = sample[0].parent
    project.import_labels(truth)
    project.export(elan := tmp_path / "elan", "eaf")
    for pair in ((truth, elan), (elan, project.path), (project.path, truth), (truth, truth)):
        found = json.loads(run("evaluate", pair[0], "--against", pair[1], "--json")[1].out)
        assert (found["kappa"], len(found["by_video"])) == (pytest.approx(1), 2)
        assert found["events"]["matched"] == len(project.labels())
    assert "Cohen's kappa: 1.000" in run("evaluate", truth, "--against", elan, "--out", tmp_path / "out")[1].out
    assert {"disagreements.csv", "confusion.pdf"} <= {path.name for path in (tmp_path / "out").iterdir()}
    project.export(elan / "twice.csv")
    assert "are both about" in run("evaluate", truth, "--against", elan)[0]
