import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from egoview.gui.map import catch, dots
from egoview.labels.colours import muted_colour_at
from tests.gui.acting import colours_in, edit, on_disk, playhead_row
from tests.gui.driving import LEFT, NONE


@pytest.fixture
def view(user):
    return user.space.steps.explore.map


def across(view):
    """Each moment's x on the screen."""
    return np.array([point.x() for point in view.canvas.dots.points(range(len(view.session.analysis.map)))])


def gap_near(view, share):
    """An x about that far through the moments, with no dot close to it."""
    xs = across(view)
    start = round(np.quantile(xs, share))
    return next(x for x in range(start, view.canvas.width()) if np.abs(xs - x).min() > 1)


def lasso(user, view, left, right, modifiers=NONE):
    canvas, bottom = view.canvas.viewport(), view.canvas.height() - 1
    QTest.mousePress(canvas, LEFT, modifiers, QPoint(left, 1))
    for corner in (QPoint(right, 1), QPoint(right, bottom), QPoint(left, bottom)):
        QTest.mouseEvent(QTest.MouseAction.MouseMove, canvas, Qt.MouseButton.NoButton, modifiers, corner)
    QTest.mouseRelease(canvas, LEFT, modifiers, QPoint(left, bottom))
    user.settle()


def turn_wheel(canvas, point, notches):
    phase, buttons, turn = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton, QPoint(0, 120 * notches)
    QApplication.sendEvent(canvas.viewport(), QWheelEvent(point, point, QPoint(), turn, buttons, NONE, phase, False))


def test_a_lasso_labels_all_moments_inside_though_few_are_drawn(user, view, monkeypatch):
    monkeypatch.setattr(dots, "MOST_DOTS", 20)
    view.canvas.plot.arrange(pixel_ratio=3)
    edge = gap_near(view, 0.5)
    inside = across(view) < edge
    lasso(user, view, 1, edge)
    assert len(view.canvas.dots.drawn) == 20 < inside.sum()
    user.press("Return")
    user.enter("left")
    assert (on_disk(user) == np.where(inside, "left", "")).all()
    assert {source for *_, source in user.stored("source")} == {"cluster"}
    user.press("Ctrl+Z")
    assert user.stored() == []


def test_shift_adds_to_a_lasso_and_control_takes_away(user, view):
    first, second, xs = gap_near(view, 0.2), gap_near(view, 0.6), across(view)
    lasso(user, view, 1, first)
    lasso(user, view, first, second, Qt.KeyboardModifier.ShiftModifier)
    assert user.session.selection.rows.tolist() == np.flatnonzero(xs < second).tolist()
    lasso(user, view, 1, first, Qt.KeyboardModifier.ControlModifier)
    assert user.session.selection.rows.tolist() == np.flatnonzero((xs > first) & (xs < second)).tolist()


def test_hover_previews_and_click_seeks_with_a_trail(user, view):
    canvas = view.canvas
    point = canvas.dots.points([200])[0].toPoint()
    plain = canvas.grab().toImage()
    QTest.mouseMove(canvas.viewport(), point)
    row = canvas.hovered
    assert (canvas.dots.points([row])[0] - QPointF(point)).manhattanLength() < 2
    assert canvas.grab().toImage() != plain
    user.click(canvas.viewport(), point)
    assert playhead_row(user) == row
    assert canvas.trail[-1] == row and 1 < len(canvas.trail) <= 11


def test_the_wheel_zooms_on_the_pointer_and_the_right_button_pans(user, view):
    canvas, row = view.canvas, int(np.argsort(across(view))[120])
    before = canvas.dots.points([row])[0]
    turn_wheel(canvas, before, 5)
    assert canvas.plot.view.zoom > 3
    assert (canvas.dots.points([row])[0] - before).manhattanLength() < 0.1
    user.drag(canvas.viewport(), QPoint(100, 50), QPoint(110, 50), button=Qt.MouseButton.RightButton)
    assert canvas.dots.points([row])[0].x() == pytest.approx(before.x() + 10, abs=0.1)
    canvas.setFocus()
    user.press("Home")
    assert canvas.plot.view.zoom == pytest.approx(1) and not user.session.selection


def test_the_zoom_stops_without_drifting(view):
    canvas = view.canvas
    turn_wheel(canvas, QPointF(50, 30), 30)
    shown = canvas.plot.view.viewRect()
    turn_wheel(canvas, QPointF(50, 30), 5)
    assert canvas.plot.view.zoom == pytest.approx(200)
    assert canvas.plot.view.viewRect().getRect() == pytest.approx(shown.getRect())


