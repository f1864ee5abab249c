"""Tables of any layout: what is proposed, what is asked, and what a mapping settles."""

import json

import pytest

from egoview.errors import FormatError, InputError
from egoview.formats import FrameRateNeeded, MappingNeeded, preview_table
from egoview.labels import LabelClass, Track
from tests.formats.samples import footage, plan, plan_text, spans

TEA, JAM = footage("tea.mp4", 1000, 10), footage("jam.mp4", 1000, 10)
HOUR = footage("hour.mp4", 36000, 10)
RIGHT = [(1.5, 4, "cut"), (6, 62.5, "mix")]
LAYOUTS = {
    "no header": ("csv", "1.5,4,cut\n6,62.5,mix"),
    "no header, with decimal commas": ("csv", "cut;1,5;4\nmix;6;62,5"),
    "no header, with spaces": ("csv", "1.5 4 cut \n6 62.5 mix "),
    "no header, with a short first row": ("csv", "1.5,4,cut\n6,62.5,mix,0.9\n70,80,,0.5"),
    "odd headings": ("csv", "Studie;7\n\nNr;Los;Schluss;Tätigkeit\n1;1,5;4;cut\n2;6;1:02,5;mix"),
    "odd headings and a length": ("csv", "a,b,c,what\n1.5,4,2.5,cut\n6,62.5,56.5,mix"),
    "joined words": ("csv", "segmentStartMs,segmentEndMs,actionLabel,x\n1500,4000,cut,a\n6000,62500,mix,b"),
    "times before frames": ("csv", "start_frame,end_frame,start_time,end_time,label\n9,9,1.5,4,cut\n9,9,6,62.5,mix"),
    "two units": ("csv", "Start (s),Duration (ms),Code\n1.5,2500,cut\n6,56500,mix"),
    "units in the cells": ("csv", "start,end,label\n1500 ms,4 s,cut\n6s,1 min 2.5 s,mix"),
    "frames that follow on": ("csv", "Start frame,End frame,label\n0,14,\n15,39,cut\n40,59,\n60,624,mix"),
    "events": ("csv", "Zeit,What,Which\n1.5,cut,on\n4,Cut,off\n6,mix,On\n62.5,mix,OFF"),
    "a status that is no event": ("csv", "Subject,Start,Stop,Behavior,Status\nP1,1.5,4,cut,done\nP1,6,62.5,mix,done"),
    "samples": (
        "csv",
        "t,what\n" + "".join(f"{t / 2},{'cut' * (3 <= t < 8)}{'mix' * (12 <= t < 125)}\n" for t in range(130)),
    ),
    "samples with a gap": (
        "csv",
        "time,label\n" + "".join(f"{t / 2},{'cut' if t < 8 else 'mix'}\n" for t in (*range(3, 8), *range(12, 125))),
    ),
    "a column for each label": (
        "csv",
        "time,cut,mix\n" + "".join(f"{t / 2},{3 <= t < 8:d},{t >= 12:d}\n" for t in range(125)),
    ),
    "minutes and seconds apart": ("csv", "label,from min,from sec,to min,to sec\ncut,0,1.5,,4\nmix,0,6,1,2.5"),
    "minutes, and the same in seconds": ("csv", "start_min,start_s,end_s,label\n0.025,1.5,4,cut\n0.1,6,62.5,mix"),
    "minutes before the point": ("csv", "Start (m.ss),End (m.ss),label\n0.01.5,0.04,cut\n0.06,1.02.5,mix"),
    "microseconds": ("csv", "start_us,end_us,label\n1500000,4000000,cut\n6000000,62500000,mix"),
    "pandas": ("csv", "start,end,label\n0 days 00:00:01.5,0 days 00:00:04,cut\n0 days 00:00:06,0 days 00:01:02.5,mix"),
    "ranges": ("csv", "Time,Behaviour\n1.5-4,cut\n0:06 \u2013 1:02.5,mix"),
    "events in the labels": ("csv", "time,marker\n1.5,cut_start\n4,cut_end\n6,begin mix\n62.5,end mix"),
    "events by the clock": (
        "observer",
        "Time_Relative_hmsf,Behavior,Event_Type\n0:00:01.5,cut,State start\n0:00:04,cut,State stop\n"
        "0:00:06,mix,State start\n0:01:02.5,mix,State stop",
    ),
    "Observer XT with milliseconds apart": (
        "observer",
        "Time_Relative_hms,Time_Relative_f,Behavior,Event_Type\n"
        "00:00:01,500,cut,State start\n00:00:04,0,cut,State stop\n"
        "00:00:06,0,mix,State start\n00:01:02,500,mix,State stop",
    ),
    "samples from R": (
        "csv",
        "time,label\n"
        + "".join(f"{t / 2},{'cut' if 3 <= t < 8 else 'mix' if t >= 12 else 'NA'}\n" for t in range(125)),
    ),
    "Datavyu's headings over seconds": ("datavyu-table", "a.onset,a.offset,a.verb\n1.5,4,cut\n6,62.5,mix"),
    "ELAN in French": (
        "elan-text",
        "Départ - msec\tFin - msec\tDurée - msec\tmains\n1500\t4000\t2500\tcut\n6000\t62500\t56500\tmix",
    ),
    "Audacity": ("audacity", "1.500000\t4.000000\tcut\n\\\t90.000000\t800.000000\n6.000000\t62.500000\tmix\n"),
    "ELAN": (
        "elan-text",
        "h\tP1\t00:00:01.500\t1.5\t00:00:04.000\t4.0\tcut\nh\tP1\t00:00:06.000\t6.0\t00:01:02.500\t62.5\tmix",
    ),
    "ELAN in milliseconds": ("elan-text", "h\t\t1500\t4000\t2500\tcut\ttea.eaf\nh\t\t6000\t62500\t56500\tmix\ttea.eaf"),
    "ELAN with a header": (
        "elan-text",
        '"#file:///d/tea.mp4 -- offset: 0, duration: 100"\n\nBegin Time - msec\tEnd Time - msec\thands\tfeet\n'
        "1500\t4000\tcut\t\n6000\t62500\t\tmix",
    ),
    "Datavyu": (
        "datavyu-table",
        "a.ordinal,a.onset,a.offset,a.verb,b.ordinal,b.onset,b.offset,b.verb,\n"
        "0,1500,4000,cut,0,00:00:06:000,00:01:02:500,mix,\n0,1500,4000,cut,,,,,",
    ),
    "Observer XT": (
        "observer",
        "Time_Absolute_hms;Time_Relative_hms;Time_Relative_sf;Duration_sf;Observation;Behavior;Event_Type\n"
        "10:00:01;00:00:01;1,5;2,5;tea;cut;State start\n10:00:04;00:00:04;4;0;tea;cut;State stop\n"
        "10:00:06;00:00:06;6;56,5;tea;mix;State start\n10:01:02;00:01:02;62,5;0;tea;mix;State stop",
    ),
    "Observer XT without stops": (
        "observer",
        "Time_Relative_sf,Duration_sf,Behavior,Event_Type\n1.5,2.5,cut,State start\n6,56.5,mix,State start",
    ),
    "BORIS with variables called as its columns": (
        "boris-table",
        "Observation id,Media file,Total length,Start,Subject,Duration,Subject,Behavior,Behavior type,"
        "Start (s),Stop (s),"
        "Duration (s)\no,tea.mp4,100,9,x,long,,cut,STATE,1.5,4,2.5\no,tea.mp4,100,9,x,long,,mix,STATE,6,62.5,56.5",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_table_that_settles_its_own_meaning_needs_no_mapping(layout, tmp_path):
    format, text = LAYOUTS[layout]
    result = plan_text(tmp_path, text, [TEA], "labels.txt")
    assert (result.format, sorted(spans(result))) == (format, RIGHT)
    assert [problem for problem in result.problems if "has no label" not in problem] == []
    result.mapping.save(tmp_path / "mapping.json")
    assert plan(tmp_path / "labels.txt", [TEA], mapping=tmp_path / "mapping.json") == result


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("onset,offset,code\n1500,4000,cut\n6000,62500,mix", {"unit": "milliseconds"}),
        ("start_frame,end_frame,label\n16,40,cut\n61,625,mix", {"first_frame": 1, "end_frame": "included"}),
        ("start,end,label\n16,41,cut\n61,626,mix", {"unit": "frames", "first_frame": 1, "end_frame": "excluded"}),
        ('start_ms,end_ms,label\n"1,500","4,000",cut\n"6,000","62,500",mix', {"decimal": "."}),
        ('start,end,label\n"1,500",4,cut\n6,"62,500",mix', {"decimal": ","}),
        ("start,end,who,what\n1.5,4,P1,cut\n6,62.5,P1,mix", {"label": "WHAT"}),
        ("start,end,label,Label\n1.5,4,x,cut\n6,62.5,y,mix", {"label": 4}),
        ("onset,code\n1.5,cut\n4,\n6,mix\n62.5,", {"rows": "changes"}),
        ("session,start,end,label\ns1,1.5,4,cut\ns2,6,62.5,mix", {"video": ""}),
        ("trial start,look start,end,label\n0,1.5,4,cut\n5,6,62.5,mix", {"start": "look start"}),
        ("9,1.5,4,cut\n2,6,62.5,mix", {"start": 2, "rows": "spans", "end": 3}),
    ],
)
def test_what_is_ambiguous_is_asked_one_choice_at_a_time(text, answers, tmp_path):
    mapping, videos = {}, [footage(frames=630, rate=10)]
    for choice, answer in answers.items():
        with pytest.raises(MappingNeeded, match=f"labels.csv needs a choice.*--map {choice}=") as asked:
            plan_text(tmp_path, text, videos, mapping=mapping)
        mapping[asked.value.choice] = answer
    assert spans(plan_text(tmp_path, text, videos, mapping=mapping)) == RIGHT


