"""Which project some footage leads to, and what a video is called."""

import itertools
import os
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

from egoview import Cancelled, Project
from egoview.cli import main
from egoview.errors import InputError, ProjectError, VideoError
from egoview.project import ChoiceNeeded
from tests.conftest import QUICK
from tests.project.study import film, make_study
from tests.project.test_privacy import all_bytes
from tests.video.numbered import thumbnail


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study")


@pytest.fixture
def empty(tmp_path):
    with Project.create(tmp_path / "empty.egoview") as project:
        yield project


def opened(*paths, **choice):
    return Project.for_footage(paths, **choice)[0]


def worked_on(study):
    with opened(study / "P01") as first:
        first.set_label("a.mp4", 0, 0.5, "take")
    with opened(study / "P02") as second:
        second.set_label("c.mp4", 0, 0.2, "pour")
        second.exclude("c.mp4", 0.4, 0.8)
        second.purge_video("d.mp4")
    return first.path, second.path


def test_a_folder_that_spans_two_projects_merges_neither(study):
    first, second = worked_on(study)
    with pytest.raises(ChoiceNeeded) as need:
        opened(study)
    assert set(need.value.choices) == {first, second}
    assert str(first) in str(need.value)
    assert str(second) in str(need.value)
    for folder, path, videos in (("P01", first, ["a.mp4", "b.mp4"]), ("P02", second, ["c.mp4"])):
        with opened(study / folder) as again:
            assert (again.path, again.videos, len(again.labels())) == (path, videos, 1)


@pytest.mark.parametrize("choice", ["new", "into"])
def test_whatever_is_chosen_keeps_exclusions_and_purges_and_is_not_asked_again(study, choice):
    first, second = worked_on(study)
    with opened(study, **({"new": True} if choice == "new" else {"into": first})) as whole:
        assert (whole.path == first) == (choice == "into")
        assert whole.videos == ["a.mp4", "b.mp4", "c.mp4"]
        assert whole.snapshot.video("c.mp4").excluded == ((0.4, 0.8),)
        assert "taken out" in whole.add_videos(study / "P02").problems[0]
    for folder, path in ((study, whole.path), (study / "P02", second), (study / "P01", first)):
        with opened(folder) as again:
            assert again.path == path


def test_one_shared_clip_does_not_merge_two_studies(study):
    shutil.copy(study / "P01" / "a.mp4", study / "P02" / "calibration.mp4")
    with opened(study / "P01") as first:
        pass
    with pytest.raises(ChoiceNeeded, match="has 1 of its 3 videos"):
        opened(study / "P02")
    with opened(study / "P02", new=True) as second, opened(study / "P01") as again:
        assert (again.path, len(again.videos), len(second.videos)) == (first.path, 2, 3)


def test_a_purged_video_leads_to_its_project_and_stays_out(study):
    film(study / "P03" / "e.mp4")
    with opened(study) as project:
        project.set_label("a.mp4", 0, 0.5, "take")
        project.purge_video("e.mp4")
    for path in (study / "P03", study / "P03" / "e.mp4", study):
        again, added = Project.for_footage(path)
        with again:
            assert (again.path, len(again.videos), len(again.labels())) == (project.path, 4, 1)
            assert "taken out" in added.problems[0]


def test_a_purged_video_comes_back_only_when_its_file_is_added_alone(study, empty):
    empty.add_videos(study)
    empty.purge_video("a.mp4")
    assert "taken out" in empty.add_videos(study.glob("*/*.mp4")).problems[0]
    with pytest.raises(InputError, match="taken out"):
        empty.replace_footage("b.mp4", study / "P01" / "a.mp4")
    assert empty.add_videos(study / "P01" / "a.mp4").new == ("a.mp4",)


def test_the_folder_that_a_project_was_made_from_may_grow(study):
    (study / "P01" / "broken.mp4").write_bytes(b"not a video")
    opened(study).close()
    film(study / "P03" / "e.mp4")
    project, added = Project.for_footage(study)
    project.close()
    assert added.new == ("e.mp4",)
    with opened(study.rename(study.with_name("remounted"))) as again:
        assert (again.path, again.footage_status("e.mp4")) == (project.path, "ready")


