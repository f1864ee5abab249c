from datetime import time, timedelta
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from egoview.errors import FormatError
from egoview.formats import read_truth
from egoview.formats.loading import MAX_BYTES
from egoview.labels import Segment
from tests.formats.samples import footage, plan, plan_text, read_segments, spans

VIDEOS = [footage(frames=20_000, rate=10)]


@pytest.mark.parametrize(
    "text",
    [
        "start,end,label\n1.5,62.5,take\n",
        "\ufeffStart;End;Label\r\n1,5;62,5;take\r\n",
        "start;end;label\n1,500;62,500;take",
        "label\tEND \tstart\rtake\t62.5\t1.5\r",
        'My study\n\nsep=,\nstart,end,label,,\n,,,,\n\n 1.5 , 62.5 , "take",,\n',
        "Start (s),End (s),Behaviour\n0:01.5,1:02.5,take\n",
        'start_time,stop_time,action\n"00:00:01,500","00:01:02,500",take\n',
        "Onset (ms),Offset (ms),Code\n1500,62500,take\n",
        "start,duration,label\n1.5,61,take\n",
        'start,end,label\nstart,end,label\n"1,5",6.25E+01,take\n',
    ],
)
def test_a_csv_as_people_save_it_reads_like_a_clean_one(text, tmp_path):
    result = plan_text(tmp_path, text, VIDEOS)
    assert (spans(result), result.problems) == ([(1.5, 62.5, "take")], ())
    assert result.segments[0].attributes == {}


@pytest.mark.parametrize("spelling", ["{}", "{:.3f}", "{:.3f} s", "{:+.3f}", "{:.3E}", "{:07.3f}"])
@pytest.mark.parametrize("mark", ".,")
@given(st.integers(0, 9999))
def test_three_decimals_are_never_taken_for_thousands(spelling, mark, tmp_path_factory, milliseconds):
    path = tmp_path_factory.getbasetemp() / "decimals.csv"
    path.write_text(f"start;end;label\n{spelling.format(milliseconds / 1000).replace('.', mark)};20;a")
    assert read_segments(path)[0].start == milliseconds / 1000


@pytest.mark.parametrize("row", ['"1,200.5";"1,300.5"', "1.200,5;1.300,5", "1 200,5;1 300,5"])
def test_grouped_thousands_are_read_where_they_are_plain(row, tmp_path):
    assert spans(plan_text(tmp_path, f"start;end;label\n{row};a", VIDEOS)) == [(1200.5, 1300.5, "a")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("soon,3,b", "line 3 has 'soon' where a time belongs"),
        ("1,nan,b", "line 3 has 'nan'"),
        ("1,1e999,b", "line 3 has"),
        ("1,1:75,b", "line 3 has '1:75'"),
        ("5,4,b", "line 3 ends at 4, before"),
        ("1,5,2,5,b", "line 3 has more cells"),
        ('1,2,"b', "line 3 has a quote"),
        ("1,2,", "line 3 has no label"),
    ],
)
def test_a_bad_row_is_listed_and_alone_it_is_an_error(row, message, tmp_path):
    result = plan_text(tmp_path, f"start,end,label\n7,8,a\n{row}\n8,9,c", VIDEOS)
    [problem] = result.problems
    assert (spans(result), message in problem) == ([(7, 8, "a"), (8, 9, "c")], True)
    with pytest.raises(FormatError, match=f"Nothing can be imported.*{message}"):
        plan_text(tmp_path, f"start,end,label\n\n{row}", VIDEOS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("label", ["café", "niño à 5°", "don’t", "ÃÂ", "€"])
def test_text_reads_as_windows_programs_save_it(encoding, label, tmp_path):
    (tmp_path / "a.csv").write_bytes(f"start\tend\tlabel\r\n1\t2\t{label}".encode(encoding))
    result = plan(tmp_path / "a.csv", VIDEOS)
    assert (spans(result), len(result.problems)) == ([(1, 2, label)], encoding == "cp1252")


def test_another_code_page_can_be_named(tmp_path):
    (tmp_path / "a.csv").write_bytes("start,end,label\n1,2,мешать".encode("cp1251"))
    assert '"encoding"' in plan(tmp_path / "a.csv").problems[0]
    assert plan(tmp_path / "a.csv", mapping={"encoding": "windows-1251"}).segments[0].label == "мешать"


@pytest.mark.parametrize(
    "data", [b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(range(256)), b"Dear all,\nsee you at 3.\nBye"]
)
def test_a_file_in_another_format_is_told_so(data, tmp_path):
    (tmp_path / "a.xls").write_bytes(data)
    with pytest.raises(FormatError, match="no label format that egoview reads"):
        plan(tmp_path / "a.xls")


def test_other_columns_become_attributes(tmp_path):
    text = "start,end,label,Hand,source,confidence\n1,2,a,left,camera 2,high"
    (segment,) = plan_text(tmp_path, text).segments
    assert (segment.source, segment.confidence) == ("imported", None)
    assert segment.attributes == {"Hand": "left", "source": "camera 2", "confidence": "high"}


def test_anothers_status_and_duration_stay_attributes(tmp_path):
    text = "start,end,label,source,status,duration,checksum\n1,2,a,accepted,checked,9,5d41\n3,3,b,manual,draft,9,"
    first, second = plan_text(tmp_path, text, VIDEOS).segments
    assert (first.status, first.attributes) == ("draft", {"status": "checked", "duration": "9", "checksum": "5d41"})
    assert (second.status, second.end) == ("checked", 3.1)


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "labels.xlsx")
    return folder / "labels.xlsx"


