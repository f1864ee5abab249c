import subprocess
import sys
import threading

import numpy as np

from egoview import Project


def stored(project):
    return [(segment.start, segment.end, segment.label) for segment in project.labels()]


def test_an_action_waits_for_the_edits_before_it(session):
    video, gate, seen = session.playhead.video, threading.Event(), []
    session.edit(lambda project: (gate.wait(), project.set_label(video, 1, 2, "take")))
    session.in_order(lambda: seen.append([segment.label for segment in session.lane(video)]))
    assert seen == []
    gate.set()
    session.settle()
    assert seen == [["take"]]


def test_edits_and_keys_queued_at_close_are_saved(session, analysed_path):
    video = session.playhead.video

    def split():
        (segment,) = session.lane(video)
        session.edit(lambda project: project.split(segment, 2))

    session.edit(lambda project: project.set_label(video, 1, 3, "take"))
    session.in_order(split)
    session.close()
    with Project.open(analysed_path) as project:
        assert stored(project) == [(1, 2, "take"), (2, 3, "take")]


def test_a_late_answer_is_dropped(session):
    started, gate, answers = threading.Event(), threading.Event(), []
    session.query("same", lambda project: (started.set(), gate.wait(), "old")[-1], answers.append)
    started.wait()
    session.query("same", lambda project: "new", answers.append)
    gate.set()
    session.settle()
    assert answers == ["new"]


def test_a_query_made_after_an_edit_outranks_one_that_waited_for_it(session):
    answers = []
    session.edit(lambda project: None, lambda _: session.query("same", lambda project: "new", answers.append))
    session.query("same", lambda project: "old", answers.append)
    session.settle()
    assert answers == ["new"]


def test_a_refused_edit_is_a_sentence_and_later_ones_go_on(session):
    video = session.playhead.video
    session.edit(lambda project: project.set_label(video, 500, 501, "take"))
    session.edit(lambda project: project.set_label(video, 1, 2, "pour"))
    session.settle()
    assert f"outside {video}" in session.errors.pop()
    assert stored(session.project) == [(1, 2, "pour")]


def test_excluded_moments_leave_clusters_and_selection(session):
    video = session.playhead.video
    private, public = (session.analysis.moment_at(video, time) for time in (3, 10))
    session.selection.select_moments([private, public])
    session.edit(lambda project: project.exclude(video, 2, 5))
    session.settle()
    assert session.clusters.numbers[private] == 0
    assert session.selection.rows.tolist() == [public]


def test_the_slider_and_the_playhead_come_back(session, open_session, analysed_path):
    second = session.project.videos[1]
    session.clusters.set_count(7)
    session.playhead.seek(second, 4)
    session.close()
    again = open_session(Project.open(analysed_path))
    assert (again.clusters.count, again.playhead.video, again.playhead.time) == (7, second, 4)


def test_a_session_runs_without_qt(analysed_path):
    script = """
import importlib, pkgutil, sys
import egoview.session
for module in pkgutil.iter_modules(egoview.session.__path__):
    importlib.import_module(f"egoview.session.{module.name}")
session = egoview.session.Session(egoview.Project.open(sys.argv[1]))
session.selection.select_span(session.playhead.video, 1, 2)
egoview.session.editing.Editing(session).apply_label("take")
session.settle()
print(session.labels()[0].label, [name for name in sys.modules if name.startswith(("PySide6", "shiboken6"))])
session.close()
"""
    done = subprocess.run([sys.executable, "-c", script, analysed_path], capture_output=True, text=True)
    assert done.stdout.strip() == "take []", done.stderr


def test_a_slot_that_fails_holds_up_neither_other_slots_nor_waiting_keys(session, monkeypatch):
    video, caught, seen = session.playhead.video, [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: caught.append(kind))
    session.edited.connect(lambda: 1 / 0)
    session.edited.connect(lambda: seen.append("slot"))
    session.edit(lambda project: project.set_label(video, 1, 2, "take"))
    session.in_order(lambda: seen.append("key"))
    session.settle()
    assert (caught, seen) == ([ZeroDivisionError], ["slot", "key"])


def test_the_labelled_share_leaves_out_excluded_time(session):
    video = session.playhead.video
    session.edit(lambda project: (project.set_label(video, 0, 3, "take"), project.exclude(video, 12, 24)))
    session.settle()
    assert session.labelled_share(session.snapshot.video(video)) == 0.25


def test_moments_can_be_added_to_the_selection_and_taken_away(session):
    session.selection.select_moments([5, 1])
    session.selection.add_moments(np.array([3, 5]))
    assert session.selection.rows.tolist() == [1, 3, 5]
    session.selection.remove_moments(np.array([1, 9]))
    assert session.selection.rows.tolist() == [3, 5]