def test_footage_leads_to_a_project_in_a_place_of_the_users_choice(study, empty, tmp_path):
    empty.add_videos(study)
    empty.move(tmp_path / "drive" / "mine.egoview")
    empty.close()
    with opened(study / "P02") as again:
        assert again.path == tmp_path / "drive" / "mine.egoview"


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (
            [f"P0{n}/DCIM/100GOPRO/GH010001.MP4" for n in (1, 2, 4)] + ["P01/DCIM/100GOPRO/GH010002.MP4"],
            ["P01/GH010001.MP4", "P02/GH010001.MP4", "P04/GH010001.MP4", "P01/GH010002.MP4"],
        ),
        (["P01/video/a.mp4", "P02/video/a.mp4", "P02/video/b.mp4"], ["P01/a.mp4", "P02/a.mp4", "b.mp4"]),
        (["P01/mon/a.mp4", "P02/tue/a.mp4"], ["P01/mon/a.mp4", "P02/tue/a.mp4"]),
        (["DCIM/100GOPRO/a.mp4", "DCIM/101GOPRO/a.mp4"], ["100GOPRO/a.mp4", "101GOPRO/a.mp4"]),
        (["tea.mp4", "День 1/tea.mp4"], ["tea.mp4", "День 1/tea.mp4"]),
    ],
)
def test_names_tell_videos_apart_in_any_order_of_adding(tmp_path, files, names):
    paths = [film(tmp_path / "study" / file) for file in files]
    for number, order in enumerate(itertools.permutations(paths)):
        with Project.create(tmp_path / f"{number}.egoview") as project:
            for path in order:
                project.set_label(*project.add_videos(path).new, 0, 0.5, str(path))
            assert {s.label: s.video for s in project.labels()} == dict(zip(map(str, paths), names, strict=True))


def test_cards_mounted_in_turn_at_one_place_get_distinct_names(tmp_path, empty):
    for _ in range(3):
        empty.add_videos(film(tmp_path / "card" / "GH010001.MP4"))
    assert empty.videos == [f"GH010001 ({video.content[:6]}).MP4" for video in empty.snapshot.videos]


def test_a_video_that_gets_another_name_keeps_its_clusters_and_the_user_is_told(analysed, tmp_path):
    old, clusters = analysed.videos[0], analysed.clusters(3)
    [told] = analysed.add_videos(film(tmp_path / "P02" / old)).problems
    new = analysed.videos[0]
    assert f"{old} is now called {new}" in told
    assert analysed.clusters(3) == [replace(s, video=new) if s.video == old else s for s in clusters]
    with pytest.raises(InputError, match=f"Do you mean '{new}' or"):
        analysed.set_label(old, 0, 1, "take")
    analysed.rename_video(new, "mine")
    analysed.add_videos(film(tmp_path / "P03" / old))
    analysed.answer(analysed.next_question(), "take")
    assert {s.video for s in analysed.labels(suggested=True)} == {"mine", analysed.videos[1]}


def test_a_copy_or_a_link_is_the_same_video(study, empty):
    (study / "P01" / "0 link.mp4").symlink_to("b.mp4")
    shutil.copytree(study / "P02", study / "P02 copy")
    added = empty.add_videos(study)
    assert empty.videos == ["a.mp4", "b.mp4", "c.mp4", "d.mp4"]
    assert ["is the same footage as" in problem for problem in added.problems] == [True] * 3
    assert empty.add_videos(study / "P02 copy").new == ()