def test_a_workbook_as_people_type_it(tmp_path):
    header = [None, "Start", "End", "Behaviour"]
    rows = [
        ["My study"],
        [],
        header,
        [None, 1.5, time(0, 1, 2, 500_000), 7],
        [],
        [None, "70,5", timedelta(seconds=80), "b", "x"],
    ]
    result = plan(workbook(tmp_path, about=[["Notes"]], monday=rows, tuesday=[header]), VIDEOS)
    assert (result.format, spans(result)) == ("xlsx", [(1.5, 62.5, "7"), (70.5, 80, "b")])
    assert result.segments[1].attributes == {"column 5": "x"}
    [problem] = result.problems
    assert "tuesday is left out" in problem


def test_sheets_that_are_called_after_videos_go_to_those(tmp_path):
    path = workbook(tmp_path, tea=[[1, 2, "a"]], jam=[["Begin", "End", "Code"], [3, 4, "b"]], extra=[[5, 6, "c"]])
    videos = [footage("tea.mp4", rate=10), footage("jam.mp4", rate=10)]
    assert [(s.video, s.label) for s in plan(path, videos).segments] == [("jam.mp4", "b"), ("tea.mp4", "a")]
    assert spans(plan(path, videos, mapping={"sheet": "extra"}, video="tea.mp4")) == [(5, 6, "c")]


def test_a_bad_workbook_gets_its_row_or_cause(tmp_path):
    with pytest.raises(FormatError, match="row 3 has 'soon'"):
        plan(workbook(tmp_path, labels=[["start", "end", "label"], [], ["soon", 2, "a"]]))
    with pytest.raises(FormatError, match="no sheet has a table"):
        plan(workbook(tmp_path, labels=[["a", "b"]]))
    for size, message in ((1, "not an Excel workbook"), (MAX_BYTES + 1, "larger than")):
        with ZipFile(tmp_path / "other.zip", "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("part", bytes(size))
        with pytest.raises(FormatError, match=message):
            plan(tmp_path / "other.zip")


def test_truth_is_found_by_the_videos_names(tmp_path):
    (tmp_path / "tea.csv").write_text("start,end,label\n0,1,a")
    (tmp_path / "day2_tea.CSV").write_text("Label;Start;End\nb;0;1,5")
    assert read_truth(tmp_path, ["tea.mp4", "day2/tea.mp4", "jam.mp4"]) == [
        Segment("tea.mp4", 0, 1, "a", "imported"),
        Segment("day2/tea.mp4", 0, 1.5, "b", "imported"),
    ]
    with pytest.raises(FormatError, match="could be the truth of"):
        read_truth(tmp_path, ["tea.mp4", "tea.mov"])
    with pytest.raises(FormatError, match="no CSV file named after"):
        read_truth(tmp_path, ["jam.mp4"])
