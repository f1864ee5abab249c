import json
import multiprocessing
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from egoview import EgoviewError, Project
from egoview.errors import ProjectError
from egoview.project.storage import backups
from tests.conftest import QUICK
from tests.project import victims

_METHOD = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"


@contextmanager
def running(work, path):
    """Start `work` in a process, wait until it has the project open, and kill it at the end of the block."""
    context = multiprocessing.get_context(_METHOD)
    context.set_forkserver_preload(
        ["egoview.project.analysis.pipeline", "egoview.formats", "sklearn.cluster", "pytest"]
    )
    ours, theirs = context.Pipe()
    process = context.Process(target=work, args=(path, theirs))
    process.start()
    theirs.close()
    with ours:
        messages = [ours.recv()]
        try:
            yield messages
        finally:
            process.kill()
            process.join()
        with suppress(EOFError, ConnectionError):
            while True:
                messages.append(ours.recv())
    assert process.exitcode != 1, "the work failed before it was killed"


def test_an_edit_that_returned_survives_a_kill(project):
    project.close()
    chance = random.Random(0)
    for _ in range(60):
        with running(victims.edit, project.path) as returned:
            time.sleep(chance.uniform(0, 0.06))
        with Project.open(project.path) as reopened:
            numbers = sorted(int(segment.note) for segment in reopened.labels())
        assert max(numbers, default=-1) - returned[-1] in (0, 1)
        assert numbers == list(range(max(numbers, default=-1) + 1))[-200:]
    assert numbers


def test_a_killed_export_leaves_a_whole_file(project):
    project.label_spans([(project.videos[0], step / 50, step / 50 + 0.01) for step in range(1000)], "take")
    whole = json.loads(project.export(project.path.parent / "labels.json")[0].read_bytes())
    project.close()
    chance = random.Random(0)
    for _ in range(25):
        with running(victims.export, project.path):
            time.sleep(chance.uniform(0, 0.06))
        assert json.loads((project.path.parent / "labels.json").read_bytes()) == whole


def test_a_killed_analysis_loses_no_label_and_resumes(project, analysed):
    project.set_label(project.videos[0], 1, 2, "take")
    labels = project.labels()
    project.close()
    with Project.open(shutil.copytree(project.path, project.path.with_name("timed"))) as twin:
        whole = sum(twin.analyze(device="cpu", schedule=QUICK).seconds.values())
    chance = random.Random(0)
    for _ in range(20):
        with running(victims.analyze, project.path):
            time.sleep(chance.uniform(0, 0.6 * whole))
        with Project.open(project.path) as reopened:
            assert reopened.labels() == labels
            finished = reopened.analysis is not None
            assert not finished or reopened.clusters(5) == analysed.clusters(5)
        for shelf in ("cache", "models") if finished else ():
            shutil.rmtree(project.path / shelf)
    with Project.open(project.path) as reopened:
        reopened.analyze(device="cpu", schedule=QUICK)
        assert reopened.clusters(5) == analysed.clusters(5)
    assert not list(project.path.glob("*/**/.*"))


def test_a_second_writer_is_refused_while_readers_go_on(project):
    project.set_label(project.videos[0], 1, 2, "take")
    project.close()
    with running(victims.hold, project.path):
        with pytest.raises(ProjectError, match="already open"):
            Project.open(project.path)
        with Project.open(project.path, read_only=True) as reader:
            assert len(reader.labels()) == 1
            with pytest.raises(ProjectError, match="reading only"):
                reader.set_label(reader.videos[0], 3, 4, "pour")
    Project.open(project.path).close()


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_gives_a_sentence_and_loses_nothing(small_disk, sample):
    with Project.create(small_disk / "work.egoview") as project:
        project.add_videos(sample)
        project.set_label(project.videos[0], 1, 2, "take")
        [exported] = project.export(small_disk / "labels.csv")
        before, text = project.snapshot, exported.read_text()
        filler = small_disk / "filler"
        for room, work in (
            (0, lambda: project.set_label(project.videos[0], 3, 4, "pour")),
            (0, project.undo),
            (0, lambda: project.export(exported)),
            (100_000, lambda: project.analyze(schedule=QUICK)),
        ):
            filler.unlink(missing_ok=True)
            filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
            with pytest.raises(EgoviewError, match=r"full|No space"):
                work()
            assert (project.snapshot, exported.read_text()) == (before, text)
        filler.unlink()
        project.set_label(project.videos[0], 3, 4, "pour")
        project.analyze(schedule=QUICK)
    with Project.open(project.path) as reopened:
        assert len(reopened.labels()) == 2


def test_backups_rotate_and_one_restores_a_damaged_store(project):
    project.close()
    for second in range(backups.KEPT + 2):
        with Project.open(project.path) as reopened:
            reopened.set_label(reopened.videos[0], second, second + 0.5, "take")
    copies = sorted((project.path / "backups").iterdir())
    assert len(copies) == backups.KEPT
    (project.path / "project.sqlite").write_bytes(b"rubbish" * 1000)
    with pytest.raises(ProjectError, match="backups"):
        Project.open(project.path)
    shutil.copy(copies[-1], project.path / "project.sqlite")
    with Project.open(project.path) as restored:
        assert len(restored.labels()) == backups.KEPT + 2


def test_a_newer_format_is_refused_untouched(project):
    project.close()
    with closing(sqlite3.connect(store := project.path / "project.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = store.read_bytes()
    with pytest.raises(ProjectError, match="newer egoview"):
        Project.open(project.path)
    assert store.read_bytes() == before


def test_a_project_saved_in_format_1_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "project.sqlite")) as database:
        database.executescript(Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8"))
    with Project.open(tmp_path) as project:
        [video] = project.snapshot.videos
        assert (video.name, video.started, video.fields) == ("tea.mp4", "2026-05-31T14:30:00", {"participant": "P1"})
        assert (video.excluded, len(project.frame_table("tea.mp4"))) == (((2.5, 2.75),), 90)
        assert [(s.start, s.end, s.label, s.source) for s in project.labels()] == [
            (0, 1, "take", "manual"),
            (1, 2, "注ぐ", "cluster"),
        ]
        first = project.labels()[0]
        assert (first.coder, first.note, first.attributes) == ("coder A", "left hand", {"object": "cup"})
        assert [(c.name, c.key, c.colour, c.definition) for c in project.classes("posture")] == [
            ("sit", "1", "#102030", "On a chair")
        ]
        assert [(a.time, a.label, a.random, a.guess) for a in project.snapshot.answers] == [(0.5, "take", True, "注ぐ")]
        assert project.options.actions == "long"
        project.set_label("tea.mp4", 2, 2.4, "stir")
