"""The mouse on the timeline, and what the timeline shows."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from egoview.labels.colours import muted_colour_at
from tests.gui.driving import LEFT, NONE

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def labelled(user):
    user.given((1, 3, "take"), (3, 6, "pour"), (8, 10, "take"))
    return user


def colour_at_time(user, time, row="action"):
    return user.timeline.grab().toImage().pixelColor(user.point(time, row) - QPoint(0, 8)).name()


def test_a_drag_draws_a_span_on_frame_edges(labelled):
    labelled.drag_time(14.02, 12.01)
    labelled.press("2")
    assert labelled.stored()[-1] == (12, 14, "pour")


def test_a_drag_from_just_outside_a_segment_draws_the_next_one(labelled):
    labelled.drag_time(6.06, 7.97, modifiers=NONE)
    labelled.press("1")
    assert labelled.stored()[1:] == [(3, 6, "pour"), (6, 8, "take"), (8, 10, "take")]


def test_a_click_in_the_label_list_labels_the_selection(labelled):
    labelled.drag_time(12, 14)
    names = labelled.space.labels.list
    labelled.click(names.viewport(), names.visualItemRect(names.item(1)).center())
    assert labelled.stored()[-1] == (12, 14, "pour")
    assert labelled.timeline.hasFocus()


def test_a_double_click_asks_for_a_label(labelled):
    labelled.click_at(4)
    QTest.mouseDClick(labelled.timeline, LEFT, NONE, labelled.point(4))
    labelled.enter("stir")
    assert labelled.stored()[1] == (3, 6, "stir")


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (3, 4, [(1, 4, "take"), (4, 6, "pour"), (8, 10, "take")]),
        (3, 2, [(1, 2, "take"), (2, 6, "pour"), (8, 10, "take")]),
        (6, 5, [(1, 3, "take"), (3, 5, "pour"), (8, 10, "take")]),
        (8, 5, [(1, 3, "take"), (3, 5, "pour"), (5, 10, "take")]),
        (8, 15, [(1, 3, "take"), (3, 6, "pour"), (9.933, 10, "take")]),
        (10, 30, [(1, 3, "take"), (3, 6, "pour"), (8, 24, "take")]),
    ],
)
def test_dragging_an_edge_is_one_step(labelled, start, end, expected):
    before = labelled.stored()
    labelled.drag_time(start, end)
    assert labelled.stored() == expected
    labelled.press("Ctrl+Z")
    assert labelled.stored() == before


def test_a_selected_segment_parts_from_its_neighbour(labelled):
    labelled.click_at(4)
    labelled.drag_time(3, 4)
    assert labelled.stored()[:2] == [(1, 3, "take"), (4, 6, "pour")]


def test_an_edge_snaps_to_a_cluster_boundary_unless_alt_is_held(labelled):
    boundary = next(edge for edge in labelled.session.clusters.edges_in(labelled.playhead.video) if edge > 11)
    labelled.drag_time(10, boundary - 0.07, modifiers=NONE)
    assert labelled.stored()[-1][1] == round(boundary, 3)
    labelled.press("Ctrl+Z")
    labelled.drag_time(10, boundary - 0.07)
    assert labelled.stored()[-1][1] == round(boundary - 1 / 15, 3)


def test_escape_abandons_a_drag(labelled):
    before = labelled.stored()
    QTest.mousePress(labelled.timeline, LEFT, NONE, labelled.point(10))
    QTest.mouseMove(labelled.timeline, labelled.point(15))
    labelled.press("Esc")
    QTest.mouseRelease(labelled.timeline, LEFT, NONE, labelled.point(15))
    labelled.settle()
    assert labelled.stored() == before


def test_selecting_several(labelled):
    labelled.click_at(2)
    labelled.click_at(9, modifiers=CTRL)
    labelled.press("2")
    assert [label for _, _, label in labelled.stored()] == ["pour"] * 3
    labelled.click_at(9)
    labelled.click_at(2, modifiers=SHIFT)
    labelled.press("1")
    assert [label for _, _, label in labelled.stored()] == ["take"] * 3
    labelled.drag_time(7, 2, modifiers=SHIFT)
    labelled.press("Del")
    assert labelled.stored() == [(8, 10, "take")]


def test_the_context_menu_acts_on_the_segment_under_the_pointer(labelled):
    labelled.click(labelled.timeline, labelled.point(4.03), button=Qt.MouseButton.RightButton, settle=False)
    menu = labelled.space.strips.menu
    labelled.click(menu, menu.actionGeometry(labelled.space.named["split"]).center())
    assert labelled.stored()[1:3] == [(3, 4, "pour"), (4, 6, "pour")]


def test_a_click_on_a_cluster_selects_its_stretch(user):
    run = max(user.project.clusters(user.session.clusters.count)[:4], key=lambda s: s.end - s.start)
    user.click_at((run.start + run.end) / 2, "clusters")
    assert user.session.selection.span == (run.video, run.start, run.end)
    user.press("Esc Home")
    assert colour_at_time(user, (run.start + run.end) / 2, "clusters") == muted_colour_at(int(run.label) - 1)


def test_scrubbing_crosses_into_the_next_video(user):
    second = user.project.videos[1]
    user.press("Shift+Z")
    user.drag(user.timeline, user.point(3, "ruler"), user.point(5.03, "ruler", second))
    assert (user.playhead.video, user.playhead.time) == (second, 5)
    assert user.space.videos.list.current == second


def test_the_wheel_zooms_about_the_pointer_from_all_footage_to_frames(user):
    point = user.point(10)
    user.wheel(point, 40)
    assert user.view.position_at(point.x()) == pytest.approx(10, abs=0.02)
    assert user.view.span * 15 <= 5
    start = user.view.start
    user.wheel(point, -1, SHIFT)
    assert user.view.start > start
    user.drag(user.timeline, point, point + QPoint(300, 0), button=Qt.MouseButton.MiddleButton)
    assert user.view.start < start
    user.wheel(point, -40)
    assert (user.view.start, user.view.span) == (0, 48)


def test_the_overview_and_the_list_lead_to_other_videos(labelled):
    first, second = labelled.project.videos
    labelled.press("V")
    overview = labelled.space.strips.overview
    labelled.click(overview, overview.area_of(1).center().toPoint())
    assert (labelled.playhead.video, round(labelled.playhead.time)) == (second, 12)
    names = labelled.space.videos.list
    labelled.click(names.viewport(), names.visualItemRect(names.item(0)).center())
    assert labelled.playhead.video == first
    assert labelled.session.labelled_share(labelled.session.snapshot.video(first)) == pytest.approx(7 / 24)


def test_sources_look_different_and_a_single_frame_stays_visible(user):
    user.given((1, 5, "take"), (20, 20 + 1 / 15, "take"))
    user.given((8, 12, "take"), bulk=True)
    colour = user.session.label_colours()["take"]
    assert colour_at_time(user, 4) == colour
    assert len({colour, colour_at_time(user, 11), colour_at_time(user, 15)}) == 3
    assert "Draft: from your names" in user.timeline.describe(QPointF(user.point(11)))
    user.press("Shift+Z")
    assert colour in {colour_at_time(user, 20 + step / 30) for step in range(3)}


def test_selected_moments_light_up(user):
    before = colour_at_time(user, 13), colour_at_time(user, 16)
    user.session.selection.select_moments(range(60, 70))
    assert colour_at_time(user, 13) != before[0]
    assert colour_at_time(user, 16) == before[1]


def test_the_timeline_saves_as_a_picture(labelled, tmp_path):
    labelled.will_pick(tmp_path / "strip")
    labelled.choose("save timeline")
    picture = QImage(str(tmp_path / "strip.png"))
    assert picture.pixelColor(labelled.point(5.5) * 2) == QColor(labelled.session.label_colours()["pour"])
