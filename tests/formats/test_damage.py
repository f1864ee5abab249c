import copy
import gzip
import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from egoview.errors import FormatError
from egoview.formats import read
from egoview.formats.loading import MAX_BYTES
from egoview.formats.model import MAX_SEGMENTS
from egoview.labels import Segment
from tests.formats.samples import READABLE, SOURCES, export, footage, plan, plan_text, segments_on

VIDEO = footage(frames=30, rate=10)
TABLES = {
    "epic": "video_id,start_timestamp,stop_timestamp,narration\ntea,00:00:01.09,00:00:01.94,take\n",
    "boris-table": "Time offset (s)\t0\nTime\tSubject\tBehavior\tStatus\n1\ts\ta\tSTART\n2\ts\ta\tSTOP\n",
    "via-table": '# ATTRIBUTE = {"1":{"aname":"act","options":{"0":"take"}}}\n'
    "# CSV_HEADER = metadata_id,file_list,temporal_coordinates,metadata\n"
    'x,"[""tea.mp4""]","[1,2]","{""1"":""0""}"\n',
}
PIECES = [b"", b"\n", b"\n\n", b'"', b",", b"\t", b"-", b"9" * 400, b"nan", b"\xff", b"\x00", b"<", b"-->", b"[", b":"]
JUNK = [None, True, -1, 0, 1e308, 10**400, float("nan"), "", "x", "\ud800", [], [[]], [1], {}, {"a": None}]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    segments = segments_on(VIDEO, [1, 5, 9, 14, 20], sources=SOURCES[1:])
    segments += [Segment("tea.mp4", 0.7, 0.7, "cough", modifiers={"hand": "left"})]
    paths = {format: export(format, tmp_path_factory.mktemp("sound"), [VIDEO], segments) for format in READABLE}
    for format, text in TABLES.items():
        paths[format] = tmp_path_factory.mktemp("sound") / "table.csv"
        paths[format].write_text(text)
    paths["notes"] = paths["mstcn"].with_suffix(".sources.json")
    return paths


def check_refused_or_storable(files, format, data):
    sound = files[format].read_bytes()
    files[format].write_bytes(data)
    try:
        result = plan(files["mstcn" if format == "notes" else format], [VIDEO])
    except FormatError as error:
        assert files[format].parent.name in str(error)
        return
    finally:
        files[format].write_bytes(sound)
    for segment in result.segments:
        assert 0 <= segment.start <= segment.end <= VIDEO.duration
        assert segment.label.encode() and segment.track.encode() and segment.source in SOURCES
    actions = [segment for segment in result.segments if not segment.is_point]
    assert all(a.end <= b.start for a, b in pairwise(actions) if a.track == b.track)
    assert result.describe().encode()


@pytest.mark.parametrize("format", TABLES)
def test_the_sample_tables_are_sound(format, files):
    result = plan(files[format], [VIDEO])
    assert (result.format, len(result.segments)) == (format, 1)


@pytest.mark.parametrize("format", [*READABLE, *TABLES])
@given(st.randoms(use_true_random=True))
def test_damaged_bytes_give_a_format_error_or_a_sound_plan(format, files, random):
    data = bytearray(files[format].read_bytes())
    for _ in range(random.randint(1, 3)):
        at = random.randint(0, len(data))
        data[at : at + random.choice([0, 1, 1, 5, 40, len(data)])] = random.choice(PIECES)
    check_refused_or_storable(files, format, data)


def slots(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from slots(node[key])


@pytest.mark.parametrize("format", ["json", "boris", "via", "label-studio", "activitynet", "notes"])
@given(st.randoms(use_true_random=True))
def test_json_of_the_wrong_shape_gives_a_format_error_or_a_sound_plan(format, files, random):
    document = json.loads(files[format].read_text())
    for node, key in random.sample(list(slots(document)), 2):
        node[key] = copy.deepcopy(random.choice(JUNK))
    check_refused_or_storable(files, format, json.dumps(document).encode())


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", "[" * 100_000, "nested more than 100"),
        ("a.eaf", "<a>" * 100_000, "nested more than 100"),
        ("a.eaf", '<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>', "document type"),
        ("a.xml", "<annotations/>", "not an ELAN file"),
        ("a.json", '{"format": "egoview", "version": 2, "segments": []}', "newer egoview"),
        ("a.txt", "a\nb\n" * (MAX_SEGMENTS // 2 + 1), "more than 250,000 segments"),
        ("a.csv", "start,end,label\n" + "1,2,a\n" * 101, "more than 100 segments at once"),
        ("a.csv", "start,end,label,track\n" + "".join(f"1,2,a,{n}\n" for n in range(501)), "more than 500 tracks"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_past_a_limit_is_refused(name, text, message, tmp_path):
    with pytest.raises(FormatError, match=message):
        plan_text(tmp_path, text, name=name)


def test_size_is_limited_before_and_after_unpacking(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    (tmp_path / "a.boris.gz").write_bytes(gzip.compress(bytes(2**20)) * 1000)
    for path in tmp_path.iterdir():
        with pytest.raises(FormatError, match="larger than 128 MB"):
            read(path)


def test_a_gzipped_boris_project_reads_unless_cut_short(files, tmp_path):
    packed = gzip.compress(files["boris"].read_bytes())
    (path := tmp_path / "a.boris.gz").write_bytes(packed)
    assert len(read(path).rows) == 5
    path.write_bytes(packed[:-20])
    with pytest.raises(FormatError, match="damaged"):
        read(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FormatError, match=r"gone\.csv cannot be read"):
        plan(tmp_path / "gone.csv")
