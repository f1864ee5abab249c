import shutil
import socket
import sys

import numpy as np
import pytest

from egoview import Project
from egoview.errors import InputError, ProjectError
from egoview.formats import FORMATS
from egoview.project import MEDIA_FORMATS
from tests.conftest import QUICK
from tests.video.numbered import thumbnail, write_numbered


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "lock")


def jpegs_of(project, video, start, end):
    analysis = project.analysis
    return [analysis.jpeg(analysis.moment_at(video, time)) for time in np.arange(start + 0.1, end, 0.2)]


def test_an_excluded_span_leaves_clusters_exports_and_cached_pictures(analysed, tmp_path):
    video = analysed.videos[0]
    private, public = jpegs_of(analysed, video, 4, 9), jpegs_of(analysed, video, 10, 12)
    assert all(jpeg in all_bytes(analysed.path) for jpeg in private)
    analysed.exclude(video, 4, 9)
    stored = all_bytes(analysed.path)
    assert not any(jpeg in stored for jpeg in private)
    assert jpegs_of(analysed, video, 10, 12) == public
    assert not any(s.video == video and s.start < 9 and s.end > 4 for s in analysed.clusters(5))
    times = np.load(analysed.export(tmp_path / "features", "npy")[1])
    assert not ((times[:, 0] < 9) & (times[:, 1] > 4)).any()
    assert analysed.needs_analysis
    analysed.undo()
    assert analysed.needs_analysis
    analysed.analyze()
    assert jpegs_of(analysed, video, 4, 9) == private


def test_what_excluded_time_shows_has_no_effect_on_training(tmp_path):
    embeddings = []
    for shade in (0, 255):

        def draw(number, size, shade=shade):
            picture = np.random.default_rng(number).integers(0, 255, (size[1], size[0], 3), np.uint8)
            return np.full_like(picture, shade) if 60 <= number < 90 else picture

        path = tmp_path / f"{shade}.mp4"
        write_numbered(path, 180, size=(64, 36), options={"qp": "0"}, draw=draw)
        with Project.create(tmp_path / f"{shade}.egoview") as project:
            project.add_videos(path)
            project.exclude(path.name, 2, 3)
            project.analyze(device="cpu", schedule=QUICK / 4)
            embeddings.append(np.array(project.analysis.embedding))
    assert len(embeddings[0]) == 25
    assert np.array_equal(*embeddings)


def test_a_span_excluded_during_an_analysis_is_left_out_of_it(project):
    video = project.videos[0]

    def exclude(progress):
        if progress.stage == "Encoding the footage":
            project.exclude(video, 4, 9)

    project.analyze(schedule=QUICK, progress=exclude)
    assert len(project.analysis.moments) == 5 * (48 - 5)
    assert sum(map(len, project._runner._pictures.parts())) == 5 * (48 - 5)


def test_one_action_removes_the_cached_pictures(analysed):
    jpeg = analysed.analysis.jpeg(0)
    analysed.clear_pictures()
    assert jpeg[:20] not in all_bytes(analysed.path / "cache")
    assert thumbnail(analysed.analysis, 0) is None
    assert analysed.clusters(3)
    assert not analysed.needs_analysis


def test_a_purge_clears_the_store_its_backups_the_cache_and_the_weights(analysed_path):
    with Project.open(analysed_path) as project:
        gone, kept = project.videos
        for video in project.videos:
            project.set_label(video, 1, 2, "take")
        project.annotate(project.labels()[0], note="a private remark")
        pictures = jpegs_of(project, gone, 0, 5)
    assert b"a private remark" in all_bytes(analysed_path / "backups")
    with Project.open(analysed_path) as project:
        project.set_label(kept, 3, 4, "pour")
        project.purge_video(gone)
        assert not project.undo()
        assert [segment.video for segment in project.labels()] == [kept, kept]
    stored = all_bytes(analysed_path)
    assert not any(trace in stored for trace in (gone.encode(), b"a private remark", *pictures))
    assert kept.encode() in all_bytes(analysed_path / "backups")
    assert not list((analysed_path / "models").iterdir())


