import pytest

from egoview.errors import InputError
from egoview.session.editing import Editing
from egoview.session.moving import Moving


def shown(session):
    session.settle()
    return [(round(s.start, 3), round(s.end, 3), s.label, s.source) for s in session.labels()]


def test_each_label_ends_the_open_span_and_opens_the_next(session):
    editing, moving = Editing(session), Moving(session)
    editing.mark_in()
    for end, name in ((2, "take"), (5, "pour")):
        moving.go_to(end - 0.01)
        editing.apply_label(name)
    assert shown(session) == [(0, 2, "take", "manual"), (2, 5, "pour", "manual")]
    assert session.selection.mark == (session.playhead.video, 5)


def test_selected_moments_are_labelled_in_bulk_under_the_users_own_work(session):
    video, editing = session.playhead.video, Editing(session)
    session.selection.select_span(video, 1, 2)
    editing.label_selection("take")
    session.selection.select_moments(range(session.analysis.moment_at(video, 3.01)))
    editing.label_selection("pour")
    assert shown(session) == [(0, 1, "pour", "cluster"), (1, 2, "take", "manual"), (2, 3, "pour", "cluster")]
    assert not session.selection


def test_the_next_segment_can_lie_in_a_later_video(session):
    second = session.project.videos[1]
    session.edit(lambda project: project.set_label(second, 4, 6, "take"))
    session.settle()
    Moving(session).to_segment(1)
    assert (session.playhead.video, session.playhead.time) == (second, 4)
    assert session.selection.segments == session.lane(second)


def test_a_typed_place_is_a_time_or_a_frame(session):
    moving = Moving(session)
    assert [moving.time_in(text) for text in ("0:02,5", "f30")] == pytest.approx([2.5, 2], abs=0.001)
    for text in ("soon", "25", "f360"):
        with pytest.raises(InputError):
            moving.time_in(text)


@pytest.fixture
def suggesting(session):
    video = session.playhead.video
    session.edit(lambda project: (project.set_label(video, 0, 2, "take"), project.set_label(video, 10, 12, "pour")))
    session.show_suggestions(True)
    session.settle()
    return session


def labels_in(session, start, end):
    session.settle()
    return {s.label for s in session.lane(session.playhead.video) if s.start < end and start < s.end}


def test_a_deleted_span_stays_blank_until_it_is_deleted_again(suggesting):
    for filled in (False, True):
        suggesting.selection.select_span(suggesting.playhead.video, 15, 20)
        Editing(suggesting).delete()
        assert bool(labels_in(suggesting, 15, 20)) == filled


def test_one_draft_is_confirmed_and_several_are_pinned(suggesting):
    first, *others = [segment for segment in suggesting.labels() if not segment.checked]
    for chosen in ([first], others):
        suggesting.selection.select_segments(chosen)
        Editing(suggesting).accept()
        suggesting.settle()
    accepted = {(s.video, s.start): (s.status, s.pinned) for s in suggesting.labels() if s.source == "accepted"}
    assert accepted.pop((first.video, first.start)) == ("checked", False)
    assert len(accepted) > 1 and set(accepted.values()) == {("draft", True)}


def test_each_track_has_its_own_switch_and_the_labelled_share_ignores_it(suggesting):
    video, toggles = suggesting.snapshot.videos[0], []
    suggesting.suggestions_toggled.connect(toggles.append)
    suggesting.edit(lambda project: project.add_track("posture"))
    suggesting.settle()
    suggesting.set_track("posture")
    suggesting.set_track("action")
    share = suggesting.labelled_share(video)
    suggesting.show_suggestions(False)
    assert len(shown(suggesting)) == 2 and toggles == [False, True, False]
    assert suggesting.labelled_share(video) == share == pytest.approx(4 / video.duration)


def test_a_point_label_marks_the_playhead_inside_a_state(suggesting):
    suggesting.edit(lambda project: project.add_class("drop", kind="point"))
    Moving(suggesting).go_to(1)
    suggesting.settle()
    Editing(suggesting).apply_label("drop")
    assert shown(suggesting)[:2] == [(0, 2, "take", "manual"), (1, 1, "drop", "manual")]
