import csv
import json
import subprocess
import sys

import pytest

from egoview import Project
from egoview.cli import main
from egoview.formats import FORMATS
from egoview.learn import encoder_ready
from egoview.project import MEDIA_FORMATS
from egoview.video.sample import write_sample
from tests.conftest import QUICK


@pytest.fixture
def run(capsys):
    """Runs a command, and returns its exit status or error message, with what it printed."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, capsys.readouterr()

    return run


def test_analyze_then_export_clusters(run, sample, tmp_path):
    (tmp_path / "broken.mp4").write_text("no video")
    project, out = tmp_path / "new.egoview", tmp_path / "clusters.csv"
    status, printed = run(
        "analyze", sample[0].parent, tmp_path / "broken.mp4", "--project", project, "--schedule", QUICK
    )
    assert status == 0
    assert "Analysed 2 of 2 videos" in printed.out
    assert "broken.mp4" in printed.err
    assert run("export", project, "--format", "csv", "--out", out, "--clusters", 4)[0] == 0
    with out.open(encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    assert header[:4] == ["video", "start", "end", "label"]
    assert ({row[0] for row in rows}, {row[3] for row in rows}) == ({file.name for file in sample}, set("1234"))


def test_the_real_pretrained_encoder_works_offline_once_downloaded(run, tmp_path, monkeypatch):
    if not encoder_ready():
        pytest.skip("DINOv2 has not been downloaded")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    [video] = write_sample(tmp_path, videos=1, seconds=8, size=(224, 126))
    assert run("analyze", video, "--project", tmp_path / "p", "--encoder", "dinov2", "--schedule", QUICK)[0] == 0
    with Project.open(tmp_path / "p") as project:
        assert {segment.label for segment in project.clusters(2)} == {"1", "2"}


def test_import_then_evaluate(run, analysed_path, sample, tmp_path):
    truth = sample[0].with_suffix(".csv")
    assert run("import", analysed_path, truth, "--dry-run")[0] == 0
    with Project.open(analysed_path) as project:
        assert project.labels() == []
    for video in sample:
        assert run("import", analysed_path, video.with_suffix(".csv"), "--video", video.name)[0] == 0
    status, printed = run("evaluate", analysed_path, "--truth", truth.parent, "--json", "--out", tmp_path / "scores")
    scores = json.loads(printed.out)
    assert (status, scores["labels"]["accuracy"]) == (0, 1)
    assert 0 < scores["equal_split"]["joint"] < 1
    assert {"clusters-confusion.png", "clusters-strips.png"} <= {path.name for path in (tmp_path / "scores").iterdir()}


def test_export_says_how_much_suggested_time_it_left_out(run, analysed, tmp_path):
    def export(*options):
        status, printed = run("export", analysed.path, "--out", tmp_path / "out.csv", *options)
        assert status == 0
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            return {row["source"] for row in csv.DictReader(file)}, printed.err

    assert export() == (set(), "")
    analysed.set_label(analysed.videos[0], 0, 3, "take")
    analysed.set_label(analysed.videos[0], 8, 11, "pour")
    analysed.label_spans([(analysed.videos[0], 15, 17)], "pour", bulk=True)
    sources, told = export()
    assert sources == {"manual", "cluster"}
    assert "40 s of suggestions in action are left out" in told
    assert export("--checked-only")[0] == {"manual"}
    assert export("--suggested") == ({"manual", "cluster", "suggested"}, "")


def test_export_without_an_analysis_mentions_no_suggestions(run, project, tmp_path):
    project.set_label(project.videos[0], 0, 3, "take")
    status, printed = run("export", project.path, "--out", tmp_path / "out.xlsx")
    assert (status, printed.err) == (0, "")


def test_point_events_change_no_score(run, project, tmp_path):
    first, second = project.videos
    project.set_label(first, 0, 12, "take")
    project.add_point(first, 20, "cough")
    truth = project.export(tmp_path / "truth" / f"{first}.csv")[0]
    project.add_point(first, 5, "cough")
    project.add_point(second, 5, "cough")
    scores = json.loads(run("evaluate", project.path, "--truth", truth.parent, "--json")[1].out)
    assert scores["labels"]["recalls"] == {"take": 1}
    other = project.export(tmp_path / "other.eaf")[0]
    agreement = json.loads(run("evaluate", truth, "--against", other, "--json")[1].out)
    assert (agreement["agreement"], agreement["seconds"], agreement["left_out"]) == (1, 12, [])


def test_the_authors_protocol_is_named_label_assisted(run, analysed_path, sample):
    status, printed = run("evaluate", analysed_path, "--truth", sample[0].parent, "--authors-protocol")
    assert status == 0
    assert all(words in printed.out for words in ("label-assisted", "equal split", "F1@50"))


def test_a_simulated_user_improves_a_copy_of_the_project(run, analysed_path, sample, tmp_path):
    printed = run("evaluate", analysed_path, "--truth", sample[0].parent, "--simulate", "--json", "--out", tmp_path)[1]
    first, *_, last = (point["with_model"]["accuracy"] for point in json.loads(printed.out)["answers"]["budgets"])
    assert first < last
    assert (tmp_path / "answers.png").exists()
    with Project.open(analysed_path) as project:
        assert (project.snapshot.answers, project.tracks) == ((), ["action"])


def test_two_coders_are_compared_across_formats_and_tracks(run, project, tmp_path):
    video = project.videos[0]
    project.add_track("second")
    for track, edge in (("action", 12), ("second", 18)):
        project.set_label(video, 0, edge, "take", track=track)
        project.set_label(video, edge, 24, "pour", track=track)
    first = project.export(tmp_path / "first.csv", tracks=["action"])[0]
    second = project.export(tmp_path / "second.eaf", tracks=["second"])[0]
    for arguments in ((first, "--against", second), (project.path, "--against-track", "second")):
        agreement = json.loads(run("evaluate", *arguments, "--json")[1].out)
        assert agreement["kappa"] == pytest.approx(0.5)
        assert [(d["start"], d["end"], d["first"]) for d in agreement["disagreements"]] == [(12, 18, "pour")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["export", "nowhere", "--out", "a.csv"], "not an egoview project"),
        (["analyze", "absent.mp4", "--project", "new"], "absent.mp4 does not exist"),
        (["export", "work.egoview", "--out", "a.docx"], "format must be one of"),
        (["export", "work.egoview", "--out", "a.csv", "--clusters", "3"], "Analyse it first"),
        (["export", "work.egoview", "--out", "a.csv", "--suggested", "--checked-only"], "either"),
        (["evaluate", "work.egoview"], "--truth"),
    ],
)
def test_errors_are_sentences(run, project, monkeypatch, arguments, cause):
    monkeypatch.chdir(project.path.parent)
    assert cause in run(*arguments)[0]


def test_help_lists_every_format_and_loads_no_heavy_library(run):
    assert all(
        name in run("export", "--help")[1].out.replace("-\n", "-").replace(" ", "")
        for name in (*FORMATS, *MEDIA_FORMATS)
    )
    check = "import sys, egoview.cli; print(*{'numpy', 'torch', 'av', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == ""


def test_the_learners_import_without_qt_and_pyav():
    check = (
        "import sys; sys.modules.update(av=None, PySide6=None); import egoview.learn, egoview.cluster, egoview.assist"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_doctor_reports_the_device_and_the_log(run):
    status, printed = run("doctor")
    assert status == 0
    assert all(words in printed.out for words in ("Device", "h264", "egoview.log"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a screen")
def test_the_window_without_a_screen_gives_a_sentence(run, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "no screen" in run("tea.mp4")[0]
