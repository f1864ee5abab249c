import threading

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


def test_excluded_moments_leave_thumbnails_clusters_and_selection(session):
    video = session.playhead.video
    private, public = (session.analysis.moment_at(video, time) for time in (3, 10))
    session.selection.select_moments([private, public])
    assert session.thumbnails.get(private) is not None
    session.edit(lambda project: project.exclude(video, 2, 5))
    session.settle()
    assert session.thumbnails.get(private) is None
    assert session.thumbnails.get(public) is not None
    assert session.clusters.numbers[private] == 0
    assert session.selection.rows.tolist() == [public]


def test_spans_play_across_videos(session, qtbot):
    first, second = session.project.videos
    session.playhead.play_spans([(first, 1, 1.2), (second, 5, 5.2)])
    qtbot.waitUntil(lambda: session.playhead.video == second and not session.playhead.playing)
    assert 5 <= session.playhead.time < 5.2


def test_the_slider_and_the_playhead_come_back(session, open_session, analysed_path):
    second = session.project.videos[1]
    session.clusters.set_count(7)
    session.playhead.seek(second, 4)
    session.close()
    again = open_session(Project.open(analysed_path))
    assert (again.clusters.count, again.playhead.video, again.playhead.time) == (7, second, 4)
