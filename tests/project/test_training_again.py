import json
import shutil
import threading
import zipfile

import numpy as np
import pytest

from egoview import Cancelled, Project
from egoview.errors import ProjectError
from egoview.project.analysis.cache import CacheFolder
from tests.conftest import QUICK
from tests.video.faults import write_damaged
from tests.video.numbered import write_numbered

FRAMES, SEQUENCES = "Training on frames", "Training on sequences"


def trained(report):
    return report.seconds.keys() & {FRAMES, SEQUENCES}


def member(path, name="model.safetensors"):
    with zipfile.ZipFile(path) as archive:
        return archive.read(name)


def stored_weights(project):
    return [path.read_bytes() for path in project.path.glob("models/*/model.safetensors")]


def add_clip(project, path, seconds):
    write_numbered(path, seconds * 5, 5)
    return project.add_videos(path).videos[0]


def as_in_first_release(project):
    """Its record of a training names the videos, and no times."""
    shelf = CacheFolder(project.path, "models")
    [(key, old)] = shelf.entries().items()
    record = json.loads((old / "training.json").read_bytes())
    kept = {name: record[name] for name in ("options", "version", "frames", "whole", "sources")}
    with shelf.writing(key) as new:
        shutil.copytree(old, new)
        (new / "training.json").write_text(json.dumps({**kept, "parts": []}))


@pytest.mark.parametrize("removed", [True, False])
def test_the_first_footage_does_not_fix_the_weights(tmp_path, sample, removed):
    write_numbered(tmp_path / "black.mp4", 60, draw=lambda _, size: np.zeros((size[1], size[0], 3), np.uint8))
    with Project.create(tmp_path / "work.egoview") as project:
        project.add_videos(tmp_path / "black.mp4")
        assert not any("again" in note for note in project.analyze(schedule=QUICK / 4).notes)
        if removed:
            project.remove_video("black.mp4")
        project.add_videos(sample)
        assert ("removed" if removed else "doubled") in " ".join(project.analyze().notes)
        assert len({segment.label for segment in project.clusters(5)}) == 5
        assert not project.needs_analysis
        assert not any("again" in note for note in project.analyze().notes)


def test_footage_added_during_the_first_training_counts_as_growth(tmp_path, sample):
    with Project.create(tmp_path / "work.egoview") as project:
        add_clip(project, tmp_path / "short.mp4", 2)

        def add(progress):
            if progress.stage == "Encoding the footage" and len(project.videos) == 1:
                project.add_videos(sample)

        assert FRAMES in trained(project.analyze(schedule=QUICK / 4, progress=add))


@pytest.mark.parametrize("change", ["exclude", "remove", "purge", "replace"])
def test_weights_that_saw_withdrawn_time_are_replaced(analysed, tmp_path, change):
    video, [old] = analysed.videos[0], stored_weights(analysed)
    write_numbered(tmp_path / "other.mp4")
    {
        "exclude": lambda: analysed.exclude(video, 4, 9),
        "remove": lambda: analysed.remove_video(video),
        "purge": lambda: analysed.purge_video(video),
        "replace": lambda: analysed.replace_footage(video, tmp_path / "other.mp4"),
    }[change]()
    assert analysed.needs_analysis
    report = analysed.analyze()
    assert trained(report) == {FRAMES, SEQUENCES}
    assert any("trained again" in note and change in note for note in report.notes)
    [new] = stored_weights(analysed)
    assert new != old
    assert not analysed.needs_analysis


def test_only_the_stage_that_saw_the_time_is_trained_again(project, monkeypatch):
    monkeypatch.setattr("egoview.learn.model.Model.sample_seconds", 10)
    project.analyze(schedule=QUICK / 4)
    [record] = project.path.glob("models/*/training.json")
    sampled = json.loads(record.read_bytes())["frames_seen"]
    [other] = [video.name for video in project.snapshot.videos if video.content not in sampled]
    project.exclude(other, 4, 9)
    assert project.needs_analysis
    assert trained(project.analyze()) == {SEQUENCES}
    assert not project.needs_analysis


def test_time_that_was_never_trained_on_can_leave_without_training(analysed, tmp_path):
    later = add_clip(analysed, tmp_path / "later.mp4", 40)
    assert not trained(analysed.analyze())
    analysed.exclude(later, 1, 2)
    analysed.exclude(analysed.videos[0], 1, 2)
    analysed.undo()
    assert not trained(analysed.analyze())


def test_footage_that_is_mostly_damaged_is_no_growth(analysed, tmp_path):
    analysed.add_videos(write_damaged(tmp_path / "bad.mp4", (2, 56), seconds=60))
    assert not trained(analysed.analyze())
    assert not analysed.needs_analysis


@pytest.mark.parametrize("change", ["exclude", "grow"])
def test_training_waits_for_a_drive_that_is_unplugged(analysed, tmp_path, change):
    card = tmp_path / "card"
    card.mkdir()
    away = add_clip(analysed, card / "away.mp4", 6)
    analysed.analyze()
    card.rename(tmp_path / "pocket")
    if change == "exclude":
        analysed.exclude(analysed.videos[0], 4, 9)
        analysed.exclude(away, 1, 2)
    else:
        add_clip(analysed, tmp_path / "long.mp4", 60)
    report = analysed.analyze()
    assert not trained(report)
    assert any(away in note for note in report.notes)
    assert away in {segment.video for segment in analysed.clusters(3)}
    assert not analysed.needs_analysis
    if change == "exclude":
        with pytest.raises(ProjectError, match=r"away\.mp4"):
            analysed.save_model(tmp_path / "saved.egomodel")
    (tmp_path / "pocket").rename(card)
    assert analysed.needs_analysis
    assert FRAMES in trained(analysed.analyze())


