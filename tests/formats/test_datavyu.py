"""Datavyu's projects, spelled as its own code saves them."""

import io
import posixpath
import zipfile
from dataclasses import replace

import pytest
import yaml

from egoview.formats import opf
from egoview.formats.model import Unreadable
from egoview.labels import Segment
from tests.formats.samples import export, footage, plan

PROJECT = """!project
dbFile: visit.opf
name: visit
origpath: C:\\lab
version: 5
viewerSettings:
- !vs
  classifier: datavyu.video
  feed: C:\\lab\\a folder with a name so long that the line is folded, as YAML's writers
    do\\tea.mp4
  plugin: f13f226e-df7e-31dc-8bba-f35c71e53479
  settingsId: '1'
  trackSettings: !ts
    bookmark: '-1'
    bookmarks: []
    locked: false
    version: 2
  version: 3
"""
REACH = "#4\nreach (MATRIX,true,)-code01|NOMINAL\n00:00:03:000,00:00:04:500,(left)\n"


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def rows(db):
    return [(row.track, row.start, row.end, row.label) for row in opf.read(zipped(db=db)).rows]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_columns_are_tracks_and_further_codes_are_modifiers(line_end):
    lines = [
        "#4",
        "id (MATRIX,true,)-child|NOMINAL",
        "00:00:00:000,00:00:00:000,(C07)",
        r"toy\-play (MATRIX,false,)-trial|NOMINAL,act|NOMINAL,hand|NOMINAL,comment|NOMINAL",
        "00:00:01:000,00:00:01:999,(1,bang\\, hard \\(twice\\),l,first\\\nsecond)",
        "00:00:02:000,01:02:03:004,(2,c:\\\\,<hand>,)",
    ]
    found = opf.read(zipped(db=line_end.join(lines)))
    assert [(r.track, r.start, r.end, r.label, r.modifiers, r.attributes, r.note) for r in found.rows] == [
        ("toy-play", 1, 2, "bang, hard (twice)", {"hand": "l"}, {"trial": "1"}, "first\nsecond"),
        ("toy-play", 2, 3723.004, "c:\\", {}, {"trial": "2"}, ""),
    ]
    assert found.problems == []
    assert ["cell 1 of id" in found.remarks[0], "the code act" in found.remarks[1]] == [True, True]


def test_a_column_without_values_is_its_own_label_and_a_cell_without_an_offset_is_a_point():
    db = "#4\nlook (MATRIX,true,)-code01|NOMINAL\n00:00:01:000,00:00:02:000,()\n00:00:05:000,00:00:00:000,()"
    assert rows(db) == [("look", 1, 2, "look"), ("look", 5, 5, "look")]


def test_numbers_are_labels_where_they_recur():
    cells = "".join(f"00:00:0{n}:000,00:00:0{n}:500,({n % 2},x)\n" for n in (1, 2, 3))
    assert [row[3] for row in rows(f"#4\ngaze (MATRIX,true,)-on|NOMINAL,by|NOMINAL\n{cells}")] == ["1", "0", "1"]


def test_old_projects_have_a_folder_and_columns_of_plain_text():
    data = zipped(**{"visit/db": "#2\nspeech (TEXT)\n00:00:01:000,00:00:02:000,well\\, (no)\n"})
    assert opf.recognises(data)
    assert [row.label for row in opf.read(data).rows] == ["well, (no)"]


def test_the_video_is_named_and_its_offset_is_taken_off():
    [row] = opf.read(zipped(project=PROJECT, db=REACH, **{"1": "#Mon\nvolume=1.0\noffset=2500\n"})).rows
    assert (row.start, row.end) == (0.5, 2)
    assert row.media[0].endswith("writers do\\tea.mp4")


def test_a_bad_cell_is_listed_and_the_others_are_read():
    found = opf.read(zipped(db=f"{REACH}00:00:0x,(left)\n00:00:09:000,00:00:08:000,(left)\n"))
    assert (len(found.rows), len(found.problems)) == (1, 2)


