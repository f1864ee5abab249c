"""A whole coding on its way to another tool and back, untouched or corrected there."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pympi
import pytest

from egoview.formats import FORMATS
from egoview.labels import LabelClass, Modifier, Segment, Track
from tests.formats.samples import READABLE, export, footage, plan, plan_text

VIDEO = footage(fingerprint="12ab" * 8)
TRACK = Track(
    "action",
    (LabelClass("take"), LabelClass("pour"), LabelClass("cough", kind="point"), LabelClass("nod", kind="point")),
    modifiers=(Modifier("hand", ("left", "right"), ("take", "cough")), Modifier("note", ("None", "a|b (c)", "unused"))),
)


def action(first, stop, label, source="imported", **details):
    return Segment(VIDEO.name, VIDEO.edges.item(first), VIDEO.edges.item(stop), label, source, **details)


CODING = [
    action(3, 20, "take", note="two\nlines", modifiers={"hand": "left", "note": "a|b (c)"}, attributes={"hand": "big"}),
    action(10, 10, "cough", note="loud", modifiers={"hand": "right"}),
    action(20, 31, "take", "accepted", confirmed=True, modifiers={"note": "None"}),
    action(31, 40, "take", "accepted"),
    action(40, 50, "take", "cluster"),
    action(70, 100, "pour", "suggested"),
    action(299, 299, "cough"),
]
DRAFT = action(30, 60, "take", "suggested")
UNTOUCHED = action(90, 120, "pour", "cluster")


@pytest.mark.parametrize("format", READABLE)
def test_an_untouched_coding_comes_back_as_far_as_the_format_holds_it(format, tmp_path):
    expected = CODING
    if format in ("boris", "srt"):
        expected = [replace(s, attributes={}) for s in expected]
    if format == "srt":
        expected = [replace(s, note="", modifiers={}) for s in expected]
        expected = [replace(s, source="imported", confirmed=False) if s.checked else s for s in expected]
    result = plan(export(format, tmp_path, [VIDEO], CODING, [TRACK]), [VIDEO])
    assert (list(result.segments), result.problems, result.available_tracks) == (expected, (), ("action",))
    [track] = result.tracks
    if format in ("json", "eaf", "boris", "opf", "via", "label-studio"):
        assert track == TRACK
    else:
        assert {label.name: label.kind for label in track.classes} == {
            "take": "state",
            "pour": "state",
            "cough": "point",
        }
        assert format == "srt" or Modifier("hand", ("left", "right"), ("take", "cough")) in track.modifiers


@pytest.mark.parametrize("format", ["boris", "eaf", "csv", "via"])
def test_one_label_may_be_a_state_in_one_track_and_a_point_event_in_another(format, tmp_path):
    segments = [action(1, 9, "nod", modifiers={"hand": "left"}), action(3, 3, "nod", track="head")]
    assert list(plan(export(format, tmp_path, [VIDEO], segments), [VIDEO]).segments) == segments


def edit_table(path, change):
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        header, row, *_ = book.active.iter_rows()
        for name, cell in zip(header, row, strict=True):
            cell.value = change.get(name.value, cell.value)
        book.save(path)
    else:
        first, *others = read_rows(path)
        write_rows(path, [first | change, *others])


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def edit_eaf(path, change):
    document = pympi.Elan.Eaf(str(path), suppress_version_warning=True)
    actions = document.tiers["action"][0]
    start, end, label, svg = actions["a1"]
    actions["a1"] = start, end, change.get("label", label), svg
    document.timeslots[end] = round(change.get("end", document.timeslots[end] / 1000) * 1000)
    for name in change.keys() & {"status", "note", "hand"}:
        document.remove_ref_annotation(f"action {name}", 1500)
        document.add_ref_annotation(f"action {name}", "action", 1500, change[name])
    document.to_file(str(path))


def edit_boris(path, change):
    project = json.loads(path.read_text())
    start, stop, *_ = project["observations"]["tea.mp4"]["events"]
    start[2] = stop[2] = change.get("label", "take")
    start[3] = stop[3] = change.get("hand", "None")
    start[4], stop[0] = change.get("note", ""), change.get("end", stop[0])
    stop[4] = stop[4].replace("draft", change.get("status", "draft"))
    path.write_text(json.dumps(project))


def edit_via(path, change):
    project = json.loads(path.read_text())
    numbers = {entry["aname"]: number for number, entry in project["attribute"].items()} | {"label": "1"}
    entry = next(iter(project["metadata"].values()))
    entry["z"][1] = change.get("end", entry["z"][1])
    entry["av"] |= {numbers[name]: value for name, value in change.items() if name != "end"}
    path.write_text(json.dumps(project))


def edit_label_studio(path, change):
    tasks = json.loads(path.read_text())
    result = tasks[0]["annotations"][0]["result"][0]
    result["value"]["timelinelabels"] = [change.get("label", "take")]
    result["value"]["ranges"][0]["end"] += "end" in change
    result["meta"]["text"] = [change["note"]] if "note" in change else []
    path.write_text(json.dumps(tasks))


def edit_subtitles(path, change):
    text = path.read_text().replace("take", change.get("label", "take"))
    text = text.replace("draft", change.get("status", "draft"), 1)
    path.write_text(text.replace("002\n", "036\n") if "end" in change else text)


CHANGES = {"label": "pour", "end": 2.036, "status": "checked", "note": "slowly", "hand": "left"}
EDITORS = {
    "csv": (edit_table, CHANGES),
    "xlsx": (edit_table, CHANGES),
    "eaf": (edit_eaf, CHANGES),
    "boris": (edit_boris, CHANGES),
    "via": (edit_via, CHANGES),
    "label-studio": (edit_label_studio, ["label", "end", "note"]),
    "vtt": (edit_subtitles, ["label", "end", "status"]),
    "srt": (edit_subtitles, ["label", "end", "status"]),
}


@pytest.mark.parametrize(("format", "what"), [(f, what) for f, (_, own) in EDITORS.items() for what in (None, *own)])
def test_a_draft_comes_back_checked_only_if_it_was_corrected(format, what, tmp_path):
    path = export(format, tmp_path, [VIDEO], [DRAFT, UNTOUCHED], [replace(TRACK, modifiers=TRACK.modifiers[:1])])
    EDITORS[format][0](path, {what: CHANGES[what]} if what else {})
    edits = {
        "label": {"label": "pour"},
        "end": {"end": VIDEO.edges[61]},
        "note": {"note": "slowly"},
        "hand": {"modifiers": {"hand": "left"}},
    }
    expected = replace(DRAFT, source="imported", **edits.get(what, {})) if what else DRAFT
    assert plan(path, [VIDEO]).segments == (expected, UNTOUCHED)


def test_rows_added_in_a_spreadsheet_are_checked_and_drafts_give_way_to_them(tmp_path):
    video = footage(rate=10)
    path = export("csv", tmp_path, [video], [Segment("tea.mp4", 1, 5, "take", "suggested")])
    [draft] = read_rows(path)
    typed = {"video": "tea.mp4", "start": 2, "duration": 1, "label": "pour"}
    write_rows(path, [draft, typed, draft | {"start": 8, "end": 9}])
    result = plan(path, [video])
    assert [(s.track, s.start, s.end, s.status) for s in result.segments] == [
        ("action", 1, 2, "draft"),
        ("action", 2, 3, "checked"),
        ("action", 3, 5, "draft"),
        ("action", 8, 9, "checked"),
    ]
    assert "give way" in result.describe()


@pytest.mark.parametrize("dropped", ["", "checksum", "status", "source", "segment_id", "duration"])
def test_a_spreadsheet_may_round_sort_and_drop_columns(dropped, tmp_path):
    path = export("csv", tmp_path, [VIDEO], [CODING[0], DRAFT, UNTOUCHED], [TRACK])
    rows = [row | {name: f"{float(row[name]):.2f}" for name in ("start", "end")} for row in read_rows(path)]
    write_rows(path, [{name: row[name] for name in sorted(row) if name != dropped} for row in rows[::-1]])
    segments = plan(path, [VIDEO]).segments
    assert [s.status for s in segments] == ["checked", "draft", "draft"]
    assert (segments[0].modifiers, segments[0].attributes) == (CODING[0].modifiers, CODING[0].attributes)


def test_modifiers_are_found_under_a_header_in_capitals(tmp_path):
    path = export("csv", tmp_path, [VIDEO], CODING[:1], [TRACK])
    write_rows(path, [{name.upper(): cell for name, cell in row.items()} for row in read_rows(path)])
    assert plan(path, [VIDEO]).segments[0].modifiers == CODING[0].modifiers


def test_a_mistyped_status_is_reported_and_checks_nothing(tmp_path):
    edit_table(path := export("csv", tmp_path, [VIDEO], [DRAFT]), {"status": "chekced"})
    result = plan(path, [VIDEO])
    assert result.segments == (DRAFT,)
    assert "chekced" in result.problems[0]


def test_a_label_keeps_its_kind_whatever_was_done_to_a_row(tmp_path):
    path = export("json", tmp_path, [VIDEO], CODING[:2], [TRACK])
    document = json.loads(path.read_text())
    state, point = document["segments"]
    state["end"], point["end"] = state["start"], 5
    result = plan_text(tmp_path, json.dumps(document), [VIDEO], "edited.json")
    assert [(s.start, s.end) for s in result.segments] == [tuple(VIDEO.edges[[3, 4]]), tuple(VIDEO.edges[[10, 10]])]
    assert len(result.problems) == 2


def test_the_table_that_boris_makes_of_our_export_keeps_drafts_and_point_events(tmp_path):
    project = json.loads(export("boris", tmp_path, [VIDEO], [DRAFT, UNTOUCHED]).read_text())
    _, first, _, second = project["observations"]["tea.mp4"]["events"]
    header = "Subject,Behavior,Modifier #1,Behavior type,Start (s),Stop (s),Comment stop,egoview fingerprint"
    lines = [
        f"action,take,None,STATE,1.001,2.002,{first[4]}",
        f"action,pour,left,STATE,3.003,4.004,{second[4]}",
        "action,cough,,POINT,5.005,5.005,",
    ]
    text = "\n".join([header, *(f"{line},egoview:{VIDEO.fingerprint}" for line in lines)])
    draft, corrected, point = plan_text(tmp_path, text, [VIDEO]).segments
    assert (draft, corrected.source, point.is_point) == (DRAFT, "imported", True)


@pytest.mark.parametrize("format", [name for name in READABLE if name not in ("xlsx", "opf")])
def test_exports_of_version_0_1_0_still_import(format):
    video = footage(frames=30)
    result = plan(Path(__file__).parent / "exports_0.1.0" / f"{format}{FORMATS[format].suffix}", [video])
    assert (result.format, result.problems, result.available_tracks) == (format, (), ("action",))
    assert [(s.start, s.end) for s in result.segments] == [
        tuple(video.edges[[first, stop]]) for first, stop in ((1, 5), (5, 9), (9, 14), (20, 30))
    ]
    assert [(s.label, s.status, s.source.replace("manual", "imported")) for s in result.segments] == [
        ("take", "checked", "imported"),
        ("pour", "draft", "accepted"),
        ("take", "draft", "cluster"),
        ("stir", "draft", "suggested"),
    ]
    if format in ("csv", "json"):
        assert result.segments[0].attributes == {"status": "done", "duration": "short"}