def test_footage_that_cannot_be_read_is_not_asked_for_again_and_again(analysed, tmp_path):
    add_clip(analysed, tmp_path / "long.mp4", 60)
    (tmp_path / "long.mp4").unlink()
    assert not trained(analysed.analyze())
    assert (analysed.needs_analysis, analysed.unanalysed) == (False, ["long.mp4"])


@pytest.mark.parametrize("change", ["none", "exclude", "remove", "grow"])
def test_weights_of_the_first_release(analysed, tmp_path, change):
    as_in_first_release(analysed)
    assert not analysed.needs_analysis
    add_clip(analysed, tmp_path / "new.mp4", 60 if change == "grow" else 4)
    if change == "exclude":
        analysed.exclude(analysed.videos[0], 4, 9)
    if change == "remove":
        analysed.remove_video(analysed.videos[0])
    assert bool(trained(analysed.analyze())) == (change != "none")


@pytest.mark.parametrize("old", [False, True])
def test_an_applied_model_stays_but_is_not_saved_with_withdrawn_time(analysed, tmp_path, old):
    analysed.save_model(tmp_path / "saved.egomodel")
    analysed.apply_model(tmp_path / "saved.egomodel")
    if old:
        as_in_first_release(analysed)
    analysed.save_model(tmp_path / "saved.egomodel")
    analysed.exclude(analysed.videos[0], 4, 9)
    add_clip(analysed, tmp_path / "long.mp4", 60)
    assert not trained(analysed.analyze())
    assert not analysed.needs_analysis
    with pytest.raises(ProjectError, match="applied model"):
        analysed.save_model(tmp_path / "again.egomodel")
    analysed.purge_video(analysed.videos[0])
    analysed.apply_model(tmp_path / "saved.egomodel")
    analysed.analyze()
    with pytest.raises(ProjectError, match="applied model"):
        analysed.save_model(tmp_path / "again.egomodel")
    assert not (tmp_path / "again.egomodel").exists()
    assert any("applied model" in note for note in analysed.analyze(retrain=True).notes)
    analysed.save_model(tmp_path / "again.egomodel")


def test_a_model_saved_after_an_exclusion_is_that_of_a_project_which_never_saw_the_time(analysed, project, tmp_path):
    for own in (analysed, project):
        own.set_label(own.videos[0], 2, 12, "take")
        own.exclude(own.videos[0], 4, 9)
    project.analyze(device="cpu", schedule=QUICK)
    project.save_model(tmp_path / "clean.egomodel")
    with Project.open(analysed.path, read_only=True) as reader, pytest.raises(ProjectError, match="excluded"):
        reader.save_model(tmp_path / "saved.egomodel")
    analysed.save_model(tmp_path / "saved.egomodel", device="cpu")
    assert member(tmp_path / "saved.egomodel") == member(tmp_path / "clean.egomodel")
    assert not any(video[:-4].encode() in (tmp_path / "saved.egomodel").read_bytes() for video in analysed.videos)


def test_saved_examples_owe_nothing_to_excluded_time(analysed, tmp_path):
    later = add_clip(analysed, tmp_path / "later.mp4", 12)
    analysed.set_label(later, 2, 10, "take")
    analysed.analyze()
    analysed.save_model(tmp_path / "before.egomodel")
    analysed.exclude(later, 4, 6)
    analysed.save_model(tmp_path / "at once.egomodel")
    analysed.analyze()
    analysed.save_model(tmp_path / "after.egomodel")
    examples = [member(tmp_path / f"{name}.egomodel", "classifier.safetensors") for name in ("at once", "after")]
    assert examples[0] == examples[1]
    analysed.apply_model(tmp_path / "before.egomodel")
    with pytest.raises(ProjectError, match="applied model"):
        analysed.save_model(tmp_path / "carried.egomodel")


@pytest.mark.parametrize("error", [Cancelled, KeyError])
@pytest.mark.parametrize("stage", ["Learning what recurs", "Describing each moment", "Drawing the map"])
def test_an_analysis_that_stops_holds_no_file(analysed, stage, error):
    def stop(progress):
        if progress.stage == stage:
            raise error

    analysed.exclude(analysed.videos[0], 4, 9)
    with pytest.raises(error) as kept:
        analysed.analyze(schedule=QUICK / 10, progress=stop)
    assert analysed.needs_analysis
    analysed.purge_video(analysed.videos[0])
    assert kept.traceback
    assert not [*analysed.path.glob("models/*"), *analysed.path.glob("cache/codes/*")]


def test_the_reason_for_training_outlasts_a_cancel(analysed):
    stages = []
    analysed.exclude(analysed.videos[0], 4, 9)
    with pytest.raises(Cancelled):
        analysed.analyze(progress=lambda progress: stages.append(progress.stage), cancel=lambda: SEQUENCES in stages)
    assert analysed.needs_analysis
    assert any("excluded" in note for note in analysed.analyze().notes)


def test_a_file_that_another_thread_is_reading_is_deleted_when_it_is_done(analysed):
    with next(analysed.path.glob("cache/pictures/*")).open("rb") as file:
        threading.Timer(0.2, file.close).start()
        analysed.clear_pictures()
    assert not list(analysed.path.glob("cache/pictures/*"))
