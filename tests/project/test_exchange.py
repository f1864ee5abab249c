import csv
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from egoview import Project, Video
from egoview.errors import FormatError
from egoview.formats import FORMATS
from tests.video.numbered import read_number, write_numbered


@pytest.fixture
def numbered(tmp_path):
    write_numbered(tmp_path / "count.mp4", 120, rate="30000/1001")
    with Project.create(tmp_path / "count.egoview") as project:
        project.add_videos(tmp_path / "count.mp4")
        edges = project.frame_table("count.mp4").edges
        project.set_label("count.mp4", edges[7], edges[31], "take")
        project.label_spans([("count.mp4", edges[31], edges[101])], "pour", bulk=True)
        yield project


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "bins"])
def test_an_export_imports_as_one_undo_step(numbered, tmp_path, format):
    spans = [(s.start, s.end, s.label) for s in numbered.labels()]
    written = numbered.export(tmp_path / f"labels{FORMATS[format].suffix}", format)
    numbered.delete_segments(numbered.labels())
    plan = numbered.import_labels(written[0])
    assert (plan.format, plan.problems) == (format, ())
    assert [(s.start, s.end, s.label) for s in numbered.labels() if s.label != "background"] == spans
    assert next(s.source for s in numbered.labels() if s.label == "pour") == "cluster"
    numbered.undo()
    assert numbered.labels() == []


def test_an_imported_suggestion_stays_a_suggestion(numbered, tmp_path):
    (tmp_path / "guess.csv").write_text("video,start,end,label,source\ncount.mp4,3.5,3.9,stir,suggested\n")
    numbered.import_labels(tmp_path / "guess.csv")
    with Project.open(numbered.path, read_only=True) as stored:
        assert "stir" not in {segment.label for segment in stored.labels()}
        assert (stored.labels(suggested=True)[-1].label, stored.labels(suggested=True)[-1].source) == (
            "stir",
            "suggested",
        )


def test_a_damaged_file_leaves_the_project_as_it_was(numbered, tmp_path):
    before = numbered.snapshot
    (tmp_path / "bad.csv").write_text("start,end,label\n0,1,take\n1,soon,pour\n")
    with pytest.raises(FormatError, match="ine 3"):
        numbered.import_labels(tmp_path / "bad.csv")
    assert numbered.snapshot is before


def test_clips_hold_their_segments_frames_in_a_folder_per_label(numbered, tmp_path):
    numbered.rename_class("take", "../take/cup")
    first, second, table = numbered.export(tmp_path / "clips", "clips")
    assert first.parent.parent == second.parent.parent == tmp_path / "clips"
    with Video(first) as clip:
        assert [read_number(clip.frame(index)) for index in range(len(clip))] == list(range(7, 31))
    with table.open(encoding="utf-8-sig") as file:
        assert [(row["label"], row["source"]) for row in csv.DictReader(file)] == [
            ("../take/cup", "manual"),
            ("pour", "cluster"),
        ]


def test_features_come_with_their_times(analysed, tmp_path):
    features, times = map(np.load, analysed.export(tmp_path / "features", "npy")[2:])
    assert np.array_equal(features, analysed.analysis.embedding[120:])
    assert (times.shape, times[0, 0], times[-1, 1]) == ((120, 2), 0, 24)


def test_a_damaged_frame_table_is_built_again(numbered, tmp_path):
    numbered.close()
    with closing(sqlite3.connect(numbered.path / "project.sqlite")) as database, database:
        database.execute("UPDATE frame_tables SET data = x'0011'")
    with Project.open(numbered.path) as project:
        assert "take" in project.export(tmp_path / "labels.csv")[0].read_text()
