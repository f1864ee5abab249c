"""Exports for other people's training and scoring code, read the way that code reads them."""

import json

import numpy as np
import pytest

from egoview.cli import main
from egoview.errors import InputError
from tests.video.numbered import write_numbered


def lines(path):
    """MS-TCN drops whatever follows the last line end."""
    return path.read_text().split("\n")[:-1]


def test_mstcn_gets_features_by_frame_and_splits(analysed, tmp_path):
    first, second = analysed.videos
    for video in (first, second):
        analysed.set_label(video, 1, 2, "take")
    analysed.exclude(second, 10.05, 12)
    assert analysed.export(tmp_path / "set", "mstcn", features=True).problems == []
    [train], [test] = (lines(tmp_path / f"set/splits/{part}.split1.bundle") for part in ("train", "test"))
    assert lines(tmp_path / "set/splits/test.split2.bundle") == [train] != [test]

    features = np.load(tmp_path / "set/features" / f"{train.split('.')[0]}.npy")
    analysis, table = analysed.analysis, analysed.frame_table(second)
    assert features.shape == (analysis.embedding.shape[1], len(lines(tmp_path / "set/groundTruth" / train)))
    for time in (0, 5.3, 23.9):
        assert np.array_equal(features[:, table.index_at(time)], analysis.embedding[analysis.moment_at(second, time)])
    assert not features[:, table.frames_touching(10.05, 12)].any()

    assert len(analysed.export(tmp_path / "set", "mstcn").removed) == 6
    assert not (tmp_path / "set/features").exists()


def test_videos_without_labels_or_features_stay_out_of_the_splits(analysed, tmp_path, capsys):
    write_numbered(tmp_path / "late.mp4", 10)
    analysed.add_videos(tmp_path / "late.mp4")
    for video in (analysed.videos[0], "late.mp4"):
        analysed.set_label(video, 0, 0.2, "take")
    with pytest.raises(SystemExit):
        main(["export", str(analysed.path), "--out", str(tmp_path / "set"), "--format", "mstcn", "--features"])
    splits = {path.stem: lines(path) for path in (tmp_path / "set/splits").iterdir()}
    first, second = ([f"{video.rpartition('.')[0]}.txt"] for video in analysed.videos if video != "late.mp4")
    assert splits == {"train.split1": first, "test.split1": first, "unlabelled": second}
    told = " ".join(capsys.readouterr().err.split())
    assert "late.mp4 is not analysed" in told and "the same video" in told


@pytest.mark.parametrize(("name", "format"), [("k.csv", "csv"), ("k.txt", "mstcn")])
def test_features_need_an_mstcn_folder(analysed, tmp_path, name, format):
    with pytest.raises(InputError, match=r"mstcn|folder"):
        analysed.export(tmp_path / name, format, features=True)
    assert not (tmp_path / name).exists()


def test_activitynets_evaluator_finds_predictions_with_scores(analysed, tmp_path):
    video = analysed.videos[0]
    analysed.set_label(video, 1, 2, "take")
    analysed.set_label(video, 5, 7, "pour")
    document = json.loads(analysed.export(tmp_path / "k.json", "activitynet", suggested=True)[0].read_text())
    assert document.keys() >= {"results", "version", "external_data"}
    assert document["results"].keys() == document["database"].keys()
    results, actions = [r for own in document["results"].values() for r in own], analysed.labels(suggested=True)
    assert [(r["label"], r["score"]) for r in results] == [(s.label, 1 if s.checked else s.confidence) for s in actions]
    assert np.allclose([r["segment"] for r in results], [(s.start, s.end) for s in actions], atol=0.001)
    assert min(r["score"] for r in results) < 1