def test_analysis_and_every_export_open_no_socket(project, tmp_path):
    opened, watching = [], [True]
    sys.addaudithook(lambda event, _: watching and event.startswith("socket.") and opened.append(event))
    try:
        project.analyze(schedule=QUICK)
        project.set_label(project.videos[0], 1, 2, "take")
        for format in (*FORMATS, *MEDIA_FORMATS):
            assert project.export(tmp_path / format, format)
        assert opened == []
        socket.socket().close()
        assert opened
    finally:
        watching.clear()


def test_exports_never_replace_footage_or_the_project(tmp_path, sample):
    footage = shutil.copy(sample[0], tmp_path / "tea.mp4")
    (tmp_path / "twin.csv").hardlink_to(footage)
    with Project.create(tmp_path / "work.egoview") as project:
        project.add_videos(footage)
        stranger = shutil.copy(sample[1], tmp_path / "other.mp4")
        for target in (footage, tmp_path / "twin.csv", stranger, project.path / "project.sqlite"):
            with pytest.raises(InputError, match=r"never replaced|part of the project"):
                project.export(target, "csv")
    assert footage.read_bytes() == sample[0].read_bytes()


def test_a_link_in_someone_elses_project_cannot_aim_deletions_outside(analysed_path, tmp_path):
    own = tmp_path / "own"
    own.mkdir()
    (own / "thesis.txt").write_text("mine")
    shutil.rmtree(analysed_path / "cache" / "pictures")
    (analysed_path / "cache" / "pictures").symlink_to(own)
    with pytest.raises(ProjectError, match="through a link"):
        Project.open(analysed_path)
    assert (own / "thesis.txt").exists()


@pytest.mark.parametrize("take_out", [Project.remove_video, Project.purge_video])
def test_a_video_that_was_taken_out_stays_out_when_its_folder_is_opened_again(sample, take_out):
    project, _ = Project.for_footage([sample[0].parent])
    with project:
        take_out(project, sample[0].name)
    project, added = Project.for_footage([sample[0].parent])
    with project:
        assert project.videos == [sample[1].name]
        assert "was taken out" in added.problems[0]
        assert project.add_videos(sample[0]).videos == (sample[0].name,)


def test_exclusions_hold_for_a_copy_and_for_a_video_that_comes_back(project, sample, tmp_path):
    project.exclude(sample[0].name, 3, 5)
    [copy] = project.add_videos(shutil.copy(sample[0], tmp_path / "copy.mp4")).videos
    assert project.snapshot.video(copy).excluded == ((3, 5),)
    project.remove_video(sample[0].name)
    project.add_videos(sample[0])
    assert project.snapshot.video(sample[0].name).excluded == ((3, 5),)


def test_a_video_can_be_purged_after_its_footage_was_replaced_and_it_was_removed(analysed_path, tmp_path):
    write_numbered(tmp_path / "converted.mp4")
    with Project.open(analysed_path) as project:
        gone = project.videos[0]
        project.replace_footage(gone, tmp_path / "converted.mp4")
        for video in project.videos:
            project.set_label(video, 1, 2, "take")
        project.remove_video(gone)
    with Project.open(analysed_path) as project:
        project.purge_video(gone)
    assert gone.encode() not in all_bytes(analysed_path)
    assert not [*analysed_path.glob("models/*"), *analysed_path.glob("cache/codes/*")]


def test_a_closed_project_deletes_nothing(analysed):
    analysed.close()
    with pytest.raises(ProjectError, match="is closed"):
        analysed.purge_video(analysed.videos[0])
    assert list(analysed.path.glob("models/*"))


def test_a_long_frame_that_is_partly_excluded_leaves_the_analysis_whole(tmp_path):
    write_numbered(tmp_path / "lapse.mp4", 10, rate=1)
    with Project.create(tmp_path / "lapse.egoview") as project:
        project.add_videos(tmp_path / "lapse.mp4")
        project.exclude("lapse.mp4", 2.4, 4.6)
        project.analyze(schedule=QUICK / 4)
        assert project.analysis.moments.start.tolist() == [0, 1, 5, 6, 7, 8, 9]
        assert not project.needs_analysis
