"""What the timeline keeps from a blind coder, and from a spot check."""

from PySide6.QtCore import QPoint, QPointF

from egoview.labels.colours import muted_colour_at
from tests.gui.acting import colours_in

CLUSTER_COLOURS = set(map(muted_colour_at, range(100)))


def views(user):
    return user.timeline, user.space.strips.overview, user.space.videos


def shown_colours(user):
    return set().union(*(colours_in(view.grab()) for view in views(user)))


def test_a_blind_coder_sees_their_own_row_and_the_time_that_is_theirs(user):
    first, second = user.project.videos
    user.given((2, 8, "take"))
    colour = user.session.label_colours()["take"]
    assert colour in shown_colours(user) and CLUSTER_COLOURS & shown_colours(user)
    user.session.edit(lambda project: project.begin_blind_coding("Ben", videos=[second]), user.session.set_track)
    user.settle()
    user.press("Shift+Z")
    own = user.session.track
    assert [strip.track or strip.kind for strip in user.timeline.strips] == ["ruler", "film", own]
    assert not {colour, *CLUSTER_COLOURS} & shown_colours(user)
    others, theirs = (user.point(20, own, video) + QPoint(0, 11) for video in (first, second))
    image = user.timeline.grab().toImage()
    assert image.pixelColor(others).lightness() < image.pixelColor(theirs).lightness()
    assert "not asked" in user.timeline.describe(QPointF(others)) and not user.timeline.describe(QPointF(theirs))


def test_a_spot_check_hides_labels_clusters_and_film_and_takes_no_click(user):
    user.given((2, 8, "take"), (10, 12, "pour"))
    before = user.timeline.grab().toImage()
    user.session.conceal(True)
    user.settle()
    assert not {*user.session.label_colours().values(), *CLUSTER_COLOURS} & shown_colours(user)
    film = user.timeline.strips[1]
    assert len(colours_in(user.timeline.grab().copy(700, film.top, 400, film.height))) == 1
    user.click_at(4)
    assert user.playhead.time == 0 and not user.session.selection
    assert not user.timeline.describe(QPointF(user.point(4)))
    user.session.conceal(False)
    user.settle()
    assert user.timeline.grab().toImage() == before
