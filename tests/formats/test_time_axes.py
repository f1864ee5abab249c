"""Files whose time is not that of one video, and what BORIS and ELAN know besides spans."""

import json
from pathlib import Path

import pytest

from egoview.errors import FormatError
from egoview.labels import LabelClass, Modifier
from tests.formats.samples import footage, plan_text, spans

TEA, JAM, EGG = (footage(f"{name}.mp4", 100, 10) for name in ("tea", "jam", "egg"))
AGGREGATED = "Observation id,Media file,Total length,Subject,Behavior,Modifiers,Behavior type,Start (s),Stop (s)\n"


def places(result):
    return [(s.video, round(s.start, 6), round(s.end, 6)) for s in result.segments]


def observation(times, *players, **more):
    files = {str(number): files for number, files in enumerate(players, 1)}
    return {"type": "MEDIA", "file": files, "events": [[time, "", "walk", "", ""] for time in times], **more}


def boris(folder, videos, behaviours=({"code": "walk", "type": "State event"},), options=None, **observations):
    project = {"behaviors_conf": dict(enumerate(behaviours)), "observations": observations}
    return plan_text(folder, json.dumps(project), videos, "a.boris", **options or {})


def test_a_queue_goes_by_its_stated_lengths_whichever_files_the_project_has(tmp_path):
    lengths = {"length": {"egg.mp4": 30, "tea.mp4": 10.5, "jam.mp4": 10}}
    queue = observation([1, 2, 38, 42], ["egg.mp4", "tea.mp4", "jam.mp4"], media_info=lengths)
    result = boris(tmp_path, [TEA, JAM], day=queue)
    assert (places(result), len(result.problems)) == ([("jam.mp4", 0, 1.5), ("tea.mp4", 8, 10)], 1)
    assert places(boris(tmp_path, [TEA, JAM], options={"video": "jam.mp4"}, day=queue)) == [("jam.mp4", 0, 1.5)]
    with pytest.raises(FormatError, match="no labels for any video"):
        boris(tmp_path, [footage("other.mp4")], day=queue)


def test_a_later_file_needs_the_lengths_before_it_or_the_users_word(tmp_path):
    queue = observation([21, 22], ["tea.mp4", "jam.mp4"])
    with pytest.raises(FormatError, match=r"does not say when it begins.*--video-start"):
        boris(tmp_path, [JAM], day=queue)
    assert places(boris(tmp_path, [JAM], options={"video_start": "0:20"}, day=queue)) == [("jam.mp4", 1, 2)]


def test_chapters_keep_an_action_whole_though_their_stated_lengths_differ(tmp_path):
    video = footage("GX01.MP4", 100, 10, files=(Path("GX01.MP4"), Path("GX02.MP4")), file_starts=(0, 6))
    queue = observation([5, 8.2], ["GX01.MP4", "GX02.MP4"], media_info={"length": {"GX01.MP4": 6.2, "GX02.MP4": 4}})
    result = boris(tmp_path, [video], day=queue)
    assert (places(result), result.problems) == ([("GX01.MP4", 5, 8)], ())


def test_a_second_camera_has_its_offset(tmp_path):
    both = observation([3, 4], ["tea.mp4"], ["jam.mp4"], media_info={"offset": {"1": 0, "2": -2.5}})
    assert places(boris(tmp_path, [JAM, EGG], day=both)) == [("jam.mp4", 5.5, 6.5)]
    assert places(boris(tmp_path, [JAM, TEA], day=both)) == [("tea.mp4", 3, 4)]
    assert places(boris(tmp_path, [JAM, TEA], options={"video": "jam.mp4"}, day=both)) == [("jam.mp4", 5.5, 6.5)]


def test_creation_times_are_taken_off_file_by_file(tmp_path):
    info = {"length": {"tea.mp4": 10, "jam.mp4": 10}, "media_creation_time": {"tea.mp4": 1.6e9, "jam.mp4": 1.6e9 + 500}}
    times = [1.6e9 + time for time in (1, 2, 513, 514)]
    day = observation(times, ["tea.mp4", "jam.mp4"], media_info=info, media_creation_date_as_offset=True)
    assert places(boris(tmp_path, [TEA, JAM], day=day)) == [("jam.mp4", 3, 4), ("tea.mp4", 1, 2)]


def test_a_boris_table_that_may_lack_an_earlier_file_is_asked_about(tmp_path):
    text = AGGREGATED + "day,jam.mp4,14.0,,walk,,STATE,5,6"
    with pytest.raises(FormatError, match="may not have been played first"):
        plan_text(tmp_path, text, [JAM])
    assert places(plan_text(tmp_path, text, [JAM], video_start=4)) == [("jam.mp4", 1, 2)]


def test_a_newer_boris_table_states_its_queue(tmp_path):
    text = "Observation id,Source,Time offset (s),Media duration (s),Subject,Behavior,Behavior type,Time\n"
    text += "".join(f"day,player #1:tea.mp4;jam.mp4,100,4.000;10.000,,walk,{e}\n" for e in ("START,105", "STOP,106"))
    assert places(plan_text(tmp_path, text, [JAM])) == [("jam.mp4", 1, 2)]


