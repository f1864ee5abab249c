import csv
import html
import json
import math
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pympi
import pytest
import srt
import webvtt
import xmlschema
from hypothesis import given
from hypothesis import strategies as st

from egoview.errors import FormatError, InputError
from egoview.formats import FORMATS, Exporter, cannot_hold, safe_names, write, write_table
from egoview.labels import LabelClass, Modifier, Segment, Track
from egoview.project import MEDIA_FORMATS
from tests.formats.samples import SOURCES, content, export, footage, label_set, plan, segments_on, spans

TEA = footage(fingerprint="1234567890123456789012345678e123")
SEGMENTS = segments_on(TEA, [1, 8, 50, 299], ["take", "<i>a & b</i>"], ["manual", "manual", "suggested"])
FRAMES = [(1, 8), (8, 50), (50, 299)]


def frames(*seconds):
    """As a tool that knows only the frame rate finds them."""
    return tuple(math.floor(time * 30000 / 1001 + 1e-9) for time in seconds)


def rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_pympi_reads_our_eaf(tmp_path):
    document = pympi.Elan.Eaf(str(export("eaf", tmp_path, [TEA], SEGMENTS)), suppress_version_warning=True)
    actions = document.get_annotation_data_for_tier("action")
    assert [frames(start / 1000, end / 1000) for start, end, _ in actions] == FRAMES
    assert [label for _, _, label in actions] == ["take", "<i>a & b</i>", "take"]
    assert [entry[2] for entry in document.get_annotation_data_for_tier("action status")] == [
        "checked",
        "checked",
        "draft",
    ]
    assert [tier for tier in document.tiers if "PARENT_REF" not in document.get_parameters_for_tier(tier)] == ["action"]


def test_our_eaf_is_valid_by_the_schema(test_data, tmp_path):
    segments = SEGMENTS + segments_on(TEA, range(9), ["a\x00", "a\x01"], SOURCES, track="action status")
    segments += [
        Segment("tea.mp4", 1, 1, "cough", note="a\r\x07", modifiers={"note": "x"}, attributes={"\x01": "y"})
    ] * 2
    xmlschema.validate(export("eaf", tmp_path, [TEA], segments), test_data / "label-files/elan/EAFv3.0.xsd")


def test_each_vocabulary_starts_with_the_description_that_elan_needs(tmp_path):
    labels, statuses = ElementTree.parse(export("eaf", tmp_path, [TEA], SEGMENTS)).iterfind("CONTROLLED_VOCABULARY")
    for vocabulary in (labels, statuses):
        assert (vocabulary[0].tag, vocabulary[0].attrib) == ("DESCRIPTION", {"LANG_REF": "und"})
        assert vocabulary[0].text.strip()


def test_point_events_in_one_frame_do_not_overlap_on_an_elan_tier(tmp_path):
    points = [Segment("tea.mp4", time, time, "cough") for time in (1, 1.05, 1.1)]
    document = pympi.Elan.Eaf(str(export("eaf", tmp_path, [footage(rate=10)], points)), suppress_version_warning=True)
    assert document.get_annotation_data_for_tier("action points") == [(1000, 1100, "cough"), (1100, 1200, "cough")]
    assert document.get_annotation_data_for_tier("action points 2") == [(1050, 1100, "cough")]


def test_webvtt_py_reads_our_vtt(tmp_path):
    cues = webvtt.from_string(export("vtt", tmp_path, [TEA], SEGMENTS).read_text())
    assert [frames(float(cue.start[6:]), float(cue.end[6:])) for cue in cues] == FRAMES
    assert [html.unescape(cue.text) for cue in cues] == [segment.label for segment in SEGMENTS]
    assert "suggested" in cues[2].identifier


def test_srt_reads_our_srt(tmp_path):
    cues = list(srt.parse(export("srt", tmp_path, [TEA], SEGMENTS).read_text(encoding="utf-8")))
    assert [frames(cue.start.total_seconds(), cue.end.total_seconds()) for cue in cues] == FRAMES
    assert [cue.content for cue in cues[:2]] == ["take", "<\u2060i>a & b<\u2060/i>"]
    assert cues[2].content.startswith("take\n[draft: suggested ")


def test_csv_starts_with_the_fixed_columns_and_holds_no_formula(tmp_path):
    header, row = rows(export("csv", tmp_path, [TEA], [Segment("tea.mp4", 3.0, 5.5, "=1+1", note="@x")]))
    assert header[:6] == ["video", "start", "end", "label", "source", "track"]
    assert row[:6] == ["tea.mp4", "3.0", "5.5", "'=1+1", "manual", "action"]
    assert row[header.index("note")] == "'@x"