def test_frames_and_time_codes_take_a_frame_rate(tmp_path):
    text = "start,end,label\n00:00:01:12,00:00:04:00,cut\n00:00:06:00,00:01:02:12,mix"
    with pytest.raises(FrameRateNeeded):
        plan_text(tmp_path, text, [TEA])
    assert spans(plan_text(tmp_path, text, [TEA], frame_rate=24)) == RIGHT
    text = "frame,label\n" + "".join(f"{n},{'cut' * (3 <= n < 8)}{'mix' * (n >= 12)}\n" for n in range(125))
    assert spans(plan_text(tmp_path, text, [TEA], frame_rate=2)) == RIGHT


def test_minutes_that_excel_took_for_hours(tmp_path):
    result = plan_text(tmp_path, "start,end,label\n00:06:00,01:02:30,mix", [TEA], mapping={"unit": "mm:ss"})
    assert spans(result) == RIGHT[1:]


@pytest.mark.parametrize(
    ("text", "mapping", "first"),
    [
        ("start,end,label\n400,1000,a\n2000,3000,b", {"unit": "milliseconds"}, (0.4, 1)),
        ("start,end,label\n0,131,a\n131,207,b", {"unit": "frames"}, (0, 13.1)),
        ("start,end,label\n0,131,a\n131,207,b", {"unit": "seconds"}, (0, 131)),
        ("start,end,label\n0.000625,0.00125,a", {"unit": "days"}, (54, 108)),
        ("start,end,label\n0:02:00,0:05:00,a\n1:02:00,1:15:00,b", {"unit": "mm:ss"}, (2, 5)),
        ("Time,Subject,Behavior,Status\n400,,a,START\n1000,,a,STOP", {"unit": "milliseconds"}, (0.4, 1)),
        (",label\n0,a\n1,a\n2,b\n3,b", {"unit": "frames"}, (0, 0.2)),
    ],
)
def test_the_unit_is_asked_where_seconds_would_fit_a_long_video_but_are_doubtful(text, mapping, first, tmp_path):
    with pytest.raises(MappingNeeded) as asked:
        plan_text(tmp_path, text, [HOUR])
    assert asked.value.choice == "unit"
    assert spans(plan_text(tmp_path, text, [HOUR], mapping=mapping))[0] == (*first, "a")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("start,end,label\n12,31,a\n62,75,b", (12, 31)),
        ("start,end,label\n0,120,a\n130,300,b", (0, 120)),
        ("start,end,label\n0,1312,a\n1312,3598,b", (0, 1312)),
        ("start,end,label\n0.5,1312,a", (0.5, 1312)),
        ("start (s),end (s),label\n400,1000,a", (400, 1000)),
        ("start,end,label\n0:02:00,0:25:00,a", (120, 1500)),
        ("start (hh:mm),end (hh:mm),label\n00:02,00:25,a", (120, 1500)),
        ("start [h],end [h],label\n0.1,0.25,a", (360, 900)),
        ("start,video duration,duration,label\n1,3600,2,a", (1, 3)),
    ],
)
def test_ordinary_times_in_a_long_video_raise_no_question(text, first, tmp_path):
    result = plan_text(tmp_path, text, [HOUR])
    assert (spans(result)[0], result.problems) == ((*first, "a"), ())


