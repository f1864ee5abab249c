import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from egoview.labels.colours import muted_colour_at
from egoview.session.members import Members
from tests.gui.acting import colours_in, edit, on_disk, playhead_row
from tests.gui.driving import LEFT, NONE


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
    assert card.figures() == f"{np.mean(numbers(user) == 1):.0%} of the footage · 100% labelled · merged with #4"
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
    assert len(cards.order) > 20 and len(cards.grid.cards) <= 15
    assert cards.card(cards.order[-1]).loops


def test_clips_move_the_playhead_whose_card_is_marked(user, cards):
    user.press("Ctrl+G")
    card, clusters = cards.card(2), user.session.clusters
    ranked = Members(user.session.analysis, clusters.numbers, user.session.analysis.typicality(4)).examples(2, 3)
    user.wait(lambda: card.loops == [*ranked[0], ranked[1]])
    loop, area = card.clip_areas()[-1]
    user.click(card, area.center().toPoint())
    assert playhead_row(user) == loop.middle
    assert [other.number for other in cards.grid.cards.values() if other.at_playhead] == [2]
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
    before = numbers(user)
    user.click(cards.card(4).split_button)
    assert set(before[numbers(user) == 5]) == {4}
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


def test_one_enter_clears_a_name_though_the_list_of_names_is_open(user, cards):
    user.enter("take")
    user.press("Up End")
    for key in [Qt.Key.Key_Backspace] * 4 + [Qt.Key.Key_Return]:
        QTest.keyClick(QApplication.activePopupWidget() or QApplication.focusWidget(), key)
        user.session.settle()
    assert user.stored() == [] and QApplication.activePopupWidget() is None
    assert cards.card(2).field.isVisible() and cards.card(1).field.text() == ""


def test_six_cards_show_whole_with_clips_of_200_pixels(user, cards):
    user.session.clusters.set_count(17)
    whole = [card for card in cards.grid.cards.values() if card.visibleRegion().boundingRect() == card.rect()]
    assert len(whole) >= 6
    assert min(area.width() for card in whole for _, area in card.clip_areas()) >= 200


def test_a_card_plays_its_clips_in_turn(user, cards):
    card, shown = cards.card(1), []
    user.click(card, QPoint(20, 60))
    for _ in range(200):
        cards.player.beat.count += 1
        shown += [loop for loop, _ in card.clip_areas()]
    assert len(card.loops) > 1 and set(shown) == set(card.loops)


def test_an_enlarged_card_shows_all_its_clips_and_enter_turns_to_the_next(user, cards):
    [(_, small)] = cards.card(2).clip_areas()
    QTest.mouseDClick(cards.card(2), LEFT, NONE, small.center().toPoint())
    user.settle()
    card = cards.grid.cards[1]
    assert card.visibleRegion().boundingRect().size() == cards.grid.viewport().size()
    assert [loop for loop, _ in card.clip_areas()] == card.loops
    assert min(area.width() for _, area in card.clip_areas()) > 1.4 * small.width()
    user.enter("pour")
    assert (on_disk(user) == np.where(numbers(user) == 2, "pour", "")).all()
    assert cards.grid.cards[2].field.hasFocus() and card.visibleRegion().isEmpty()
    user.press("Ctrl+G")
    assert len(card.clip_areas()) == 1 and not card.visibleRegion().isEmpty()


def test_a_named_cluster_wears_its_labels_colour_on_card_map_and_timeline(user, cards):
    def shown():
        views = cards.card(2), user.space.steps.explore.map.canvas, user.timeline
        return [colours_in(view.grab()) for view in views]

    user.press("Esc Shift+Z Ctrl+1")
    assert all(muted_colour_at(1) in colours for colours in shown())
    user.press("Down")
    user.enter("take")
    edit(user, lambda project: project.edit_class("take", colour="#ff00ff"))
    assert all("#ff00ff" in colours and muted_colour_at(1) not in colours for colours in shown())


def test_the_mouse_on_a_card_offers_its_buttons_and_picks_its_cluster_out_on_the_map(user, cards):
    card, canvas, handle = cards.card(2), user.space.steps.explore.map.canvas, user.window.windowHandle()
    canvas.plot.colouring.tags.clear()
    QTest.mouseClick(handle, LEFT, NONE, canvas.mapTo(user.window, QPoint(2, 2)))
    QTest.mouseMove(handle, card.mapTo(user.window, QPoint(30, 60)))
    assert card.play_button.isVisible() and not cards.card(1).play_button.isVisible()
    assert {muted_colour_at(0), muted_colour_at(1)} & colours_in(canvas.grab()) == {muted_colour_at(1)}
    QTest.mouseMove(handle, QPoint(5, 300))
    assert not card.play_button.isVisible() and muted_colour_at(0) in colours_in(canvas.grab())
