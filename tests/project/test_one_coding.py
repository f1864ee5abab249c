"""Whatever the user does, the timeline, the API, the summary and every export hold one coding."""

import csv
import math
import random
from collections import Counter
from contextlib import closing, suppress
from itertools import pairwise

import pytest

from egoview import NOTHING
from egoview.errors import InputError
from egoview.formats import FORMATS
from egoview.labels.draft import SHORTEST_SECONDS
from egoview.labels.spans import subtract, union
from egoview.project.suggestions.advice import Question
from egoview.session.session import Session

LABELS = ("take", "pour", "stir")
STEPS = 30
FRAME_SECONDS = 0.1
"""No frame of the sample is longer."""


@pytest.fixture(autouse=True)
def as_on_windows():
    """Checking for open files would take most of the time of these many exports, and other tests do it."""


class User:
    """Each action returns the (video, start, end) spans in which it may change checked actions."""

    def __init__(self, project, seed):
        self.project, self.chance = project, random.Random(seed)

    def act(self):
        often = [self.name_cluster, self.answer, self.answer_anywhere] * 3
        edits = [self.draw, self.resize, self.split, self.merge, self.relabel, self.annotate, self.delete, self.clear]
        others = [self.lasso, self.point, self.confirm, self.accept, self.exclude, self.include]
        action = self.chance.choice([*often, *edits, *others, *[self.switch, self.undo, self.exclude] * 2, self.redo])
        with suppress(InputError):
            return action() or []
        return []

    def label(self):
        return self.chance.choice(LABELS)

    def span(self, longest=6):
        """Half of them lie on frames, as in the window."""
        video, start = self.chance.choice(self.project.videos), self.chance.uniform(0, 17)
        times, edges = [start, start + self.chance.uniform(0.3, longest)], self.project.frame_table(video).edges
        return video, *(edges[edges.searchsorted(times)].tolist() if self.chance.random() < 0.5 else times)

    def pick(self, count=1):
        """Neighbouring actions, and their time: both ends of any that excluded time interrupts."""
        shown = [s for s in self.project.labels(suggested=None) if not s.is_point]
        if not shown:
            raise InputError("There is nothing to edit.")
        picked = shown[self.chance.randrange(len(shown)) :][:count]
        whole = [s for s in shown if s.id in {own.id for own in picked}]
        return picked, [(whole[0].video, whole[0].start, whole[-1].end)]

    def name_cluster(self):
        self.project.name_cluster(5, self.chance.randint(1, 5), self.chance.choice([*LABELS, ""]))

    def lasso(self):
        self.project.label_spans([self.span(), self.span()], self.label(), bulk=True)

    def answer(self):
        self.project.answer(self.project.next_question(), self.chance.choice([*LABELS, NOTHING]))

    def answer_anywhere(self):
        self.project.answer(Question(*self.span()[:2], "action"), self.label())

    def draw(self):
        self.project.set_label(*(span := self.span()), self.chance.choice([*LABELS, NOTHING]))
        return [span]

    def point(self):
        self.project.add_point(*self.span()[:2], "cough")

    def clear(self):
        video, start, end = self.span()
        self.project.clear_spans([(video, start, end)])
        return [(video, math.nextafter(start, -1), end)]

    def resize(self):
        [action], spans = self.pick()
        start, end = (time + self.chance.choice([-1, -0.3, 0.3, 1]) for time in (action.start, action.end))
        self.project.resize(action, start, end)
        return [*spans, (action.video, start, end)]

    def split(self):
        [action], spans = self.pick()
        self.project.split(action, (action.start + action.end) / 2)
        return spans

    def merge(self):
        actions, spans = self.pick(2)
        self.project.merge(actions)
        return spans

    def relabel(self):
        actions, spans = self.pick()
        self.project.relabel(actions, self.label())
        return spans

    def annotate(self):
        self.project.annotate(self.pick()[0][0], note="slowly")

    def delete(self):
        actions, spans = self.pick()
        self.project.delete_segments(actions)
        return spans

    def confirm(self):
        self.project.confirm(self.pick(3)[0])

    def accept(self):
        self.project.accept(self.pick(3)[0])

    def exclude(self):
        video, start, end = self.span(2)
        self.project.exclude(video, start, end)
        return [(video, math.nextafter(start, -1), end)]

    def include(self):
        video = self.project.snapshot.video(self.chance.choice(self.project.videos))
        for start, end in video.excluded:
            self.project.include(video.name, start, end)
        return [(video.name, start - FRAME_SECONDS, end + FRAME_SECONDS) for start, end in video.excluded]

    def switch(self):
        self.project.set_suggestions(not self.project.snapshot.track().suggestions)

    def undo(self):
        self.project.undo()
        return [(video.name, 0, video.duration) for video in self.project.snapshot.videos]

    def redo(self):
        self.project.redo()
        return [(video.name, 0, video.duration) for video in self.project.snapshot.videos]


