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
