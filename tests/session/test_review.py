import pytest

from egoview.labels import LabelClass
from egoview.session.choices import label_choices
from egoview.session.review import ReviewFlow
from egoview.session.rounds import Questions, SpotChecks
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
    return flow.question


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
    assert answers(session) == [(first.time, "take")]


def test_going_back_undoes_the_reply_and_asks_again(session, flow):
    flow.start(Questions)
    first = look(session, flow)
    flow.reply("take")
    flow.go_back()
    assert answers(session) == []
    flow.catch_up()
    assert look(session, flow).time == first.time


def test_a_spot_check_shows_no_guess(session, flow):
    session.show_suggestions(True)
    flow.start(SpotChecks)
    assert look(session, flow).likely == () and not session.suggestions_shown
    assert flow.guess is None and flow.confidence is None


def test_the_least_sure_suggestion_comes_first_and_then_the_next(session, flow):
    for expected in session.project.open_suggestions()[:2]:
        go_to_least_sure(session)
        session.settle()
        assert session.selection.segments == (expected,)


def test_labels_keep_their_own_keys_and_those_without_borrow_one():
    classes = [LabelClass("a", key="1"), LabelClass("b", key="b"), LabelClass("c"), LabelClass("d", key="2")]
    offered = label_choices(classes, ["c", "d", "gone"])
    assert [(c.name, c.keys) for c in offered] == [("a", "1"), ("b", "B"), ("c", "Alt+1"), ("d", "2")]


def test_of_many_labels_the_likeliest_are_on_offer():
    offered = label_choices([LabelClass(f"label {number}") for number in range(40)], ["label 39", "label 20"])
    assert [choice.name for choice in offered][-3:] == ["label 9", "label 20", "label 39"]
