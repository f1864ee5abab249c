"""Files without a fingerprint, and videos that share a file name."""

import json
from pathlib import Path

import pytest

from egoview.errors import FormatError
from egoview.labels import Segment
from tests.formats.samples import export, footage, plan, plan_text

FILE = "GH010001.MP4"
BY_ORDER = [FILE, f"100GOPRO/{FILE}", f"100GOPRO 2/{FILE}"]
"""How 0.1.0 named three cards, in the order in which they were added."""


def card(person, name=None, **more):
    return footage(name or f"{person}/{FILE}", 100, 10, files=(Path("/study", person, "DCIM/100GOPRO", FILE),), **more)


def table(*names):
    return "video,start,end,label\n" + "".join(f"{name},{n},{n + 1},{n}\n" for n, name in enumerate(names))


def landed(result):
    return [(segment.video, segment.label) for segment in result.segments]


PROJECTS = {
    "by person": [card("P03"), card("P02"), card("P01")],
    "by order": [card(person, name) for person, name in zip(["P03", "P02", "P01"], BY_ORDER, strict=True)],
    "one": [card("P04", FILE)],
}


@pytest.mark.parametrize("project", PROJECTS)
@pytest.mark.parametrize("names", [BY_ORDER, BY_ORDER[1:], BY_ORDER[1:2], BY_ORDER[2:], [FILE, f"P09/{FILE}"]])
def test_names_that_depend_on_the_order_of_adding_place_nothing(tmp_path, project, names):
    with pytest.raises(FormatError, match="--video"):
        plan_text(tmp_path, table(*names), PROJECTS[project])


@pytest.mark.parametrize("name", BY_ORDER)
def test_choosing_a_video_takes_the_rows_with_its_very_name(tmp_path, name):
    result = plan_text(tmp_path, table(*BY_ORDER), PROJECTS["by order"], video=name)
    assert landed(result) == [(name, str(BY_ORDER.index(name)))]


@pytest.mark.parametrize("folder", ["P03", "anna", "D:/study/P03/DCIM/100GOPRO", "../P03/DCIM/100GOPRO"])
def test_another_persons_folder_is_refused(tmp_path, folder):
    with pytest.raises(FormatError, match=r"another folder.*--video"):
        plan_text(tmp_path, table(f"{folder}/{FILE}"), PROJECTS["one"])
    assert landed(plan_text(tmp_path, table(f"{folder}/{FILE}"), PROJECTS["one"], video=FILE)) == [(FILE, "0")]


def test_a_persons_folder_is_found_anywhere_on_the_path(tmp_path):
    result = plan_text(tmp_path, table(f"P03/{FILE}", f"P04/{FILE}"), PROJECTS["one"])
    assert landed(result) == [(FILE, "1")]
    assert f"P03/{FILE}" in result.problems[0]


def test_a_cameras_file_name_from_an_unknown_folder_is_pointed_out(tmp_path):
    assert "/data/anna" in plan_text(tmp_path, table(f"/data/anna/{FILE}"), PROJECTS["one"]).problems[0]


def test_two_names_never_share_a_video(tmp_path):
    result = plan_text(tmp_path, table("/a/tea.mp4", "/b/tea.mp4", "jam.mp4"), [footage(), footage("jam.mp4")])
    assert (landed(result), len(result.problems)) == ([("jam.mp4", "2")], 2)


def test_a_videos_very_name_keeps_it_from_a_similar_one(tmp_path):
    result = plan_text(tmp_path, table("tea.mov", "tea.mp4"), [footage()])
    assert (landed(result), len(result.problems)) == ([("tea.mp4", "1")], 1)


def test_two_names_in_a_folder_of_files_never_share_a_video(tmp_path):
    for number, name in enumerate(BY_ORDER):
        (tmp_path / f"{number}.csv").write_text(table(name))
    with pytest.raises(FormatError, match="cannot be told from"):
        plan(tmp_path, PROJECTS["one"])


