"""Stores that release 0.1.0 wrote, kept as SQL, open whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from egoview import Project
from egoview.errors import ProjectError
from egoview.project.storage.store import Store
from tests.project.test_privacy import all_bytes


@pytest.fixture
def old(tmp_path):
    with closing(sqlite3.connect(tmp_path / "project.sqlite")) as database:
        database.executescript(Path(__file__).with_name("format_1_answers.sql").read_text(encoding="utf-8"))
    return tmp_path


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0], list(database.iterdump())


def rows(project, **options):
    return [(s.start, s.end, s.label, s.source, s.status) for s in project.labels(**options)]


@pytest.mark.parametrize("read_only", [False, True])
def test_everything_is_there_and_answers_no_longer_cut_actions(old, read_only):
    with Project.open(old, read_only=read_only) as project:
        assert rows(project) == [
            (0, 1, "take", "manual", "checked"),
            (1, 4, "pour", "cluster", "draft"),
            (5, 6, "pour", "cluster", "checked"),
            (7, 9, "take", "accepted", "draft"),
            (10, 11, "stir", "imported", "checked"),
            (13, 13.2, "stir", "cluster", "draft"),
            (14, 14.2, "take", "cluster", "draft"),
        ]
        assert set(rows(project, suggested=True)) - set(rows(project)) == {(11, 12, "take", "suggested", "draft")}
        first, _, noted, *_ = project.labels()
        assert (first.coder, first.note, first.attributes) == ("coder A", "left hand", {"object": "cup"})
        assert noted.note == "spills"
        assert [(a.time, a.label, a.random, a.span is not None) for a in project.snapshot.answers] == [
            (2.1, "pour", False, True),
            (8.05, "take", True, True),
            (13.1, "stir", False, True),
            (14.1, "take", False, True),
            (15.1, "stir", True, False),
            (16.1, None, False, False),
            (18.5, "take", False, True),
        ]
        assert rows(project, track="posture") == [
            (0, 18, "sit", "manual", "checked"),
            (19, 20, "sit", "manual", "checked"),
        ]
        assert [track.suggestions for track in project.snapshot.tracks] == [True, False]


def test_a_backup_is_made_first_and_outlasts_the_rotation(old):
    before = dump(old / "project.sqlite")
    for start in range(12):
        with Project.open(old) as project:
            project.set_label("tea.mp4", start, start + 1, "later")
            state = project.snapshot
    [backup] = old.glob("backups/format-1-*")
    assert dump(backup) == before
    with Project.open(old) as project:
        assert (project.snapshot, dump(old / "project.sqlite")[0]) == (state, 2)


def test_reading_leaves_the_old_store_as_it_is(old):
    before = (old / "project.sqlite").read_bytes()
    with Project.open(old, read_only=True) as project:
        project.export(old / "labels.csv")
    assert (old / "project.sqlite").read_bytes() == before


def test_without_a_backup_nothing_is_upgraded(old):
    before = dump(old / "project.sqlite")
    (old / "backups").write_text("a file in the folder's place")
    with pytest.raises(ProjectError, match="before upgrading"):
        Project.open(old)
    assert dump(old / "project.sqlite") == before


def test_an_upgrade_that_fails_midway_changes_nothing(old, monkeypatch):
    def full_disk(*_):
        raise sqlite3.OperationalError("database or disk is full")

    before = dump(old / "project.sqlite")
    with monkeypatch.context() as patched:
        patched.setattr(Store, "_write_changes", full_disk)
        with pytest.raises(ProjectError, match="disk is full"):
            Project.open(old)
    assert dump(old / "project.sqlite") == before
    Project.open(old).close()


def test_a_purge_also_clears_the_backup_in_the_old_format(old):
    with Project.open(old) as project:
        project.purge_video("tea.mp4")
    [backup] = old.glob("backups/format-1-*")
    assert dump(backup)[0] == 1
    assert not any(trace in all_bytes(old) for trace in (b"tea.mp4", b"left hand", b"spills"))