def test_csv_has_duration_status_and_a_column_for_each_modifier(tmp_path):
    details = {"modifiers": {"hand": "left", "Label": "red"}, "attributes": {"hand": "big", "status": "old"}}
    segments = [Segment("tea.mp4", 1.1, 3.3, "take", **details), Segment("tea.mp4", 4, 5, "pour", "cluster")]
    header, first, second = rows(export("csv", tmp_path, [TEA], segments))
    assert header[10:17] == [
        "segment_id",
        "duration",
        "status",
        "hand",
        "modifier.Label",
        "attribute.hand",
        "attribute.status",
    ]
    assert (first[11:17], second[11:14]) == (["2.2", "checked", "left", "red", "big", "old"], ["1.0", "draft", ""])


@pytest.mark.parametrize(("rate", "decimals"), [(25, 2), (30000 / 1001, 3), (240, 3), (960, 4)])
def test_times_are_short_and_stay_on_their_frames(rate, decimals, tmp_path):
    video = footage(rate=rate)
    segments = segments_on(video, range(300))
    path = export("csv", tmp_path, [video], segments)
    starts = [row[1] for row in rows(path)[1:]]
    assert max(len(start.partition(".")[2]) for start in starts) == decimals
    assert [video.index_at(float(start)) for start in starts] == list(range(299))
    assert [math.floor(float(start) * rate + 1e-9) for start in starts] == list(range(299))
    assert spans(plan(path, [video])) == [(s.start, s.end, s.label) for s in segments]


def test_a_time_between_edges_keeps_milliseconds_and_its_frame(tmp_path):
    path = export("csv", tmp_path, [footage(rate=1)], [Segment("tea.mp4", 1 / 3, 1.99975, "take")])
    assert rows(path)[1][1:3] == ["0.334", "1.9998"]


def test_a_workbook_has_the_csvs_columns_with_numbers_as_numbers_and_no_formula(tmp_path):
    segments = [Segment("tea.mp4", 3.0, 5.5, "=1+1", note="007")]
    sheet = openpyxl.load_workbook(export("xlsx", tmp_path, [TEA], segments)).active
    header, row = sheet.iter_rows()
    assert [cell.value for cell in header] == rows(export("csv", tmp_path, [TEA], segments))[0]
    assert [(row[at].value, row[at].data_type) for at in (2, 3, 9)] == [(5.5, "n"), ("=1+1", "s"), ("007", "s")]
    assert sheet.freeze_panes == "A2"


def test_what_a_format_cannot_hold_depends_on_the_scheme():
    plain, full = Track("a"), Track("b", (LabelClass("cough", kind="point"),), modifiers=(Modifier("hand"),))
    assert [name for name in FORMATS if not cannot_hold(name, [plain, full])] == ["csv", "xlsx", "json"]
    for name in (*FORMATS, *MEDIA_FORMATS):
        assert not {"modifiers", "point"} & set(cannot_hold(name, [plain]).lower().split())
    assert {"notes", "modifiers", "point"} <= set(cannot_hold("srt", [plain, full]).lower().split())


