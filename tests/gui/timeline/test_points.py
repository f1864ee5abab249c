"""Point events on the timeline."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from tests.gui.acting import edit

ALT, CTRL = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def marked(user):
    video = user.playhead.video
    user.given((2, 8, "take"))
    edit(user, lambda project: [project.add_point(video, time, name) for time, name in ((4, "drop"), (12, "spill"))])
    return user


def diamond(user, time):
    row = user.timeline.strips[-1]
    return QPoint(user.point(time).x(), row.top + row.height - 6)


def test_a_click_selects_the_event_and_not_the_action_around_it(marked):
    before = marked.timeline.grab().toImage()
    marked.click(marked.timeline, diamond(marked, 4) + QPoint(3, 0))
    assert [action.label for action in marked.session.selection.segments] == ["drop"] and marked.playhead.time == 4
    assert marked.timeline.describe(QPointF(diamond(marked, 4))).startswith("drop\n00:04.000\n")
    marked.playhead.seek(marked.playhead.video, 0)
    assert marked.timeline.grab().toImage() != before
    marked.press("Del")
    assert marked.stored() == [(2, 8, "take"), (12, 12, "spill")]


def test_several_events_are_relabelled_by_typing_and_stay_selected(marked):
    marked.click(marked.timeline, diamond(marked, 4))
    marked.click(marked.timeline, diamond(marked, 12), CTRL)
    marked.press("Return")
    marked.enter("cough")
    assert marked.stored() == [(2, 8, "take"), (4, 4, "cough"), (12, 12, "cough")]
    assert [action.label for action in marked.session.selection.segments] == ["cough"] * 2


def test_a_point_labels_key_relabels_the_selected_event(marked):
    marked.click(marked.timeline, diamond(marked, 4))
    marked.press(marked.session.snapshot.label_class("spill").key)
    assert marked.stored() == [(2, 8, "take"), (4, 4, "spill"), (12, 12, "spill")]


@pytest.mark.parametrize(("to", "lands"), [(6.01, 6), (30, 23.933)])
def test_a_drag_moves_an_event_to_a_frame_in_one_step(marked, to, lands):
    before = marked.stored()
    marked.drag(marked.timeline, diamond(marked, 4), diamond(marked, to), ALT)
    assert set(marked.stored()) == {(2, 8, "take"), (lands, lands, "drop"), (12, 12, "spill")}
    marked.press("Ctrl+Z")
    assert marked.stored() == before


def test_a_drag_does_not_lose_an_event_in_excluded_time(marked):
    video = marked.playhead.video
    edit(marked, lambda project: project.exclude(video, 17, 22))
    marked.drag(marked.timeline, diamond(marked, 12), diamond(marked, 20), ALT)
    assert marked.stored()[-1] == (16, 16, "spill")


def test_the_context_menu_acts_on_the_event_under_the_pointer(marked):
    marked.click(marked.timeline, diamond(marked, 4), button=Qt.MouseButton.RightButton, settle=False)
    menu = marked.space.strips.menu
    marked.click(menu, menu.actionGeometry(marked.space.named["delete"]).center())
    assert marked.stored() == [(2, 8, "take"), (12, 12, "spill")]
