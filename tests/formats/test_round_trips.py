import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from egoview.formats import FORMATS, read, write
from egoview.labels import LabelClass, Segment
from tests.formats.samples import (
    READABLE,
    SOURCES,
    content,
    export,
    footage,
    label_set,
    plan,
    segments_on,
    variable_footage,
)

AWKWARD = [
    "=SUM(A1)",
    "'=quoted",
    "-1",
    "<b>bold</b> &amp; co",
    "{\\an8}top\\N",
    "a --> b",
    "two\n\nlines",
    'say "hi", twice; ok',
    "../../up",
    "切る 🍵",
    "cut up",
    "cut_up",
    "Cut_up",
    "background",
    "unlabelled",
    "bell\x07",
    "bell\x08",
    "x\n[source: cluster]",
    "x\n[draft: cluster]",
    "x\n[kind: point]",
    "_x0041_",
    "#N/A",
    "NOTE",
    "12",
]
each_format = pytest.mark.parametrize("format", READABLE)


def essence(segments):
    """Formats that mark only guesses give the user's own segments back as imported."""
    return sorted((s.video, s.track, s.start, s.end, s.label, s.source.replace("manual", "imported")) for s in segments)


@each_format
@pytest.mark.parametrize("video", [footage(), variable_footage()], ids=["29.97", "variable"])
def test_every_boundary_stays_on_its_frame(format, video, tmp_path):
    segments = segments_on(video, range(301), sources=SOURCES)
    result = plan(export(format, tmp_path, [video], segments), [video, footage("other.mp4")], video=video.name)
    assert essence(result.segments) == essence(segments)
    assert (result.format, result.problems) == (format, ())


@each_format
def test_gaps_and_touching_segments_of_one_label_survive(format, tmp_path):
    segments = segments_on(footage(), [5, 9, 20], ["take"]) + segments_on(footage(), [40, 41], ["take"])
    assert essence(plan(export(format, tmp_path, [footage()], segments)).segments) == essence(segments)


@each_format
def test_awkward_labels_come_back_unchanged(format, tmp_path):
    segments = segments_on(footage(), range(len(AWKWARD) + 1), AWKWARD, SOURCES)
    assert essence(plan(export(format, tmp_path, [footage()], segments)).segments) == essence(segments)


@each_format
@settings(max_examples=25)
@given(st.lists(st.text(st.sampled_from("a -><&;#{\\['=\"\n\t\u2060\u2028,é")).map(str.strip).filter(bool), min_size=1))
def test_any_label_comes_back_unchanged(format, tmp_path_factory, names):
    segments = segments_on(footage(), range(len(names) + 1), names, SOURCES)
    path = export(format, tmp_path_factory.mktemp("any"), [footage()], segments)
    assert essence(plan(path).segments) == essence(segments)


@each_format
@pytest.mark.parametrize("into_folder", [True, False])
def test_many_videos_and_tracks(format, into_folder, tmp_path):
    videos = [footage("tea.mp4"), footage("day2/tea.mp4"), footage("tea.mov"), variable_footage("a b.v2.mp4")]
    segments = [
        segment
        for shift, video in enumerate(videos)
        for track in ("action", "body <posture>", "odd [cluster]")
        for segment in segments_on(video, range(shift, 60, 9), sources=SOURCES, track=track)
    ]
    entry = FORMATS[format]
    written = write(format, label_set(videos, segments), tmp_path if into_folder else tmp_path / f"k{entry.suffix}")
    if format == "mstcn" and not into_folder:
        files = [file for file in written if file.suffix == ".txt" and "mapping" not in file.name]
    else:
        files = [tmp_path if entry.per_video else written[0]]
    assert essence(segment for file in files for segment in plan(file, videos).segments) == essence(segments)


@each_format
def test_a_project_without_labels_exports_a_file_without_actions(format, tmp_path):
    found = read(export(format, tmp_path, [footage()], []))
    assert (found.rows, found.problems) == ([], [])


@each_format
def test_excluded_time_is_left_out(format, tmp_path):
    video = footage(rate=10, excluded=[(2.0, 3.0), (5.0, 9.0)])
    segments = [Segment("tea.mp4", 1, 4, "take"), Segment("tea.mp4", 6, 7, "private")]
    result = plan(export(format, tmp_path, [video], segments), [video])
    assert [(s.start, s.end) for s in result.segments] == [(1, 2), (3, 4)]
    assert not any("private" in content(file) for file in tmp_path.iterdir())


@pytest.mark.parametrize("format", ["json", "boris", "via", "label-studio", "activitynet"])
def test_the_order_of_json_keys_does_not_matter(format, tmp_path):
    segments = segments_on(footage(), range(6), sources=SOURCES)
    path = export(format, tmp_path, [footage()], segments)
    path.write_text(json.dumps(json.loads(path.read_text(), object_pairs_hook=lambda pairs: dict(pairs[::-1]))))
    assert essence(plan(path).segments) == essence(segments)


@pytest.mark.parametrize("format", ["csv", "xlsx", "json"])
def test_our_own_formats_keep_everything(format, tmp_path):
    attributes = {"hand": "=left", "Label": "x", "source": "camera", "video.id": "7", "Subject": "s", "time": "noon"}
    attributes |= {"status": "done", "duration": "long", "checksum": "7", "modifier.x": "y"}
    segment = Segment("tea.mp4", 1.25, 2.5, "take", "manual", "grip", "", "AB", "2026-01-01T10:00:00+00:00", 0.5)
    segment = replace(segment, note=" +two\r\nlines ", attributes=attributes)
    video = footage(fields={"participant": "P1"})
    assert plan(export(format, tmp_path, [video], [segment])).segments == (segment,)


@pytest.mark.parametrize("format", ["boris", "via", "label-studio", "activitynet"])
def test_notes_survive(format, tmp_path):
    segment = replace(segments_on(footage(), [3, 9])[0], note="spilt <some>")
    assert plan(export(format, tmp_path, [footage()], [segment])).segments[0].note == "spilt <some>"


@pytest.mark.parametrize(
    ("format", "expected"), [("json", ("#aa0011", "1")), ("boris", ("#aa0011", "1")), ("eaf", ("", ""))]
)
def test_classes_survive(format, expected, tmp_path):
    result = plan(export(format, tmp_path, [footage()], segments_on(footage(), [3, 9])))
    assert result.tracks[0].classes == (LabelClass("take", *expected, "Pick up"),)