@pytest.mark.parametrize("prefix", ["", "kitchen."])
def test_subtitles_of_several_namesakes_do_not_land_on_the_only_one(tmp_path, prefix):
    for stem in ("GH010001", "100GOPRO_GH010001"):
        (tmp_path / f"{prefix}{stem}.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\ntake\n")
    with pytest.raises(FormatError, match="no labels for any video"):
        plan(tmp_path, PROJECTS["one"])


def test_a_file_that_names_no_video_is_not_taken_for_another_persons(tmp_path):
    (tmp_path / "P03").mkdir()
    text = "start,end,label\n1,2,a"
    with pytest.raises(FormatError, match="--video"):
        plan_text(tmp_path / "P03", text, [footage(FILE, files=(tmp_path / "P04" / FILE,))], "GH010001.csv")
    with pytest.raises(FormatError, match="could be"):
        plan_text(tmp_path, text, PROJECTS["by order"], "GH010001.csv")
    assert plan_text(tmp_path, text, PROJECTS["one"], "P03_GH010001.csv").problems


@pytest.mark.parametrize("format", ["eaf", "boris"])
def test_a_link_to_the_footage_counts_for_more_than_a_name(tmp_path, format):
    path = export(format, tmp_path, [card("P01", FILE)], [Segment(FILE, 1, 2, "a")])
    assert landed(plan(path, PROJECTS["by order"])) == [(BY_ORDER[2], "a")]
    with pytest.raises(FormatError, match="another folder"):
        plan(path, PROJECTS["one"])


def test_a_fingerprint_wins_over_a_name_and_covers_rows_typed_in_later(tmp_path):
    tea, jam = footage(fingerprint="1" * 32), footage("jam.mp4", fingerprint="2" * 32)
    path = export("csv", tmp_path, [footage("jam.mp4", fingerprint=tea.fingerprint)], [Segment("jam.mp4", 1, 2, "a")])
    path.write_bytes(path.read_bytes() + b"jam.mp4,3,4,b\r\n")
    result = plan(path, [tea, jam])
    assert landed(result) == [("tea.mp4", "a"), ("tea.mp4", "b")]
    assert "fingerprint" in result.problems[0]


def test_a_chosen_video_takes_its_rows_of_a_file_about_other_footage(tmp_path):
    theirs = [footage(name, fingerprint=name[0] * 32) for name in ("a.mp4", "b.mp4")]
    path = export("csv", tmp_path, theirs, [Segment(video.name, 1, 2, video.name) for video in theirs])
    ours = [theirs[0], footage("b.mp4", fingerprint="c" * 32)]
    assert landed(plan(path, ours)) == [("a.mp4", "a.mp4")]
    assert "--video" in plan(path, ours).problems[0]
    assert landed(plan(path, ours, video="b.mp4")) == [("b.mp4", "b.mp4")]


def test_a_column_of_the_users_own_called_fingerprint_is_an_attribute(tmp_path):
    video, segment = footage(fingerprint="1" * 32), Segment("tea.mp4", 1, 2, "a", attributes={"fingerprint": "left"})
    typed = plan_text(tmp_path, "start,end,label,fingerprint\n1,2,a,left", [video])
    for result in (typed, plan(export("csv", tmp_path, [video], [segment]), [video])):
        assert result.segments[0].attributes == segment.attributes


def test_tables_that_boris_makes_of_our_project_keep_the_fingerprint(tmp_path):
    videos = [card(person, fingerprint=person[-1] * 32) for person in ("P01", "P02")]
    observation = json.loads(export("boris", tmp_path, videos, []).read_text())["observations"][f"P02/{FILE}"]
    [(variable, value)] = observation["independent_variables"].items()
    text = f"{variable},Subject,Behavior,Behavior type,Start (s),Stop (s)\n{value},,a,STATE,1,2"
    [segment] = plan_text(tmp_path, text, videos).segments
    assert (segment.video, segment.attributes) == (f"P02/{FILE}", {})
