import numpy as np
import pytest

from tests.gui.acting import edit, on_disk, playhead_row


@pytest.fixture
def cards(user):
    user.session.clusters.set_count(4)
    user.press("Ctrl+1")
    return user.space.steps.explore.cards


def numbers(user):
    return user.session.clusters.numbers


def test_enter_names_a_cluster_and_moves_on_and_one_name_merges_two(user, cards):
    for name in ("<b>take</b>", "", "pour it", "<b>take</b>"):
        user.enter(name)
    assert (on_disk(user) == np.array(["", "<b>take</b>", "", "pour it", "<b>take</b>"])[numbers(user)]).all()
    card = cards.card(1)
    assert card.field.text() == "<b>take</b>"
    assert card.figures() == f"{np.mean(numbers(user) == 1):.0%} of the footage · 100% labelled · merged with 4"
    user.press("Ctrl+Z")
    assert not on_disk(user)[numbers(user) == 4].any() and cards.card(4).field.text() == ""


def test_enter_on_an_untouched_card_only_moves_on(user, cards):
    user.enter("take")
    before = user.project.snapshot
    user.press("Up Return")
    assert user.project.snapshot is before and cards.card(2).field.hasFocus()


def test_names_go_to_the_current_track_and_an_emptied_field_removes_one(user, cards):
    edit(user, lambda project: project.add_track("posture"))
    user.session.set_track("posture")
    user.enter("sit")
    assert user.stored() == [] and set(on_disk(user, "posture")[numbers(user) == 1]) == {"sit"}
    user.press("Up Backspace Return")
    assert user.stored(track="posture") == []


def test_a_name_that_covers_little_is_only_hinted_at(user, cards):
    moments = user.session.analysis.moments
    edit(user, lambda project: project.label_spans(moments.spans(np.flatnonzero(numbers(user) == 1)[:2]), "stir"))
    assert cards.card(1).field.text() == "" and "is stir" in cards.card(1).field.placeholderText()


def test_a_name_that_was_not_entered_does_not_look_saved(user, cards):
    user.type("oops")
    user.press("Down")
    assert cards.card(1).field.text() == "" and user.stored() == []


def test_enter_does_not_name_a_cluster_that_changed_during_typing(user, cards):
    user.type("take")
    user.session.clusters.set_count(2)
    user.press("Return")
    assert user.stored() == []
    user.press("Return")
    assert (on_disk(user) == np.where(numbers(user) == 1, "take", "")).all()


def test_only_cards_in_view_are_made(user, cards):
    user.session.clusters.set_count(100)
    assert len(cards.order) > 20 and len(cards.list.cards) < 6
    assert cards.card(cards.order[-1]).typical


def test_clips_move_the_playhead_whose_card_is_marked(user, cards):
    card = cards.card(2)
    loop, area = card.clip_areas()[-1]
    user.click(card, area.center().toPoint())
    assert playhead_row(user) == loop.middle
    assert [other.number for other in cards.list.cards.values() if other.at_playhead] == [2]
    user.press("Alt+Right")
    assert playhead_row(user) == card.loops[0].middle


def test_play_stays_within_the_cluster(user, cards):
    played = set()
    user.playhead.set_speed(8)
    user.press("Down Ctrl+P")
    user.playhead.playback.shown.connect(lambda _: user.playhead.playing and played.add(playhead_row(user)))
    user.wait(lambda: not user.playhead.playing)
    assert set(numbers(user)[list(played)]) == {2}


def test_splitting_leaves_the_other_clusters_alone(user, cards):
    before = numbers(user)
    user.press("Ctrl+D")
    assert cards.order == [1, 5, 2, 3, 4]
    assert (np.where(numbers(user) == 5, 1, numbers(user)) == before).all()
    user.press("Down")
    user.enter("half")
    assert (on_disk(user) == np.where(numbers(user) == 5, "half", "")).all()


@pytest.mark.parametrize("named_before", [False, True])
def test_members_can_be_left_out(user, cards, named_before):
    if named_before:
        user.enter("take")
        user.press("Up")
    user.press("Ctrl+B")
    gallery = user.dialog.gallery
    user.click(gallery.viewport(), gallery.visualRect(gallery.model().index(0, 0)).center())
    expected = np.where(numbers(user) == 1, "take", "")
    expected[gallery.loops[0].rows] = ""
    user.press("Return Ctrl+A")
    user.enter("take")
    assert user.dialog is None
    assert (on_disk(user) == expected).all()


def test_excluded_time_leaves_the_cards(user, cards):
    video = user.playhead.video
    edit(user, lambda project: project.exclude(video, 0, 23))
    visible = user.session.analysis.visible
    assert all(visible[loop.rows].all() for number in cards.order for loop in cards.card(number).loops)


def test_a_button_acts_on_its_own_card_wherever_the_focus_is(user, cards):
    user.timeline.setFocus()
    before, bar = numbers(user), cards.list.verticalScrollBar()
    user.click(cards.card(4).split_button)
    assert set(before[numbers(user) == 5]) == {4} and bar.value() > 0
    user.click(cards.card(5).members_button)
    assert set(numbers(user)[user.dialog.gallery.rows()]) == {5}
    user.press("Escape")
    assert user.dialog is None and user.stored() == []


def test_splitting_a_cluster_whose_larger_half_is_excluded(user, cards):
    analysis = user.session.analysis
    larger = analysis.moments.spans(analysis.cluster_numbers(4, [1]) == 1)
    edit(user, lambda project: [project.exclude(*span) for span in larger])
    user.press("Ctrl+D")
    assert cards.order == [5, 2, 3, 4]