def checked(project):
    return {(s.video, s.start, s.end, s.label) for s in project.labels() if s.checked}


def outside(actions, spans):
    """Those that no span overlaps."""
    return {a for a in actions if not any(a[0] == video and a[1] < end and start < a[2] for video, start, end in spans)}


def assert_whole_actions(labels):
    states = [s for s in labels if not s.is_point]
    assert [s for s in states if s.end - s.start < SHORTEST_SECONDS - 1e-9 and not s.checked] == []
    for before, after in pairwise(states):
        if before.video == after.video:
            assert before.end <= after.start
            assert before.end < after.start or before.label != after.label or before.checked or after.checked


def assert_suggestions_only_add(project):
    plain, filled = project.labels(suggested=False), project.labels(suggested=True)
    assert [s for s in plain if s.checked] == [s for s in filled if s.checked]
    for action in (s for s in plain if not s.is_point):
        alike = union((s.start, s.end) for s in filled if (s.video, s.label) == (action.video, action.label))
        assert subtract((action.start, action.end), alike) == []
    assert_whole_actions(plain)
    assert_whole_actions(filled)


def assert_summary_agrees(project, labels):
    seconds = Counter()
    for action in labels:
        seconds[action.video, action.label] += action.end - action.start
    counts = Counter((video, label) for video, label, _ in {(s.video, s.label, s.id) for s in labels})
    tallies = [tally for tally in project.summary(suggested=None) if tally.video]
    assert {(t.video, t.label): t.count for t in tallies} == counts
    assert {(t.video, t.label): t.seconds for t in tallies} == pytest.approx(seconds)


def assert_export_agrees(project, labels, format, folder):
    entry = FORMATS[format]
    path = folder / (format if entry.per_video else f"{format}{entry.suffix}")
    project.export(path, format, suggested=None)
    if entry.binned:
        assert_bins_agree(path, labels)
        return
    if entry.by_frame:
        frames = {video: project.frame_table(video) for video in project.videos}
        labels = [s for s in labels if s.is_point or frames[s.video].frames_in(s.start, s.end)]
    found = project.plan_import(path).segments if labels else ()
    ours, theirs = (sorted(own, key=lambda s: (s.video, s.is_point, s.start)) for own in (labels, found))
    for key in (lambda s: (s.video, s.track, s.label, s.status, s.is_point), lambda s: format != "srt" and s.note):
        assert list(map(key, theirs)) == list(map(key, ours)), format
    times, read = ([time for s in own for time in (s.start, s.end)] for own in (ours, theirs))
    assert read == pytest.approx(times, abs=FRAME_SECONDS if entry.by_frame else 0.002), format


def assert_bins_agree(path, labels):
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            seconds, start, end = Counter(), float(row["bin_start"]), float(row["bin_end"])
            for action in (s for s in labels if s.video == row["video"]):
                seconds[action.label] += max(min(action.end, end) - max(action.start, start), 0)
            assert seconds[row["action"]] == pytest.approx(max(seconds.values(), default=0), abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_every_view_and_file_holds_the_same_actions(analysed, tmp_path, seed):
    user = User(analysed, seed)
    with closing(Session(analysed)) as session:
        for _ in range(STEPS):
            before, edited = checked(analysed), []
            session.edit(lambda _: user.act(), edited.extend, pytest.fail)
            session.settle()
            labels = analysed.labels(suggested=None)
            assert session.labels() == labels
            assert outside(before, edited) <= checked(analysed)
            assert_suggestions_only_add(analysed)
            assert_summary_agrees(analysed, labels)
            for format in FORMATS:
                assert_export_agrees(analysed, labels, format, tmp_path)
