"""Any sequence of edits keeps the lanes sound, is stored exactly, and can be undone."""

import tempfile
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from egoview import Project
from egoview.errors import InputError
from egoview.labels.lanes import layer_of

NAMES = ["take", "pour", "=1+1", "注ぐ"]
EDITS = {
    "set": lambda p, e: p.set_label(e.video, e.start, e.end, e.name, track=e.track),
    "bulk": lambda p, e: p.label_spans([(e.video, e.start, e.end)], e.name, track=e.track, bulk=True),
    "clear": lambda p, e: p.clear_spans([(e.video, e.start, e.end)], track=e.track),
    "resize": lambda p, e: [p.resize(segment, e.start, e.end) for segment in e.segments[:1]],
    "split": lambda p, e: [p.split(s, (s.start + s.end) / 2) for s in e.segments[:1]],
    "merge": lambda p, e: p.merge(e.segments),
    "relabel": lambda p, e: p.relabel(e.segments, e.name),
    "accept": lambda p, e: p.accept(e.segments),
    "confirm": lambda p, e: p.confirm(e.segments),
    "point": lambda p, e: p.add_point(e.video, e.start, "cough", track=e.track),
    "delete": lambda p, e: p.delete_segments(e.segments[:1]),
    "note": lambda p, e: [p.annotate(s, note=e.name, attributes={"a": e.name}) for s in e.segments[:1]],
    "exclude": lambda p, e: p.exclude(e.video, e.start, e.start + 1),
    "include": lambda p, e: p.include(e.video, e.start, e.end),
    "rename class": lambda p, e: p.rename_class(NAMES[e.pick % 4], e.name, track=e.track),
    "delete class": lambda p, e: p.delete_class(e.name, track=e.track),
    "add track": lambda p, e: p.add_track(e.name),
    "rename track": lambda p, e: p.rename_track(e.track, e.name),
    "delete track": lambda p, e: p.delete_track(e.track),
    "remove video": lambda p, e: len(p.videos) > 1 and p.remove_video(e.video),
    "undo": lambda p, e: p.undo_title != "Add videos" and p.undo(),
    "redo": lambda p, e: p.redo(),
}
edits = st.tuples(
    st.sampled_from([*["set", "bulk"] * 4, *EDITS]),
    st.integers(0, 36),
    st.integers(1, 12),
    st.sampled_from(NAMES),
    st.integers(0, 50),
    st.booleans(),
)


class Choice:
    def __init__(self, project, shown, start, length, name, pick):
        self.video = project.videos[pick // 40 % len(project.videos)]
        self.track = project.tracks[pick % len(project.tracks)]
        self.start, self.end, self.name, self.pick = start / 2, (start + length) / 2, name, pick
        self.segments = shown[pick % max(1, len(shown)) :][:2]


def assert_sound(project):
    state = project.snapshot
    for (video, track, layer), lane in state.lanes.items():
        assert all((s.video, s.track, layer_of(s)) == (video, track, layer) and s.start <= s.end for s in lane)
        assert all(a.end <= b.start for a, b in pairwise(lane))
    for track in project.tracks:
        shown = project.labels(track=track)
        states = [segment for segment in shown if not segment.is_point]
        assert all(a.end <= b.start for a, b in pairwise(states) if a.video == b.video)
        # Only the pieces of an action that excluded time interrupts share an id.
        resumed = [
            after
            for before, after in pairwise(states)
            if before.id == after.id
            and any(before.end <= a < after.start for a, _ in state.video(after.video).excluded)
        ]
        assert len({segment.id for segment in shown}) == len(shown) - len(resumed)
        assert not any(s.start < end and start < s.end for s in shown for start, end in state.video(s.video).excluded)
    with Project.open(project.path, read_only=True) as stored:
        assert stored.snapshot == state


@settings(max_examples=25)
@given(st.lists(edits, min_size=10, max_size=30))
def test_any_edits(sample, script):
    with tempfile.TemporaryDirectory() as folder, Project.create(Path(folder)) as project:
        project.add_videos(sample)
        start, shown = project.snapshot, []
        for kind, *values, stale in script:
            # A caller may act on segments that it read before the last edit.
            shown = shown if stale else project.labels()
            with suppress(InputError):
                EDITS[kind](project, Choice(project, shown, *values))
            assert_sound(project)
        end, steps = project.snapshot, 0
        while project.undo_title != "Add videos":
            steps += project.undo()
        assert project.snapshot == start
        assert_sound(project)
        for _ in range(steps):
            project.redo()
        assert project.snapshot == end
