"""Projects that were made in VIA."""

import json

import pytest

from tests.formats.samples import footage, plan_text

TIMELINE = {"aname": "TEMPORAL-SEGMENTS", "type": 4, "options": {"default": "Default"}}
STEP = {"aname": "step", "type": 1}
HANDS = {"aname": "hands", "type": 2, "options": {"0": "left", "1": "right"}}


def imported(folder, attributes, *values):
    project = {
        "attribute": dict(enumerate(attributes, 1)),
        "file": {"1": {"fname": "tea.mp4"}},
        "view": {"1": {"fid_list": [1]}},
        "metadata": {n: {"vid": 1, "z": [n, n + 1], "av": dict(enumerate(own, 1))} for n, own in enumerate(values)},
    }
    return plan_text(folder, json.dumps(project), [footage(rate=10)], "via.json").segments


@pytest.mark.parametrize("timeline", ["_DEFAULT", "default"])
def test_the_timeline_that_via_begins_with_is_no_label(timeline, tmp_path):
    segments = imported(tmp_path, [TIMELINE, STEP], [timeline, "rinse"], [timeline, "dry"])
    assert [(s.track, s.label, s.attributes) for s in segments] == [("step", "rinse", {}), ("step", "dry", {})]


def test_a_further_attribute_is_a_modifier_if_it_has_options(tmp_path):
    [segment] = imported(tmp_path, [TIMELINE, STEP, HANDS], ["wash", "3", "0,1"])
    assert (segment.label, segment.modifiers, segment.attributes) == ("wash", {"hands": "left, right"}, {"step": "3"})


def test_each_ticked_box_is_a_label(tmp_path):
    segments = imported(tmp_path, [HANDS], ["1"], ["0,1"], [""])
    assert sorted((s.start, s.label) for s in segments) == [(0, "right"), (1, "left"), (1, "right")]


def test_a_bad_row_of_a_table_is_listed_and_the_others_are_read(tmp_path):
    header = "# CSV_HEADER = metadata_id,file_list,temporal_segment_start,temporal_segment_end,metadata\n"
    rows = "".join(f'x,"[""tea.mp4""]",{start},2,"{{""step"":""dry""}}"\n' for start in ("soon", 1))
    result = plan_text(tmp_path, f"{header}{rows}Total,,,,")
    assert (len(result.segments), [problem.count("left out") for problem in result.problems]) == (1, [1, 1])