def test_the_map_has_no_menu_and_leaves_other_keys_to_the_window(user, view):
    canvas, point = view.canvas, QPoint(50, 30)
    user.click(canvas.viewport(), point, button=Qt.MouseButton.RightButton)
    QApplication.sendEvent(canvas.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    assert QApplication.activePopupWidget() is None
    canvas.setFocus()
    user.press("Right +")
    assert user.playhead.frame == 1 and canvas.plot.view.zoom > 1.5
    user.press("Tab")
    assert not canvas.hasFocus()


def test_colours_follow_the_slider_and_the_chosen_scheme(user, view):
    def shown():
        return colours_in(view.canvas.grab())

    user.session.clusters.set_count(2)
    assert muted_colour_at(1) in shown() and muted_colour_at(2) not in shown()
    user.session.clusters.set_count(3)
    assert muted_colour_at(2) in shown()
    user.given((0, 20, "walk"))
    edit(user, lambda project: project.edit_class("walk", colour="#ff00ff"))
    view.colours.setFocus()
    user.press("Down")
    assert "#ff00ff" in shown()
    user.press("Down")
    assert muted_colour_at(1) in shown() and not {"#ff00ff", muted_colour_at(2)} & shown()
    user.press("Down")
    assert muted_colour_at(1) not in shown()


def test_excluded_moments_leave_the_map(user, view):
    video = user.playhead.video
    edit(user, lambda project: project.exclude(video, 0, 10))
    assert view.canvas.dots.drawn.min() >= 50
    lasso(user, view, 1, view.canvas.width() - 1)
    assert user.session.selection.rows.tolist() == np.flatnonzero(user.session.analysis.visible).tolist()


def test_the_map_saves_as_a_picture(user, view, tmp_path):
    before = view.canvas.grab().toImage()
    user.will_pick(tmp_path / "map.png")
    user.click(view.save_button)
    assert {muted_colour_at(0), muted_colour_at(1)} <= colours_in(QImage(str(tmp_path / "map.png")))
    assert QImage(str(tmp_path / "map.png")).size().toTuple() == (1600, 1200)
    assert view.canvas.grab().toImage() == before


@pytest.mark.parametrize("count", [4, 30])
def test_tags_cover_no_dot_and_no_other_tag(user, view, count):
    user.session.clusters.set_count(count)
    view.canvas.grab()
    areas, points = [tag.area for tag in view.canvas.plot.tags], view.canvas.dots.points(view.canvas.dots.drawn)
    assert len(areas) >= min(count, 15)
    assert not any(area.contains(point) for area in areas for point in points)
    assert sum(one.intersects(other) for one in areas for other in areas) == len(areas)
    assert view.canvas.plot.colouring.tags[3] == "#3"


def test_a_lasso_shows_its_catch_and_a_clip_can_be_left_out(user, view):
    explore, edge = user.space.steps.explore, gap_near(view, 0.5)
    gallery, inside = explore.catch.gallery, across(view) < edge
    lasso(user, view, 1, edge)
    assert gallery.isVisible() and sorted(gallery.rows()) == np.flatnonzero(inside).tolist()
    user.click(gallery.viewport(), gallery.visualRect(gallery.model().index(1, 0)).center())
    inside[gallery.loops[1].rows] = False
    assert user.stored() == [] and playhead_row(user) == gallery.loops[1].middle
    user.press("Return")
    user.enter("left")
    assert (on_disk(user) == np.where(inside, "left", "")).all()
    assert explore.cards.isVisible() and view.canvas.hasFocus()


def test_a_large_catch_shows_a_sample_and_a_labels_key_labels_all_of_it(user, view, monkeypatch):
    monkeypatch.setattr(catch, "MOST_CLIPS", 3)
    edit(user, lambda project: project.add_class("all"))
    lasso(user, view, 1, view.canvas.width() - 1)
    panel = user.space.steps.explore.catch
    assert len(panel.gallery.loops) == 3 and panel.summary.text().startswith("A sample of 3 from")
    user.press("1")
    assert set(on_disk(user)) == {"all"}


def test_a_catch_with_nothing_ticked_labels_nothing_and_can_be_dropped(user, view):
    panel = user.space.steps.explore.catch
    lasso(user, view, 1, gap_near(view, 0.5))
    panel.setFocus()
    user.press("Ctrl+A Return")
    user.enter("none")
    assert user.stored() == [] and panel.gallery.isVisible() and not user.session.selection
    user.click(panel.drop_button)
    assert user.space.steps.explore.cards.isVisible()


def test_excluded_time_leaves_the_catch(user, view):
    video, gallery = user.playhead.video, user.space.steps.explore.catch.gallery
    lasso(user, view, 1, view.canvas.width() - 1)
    edit(user, lambda project: project.exclude(video, 0, 10))
    assert sorted(gallery.rows()) == np.flatnonzero(user.session.analysis.visible).tolist()
