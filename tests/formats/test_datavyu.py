"""Datavyu's projects, spelled as its own code saves them."""

import io
import zipfile

import pytest

from egoview.formats import opf
from egoview.formats.model import Unreadable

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
