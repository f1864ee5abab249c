import json
from pathlib import Path

import pytest

from egoview.errors import FormatError, InputError
from egoview.formats import FrameRateNeeded
from egoview.labels import LabelClass, Track
from tests.formats.samples import footage, plan_text, spans

TEA, JAM = footage("tea.mp4", 100, 10), footage("jam.mp4", 100, 10)
HEADER = "video,start,end,label\n"


def places(result):
    return [(segment.video, segment.start, segment.end) for segment in result.segments]


def boris(events, files=("tea.mp4",), offset=0):
    observation = {"type": "MEDIA", "file": {"1": files}, "time offset": offset}
    observation["events"] = [[time, "", "walk", "", ""] for time in events]
    behaviours = {"0": {"code": "walk", "type": "State event"}}
    return json.dumps({"behaviors_conf": behaviours, "observations": {"first": observation}})


def test_overlaps_go_to_a_further_track_with_a_free_name(tmp_path):
    text = "start,end,label,track\n1,5,a,\n2,3,b,\n4.9995,6,c,\n0,9,d,action 2"
    result = plan_text(tmp_path, text, [footage(frames=7, rate=0.7)])
    assert [(s.track, s.label, s.start) for s in result.segments] == [
        ("action", "a", 1),
        ("action", "c", 5),
        ("action 2", "d", 0),
        ("action 3", "b", 2),
    ]
    assert "go to the track action 3" in result.describe()


def test_an_instant_of_a_state_becomes_the_frame_that_it_falls_in(tmp_path):
    result = plan_text(
        tmp_path, "time,event\n1.27,a\n10,a\n10.1,a\n3,b", [TEA], schemes=[Track("action", (LabelClass("a"),))]
    )
    assert spans(result) == [(1.2, 1.3, "a"), (3, 3, "b"), (9.9, 10, "a")]


def test_rows_that_do_not_fit_are_reported(tmp_path):
    text = HEADER + "tea.mp4,-1,1,a\ntea.mp4,9,12,b\ntea.mp4,20,21,c\ntea.mp4,2,3,\nother.mp4,1,2,d\n,4,5,e"
    result = plan_text(tmp_path, text, [TEA])
    assert spans(result) == [(0, 1, "a"), (9, 10, "b")]
    assert len(result.problems) == 6
    for words in ("line 2", "line 3", "line 4", "line 5", "other.mp4", "name no video", "2 actions in 1 video"):
        assert words in result.describe()


def test_tracks_can_be_picked(tmp_path):
    text = "start,end,label,tier\n1,2,a,hands\n1,2,b,feet"
    result = plan_text(tmp_path, text, tracks=["feet"])
    assert (result.available_tracks, [track.name for track in result.tracks]) == (("hands", "feet"), ["feet"])
    assert [segment.label for segment in result.segments] == ["b"]
    with pytest.raises(InputError, match="It has hands, feet"):
        plan_text(tmp_path, text, tracks=["head"])


def test_picking_a_track_does_not_move_it_to_another_video(tmp_path):
    text = "video,start,end,label,track\ntea.mp4,1,2,a,hands\njam.mp4,1,2,b,feet"
    with pytest.raises(FormatError, match=r"no labels for tea\.mp4"):
        plan_text(tmp_path, text, [TEA, JAM], tracks=["feet"], video="tea.mp4")


@pytest.mark.parametrize(
    "name",
    ["jam", "JAM.MOV", r"C:\data\jam.mp4", "https://example.org/j%61m.mp4?x=1", "v_jam", "/upload/0a1b2c3d-jam.mp4"],
)
def test_a_video_is_found_as_other_tools_name_it(name, tmp_path):
    result = plan_text(tmp_path, f"{HEADER}{name},1,2,a", [TEA, JAM])
    assert (places(result), result.problems) == ([("jam.mp4", 1, 2)], ())


def test_an_upload_is_found_though_its_name_lost_spaces_and_brackets(tmp_path):
    result = plan_text(
        tmp_path, f"{HEADER}/upload/0a1b2c3d-my_tea_2.mp4,1,2,a", [TEA, footage("my tea (2).mp4", rate=10)]
    )
    assert places(result) == [("my tea (2).mp4", 1, 2)]


def test_folders_tell_videos_of_one_name_apart(tmp_path):
    videos = [footage(files=(Path("/x/day1/tea.mp4"),)), footage("day2/tea.mp4")]
    assert plan_text(tmp_path, f"{HEADER}D:/day2/tea.mp4,1,2,a", videos).segments[0].video == "day2/tea.mp4"
    with pytest.raises(FormatError, match=r"could be tea\.mp4 or day2/tea\.mp4"):
        plan_text(tmp_path, f"{HEADER}D:/day3/tea.mp4,1,2,a", videos)


def test_a_file_that_names_no_video_goes_by_its_own_name_or_by_choice(tmp_path):
    text, videos = "start,end,label\n1,2,a", [TEA, JAM]
    assert places(plan_text(tmp_path, text, videos, "jam.csv")) == [("jam.mp4", 1, 2)]
    assert places(plan_text(tmp_path, text, videos, "jam.csv", video="tea.mp4")) == [("tea.mp4", 1, 2)]
    with pytest.raises(FormatError, match="Say which video"):
        plan_text(tmp_path, text, videos)


