import pytest

from egoview import Project
from tests.gui.acting import edit


@pytest.fixture
def playing(user):
    def scheme(project):
        for name in ("take", "pour"):
            project.add_class(name)
        project.add_class("spill", kind="point")

    edit(user, scheme)
    user.wait(lambda: user.playhead.table)
    user.press("Ctrl+3 Space")


def press_at(user, time, keys):
    """The video plays on, in steps too short to be taken for jumps, and the keys come at exactly that time."""
    user.session.finish_edits()
    while user.playhead.time < time - 0.01:
        user.playhead.seek(user.playhead.video, min(user.playhead.time + 2, time) + 0.001)
    user.playhead.seek(user.playhead.video, time + 0.001)
    user.press(keys, settle=False)
    user.session.finish_edits()


def test_a_key_starts_its_action_and_ends_the_one_before(user, playing):
    for time, key in ((1, "1"), (3, "2"), (4, "3"), (6, "2"), (8, "1"), (9, "1")):
        press_at(user, time, key)
    assert user.stored() == [(1, 3, "take"), (3, 6, "pour"), (4, 4, "spill"), (8, 9, "take")]


def test_a_selected_action_is_not_relabelled_by_a_live_key(user, playing):
    user.press("Space")
    user.given((0, 2, "take"))
    user.click_at(1)
    user.press("Space")
    press_at(user, 3, "2"), press_at(user, 5, "2")
    assert user.stored() == [(0, 2, "take"), (3, 5, "pour")]


def test_the_reaction_time_is_subtracted_only_while_playing(user, playing):
    user.press("Space Ctrl+,")
    user.dialog.reaction.setValue(0.4)
    user.click(user.dialog.ok)
    user.press("Home . . Space")
    press_at(user, 2, "1"), press_at(user, 4, "3"), press_at(user, 5, "Space 1")
    assert user.stored() == [(1.2, 5, "take"), (3.2, 3.2, "spill")]


@pytest.mark.parametrize("keys", ["Esc", "PgDown", "End", "Home"])
def test_leaving_ends_the_running_action_where_it_had_got_to(user, playing, keys):
    user.timeline.setFocus()
    press_at(user, 1, "1"), press_at(user, 4, keys)
    assert user.stored() == [(1, 4, "take")] and not user.session.selection.running


def test_undo_takes_the_last_action_back_and_leaves_the_running_one(user, playing):
    press_at(user, 1, "1"), press_at(user, 3, "2"), press_at(user, 4, "Ctrl+Z"), press_at(user, 5, "2")
    assert user.stored() == [(3, 5, "pour")]


def test_the_running_action_ends_with_the_video(user, playing):
    press_at(user, 23.4, "2")
    user.wait(lambda: not user.playhead.playing)
    user.settle()
    assert user.stored() == [(23.4, 24, "pour")]


def test_closing_the_window_keeps_the_running_action(user, playing):
    press_at(user, 1, "1"), press_at(user, 4, "Space")
    path = user.project.path
    user.window.close()
    with Project.open(path) as project:
        assert [(s.start, s.end, s.label) for s in project.labels()] == [(1, 4, "take")]
