"""Labelling without the mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

SECOND = "Shift+Right"


@pytest.fixture
def labelled(user):
    user.given((1, 3, "take"), (3, 6, "pour"), (8, 10, "take"))
    return user


def test_a_span_runs_from_the_first_marked_frame_through_the_last(user):
    user.press(f"{SECOND} I {SECOND} Left O L")
    user.enter("take")
    assert user.stored("source") == [(1, 2, "take", "manual")]
    assert user.timeline.hasFocus()


def test_keys_without_a_pause_each_see_the_one_before(user):
    user.press(f"I {SECOND} Left L", settle=False)
    user.type("six mixes")
    user.press(f"Return {SECOND} {SECOND} 1 Left Left Left Left S M S Del", settle=False)
    user.settle()
    # The last of the two halves was merged with nothing, split nowhere, and deleted.
    assert "Merging needs two" in user.complaints.pop()
    assert user.stored() == [(0, 1, "six mixes"), (1, 2.667, "six mixes")]


def test_an_open_span_chains_labels_without_gaps(labelled):
    labelled.press("Ctrl+A Del I Right 1 Right Right Right 2 2 End 1")
    assert labelled.stored() == [(0, 0.133, "take"), (0.133, 0.333, "pour"), (0.333, 24, "take")]


def test_a_slip_in_a_chain_is_mended_by_another_key_or_by_undo(labelled):
    labelled.press("Ctrl+A Del I Right 1 2 Right Right 2 Ctrl+Z Right 1")
    assert labelled.stored() == [(0, 0.133, "pour"), (0.133, 0.333, "take")]


def test_an_end_without_a_start_continues_from_the_last_label(labelled):
    labelled.press("Tab Tab Tab Left O 1")
    assert labelled.stored()[2] == (6, 8, "take")


def test_tab_walks_the_segments_and_a_digit_relabels(labelled):
    labelled.press("Tab Tab Tab 2 Shift+Tab 1")
    assert labelled.stored() == [(1, 3, "take"), (3, 6, "take"), (8, 10, "pour")]
    assert labelled.playhead.time == 3


def test_tab_goes_on_into_the_next_video(labelled):
    labelled.press("PgDown")
    labelled.given((2, 4, "stir"))
    labelled.press("PgUp End Tab")
    assert (labelled.playhead.video, labelled.playhead.time) == (labelled.project.videos[1], 2)


def test_a_selection_left_in_another_video_is_not_relabelled(labelled):
    labelled.press("Tab PgDown 2")
    assert labelled.stored()[0] == (1, 3, "take")


def test_split_merge_and_delete_are_one_undo_step_each(labelled):
    states = [labelled.stored()]
    for keys in (f"Tab {SECOND} S", "Tab E M", "Tab Backspace"):
        labelled.press(keys)
        states.append(labelled.stored())
    assert states[1:] == [
        [(1, 2, "take"), (2, 3, "take"), (3, 6, "pour"), (8, 10, "take")],
        [(1, 2, "take"), (2, 6, "pour"), (8, 10, "take")],
        [(1, 2, "take"), (2, 6, "pour")],
    ]
    for keys, state in (("Ctrl+Z", 2), ("Ctrl+Z Ctrl+Z", 0), ("Ctrl+Y", 1), ("Ctrl+Shift+Z", 2)):
        labelled.press(keys)
        assert labelled.stored() == states[state]


def test_brackets_move_edges_to_the_playhead(labelled):
    labelled.press("Tab Tab Left [ Ctrl+Right Esc End ]")
    assert labelled.stored() == [(1, 2.933, "take"), (2.933, 6, "pour"), (8, 24, "take")]


def test_a_stretch_of_cluster_is_labelled_to_its_boundaries(labelled):
    labelled.press("Ctrl+A Del Ctrl+Right C 2")
    second = labelled.project.clusters(labelled.session.clusters.count)[1]
    assert labelled.stored() == [(round(second.start, 3), round(second.end, 3), "pour")]


def test_accepting_marks_the_source(user):
    user.given((1, 3, "take"), bulk=True)
    user.press("Tab A")
    assert user.stored("source") == [(1, 3, "take", "accepted")]


def test_suggestions_show_on_request_and_one_can_be_accepted(labelled):
    assert {segment.source for segment in labelled.session.labels()} == {"manual"}
    labelled.press("H")
    guess = next(segment for segment in labelled.session.labels() if segment.source == "suggested")
    labelled.playhead.seek(guess.video, guess.start)
    labelled.press("A H")
    assert (round(guess.start, 3), round(guess.end, 3), guess.label, "accepted") in labelled.stored("source")
    assert len(labelled.session.labels()) == 4


def test_selected_moments_are_named_in_bulk(labelled):
    labelled.session.selection.select_moments(range(60, 70))
    labelled.press("2")
    assert labelled.stored("source")[-1] == (12, 14, "pour", "cluster")


def test_a_note_and_attributes(labelled):
    labelled.press("Tab N")
    labelled.type("slow, 2 tries")
    labelled.press("Tab")
    labelled.type("hand")
    labelled.click(labelled.dialog.ok)
    assert "needs a name" in labelled.dialog.problem.text()
    labelled.type(": left")
    labelled.click(labelled.dialog.ok)
    assert labelled.stored("note", "attributes")[0] == (1, 3, "take", "slow, 2 tries", {"hand": "left"})


def test_tracks_have_their_own_labels_and_keys(labelled):
    labelled.press("Ctrl+T")
    labelled.enter("posture")
    labelled.press(f"I {SECOND} {SECOND} Left O L")
    labelled.enter("sit")
    labelled.press(f"{SECOND} O 1 Up 1")
    assert labelled.stored(track="posture") == [(0, 2, "sit"), (2, 3, "sit")]
    assert labelled.stored()[0] == (1, 3, "take")
    assert [text for text, _ in labelled.space.player.view.caption] == ["take", "sit"]


def test_excluding_hides_picture_and_labels_until_included(labelled):
    labelled.press(f"{SECOND} {SECOND} I {SECOND} {SECOND} Left X")
    assert labelled.stored()[:2] == [(1, 2, "take"), (4, 6, "pour")]
    labelled.wait(lambda: labelled.space.player.view.picture and labelled.space.player.view.picture.private)
    labelled.press("Shift+X")
    assert labelled.stored()[:2] == [(1, 3, "take"), (3, 6, "pour")]


def test_a_text_field_keeps_its_keys_and_escape_leaves_it(labelled):
    labelled.press("Tab L S X Space 1 Left Backspace Home Del")
    assert labelled.space.strips.field.text() == "x1"
    assert not labelled.playhead.playing
    labelled.press("Esc")
    assert QApplication.focusWidget() is labelled.timeline
    assert len(labelled.session.selection.segments) == 1
    labelled.press("Esc")
    assert not labelled.session.selection
    assert labelled.stored() == [(1, 3, "take"), (3, 6, "pour"), (8, 10, "take")]


def test_the_list_offers_a_label_and_enter_takes_the_completion(labelled):
    labelled.press("Tab L", settle=False)
    labelled.type("ou")
    QApplication.processEvents()
    popup = labelled.space.strips.field.completer().popup()
    labelled.qtbot.keyClick(popup, Qt.Key.Key_Down)
    labelled.qtbot.keyClick(popup, Qt.Key.Key_Return)
    labelled.settle()
    assert labelled.stored()[0] == (1, 3, "pour")
    labelled.press("Tab L")
    labelled.type("po")
    QApplication.processEvents()
    labelled.qtbot.keyClick(popup, Qt.Key.Key_Return)
    labelled.settle()
    assert [label for _, _, label in labelled.stored()] == ["pour", "pour", "take"]


@pytest.mark.parametrize(("text", "frame"), [("f100", 100), ("0:02.067", 31), ("3,5", 52)])
def test_going_to_a_time_or_frame(user, text, frame):
    user.press("G")
    user.enter(text)
    assert user.playhead.frame == frame


def test_a_place_outside_the_video_is_refused(user):
    user.press("G")
    user.enter("5:00")
    assert user.dialog.problem.text() == "This video ends at 00:24.000."


def test_playing_looping_and_speed(labelled):
    labelled.press(". . . . Tab R")
    assert labelled.space.player.speed.currentText() == "8×"
    times = []
    labelled.playhead.moved.connect(lambda: times.append(labelled.playhead.time))
    labelled.wait(lambda: times != sorted(times))
    assert min(times) >= 1
    assert max(times) < 3
    labelled.press("Space")
    assert not labelled.playhead.playing
    labelled.press("Space")
    labelled.wait(lambda: labelled.playhead.time > 3)
