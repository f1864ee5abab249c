import pytest

from egoview.labels import LabelClass
from egoview.session.choices import choices_for
from egoview.session.review import ReviewFlow
from egoview.session.rounds import EverySegment, Questions, SpotChecks
from egoview.session.suggestions import go_to_least_sure


@pytest.fixture
def flow(session):
    video = session.playhead.video
    session.edit(lambda project: (project.set_label(video, 0, 2, "take"), project.set_label(video, 10, 12, "pour")))
    session.settle()
    return ReviewFlow(session)


def look(session, flow):
    """See the prompt for long enough to reply."""
    session.settle()
    flow.note_drawn()
    session.runtime.let_time_pass()
    session.settle()
    return flow.prompt


def answers(session):
    session.settle()
    return [(answer.time, answer.label) for answer in session.snapshot.answers]


def test_a_reply_counts_only_once_its_prompt_was_seen(session, flow):
    flow.start(Questions)
    session.settle()
    flow.note_drawn()
    assert not flow.reply("take")
    first = look(session, flow)
    assert flow.reply("take") and not flow.reply("pour")
    assert answers(session) == [(first.question.time, "take")]


def test_going_back_undoes_the_reply_and_asks_again(session, flow):
    flow.start(Questions)
    first = look(session, flow)
    flow.reply("take")
    flow.go_back()
    assert answers(session) == []
    flow.catch_up()
    assert look(session, flow).shot == first.shot


def test_a_spot_check_shows_no_guess_and_leaves_the_playhead(session, flow):
    session.show_suggestions(True)
    flow.start(SpotChecks)
    assert look(session, flow).likely == () and not session.suggestions_shown
    flow.point_at_prompt()
    assert session.playhead.time == 0


def test_the_queue_ends_when_only_skipped_segments_are_left(session, flow):
    session.show_suggestions(True)
    session.settle()
    flow.start(EverySegment)
    skipped = look(session, flow).shot
    flow.reply(None)
    while prompt := look(session, flow):
        assert flow.reply(prompt.guess)
    left = session.project.open_suggestions()
    assert left and all(s.video == skipped.video and skipped.start <= s.start < skipped.end for s in left)


def test_the_least_sure_suggestion_comes_first_and_then_the_next(session, flow):
    for expected in session.project.open_suggestions()[:2]:
        go_to_least_sure(session)
        session.settle()
        assert session.selection.segments == (expected,)


def test_labels_keep_their_own_keys_and_those_without_borrow_one():
    classes = [LabelClass("a", key="1"), LabelClass("b", key="b"), LabelClass("c"), LabelClass("d", key="2")]
    offered = choices_for(classes, [("c", 0.6), ("d", 0.3), ("gone", 0.1)])
    assert [(c.label.name, c.keys) for c in offered] == [("c", "Alt+1"), ("d", "2"), ("a", "1"), ("b", "Alt+2")]