@pytest.mark.parametrize("text", ["start,video length,label\n1,100,a", "h\t\t2.0\t10.0\ta\nh\t\t20.0\t3.0\tb"])
def test_a_column_that_may_be_no_end_is_not_taken_for_one(text, tmp_path):
    with pytest.raises(MappingNeeded):
        plan_text(tmp_path, text, [TEA])


def test_labels_of_several_words_may_follow_times_and_spaces(tmp_path):
    result = plan_text(tmp_path, "1.5 4 cut the bread\n0:06 - 1:02.5 mix it up\n", [TEA], "notes.txt")
    assert spans(result) == [(1.5, 4, "cut the bread"), (6, 62.5, "mix it up")]


def test_a_list_of_unknown_videos_is_not_taken_for_elans_tiers(tmp_path):
    with pytest.raises(MappingNeeded):
        plan_text(tmp_path, "x_01\t1.0\t2.0\ta\nx_02\t3.0\t4.0\tb", [TEA])


def test_the_offset_above_elans_table_is_added_and_told(tmp_path):
    text = '"#file:///d/tea.mp4 -- offset: 2000, duration: 100"\n\nh\t\t1.5\t4.0\tcut'
    result = plan_text(tmp_path, text, [TEA])
    assert (spans(result), "give 2 as" in result.problems[0]) == ([(3.5, 6, "cut")], True)
    assert spans(plan_text(tmp_path, text, [TEA], video_start=2)) == RIGHT[:1]