def test_a_chapter_enters_once_and_a_purged_recording_stays_out_in_part_too(tmp_path, empty):
    first = film(tmp_path / "card" / "GH010001.MP4")
    empty.add_videos(first.parent)
    second = film(first.with_name("GH020001.MP4"))
    empty.add_videos(first.parent)
    assert [video.files for video in empty.snapshot.videos] == [(first,), (second,)]
    with Project.create(tmp_path / "whole.egoview") as whole:
        whole.purge_video(*whole.add_videos(first.parent).new)
        first.unlink()
        with pytest.raises(VideoError, match="taken out"):
            whole.add_videos(first.parent)


def test_replaced_footage_does_not_come_back_as_a_second_video(study, empty, tmp_path):
    empty.add_videos(study)
    empty.replace_footage("a.mp4", film(tmp_path / "converted.mp4"))
    empty.close()
    with opened(study) as again:
        assert (again.path, len(again.videos)) == (empty.path, 4)


def test_twins_in_an_older_project_are_excluded_and_purged_together(study, empty):
    empty.add_videos(study / "P01")
    with empty.step("As 0.1.0 added a copy") as edit:
        twin = replace(edit.state.video("a.mp4"), id="twin", name="copy/a.mp4")
        edit.state = replace(edit.state, videos=(*edit.state.videos, twin))
    empty.exclude("a.mp4", 0.2, 0.4)
    assert empty.snapshot.video("copy/a.mp4").excluded == ((0.2, 0.4),)
    assert "copy/a.mp4 was the same footage" in empty.purge_video("a.mp4")[0]
    assert empty.videos == ["b.mp4"]


def test_a_new_video_is_never_purged_in_place_of_a_removed_one_of_its_name(study, empty):
    empty.add_videos(study / "P01")
    empty.remove_video("a.mp4")
    assert empty.add_videos(film(study / "P02" / "a.mp4")).new == ("P02/a.mp4",)
    assert empty.removed_videos == ["a.mp4"]
    empty.purge_video("a.mp4")
    assert (empty.videos, empty.removed_videos) == (["b.mp4", "P02/a.mp4"], [])


def test_a_purge_names_other_projects_that_hold_the_video(study, empty):
    with opened(study) as other:
        empty.add_videos(study / "P01")
    [note] = empty.purge_video("a.mp4")
    assert str(other.path) in note


def test_a_project_is_named_after_what_was_opened(study, tmp_path):
    card = film(tmp_path / "P07" / "DCIM" / "100GOPRO" / "GH010001.MP4").parent
    for paths, name in (
        ([study], "study"),
        ([study / "P01", study / "P02"], "study"),
        ([study / "P01" / "a.mp4"], "a"),
        ([card], "P07"),
    ):
        with opened(*paths, new=True) as project:
            assert project.name == name


def test_a_purged_participants_name_leaves_the_projects_name_and_its_exports(study, tmp_path):
    with opened(film(study / "Withdrawn" / "e.mp4").parent) as project:
        project.add_videos([study / "P01", study / "P02"])
        project.set_label("a.mp4", 0, 0.5, "take")
        assert "now called study" in project.purge_video("e.mp4")[0]
        for format in ("json", "boris", "via"):
            project.export(tmp_path / "out" / format / "labels.json", format)
    assert b"Withdrawn" not in all_bytes(tmp_path / "out") + all_bytes(project.path) + bytes(project.path)


@pytest.mark.parametrize("beside_footage", [False, True])
def test_a_project_moves_while_open_and_leaves_footage_where_it_is(analysed_path, tmp_path, beside_footage):
    if beside_footage:
        film(analysed_path / "own.mp4")
    with Project.open(analysed_path) as project:
        project.set_label(project.videos[0], 1, 2, "take")
        project.rename("Kitchen 1")
        assert (project.name, project.path) == ("Kitchen 1", tmp_path / "Kitchen 1.egoview")
        assert thumbnail(project.analysis, 0) is not None
        assert not project.needs_analysis
        assert project.undo()
        assert project.redo()
        with pytest.raises(ProjectError, match="already open"):
            Project.open(project.path)
    assert [path.name for path in analysed_path.glob("*")] == ["own.mp4"] * beside_footage
    with Project.open(project.path) as again:
        assert len(again.labels()) == 1