@pytest.mark.parametrize("format", ["csv", "bins"])
def test_excel_is_told_the_encoding_and_cannot_take_the_fingerprint_for_a_number(format, tmp_path):
    path = export(format, tmp_path, [TEA], [Segment("tea.mp4", 0, 1, "café", attributes={"hand": "left"})])
    header, row, *_ = rows(path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfvideo,")
    assert (header[-1], row[-1]) == ("fingerprint", f"egoview:{TEA.fingerprint}")


def test_any_table_guards_text_but_not_numbers(tmp_path):
    write_table(tmp_path / "t.csv", ["+a", "b"], [["-x", -1.5]])
    assert (tmp_path / "t.csv").read_bytes() == b"\xef\xbb\xbf'+a,b\r\n'-x,-1.5\r\n"


def test_label_studio_counts_from_one_and_has_one_list_of_results(tmp_path):
    (task,) = json.loads(export("label-studio", tmp_path, [TEA], SEGMENTS).read_text())
    assert task["data"]["fps"] == pytest.approx(29.97, abs=1e-3)
    results = task["annotations"][0]["result"]
    assert [r["value"]["ranges"] for r in results] == [[{"start": a + 1, "end": b}] for a, b in FRAMES]
    assert [(r["origin"], r["meta"]["status"]) for r in results[1:]] == [("manual", "checked"), ("prediction", "draft")]
    assert task["predictions"] == []
    assert 'frameRate="$fps"' in (tmp_path / "kitchen.config.xml").read_text()


def test_boris_is_ascii_with_alternating_events_and_chapter_lengths(tmp_path):
    video = footage(rate=10, files=(tmp_path / "é1.mp4", tmp_path / "é2.mp4"), file_starts=(0, 20))
    path = export("boris", tmp_path, [video], segments_on(video, [10, 20, 30], ["é"]))
    observation = json.loads(path.read_text(encoding="ascii"))["observations"]["tea.mp4"]
    assert [event[:3] for event in observation["events"]] == [[time, "action", "é"] for time in (1, 2, 2, 3)]
    assert observation["media_info"]["length"] == {"é1.mp4": 20, "é2.mp4": 10.001}


def test_boris_has_real_modifiers_and_point_events_on_one_subject(tmp_path):
    track = Track("action", modifiers=(Modifier("hand", ("left",), ("take",)), Modifier("object", ("cup, big",))))
    segments = [
        Segment("tea.mp4", 1, 3, "take", note="slowly", modifiers={"object": "cup, big"}),
        Segment("tea.mp4", 2, 2, "cough"),
        Segment("tea.mp4", 3, 4, "take", "suggested"),
    ]
    project = json.loads(export("boris", tmp_path, [TEA], segments, [track]).read_text())
    *events, last = project["observations"]["tea.mp4"]["events"]
    assert events == [
        [1, "action", "take", "None|cup_ big", "slowly"],
        [2, "action", "cough", "None", ""],
        [3, "action", "take", "None|cup_ big", ""],
        [3, "action", "take", "None|None", ""],
    ]
    assert last[4].startswith("[draft: suggested ")
    behaviours = project["behaviors_conf"].values()
    assert [(own["type"], [modifier["name"] for modifier in own["modifiers"].values()]) for own in behaviours] == [
        ("State event", ["hand", "object"]),
        ("Point event", ["object"]),
    ]


@pytest.mark.parametrize("rate", [15, 30000 / 1001])
@pytest.mark.parametrize("chapters", [[0], [0, 100, 200]])
def test_boris_media_outlast_the_last_stop_and_no_time_shifts(rate, chapters, tmp_path):
    files = tuple(tmp_path / f"GH0{number}0001.MP4" for number, _ in enumerate(chapters, 1))
    video = footage(files[0].name, rate=rate, files=files, file_starts=[frame / rate for frame in chapters])
    segments = segments_on(video, [50, 100, 250, 300])
    path = export("boris", tmp_path, [video], segments)
    [observation] = json.loads(path.read_text(), parse_float=Decimal)["observations"].values()
    assert sum(observation["media_info"]["length"].values()) - observation["events"][-1][0] == Decimal("0.001")
    assert spans(plan(path, [video])) == [(s.start, s.end, s.label) for s in segments]


@pytest.mark.parametrize("format", ["mstcn", "label-studio"])
def test_a_frame_that_is_on_screen_in_excluded_time_has_no_label(format, tmp_path):
    video = footage(frames=8, rate=1, excluded=[(2.2, 4.8)])
    segments = [Segment("tea.mp4", 0, 2, "take"), Segment("tea.mp4", 2, 3, "brief"), Segment("tea.mp4", 4, 8, "pour")]
    written = write(format, label_set([video], segments), tmp_path / f"k{FORMATS[format].suffix}")
    assert spans(plan(written[0], [video])) == [(0, 2, "take"), (5, 8, "pour")]
    [problem] = written.problems
    assert "brief" in problem


@pytest.mark.parametrize("format", ["mstcn", "label-studio"])
def test_a_segment_in_which_no_frame_starts_is_reported(format, tmp_path):
    [problem] = write(format, label_set([footage(rate=1)], [Segment("tea.mp4", 1.2, 1.8, "blink")]), tmp_path).problems
    assert "blink" in problem


def test_an_mstcn_track_may_be_called_mapping(tmp_path):
    written = write("mstcn", label_set([TEA], SEGMENTS + segments_on(TEA, [1, 2], track="mapping")), tmp_path / "k.txt")
    assert len(written) == 6


def test_mstcn_has_a_line_per_frame_and_a_mapping(tmp_path):
    video = footage("my tea.v2.mp4", frames=5)
    write("mstcn", label_set([video], segments_on(video, [1, 2, 4], ["a b", "a_b"])), tmp_path / "set")
    (file,) = (tmp_path / "set/groundTruth").iterdir()
    assert (file.name, file.read_bytes()) == ("my_tea_v2.txt", b"background\na_b_2\na_b\na_b\nbackground\n")
    assert (tmp_path / "set/mapping.txt").read_bytes() == b"0 take\n1 a_b_2\n2 a_b\n3 background\n"


def test_bins_give_the_commonest_label_with_its_source_and_share(tmp_path):
    video = footage(frames=70, rate=10, fields={"age group": "3"}, excluded=[(4.0, 6.0)])
    segments = [Segment("tea.mp4", 0, 0.5, "take"), Segment("tea.mp4", 0.5, 2, "pour", "suggested")]
    write("bins", label_set([video], [*segments, Segment("tea.mp4", 6, 7, "take")]), tmp_path / "b.csv", bin_seconds=2)
    assert [row[:-1] for row in rows(tmp_path / "b.csv")] == [
        [
            "video",
            "bin",
            "bin_start",
            "bin_end",
            "action",
            "action_source",
            "action_share",
            "age_group",
            "action_status",
        ],
        ["tea.mp4", "1", "0", "2", "pour", "suggested", "0.75", "3", "draft"],
        ["tea.mp4", "2", "2", "4", "", "", "", "3", ""],
        ["tea.mp4", "4", "6", "7.0", "take", "manual", "1.0", "3", "checked"],
    ]


def test_bins_have_modifiers_and_list_point_events(tmp_path):
    segments = [Segment("tea.mp4", 0, 1, "take", modifiers={"hand": "left"})]
    segments += [Segment("tea.mp4", time, time, "cough") for time in (0.5, 0.7, 2)]
    table = rows(export("bins", tmp_path, [footage(frames=20, rate=10)], segments))
    assert [row[4:-1] for row in table] == [
        ["action", "action_source", "action_share", "action_status", "action_hand", "action_points"],
        ["take", "manual", "1.0", "checked", "left", "cough|cough"],
        ["", "", "", "", "", "cough"],
    ]


@pytest.mark.parametrize("width", [0, -1, math.nan, 1e-9])
def test_senseless_bins_are_refused(width, tmp_path):
    with pytest.raises(InputError):
        write("bins", label_set([TEA], SEGMENTS), tmp_path / "b.csv", bin_seconds=width)


@pytest.mark.parametrize(
    ("names", "path", "expected"),
    [
        (["tea.mp4"], "kitchen.eaf", ["kitchen.eaf"]),
        (["tea.mp4", "day2/tea.mp4"], "kitchen.eaf", ["kitchen.tea.eaf", "kitchen.day2_tea.eaf"]),
        (["tea.mp4", "Tea.mov"], "out", ["out/tea.eaf", "out/Tea_2.eaf"]),
    ],
)
def test_names_of_files_per_video(names, path, expected, tmp_path):
    written = write("eaf", label_set([footage(name) for name in names], []), tmp_path / path)
    assert written == [tmp_path / name for name in expected]
    assert set(tmp_path.rglob("[!.]*.*")) == set(written)


@pytest.mark.parametrize("format", FORMATS)
def test_no_absolute_path_is_written(format, tmp_path):
    export(format, tmp_path, [footage(files=(tmp_path / "card" / "tea.mp4",))], SEGMENTS)
    assert not any(tmp_path.name in content(file) for file in tmp_path.iterdir())


@pytest.mark.parametrize("format", FORMATS)
def test_a_source_video_is_never_replaced_under_any_of_its_names(format, tmp_path):
    source, alias = tmp_path / "tea.mp4", tmp_path / f"alias{FORMATS[format].suffix}"
    source.write_bytes(b"footage")
    alias.hardlink_to(source)
    for target in (source, alias):
        with pytest.raises(FormatError, match="will not replace"):
            write(format, label_set([footage(files=(source,))], SEGMENTS), target)
        assert target.read_bytes() == b"footage"


def test_a_protected_file_among_the_derived_names_stops_the_whole_export(tmp_path):
    (kept := tmp_path / "b.srt").write_text("kept")
    with pytest.raises(FormatError, match="will not replace"):
        write("srt", label_set([footage("a.mp4"), footage("b.mp4")], []), tmp_path, exporter=Exporter(protected=[kept]))
    assert list(tmp_path.iterdir()) == [kept]


def test_a_failure_midway_leaves_the_earlier_export_whole(tmp_path):
    (tmp_path / "a.vtt").write_text("earlier")
    (tmp_path / "b.vtt").mkdir()
    with pytest.raises(FormatError, match=r"b\.vtt cannot be written"):
        write("vtt", label_set([footage("a.mp4"), footage("b.mp4")], []), tmp_path)
    assert (tmp_path / "a.vtt").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


@given(st.lists(st.text("aA./\\ :_2é\x00")))
def test_safe_names_are_distinct_and_never_paths(names):
    safe = safe_names(names).values()
    assert len({name.lower() for name in safe}) == len(set(names))
    assert all(Path(name).name == name == name.strip(". ") != "" and not set(name) & set("\\:\x00") for name in safe)


def test_safe_names_suit_windows_and_leave_good_names_alone():
    safe = safe_names(["a/b", "a_b", "CON", "nul.txt", "切" * 500])
    assert list(safe.values()) == ["a_b_2", "a_b", "_CON", "_nul.txt", "切" * 40]