def test_frames_at_another_stated_rate_are_not_the_videos_own(tmp_path):
    text = "start_frame,end_frame,fps,label\n0,3,{0},a\n3,8,{0},b"
    with pytest.raises(FrameRateNeeded, match="states 2 frames a second"):
        plan_text(tmp_path, text.format(2), [TEA])
    assert spans(plan_text(tmp_path, text.format(10), [TEA]))[0] == (0, 0.3, "a")


@pytest.mark.parametrize("data", [{"audio": "/up/{}.wav"}, {"url": "/{}.mpg?x=1"}, {"video": "<video src='/{}.mp4'/>"}])
def test_label_studios_tasks_stay_apart_however_they_name_their_videos(data, tmp_path):
    def task(name, start):
        span = {"from_name": "a", "value": {"start": start, "end": start + 1, "labels": [name]}}
        named = {key: address.format(name) for key, address in data.items()}
        return {"data": named, "annotations": [{"result": [span]}], "predictions": [{"result": None}]}

    assert spans(plan_text(tmp_path, json.dumps([task("tea", 1), task("other", 3)]), [TEA])) == [(1, 2, "tea")]


def test_a_broken_entry_of_via_or_boris_spares_the_rest(tmp_path):
    via = {"attribute": {"1": {"aname": "a"}}, "file": {"1": {"fname": "tea.mp4"}}, "view": {"1": {"fid_list": [1]}}}
    via["metadata"] = {vid: {"vid": vid, "z": [1, 2], "av": {"1": "cut"}} for vid in "17"}
    good = {"type": "MEDIA", "file": {"1": ["tea.mp4"]}, "events": [[time, "", "cut", "", ""] for time in (1, 2)]}
    boris = {"behaviors_conf": {}, "observations": {"good": good, "bad": {"type": "MEDIA"}}}
    for document in (via, boris):
        result = plan_text(tmp_path, json.dumps(document), [TEA])
        assert (spans(result), len(result.problems)) == ([(1, 2, "cut")], 1)


def test_titles_name_the_video_of_the_rows_below_them(tmp_path):
    text = "Video:,jam.mp4,\nstart,end,label\n1,2,a\n,,\ntea,,\nstart,end,label\n3,4,b\nother.mp4,,\n5,6,c"
    result = plan_text(tmp_path, text, [TEA, JAM])
    assert [(s.video, s.label) for s in result.segments] == [("jam.mp4", "a"), ("tea.mp4", "b")]
    assert ["other.mp4" in problem for problem in result.problems] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "take,start,end,label\ntea.mp4,1,2,a\nother.mp4,3,4,b",
        "participant,start,end,label\ntea,1,2,a\nother,3,4,b",
        "Time,Subject,Behavior,Status,Clip\n1,,a,START,tea\n1.5,,a,START,other\n2,,a,STOP,tea\n4,,a,STOP,other",
        "tea\t1\t2\ta\nother\t3\t4\tb",
        "video,start,end,label\nother,0,1,x\n,3,4,b\ntea,,,\n,1,2,a",
    ],
)
def test_a_file_that_names_several_videos_never_lands_on_one(text, tmp_path):
    result = plan_text(tmp_path, text, [TEA])
    assert spans(result) == [(1, 2, "a")]
    assert "other" in result.problems[-1]