def test_a_move_replaces_nothing(study, empty):
    for place, why in ((study, "exists already"), (empty.path / "inner", "inside the project")):
        with pytest.raises(InputError, match=why):
            empty.move(place)
    with pytest.raises(InputError, match="cannot be a folder's name"):
        empty.rename("a/b")
    with pytest.raises(ProjectError, match="Could not"):
        empty.move(study / "P01" / "a.mp4" / "below")
    assert len(empty.add_videos(study).videos) == 4


def test_a_moved_project_finds_footage_that_later_moves_with_it(study, tmp_path):
    with opened(study) as project:
        project.move(study / "work.egoview")
    with Project.open(study.rename(tmp_path / "drive") / "work.egoview") as again:
        assert again.footage_status("a.mp4") == "ready"


@pytest.mark.parametrize("pictures", [False, True])
def test_a_copy_for_a_colleague_has_the_work_and_pictures_only_on_request(analysed, tmp_path, pictures):
    analysed.set_label(analysed.videos[0], 1, 2, "take")
    assert analysed.save_copy(tmp_path / "copy.egoview", pictures=pictures) == []
    assert (analysed.analysis.jpeg(0) in all_bytes(tmp_path / "copy.egoview")) == pictures
    with Project.open(tmp_path / "copy.egoview") as copy:
        assert (copy.labels(), copy.clusters(4)) == (analysed.labels(), analysed.clusters(4))
        assert copy.setting("id") != analysed.setting("id")


def test_a_copy_for_a_colleague_has_nothing_of_removed_videos_or_excluded_time(analysed, tmp_path):
    kept, gone = analysed.videos
    for video in analysed.videos:
        analysed.set_label(video, 1, 2, "take")
    analysed.annotate(analysed.labels()[0], note="a private remark")
    analysed.exclude(kept, 0, 1.6)
    analysed.remove_video(gone)
    [note] = analysed.save_copy(tmp_path / "copy.egoview")
    assert "without it" in note
    assert [path.name for path in (tmp_path / "copy.egoview").iterdir()] == ["project.sqlite"]
    assert not any(trace in all_bytes(tmp_path / "copy.egoview") for trace in (gone.encode(), b"a private remark"))


def test_a_project_that_cannot_be_written_opens_for_viewing(analysed_path, tmp_path, write_protected):
    write_protected(analysed_path)
    with Project.open(analysed_path) as project:
        assert project.read_only
        assert project.export(tmp_path / "clusters.csv", clusters=3)
        with pytest.raises(ProjectError, match="reading only"):
            project.set_label(project.videos[0], 1, 2, "take")
        project.save_copy(tmp_path / "mine.egoview", whole=True)
    with Project.open(tmp_path / "mine.egoview") as mine:
        mine.set_label(mine.videos[0], 1, 2, "take")
        mine.clear_pictures()
        assert mine.setting("id") != project.setting("id")


def test_a_project_opens_on_a_network_share(tmp_path, monkeypatch):
    """There, a path's URI has a host, which SQLite refuses."""
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path}")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect((tmp_path / "plain").as_uri(), uri=True)
    with Project.create(tmp_path / "on a share #1?.egoview") as project:
        project.add_class("take")


def test_the_store_syncs_the_commit_itself(empty):
    settings = [
        empty._folder.store._database.execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "fullfsync")
    ]
    assert settings == [(3,), (1,)]


def test_links_that_loop_are_named_and_those_that_lead_elsewhere_are_followed(study, empty, tmp_path):
    for loop in (tmp_path / "loop.mp4", study / "inner.mp4"):
        loop.symlink_to(loop)
    (study / "P09").symlink_to(film(tmp_path / "elsewhere" / "e.mp4").parent)
    added = empty.add_videos([tmp_path / "loop.mp4", study])
    assert len(added.videos) == 5
    assert all(any(name in problem for problem in added.problems) for name in ("loop.mp4", "inner.mp4"))


