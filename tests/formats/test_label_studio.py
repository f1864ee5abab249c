"""Tasks that were labelled in Label Studio."""

import json

import pytest

from egoview.labels import Segment
from tests.formats.samples import export, footage, plan, plan_text, spans

VIDEO = footage(rate=10)


def result(kind, region=None, tag="acts", **value):
    return {"type": kind, "from_name": tag, "value": value} | ({"id": region} if region else {})


def frames(start, end):
    return result("timelinelabels", ranges=[{"start": start, "end": end}], timelinelabels=["wipe"])


def imported(folder, results, data=None, **options):
    tasks = [{"data": data or {"video": "tea.mp4"}, "annotations": [{"result": results}]}]
    return plan_text(folder, json.dumps(tasks), [VIDEO, footage("jam.mp4")], "tasks.json", **options)


def test_spans_in_seconds_need_no_rate_and_take_their_regions_choices_and_text(tmp_path):
    results = [
        result("choices", "r1", "hand", start=0.5, end=2.5, choices=["left"]),
        result("labels", "r1", start=0.5, end=2.5, labels=["wipe"]),
        result("textarea", "r1", "remark", start=0.5, end=2.5, text=["twice"]),
        result("labels", "r2", start=3, end=9, text="a word", labels=["noun"]),
    ]
    found = imported(tmp_path, results, {"clip": "/data/local-files/?d=tea.mp4"})
    [s] = found.segments
    assert (s.video, s.start, s.end, s.modifiers, s.note) == ("tea.mp4", 0.5, 2.5, {"hand": "left"}, "twice")
    assert ["result 4" in problem for problem in found.problems] == [True]


def test_results_that_cannot_be_used_are_listed(tmp_path):
    results = [result("timelinelabels", timelinelabels=[]), frames(None, 4), frames(11, 20), {"type": "relation"}]
    found = imported(tmp_path, results, frame_rate=10)
    assert (spans(found), len(found.problems)) == ([(1, 2, "wipe")], 3)


@pytest.mark.parametrize(("stated", "given"), [(5, None), (0.2, None), (30, 5), (None, 0.2)])
def test_the_rate_is_the_users_or_else_the_tasks_and_one_under_1_is_a_frames_seconds(stated, given, tmp_path):
    found = imported(tmp_path, [frames(6, 15)], {"video": "tea.mp4", "fps": stated}, frame_rate=given)
    assert spans(found) == [(1, 3, "wipe")]


@pytest.mark.parametrize("rate", [0.5, 0.4, 1 / 30])
def test_a_time_lapse_is_exported_at_a_rate_that_label_studio_takes_as_it_is(rate, tmp_path):
    video = footage(frames=20, rate=rate)
    start, end = video.edges[[3, 17]].tolist()
    path = export("label-studio", tmp_path, [video], [Segment("tea.mp4", start, end, "walk")])
    [task] = json.loads(path.read_text())
    [span], fps = task["annotations"][0]["result"][0]["value"]["ranges"], task["data"]["fps"]
    assert fps >= 1
    assert ((span["start"] - 1) / fps, span["end"] / fps) == pytest.approx((start, end), rel=1e-4)
    assert spans(plan(path, [video])) == [(start, end, "walk")]