def test_videos_that_the_project_lacks_are_noticed_too(tmp_path):
    for text in ("clip,start,end,label\nx,1,2,a\ny,3,4,b", "take,start,end,label\nx.MOV,1,2,a\ny.MOV,3,4,b"):
        with pytest.raises(FormatError, match="no labels for any video"):
            plan_text(tmp_path, text, [TEA])
    assert len(plan_text(tmp_path, text, [TEA], mapping={"video": ""}).segments) == 2


def test_a_start_that_lost_its_stop_does_not_take_the_next_ones(tmp_path):
    text = "time,behavior,type\n1,a,START\n5,a,START\n6,a,START\n6,a,STOP\n7,a,STOP\n8,b,POINT\n9,c,STOP"
    result = plan_text(tmp_path, text, [TEA])
    assert spans(result) == [(5, 6, "a"), (6, 7, "a"), (8, 8, "b")]
    assert [("line 8" in problem, "line 2" in problem) for problem in result.problems] == [(True, False), (False, True)]


def test_solomons_columns_are_tracks(tmp_path):
    result = plan_text(tmp_path, "Time,Place,Hands\n0,,\n0.2,sink,\n0.4,sink,rub\n0.6,sink,rub\n0.8,,rub", [TEA])
    assert result.format == "solomon"
    assert [(s.track, s.start, s.end) for s in result.segments] == [("Hands", 0.4, 1), ("Place", 0.2, 0.8)]


def test_columns_become_modifiers_attributes_or_nothing(tmp_path):
    text = "start,end,label,Hand,Room,Junk,By\n1,2,a,left,hall,x,AB"
    result = plan_text(tmp_path, text, [TEA], mapping={"modifiers": "hand", "ignore": ["Junk"], "coder": "By"})
    assert [(s.modifiers, s.attributes, s.coder) for s in result.segments] == [
        ({"Hand": "left"}, {"Room": "hall"}, "AB")
    ]


@pytest.mark.parametrize(
    ("mapping", "error", "message"),
    [
        ({"begin": "a"}, InputError, "no choice called 'begin'"),
        ({"unit": "weeks"}, InputError, "unit is one of"),
        ({"label": "verb"}, MappingNeeded, "no one column called 'verb'. It has start, end, label"),
        ({"header": 9}, FormatError, "row 9 cannot be the header"),
    ],
)
def test_a_wrong_mapping_is_told_what_there_is(mapping, error, message, tmp_path):
    with pytest.raises(error, match=message):
        plan_text(tmp_path, "start,end,label\n1,2,a", mapping=mapping)


def test_one_mapping_serves_a_folder_and_a_bad_file_spares_the_rest(tmp_path):
    (tmp_path / "tea.txt").write_text("a\tb\twho\twhat\n1500\t4000\tP1\tcut")
    (tmp_path / "jam.csv").write_text("what,a,b,who\nmix,6000,62500,P2")
    (tmp_path / "broken.json").write_text("{")
    (tmp_path / "read me.txt").write_text("These are the labels.")
    mapping = {"start": "a", "end": "b", "label": "what", "unit": "milliseconds"}
    result = plan(tmp_path, [TEA, JAM], mapping=mapping)
    assert [(s.video, s.start, s.end) for s in result.segments] == [("jam.mp4", 6, 62.5), ("tea.mp4", 1.5, 4)]
    assert [("broken.json" in own, "read me.txt" in own) for own in result.problems] == [(True, False), (False, True)]
    assert preview_table(tmp_path, [TEA, JAM]).rows == (("mix", "6000", "62500", "P2"),)


def test_labels_that_look_alike_are_one_and_those_in_another_case_are_offered(tmp_path):
    text = "start,end,la\u0301bel\xa0x,track\n1,2,saute\u0301,h\u00e4nde\n3,4,sauté,ha\u0308nde\n"
    text += "5,6,Cut\xa0up,hände\n7,8,cut  up\u200b,hände"
    options = {"schemes": [Track("hände", (LabelClass("cut up"),))], "mapping": {"label": "lábel x"}}
    result = plan_text(tmp_path, text, [TEA], **options)
    assert [s.label for s in result.segments] == ["sauté", "sauté", "Cut up", "cut up"]
    assert (result.available_tracks, result.lookalikes) == (("hände",), (("Cut up", "cut up"),))
    merged = plan_text(tmp_path, text, [TEA], merge_case=True, **options)
    assert ([label.name for label in merged.tracks[0].classes], merged.problems) == (["sauté", "cut up"], ())
