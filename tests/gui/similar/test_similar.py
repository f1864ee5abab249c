import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.gui.acting import edit, on_disk, playhead_row
from tests.gui.driving import NONE


@pytest.fixture
def similar(user):
    user.playhead.seek(user.playhead.video, 5)
    user.press("F")
    return user.space.steps.explore.similar


def tick(user, gallery, index, modifiers=NONE):
    user.click(gallery.viewport(), gallery.visualRect(gallery.model().index(index, 0)).center(), modifiers)


def labelled(user):
    return set(np.flatnonzero(on_disk(user)).tolist())


def test_ticked_clips_are_labelled_in_one_step(user, similar):
    gallery, ranked = similar.gallery, user.project.similar(user.playhead.video, 5)
    assert all(row in loop.rows for row, loop in zip(ranked, gallery.loops, strict=True))
    tick(user, gallery, 1)
    tick(user, gallery, 3, Qt.KeyboardModifier.ShiftModifier)
    assert playhead_row(user) == gallery.loops[3].middle
    user.press("Return")
    user.enter("stir")
    assert labelled(user) == {row for loop in gallery.loops[1:4] for row in loop.rows}
    assert not gallery.ticks.any()
    user.press("Ctrl+Z")
    assert user.stored() == []


def test_keys_alone_tick_and_label(user, similar):
    edit(user, lambda project: project.add_class("stir"))
    user.press("Space Right Right Space 1")
    assert labelled(user) == {*similar.gallery.loops[0].rows, *similar.gallery.loops[2].rows}
    assert not user.playhead.playing


def test_excluded_time_leaves_the_gallery_and_is_not_searched_from(user, similar):
    first, second = user.project.videos
    edit(user, lambda project: project.remove_video(second))
    assert similar.gallery.loops
    assert all(user.session.analysis.visible[loop.rows].all() for loop in similar.gallery.loops)
    edit(user, lambda project: project.exclude(first, 4, 6))
    assert not similar.gallery.loops and "excluded" in similar.invitation.text.text()