@pytest.mark.parametrize(
    "command", ["analyze study --project loop", "export loop --out a.csv", "export empty.egoview --out loop/a.csv"]
)
def test_a_looping_link_gets_a_sentence_on_the_command_line(study, empty, tmp_path, monkeypatch, command):
    empty.add_videos(study)
    monkeypatch.chdir(tmp_path)
    os.symlink("loop", "loop")  # noqa: PTH211
    with pytest.raises(SystemExit, match=r"egoview: .*loop"):
        main(command.split())


def test_a_project_whose_drive_is_away_is_named_and_still_keeps_private_footage_out(study, tmp_path):
    with opened(study / "P01") as project:
        project.move(tmp_path / "usb" / "P01.egoview")
        project.purge_video("b.mp4")
        project.exclude("a.mp4", 0.2, 0.4)
    (tmp_path / "usb").rename(tmp_path / "unplugged")
    with pytest.raises(ChoiceNeeded, match=r"P01\.egoview cannot be reached"):
        opened(study / "P01")
    with opened(study / "P01", new=True) as new:
        assert [(video.name, video.excluded) for video in new.snapshot.videos] == [("a.mp4", ((0.2, 0.4),))]
    with opened(study / "P01") as again:
        assert again.path == new.path


def test_exclusions_follow_a_chapter_however_it_is_grouped(tmp_path):
    first, second = (film(tmp_path / "card" / f"GH0{number}0001.MP4") for number in (1, 2))
    with opened(first.parent) as whole:
        whole.exclude(first.name, 1.25, 1.5)
    with opened(second, new=True) as chapter:
        assert chapter.snapshot.videos[0].excluded == ((0.25, 0.5),)
        chapter.exclude(second.name, 0.75, 1)
    film(first.with_name("GH030001.MP4"))
    with opened(first.parent, new=True) as longer:
        assert longer.snapshot.videos[0].excluded == (
            (1.25, 1.5),
            (1.75, 2),
        )


def test_adding_a_folder_keeps_out_what_another_project_purged_and_names_what_it_excludes(study, empty):
    worked_on(study)
    added = empty.add_videos(study)
    assert added.videos == ("a.mp4", "b.mp4", "c.mp4")
    assert "d.mp4 was taken out of another project" in added.problems[0]
    assert "excludes time in c.mp4 that this one shows" in added.problems[1]


def test_opening_tells_of_a_later_purge_in_another_project(study):
    opened(study / "P01").close()
    opened(study, new=True).close()
    with opened(study / "P01") as part:
        part.purge_video("a.mp4")
    whole, added = Project.for_footage(study)
    whole.close()
    assert "a.mp4 is in this project, but is kept out" in added.problems[0]


def test_exported_clips_do_not_become_footage(study):
    with opened(study) as project:
        project.set_label("a.mp4", 0, 0.5, "take")
        project.export(study / "clips", "clips")
        project.purge_video("a.mp4")
    with opened(study.rename(study.with_name("renamed"))) as again:
        assert (again.name, len(again.videos)) == ("study", 3)


def test_an_export_names_footage_that_is_missing_or_has_changed(study, empty, tmp_path):
    empty.add_videos(study / "P01", scan=False)
    empty.set_label("a.mp4", 0, 0.5, "take")
    film(study / "P01" / "a.mp4")
    (study / "P01" / "b.mp4").unlink()
    changed, missing = empty.export(tmp_path / "elan", "eaf").problems
    assert ("a.mp4 is changed" in changed, "b.mp4 is left out" in missing) == (True, True)


def test_a_copy_made_during_the_first_analysis_is_simply_without_it(project, tmp_path):
    stages = []
    with pytest.raises(Cancelled):
        project.analyze(
            schedule=QUICK,
            preview=lambda _: None,
            progress=lambda now: stages.append(now.stage),
            cancel=lambda: "Encoding the footage" in stages,
        )
    assert project.analysis.provisional
    assert project.save_copy(tmp_path / "copy.egoview") == []
