"""Files that other tools wrote, against the answers that come with them."""

import json
from dataclasses import replace

import pytest

from egoview.formats import read
from tests.formats.samples import footage, plan, read_segments


@pytest.fixture
def samples(test_data):
    def listed(tool):
        folder = test_data / "label-files" / tool
        entries = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
        found = [(folder / entry["file"], entry["answers"]) for entry in entries if entry.get("answers")]
        assert found
        return found

    return listed


def same(items, expected, scale=1):
    found = sorted((round(item.start * scale, 5), round(item.end * scale, 5), item.label.strip()) for item in items)
    labels = [next(iter(e[2].values())) if isinstance(e[2], dict) else e[2] for e in expected]
    wanted = [(round(e[0], 5), round(e[1], 5), label.strip()) for e, label in zip(expected, labels, strict=True)]
    assert found == sorted(wanted)


def long_footage(name="tea.mp4"):
    """One long frame, so that no time is moved to a boundary."""
    return footage(name, frames=1, rate=0.001)


@pytest.mark.parametrize("tool", ["srt", "webvtt", "epic100"])
def test_files_about_one_video(tool, samples):
    for path, answers in samples(tool):
        (answer,) = answers.values()
        same(plan(path, [long_footage()]).segments, answer["segments"])


@pytest.mark.parametrize("tool", ["activitynet", "via3"])
def test_files_about_several_videos(tool, samples):
    for path, answers in samples(tool):
        names = dict.fromkeys(row.media[0].rpartition("/")[2] for row in read(path).rows)
        videos = [long_footage(name if "." in name else f"{name}.mp4") for name in names]
        segments = plan(path, videos).segments
        for video, answer in zip(videos, answers.values(), strict=True):
            same([segment for segment in segments if segment.video == video.name], answer["segments"])


def test_elan(samples):
    for path, answers in samples("elan"):
        for part, answer in (pair for pair in answers.items() if pair[1]["count"]):
            result = plan(path, [long_footage()], tracks=[part.removeprefix("tier ")])
            same(result.segments, answer["segments"], scale=1000)
            if "reference tier" in answer["note"]:
                name = part.removeprefix("tier ")
                whole = plan(path, [long_footage()]).segments
                values = [replace(s, label=s.modifiers[name]) for s in whole if name in s.modifiers]
                same(values, answer["segments"], scale=1000)


def test_label_studio(samples):
    for path, answers in samples("label_studio"):
        result = plan(path, [footage(rate=25)], frame_rate=None if "webhook" in path.name else 25)
        same(result.segments, [[start - 1, *rest] for start, *rest in answers["all"]["segments"]], scale=25)


def test_mstcn(samples):
    for path, answers in samples("mstcn"):
        expected = answers["all"]["segments"]
        same(plan(path, [footage(frames=expected[-1][1], rate=15)]).segments, expected, scale=15)


def test_boris(samples):
    for path, answers in samples("boris"):
        found = read(path)
        for part, answer in answers.items():
            name = part.removeprefix("observation ")
            if answer["count"] in (None, "n/a"):
                assert any(f"{name} is left out" in problem for problem in found.problems)
                continue
            states = [
                row
                for row in found.rows
                if row.start < row.end and (part == "all" or row.where.endswith(f"of observation {name}"))
            ]
            same(states, answer["segments"])
            for row, listed in zip(sorted(states, key=lambda row: row.start), sorted(answer["segments"]), strict=True):
                assert ("subject" in row.track) == (listed[3] != "No focal subject")
                assert listed[3] == "No focal subject" or row.track.endswith(listed[3])


def test_a_boris_table_over_two_videos(test_data):
    videos = [footage("video_test_25fps_180s.mp4", 4499, 25), footage("video_test_25fps_360s.mp4", 8999, 25)]
    result = plan(test_data / "label-files/boris/aggregated_old.tsv", videos)
    second = [segment for segment in result.segments if segment.video == videos[1].name]
    assert (len(result.segments), len(second)) == (18, 12)
    assert second[0].start == pytest.approx(227.765 - 179.96)


def test_one_live_observation_can_be_picked_from_a_boris_project(test_data):
    result = plan(test_data / "label-files/boris/test.boris", [footage(frames=3000)], tracks=["live: subject2"])
    assert result.segments[0].start == pytest.approx(12.509, abs=0.001)


def test_vias_regions_are_reported_but_do_not_stop_a_comparison(test_data):
    path = test_data / "label-files/via3/demo_project.json"
    assert len(read_segments(path)) == 8
    problems = plan(path, [long_footage("Alioli_Wikimedia_Wardtmar.mp4")]).problems
    assert sum("not a span of time" in problem for problem in problems) == 5