def test_times_of_day_count_from_the_cameras_clock_or_the_users_word(tmp_path):
    video = footage(rate=10, started="2026-03-01T14:03:20+01:00")
    dated = "start,end,label\n2026-03-01 14:03:21,2026-03-01 14:03:22.5,a\n2026-03-02 14:03:25,2026-03-02 14:03:26,b"
    result = plan_text(tmp_path, dated, [video])
    assert (spans(result), "14:03:20" in result.problems[0]) == ([(1, 2.5, "a")], True)
    assert spans(plan_text(tmp_path, "start,end,label\n2:03:21 PM,2:03:22 PM,a", [video])) == [(1, 2, "a")]
    for text in (dated, "start,end,label\n14:03:21,14:03:22.5,a"):
        with pytest.raises(FormatError, match="--video-start"):
            plan_text(tmp_path, text, [TEA])
        assert spans(plan_text(tmp_path, text, [TEA], video_start="14:03:19")) == [(2, 3.5, "a")]


def test_boris_modifiers_and_point_events_become_ours_and_a_bad_observation_is_listed(tmp_path):
    sets = {"0": {"name": "hand", "values": ["left (l)", "right (r)"]}, "1": {"name": "", "values": ["cup"]}}
    behaviours = [{"code": "take", "type": "State event", "modifiers": sets}, {"code": "drop", "type": "Point event"}]
    events = [[1, "", "take", "left|None", ""], [1.55, "", "drop", "", ""], [2, "", "take", "left|None", ""]]
    stills = {"type": "IMAGES", "file": {}, "events": [[float("nan"), "", "take", "", ""]]}
    result = boris(tmp_path, [TEA], behaviours, day=observation([], ["tea.mp4"], events=events), stills=stills)
    assert [(s.start, s.end, s.modifiers) for s in result.segments] == [(1, 2, {"hand": "left"}), (1.55, 1.55, {})]
    assert result.tracks[0].modifiers == (
        Modifier("hand", ("left", "right"), ("take",)),
        Modifier("modifier 2", ("cup",), ("take",)),
    )
    assert "'stills' is left out" in result.problems[0]
    rows = "day,tea.mp4,10,,take,left|None,STATE,1,2\nday,tea.mp4,10,,drop,,POINT,1.55,1.55"
    take, drop = plan_text(tmp_path, AGGREGATED + rows, [TEA]).segments
    assert (take.modifiers, drop.is_point) == ({"Modifier #1": "left"}, True)


def dependent(name, number, parent, value):
    return (
        f'<TIER TIER_ID="{name}" PARENT_REF="verb" LINGUISTIC_TYPE_REF="about"><ANNOTATION>'
        f'<REF_ANNOTATION ANNOTATION_ID="a{number}" ANNOTATION_REF="a{parent}">'
        f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>"
    )


ELAN = f"""<ANNOTATION_DOCUMENT VERSION="2.7"><HEADER>
    <MEDIA_DESCRIPTOR MEDIA_URL="file:///tea.mp4" MIME_TYPE="video/mp4" TIME_ORIGIN="500"/>
    <MEDIA_DESCRIPTOR MEDIA_URL="file:///jam.mp4" MIME_TYPE="video/mp4" TIME_ORIGIN="3000"/></HEADER>
    <TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="2000"/>
    </TIME_ORDER><TIER TIER_ID="verb" LINGUISTIC_TYPE_REF="verbs"><ANNOTATION>
    <ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">
    <ANNOTATION_VALUE>take</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
    {dependent("size", 3, 2, "big")}{dependent("object", 2, 1, "cup")}{dependent("comments", 4, 1, "slowly")}
    <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="verbs" CONTROLLED_VOCABULARY_REF="v"/>
    <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="about" CONSTRAINTS="Symbolic_Association"/>
    <CONTROLLED_VOCABULARY CV_ID="v"><CV_ENTRY DESCRIPTION="Lift it">take</CV_ENTRY><CV_ENTRY>put</CV_ENTRY>
    </CONTROLLED_VOCABULARY></ANNOTATION_DOCUMENT>"""


def test_elans_dependent_tiers_are_modifiers_unless_asked_for_by_name(tmp_path):
    result = plan_text(tmp_path, ELAN, [TEA], "a.eaf")
    [take] = result.segments
    assert (take.modifiers, take.note) == ({"object": "cup", "size": "big"}, "slowly")
    assert result.tracks[0].classes == (LabelClass("take", definition="Lift it"), LabelClass("put"))
    assert spans(plan_text(tmp_path, ELAN, [TEA], "a.eaf", tracks=["object"])) == [(1.5, 2.5, "cup")]


def test_elans_second_camera_has_its_own_origin(tmp_path):
    assert places(plan_text(tmp_path, ELAN, [JAM], "a.eaf")) == [("jam.mp4", 4, 5)]


def test_only_players_count_from_a_sound_that_starts_first(tmp_path):
    video = footage(rate=10, picture_delays=[0.5])
    assert spans(plan_text(tmp_path, ELAN, [video], "a.eaf")) == [(1, 2, "take")]
    assert spans(plan_text(tmp_path, "start,end,label\n1,2,take", [video])) == [(1, 2, "take")]