def test_a_project_is_told_from_other_files_even_if_it_is_cut_short():
    assert opf.recognises(REACH.encode()) and len(opf.read(REACH.encode()).rows) == 1
    assert not any(map(opf.recognises, [zipped(**{"xl/workbook.xml": ""}), b"#4\nstart,end,label", b""]))
    cut = zipped(project=PROJECT, db=REACH)[:-30]
    assert opf.recognises(cut)
    with pytest.raises(Unreadable, match="damaged"):
        opf.read(cut)


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_an_export_has_plain_names_and_cells_that_do_not_overlap(tmp_path):
    segments = [
        Segment("tea.mp4", 1, 2, "cut, (thin)", track="left hand", modifiers={"offset": "a-b"}),
        Segment("tea.mp4", 1.5, 1.5, "cough", track="left hand"),
        Segment("tea.mp4", 2, 3661, "rest", track="left hand"),
    ]
    lines = members_of(export("opf", tmp_path, [footage(frames=4000, rate=1)], segments))["db"].split("\n")
    codes = "label|NOMINAL,offset_code|NOMINAL,note|NOMINAL,status|NOMINAL,source|NOMINAL,checksum|NOMINAL"
    assert lines[2:7] == [
        f"left_hand (MATRIX,true,)-{codes}",
        r"00:00:01:000,00:00:01:999,(cut\, \(thin\),a\-b,,checked,manual,)",
        "00:00:02:000,01:01:00:999,(rest,,,checked,manual,)",
        f"left_hand_points (MATRIX,true,)-{codes}",
        "00:00:01:500,00:00:01:500,(cough,,,checked,manual,)",
    ]


def test_an_export_leads_from_its_folder_to_each_chapter(tmp_path):
    video = footage(files=(tmp_path / "card/é: 1.mp4", tmp_path / "card/2.mp4"), file_starts=(0, 4.5))
    members = members_of(export("opf", tmp_path / "out", [video], []))
    project = yaml.load(members["project"], yaml.BaseLoader)
    assert [
        (posixpath.relpath(viewer["feed"], project["origpath"]), members[viewer["settingsId"]])
        for viewer in project["viewerSettings"]
    ] == [("../card/é: 1.mp4", "offset=0\n"), ("../card/2.mp4", "offset=4500\n")]


def test_a_draft_that_was_corrected_and_saved_in_datavyu_comes_back_checked(tmp_path):
    video = footage(rate=10, fingerprint="1" * 32)
    drafts = [Segment("tea.mp4", start, start + 1, "take", "suggested", "left hand") for start in (1, 2, 3)]
    path = export("opf", tmp_path, [video], drafts)
    db = members_of(path)["db"].replace("(take", "(pour", 1).replace("00:00:03:999", "00:00:04:500")
    path.write_bytes(zipped(project=PROJECT.replace("tea.mp4", "renamed.mp4"), db=db.replace("\n", "\r\n")))
    assert plan(path, [footage("other.mp4", fingerprint="2" * 32), video]).segments == (
        replace(drafts[0], label="pour", source="imported"),
        drafts[1],
        replace(drafts[2], end=4.5, source="imported"),
    )


@pytest.mark.parametrize("cut", ["egoview (", "eyJ"])
def test_drafts_stay_drafts_without_the_hidden_column(cut, tmp_path):
    draft = Segment("tea.mp4", 1, 2, "take", "suggested")
    path = export("opf", tmp_path, [footage(rate=10)], [draft])
    path.write_bytes(zipped(db=members_of(path)["db"].partition(cut)[0] + "oops)" * (cut == "eyJ")))
    assert plan(path, [footage(rate=10)]).segments == (draft,)


@pytest.mark.parametrize(("camera", "span"), [("tea.mp4", (2, 3.5)), ("head.mp4", (0.5, 2))])
def test_cells_go_to_the_camera_that_the_project_has(camera, span, tmp_path):
    second = "- !vs\n  feed: /lab/head.mp4\n  settingsId: '2'\n"
    data = zipped(project=PROJECT + second, db=REACH, **{"1": "offset=1000", "2": "startTime=2500"})
    (tmp_path / "visit.opf").write_bytes(data)
    [segment] = plan(tmp_path / "visit.opf", [footage(camera, rate=10), footage("jam.mp4")]).segments
    assert (segment.video, (segment.start, segment.end)) == (camera, span)
