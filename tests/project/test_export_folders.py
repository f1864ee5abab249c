"""Exporting to a place that holds an earlier export."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

from egoview import Project
from egoview.errors import Cancelled, EgoviewError, FormatError
from tests.video.numbered import write_numbered

TARGETS = [(format, "") for format in ("clips", "eaf", "vtt", "srt", "mstcn", "label-studio", "csv")]
TARGETS += [("eaf", "k.eaf"), ("srt", "k.srt"), ("mstcn", "k.txt"), ("mstcn", "groundTruth/k.txt")]


def study_of(folder, *people):
    folder.mkdir()
    project = Project.create(folder / f"{folder.name}.egoview")
    for person in people:
        write_numbered(folder / f"{person}.mp4", 30, 10, first_number=sum(person.encode()))
        project.add_videos(folder / f"{person}.mp4")
        project.set_label(f"{person}.mp4", 0, 1, f"wave {len(person)}")
    return project


@pytest.fixture
def study(tmp_path):
    with study_of(tmp_path / "study", "anna", "benedict") as project:
        yield project


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def shown(folder):
    return {path for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.mark.parametrize(("format", "name"), TARGETS)
def test_a_purged_video_leaves_the_folder_and_other_files_stay(study, out, format, name):
    (out / "notes.txt").write_text("mine")
    study.export(out / name, format)
    study.purge_video("benedict.mp4")
    written = study.export(out / name, format)
    assert shown(out) == {*written, out / "notes.txt"}
    assert not any("benedict" in path.name or b"benedict" in (data or b"") for path, data in contents(out).items())
    assert all(any(path.iterdir()) for path in out.rglob("*") if path.is_dir())


def test_features_of_a_removed_video_leave_the_folder(analysed, out):
    analysed.export(out, "npy")
    analysed.remove_video(analysed.videos[1])
    written = analysed.export(out, "npy")
    assert (shown(out), len(written), len(written.removed)) == (set(written), 2, 2)


def test_the_file_of_one_video_goes_when_there_are_several(study, out):
    study.remove_video("benedict.mp4")
    study.export(out / "k.eaf")
    study.undo()
    study.export(out / "k.eaf")
    assert shown(out) == {out / "k.anna.eaf", out / "k.benedict.eaf"}


def test_exports_of_other_projects_formats_and_names_stay(study, out, tmp_path):
    with study_of(tmp_path / "other", "carl") as other:
        kept = {*other.export(out, "eaf"), *study.export(out, "vtt"), *study.export(out / "k.eaf")}
    study.export(out, "eaf")
    study.remove_video("benedict.mp4")
    study.export(out, "eaf")
    assert shown(out) == {*kept, out / "anna.eaf"}


def test_a_file_that_two_projects_exported_stays_until_both_drop_it(study, out, tmp_path):
    with study_of(tmp_path / "other", "anna", "benedict") as other:
        for project in (study, other):
            project.export(out, "srt")
        for project, remains in ((study, True), (other, False)):
            project.remove_video("benedict.mp4")
            project.export(out, "srt")
            assert (out / "benedict.srt").exists() == remains


def test_a_project_knows_its_export_after_it_gains_an_identity_and_moves(study, out, tmp_path):
    study.remember("id", None)
    study.export(out, "srt")
    study.remember("id", "new")
    study.export(out, "srt")
    study.remove_video("benedict.mp4")
    study.close()
    with Project.open(study.path.rename(study.path.with_name("moved.egoview"))) as moved:
        moved.export(out, "srt")
    assert shown(out) == {out / "anna.srt"}


@pytest.mark.parametrize("name", ["anna.eaf", "benedict.eaf"], ids=["replaced", "deleted"])
def test_an_edited_file_is_lost_only_on_the_users_word(study, out, name):
    study.export(out, "eaf")
    (out / name).write_bytes((out / name).read_bytes().replace(b"wave", b"wove"))
    study.remove_video("benedict.mp4")
    before = contents(out)
    with pytest.raises(FormatError, match=rf"{name}.*--overwrite"):
        study.export(out, "eaf")
    assert contents(out) == before
    assert set(study.export(out, "eaf", overwrite=True)) == shown(out)
    assert b"wove" not in (out / "anna.eaf").read_bytes()


@pytest.mark.parametrize(
    ("format", "name", "theirs"), [("eaf", "", "anna.eaf"), ("label-studio", "k.json", "k.config.xml")]
)
def test_a_file_that_was_never_exported_is_not_replaced_unasked(study, out, format, name, theirs):
    (out / theirs).write_text("mine")
    with pytest.raises(FormatError, match=theirs):
        study.export(out / name, format)
    assert contents(out) == {out / theirs: b"mine"}


@pytest.mark.parametrize("name", ["k.csv", "k.eaf"])
def test_the_very_file_that_the_user_names_is_replaced(study, out, name):
    study.remove_video("benedict.mp4")
    study.export(out / name)[0].write_text("edited")
    assert b"wave" in study.export(out / name)[0].read_bytes()


def test_a_manifest_cannot_aim_deletions_outside_or_at_footage_or_the_project(study, tmp_path):
    folder = study.path.parent
    study.export(folder, "clips")
    (tmp_path / "thesis.txt").write_text("mine")
    (folder / "link").symlink_to(tmp_path)
    shutil.copy(folder / "anna.mp4", folder / "stranger.mp4")
    (folder / "a 00000.000-00001.000 manual.mp4").hardlink_to(folder / "anna.mp4")
    (study.path / "models").mkdir(exist_ok=True)
    (study.path / "models/about.json").write_text("{}")
    aims = ["../thesis.txt", str(tmp_path / "thesis.txt"), "link/thesis.txt", "anna.mp4", "stranger.mp4"]
    aims += ["a 00000.000-00001.000 manual.mp4", "study.egoview/models/about.json"]
    [manifest] = folder.glob(".egoview*")
    listed = json.loads(manifest.read_text())
    listed["files"] |= {aim: hashlib.sha256((folder / aim).read_bytes()).hexdigest() for aim in aims}
    manifest.write_text(json.dumps(listed))
    study.export(folder, "clips", overwrite=True)
    assert [aim for aim in aims if not (folder / aim).exists()] == []


def test_a_cancelled_export_changes_nothing(study, out):
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    study.export(out, "clips")
    study.set_label("anna.mp4", 0, 2, "new")
    before = contents(out)
    with pytest.raises(Cancelled):
        study.export(out, "clips", tick=cancel)
    assert contents(out) == before


def test_a_file_that_another_program_holds_open_stops_the_export_whole(study, tmp_path):
    out = tmp_path / "locked as in any.egoview"
    written = study.export(out, "clips")
    study.set_label("anna.mp4", 0, 2, "new")
    before = contents(out)
    if os.name != "nt" and not Path("/proc/self/fd").exists():
        pytest.skip("open files are not locked here")
    with written[1].open("rb"), pytest.raises(EgoviewError, match="being used"):
        study.export(out, "clips")
    assert contents(out) == before


def as_before_manifests(folder):
    for manifest in folder.glob(".egoview*"):
        manifest.unlink()
    if (table := folder / "clips.csv").exists():
        lines = [",".join(line.split(",")[:7]) for line in table.read_text(encoding="utf-8-sig").splitlines()]
        table.write_bytes("\r\n".join([*lines, ""]).encode())


def test_clips_without_a_manifest_are_known_by_their_table(study, out):
    study.export(out, "clips")
    as_before_manifests(out)
    study.purge_video("benedict.mp4")
    assert set(study.export(out, "clips")) == shown(out)


def test_another_projects_clips_without_a_manifest_are_not_deleted_unasked(study, out, tmp_path):
    with study_of(tmp_path / "other", "carla") as other:
        other.export(out, "clips")
    as_before_manifests(out)
    before = contents(out)
    with pytest.raises(FormatError, match="carla"):
        study.export(out, "clips")
    assert contents(out) == before


def test_other_files_without_a_manifest_stay_and_are_pointed_out(study, out):
    study.export(out, "srt")
    as_before_manifests(out)
    study.purge_video("benedict.mp4")
    [problem] = study.export(out, "srt").problems
    assert "benedict.srt" in problem
    assert (out / "benedict.srt").exists()


@pytest.mark.parametrize("name", ["clips.csv", "Clips.CSV"])
def test_a_label_or_track_may_be_named_like_the_table_of_clips(study, out, name):
    study.rename_class("wave 4", name)
    for _ in ("label", "track"):
        written = study.export(out, "clips")
        assert set(written) == shown(out)
        assert [path.name.lower() for path in out.iterdir()].count("clips.csv") == 1
        if name not in study.tracks:
            study.add_track(name)
            study.set_label("anna.mp4", 0, 1, "sit", track=name)