def test_a_file_for_another_video_goes_to_the_only_one_and_says_so(tmp_path):
    result = plan_text(tmp_path, f"{HEADER}old.mp4,1,2,a", [TEA])
    assert result.problems == ("labels.csv names old.mp4, and its labels go to tea.mp4.",)


def test_a_chosen_video_takes_only_its_own_part(tmp_path):
    result = plan_text(tmp_path, f"{HEADER}tea.mp4,1,2,a\njam.mp4,3,4,b", [TEA, JAM], video="jam.mp4")
    assert (places(result), len(result.problems)) == ([("jam.mp4", 3, 4)], 1)


def test_labels_of_a_later_chapter_are_shifted(tmp_path):
    video = footage("GX01.MP4", 100, 10, files=(Path("GX01.MP4"), Path("GX02.MP4")), file_starts=(0, 6))
    assert places(plan_text(tmp_path, f"{HEADER}GX02.MP4,1,2,a", [video])) == [("GX01.MP4", 7, 8)]
    joined = plan_text(tmp_path, boris([5, 8], ["GX01.MP4", "GX02.MP4"]), [video], "a.boris")
    assert places(joined) == [("GX01.MP4", 5, 8)]


def test_boris_files_that_play_in_turn_are_taken_apart(tmp_path):
    result = plan_text(tmp_path, boris([8, 13], ["tea.mp4", "jam.mp4"]), [TEA, JAM], "a.boris")
    assert (places(result), result.problems) == ([("jam.mp4", 0, 3), ("tea.mp4", 8, 10)], ())


def test_boris_offset_is_undone_and_an_unpaired_event_reported(tmp_path):
    result = plan_text(tmp_path, boris([101, 102, 105], offset=100), [TEA], "a.boris")
    assert places(result) == [("tea.mp4", 1, 2)]
    assert "never stopped" in result.problems[0]


def test_frames_at_an_unknown_rate_are_not_guessed(tmp_path):
    text = "a\n" * 20 + "b\n" * 30
    with pytest.raises(FrameRateNeeded, match=r"5\.00 would cover"):
        plan_text(tmp_path, text, [TEA], "tea.txt")
    assert spans(plan_text(tmp_path, text, [TEA], "tea.txt", frame_rate=5)) == [(0, 4, "a"), (4, 10, "b")]

    task = {"annotation_id": 1, "videoLabels": [{"ranges": [{"start": 6, "end": 10}], "timelinelabels": ["a"]}]}
    with pytest.raises(FrameRateNeeded, match="Video tag"):
        plan_text(tmp_path, json.dumps([task]), [TEA], "tasks.json")
    assert spans(plan_text(tmp_path, json.dumps([task]), [TEA], "tasks.json", frame_rate=5)) == [(1, 2, "a")]


def test_elan_parts_without_times_share_their_parents(tmp_path):
    def annotation(kind, name, links):
        return (
            f'<ANNOTATION><{kind}_ANNOTATION ANNOTATION_ID="{name}" {links}>'
            f"<ANNOTATION_VALUE>{name}</ANNOTATION_VALUE></{kind}_ANNOTATION></ANNOTATION>"
        )

    text = f"""<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR MEDIA_URL="file:///tea.mp4" TIME_ORIGIN="1000"/></HEADER>
        <TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="b"/>
        <TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="4000"/></TIME_ORDER><TIER TIER_ID="halves">
        {annotation("ALIGNABLE", "h1", 'TIME_SLOT_REF1="a" TIME_SLOT_REF2="b"')}
        {annotation("ALIGNABLE", "h2", 'TIME_SLOT_REF1="b" TIME_SLOT_REF2="c"')}</TIER><TIER TIER_ID="quarters">
        {annotation("REF", "q1", 'ANNOTATION_REF="h2"')}{annotation("REF", "q2", 'ANNOTATION_REF="h2"')}
        {annotation("REF", "loop", 'ANNOTATION_REF="loop"')}</TIER></ANNOTATION_DOCUMENT>"""
    result = plan_text(tmp_path, text, [TEA], "a.eaf")
    assert spans(result) == [(1, 3, "h1"), (3, 5, "h2"), (3, 4, "q1"), (4, 5, "q2")]
    assert "not aligned" in result.problems[0]


def test_subtitles_lose_their_markup_and_need_no_blank_lines(tmp_path):
    text = "1\n00:00:01,000 --> 00:00:02,000\n<i>take</i>\n2\n00:00:03,000 --> 00:00:04,000\n{\\an8}1 < 2"
    assert spans(plan_text(tmp_path, text, [TEA], "a.srt")) == [(1, 2, "take"), (3, 4, "1 < 2")]
    text = "WEBVTT\n\nSTYLE\n::cue {}\n\n00:01.000 --> 00:02.000 line:0\n<v Child>cut &amp; stir</v>"
    (segment,) = plan_text(tmp_path, text, [TEA], "a.vtt").segments
    assert (segment.label, segment.attributes) == ("cut & stir", {"voice": "Child"})
