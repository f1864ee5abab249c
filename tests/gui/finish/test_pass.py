import pytest

from egoview import Project
from tests.gui.acting import edit, number_in
from tests.video.numbered import write_numbered

DRAFT = (0, 2, "take"), (2, 4, "pour"), (4, 20, "stir"), (20, 24, "take")


@pytest.fixture
def guided(user):
    user.given(*DRAFT, bulk=True)
    user.press("P")
    return shown(user) and user.space.guided


def shown(user):
    guided = user.space.guided
    user.wait(lambda: guided.takes_keys or not guided.active)
    user.settle()
    return guided.action and (round(guided.action.start, 3), round(guided.action.end, 3), guided.action.label)


def go_to(user, time):
    """Pause the clip there."""
    if user.playhead.playing:
        user.press("Space")
    user.playhead.seek_in_clip(time + 0.001)
    user.settle()


def confirm(user, keys="Return"):
    """After watching the clip to its end."""
    go_to(user, user.space.guided.action.end - 0.1)
    user.press(keys)
    return shown(user)


def checked(user, *fields):
    return [(*row[:3], *row[4:]) for row in user.stored("checked", *fields) if row[3]]


def test_enter_confirms_and_a_label_key_corrects(user, guided):
    assert shown(user) == (0, 2, "take") and user.space.steps.checking.isAncestorOf(user.space.player)
    assert confirm(user) == (2, 4, "pour")
    user.press("3")
    assert checked(user) == [(0, 2, "take")] and user.space.steps.checking.prompt.heading.text() == "stir"
    confirm(user)
    assert checked(user, "source") == [(0, 2, "take", "accepted"), (2, 4, "stir", "manual")]


@pytest.mark.parametrize(
    ("keys", "onset"),
    [("Right", 2.2), ("Left Left", 1.6), ("Ctrl+Right", 2.067), ("Shift+Left", 1), ("Shift+Left " * 3, 0.067)],
)
def test_arrows_move_the_onset_and_the_end_before_it(user, guided, keys, onset):
    confirm(user)
    user.press(keys)
    confirm(user)
    assert checked(user) == [(0, onset, "take"), (onset, 4, "pour")]


def test_the_frames_beside_the_onset_are_the_right_ones_and_a_click_moves_it(open_window, tmp_path):
    write_numbered(tmp_path / "numbered.mp4", frames=150, rate=30)
    with Project.create(tmp_path / "p.egoview") as project:
        project.add_videos(tmp_path / "numbered.mp4")
        project.set_label("numbered.mp4", 0, 2, "take")
        project.label_spans([("numbered.mp4", 2, 5)], "pour", bulk=True)
    user = open_window(tmp_path / "p.egoview")
    user.space.analyser.cancel()
    user.press("P")
    edge, guided = user.space.steps.checking.edge, user.space.guided

    def frames():
        shown(user)
        times = [user.playhead.frame_from(guided.action.start, tile.offset) for tile in edge.tiles()]
        return [number_in(edge.stills.images["numbered.mp4", time]) for time in times]

    edge.setMinimumSize(800, 300)
    assert frames() == [59, 60, *range(30, 90, 6)]
    user.click(edge, edge.tiles()[-1].area.center().toPoint())
    assert frames()[:2] == [83, 84]
    user.click(edge, edge.tiles()[0].area.center().toPoint())
    confirm(user)
    assert checked(user) == [(0, 2.767, "take"), (2.767, 5, "pour")]


def test_split_offers_the_rest_with_another_label(user, guided):
    confirm(user), confirm(user)
    go_to(user, 9)
    user.press("S")
    start, end, label = confirm(user)
    assert (start, label != "stir") == (9, True) and end >= 20
    assert checked(user)[-1] == (4, 9, "stir")


def test_merge_lengthens_the_action_before_and_keeps_its_note(user, guided):
    confirm(user)
    edit(user, lambda project: project.annotate(project.labels()[0], note="left hand"))
    shown(user)
    assert confirm(user, "M") == (4, 20, "stir")
    assert checked(user, "note") == [(0, 4, "take", "left hand")]


def test_insert_fills_the_time_that_the_onset_was_moved_past(user, guided):
    confirm(user)
    user.press("Right Right Right I")
    assert shown(user) == (2, 2.6, "stir")
    assert confirm(user) == (2.6, 4, "pour")
    confirm(user)
    assert checked(user) == [(0, 2, "take"), (2, 2.6, "stir"), (2.6, 4, "pour")]


def test_the_time_that_a_video_s_first_onset_was_moved_past_comes_next(user, guided):
    user.press("Right Right")
    assert confirm(user)[:2] == (0, 0.4)
    user.press("Del")
    assert confirm(user) == (2, 4, "pour") and checked(user) == [(0.4, 2, "take")]


def test_delete_checks_the_time_as_blank(user, guided):
    user.press("Del")
    assert confirm(user) == (2, 4, "pour")
    assert checked(user) == [] and user.session.checked_share(user.playhead.video) == pytest.approx(2 / 24)


def test_an_early_enter_waits_for_the_clip_and_a_second_does_not(user, guided):
    confirm(user), confirm(user)
    user.press("Return")
    assert len(checked(user)) == 2 and guided.confirming and user.playhead.playing
    user.playhead.seek_in_clip(18.8)
    user.wait(lambda: guided.action.start == 20)
    shown(user)
    user.press("Return Return")
    assert checked(user) == list(DRAFT)


def test_a_long_sure_action_plays_fast_after_its_onset(user):
    user.given((2, 22, "stir"))
    user.playhead.seek(user.playhead.video, 5)
    user.press("Shift+P")
    assert shown(user) == (2, 22, "stir")
    go_to(user, 2.2)
    assert user.playhead.playback.speed == 1
    go_to(user, 8)
    assert user.playhead.playback.speed == 4
    user.press("Esc")
    assert user.playhead.playback.speed == 1 and not user.space.guided.active


def test_the_clip_can_be_moved_by_key_and_by_its_bar(user, guided):
    confirm(user), confirm(user)
    go_to(user, 9)
    user.press("Alt+Right Alt+Right Alt+Left")
    assert user.playhead.time == pytest.approx(10)
    view = user.space.player.view
    user.wait(lambda: view.picture)
    area = view._area_of(view.picture.image).toRect()
    user.click(view, type(area.center())(area.center().x(), area.bottom() - 14))
    assert user.playhead.time == pytest.approx(11.5, abs=0.3) and guided.active


def test_a_key_never_lands_on_an_action_that_was_not_seen(user, guided):
    go_to(user, 1.9)
    user.press("Return Return 3 Return")
    assert shown(user) == (2, 4, "pour") and checked(user) == [(0, 2, "take")]


def test_undo_back_and_skip(user, guided):
    confirm(user), confirm(user)
    user.press("Ctrl+Z")
    assert shown(user) == (2, 4, "pour") and checked(user) == [(0, 2, "take")]
    user.press("Up")
    assert shown(user) == (0, 2, "take")
    user.press("2")
    confirm(user)
    user.press("Down")
    assert shown(user) == (4, 20, "stir") and checked(user) == [(0, 2, "pour")]


def test_it_resumes_where_it_was_left_after_reopening(user, guided, open_window):
    user.press("Down"), shown(user), confirm(user)
    path = user.project.path
    user.window.close()
    again = open_window(path)
    again.press("P")
    assert shown(again) == (4, 20, "stir")


def test_it_resumes_in_the_middle_of_another_video(user, guided):
    first = user.playhead.video
    confirm(user), confirm(user)
    user.press("Esc PgDown P")
    user.wait(lambda: user.space.player.view.picture and user.playhead.video == first)
    assert shown(user) == (4, 20, "stir") and user.playhead.time >= 3


def test_after_esc_the_keys_are_the_timeline_s_again(user, guided):
    user.press("Esc PgDown")
    assert not guided.active and user.playhead.video == user.project.videos[1]


def test_a_click_on_the_timeline_leaves_the_pass(user, guided):
    user.click_at(10)
    assert not guided.active and not user.playhead.looping and checked(user) == []


def test_it_ends_when_all_is_checked(user, guided):
    while shown(user):
        confirm(user)
    assert guided.finished and {segment.status for segment in user.session.labels()} == {"checked"}
    assert [user.session.checked_share(name) for name in user.project.videos] == [1, 1]


def test_modifiers_are_picked_in_the_same_pass_with_the_likeliest_first(user, guided):
    edit(user, lambda project: project.set_modifier("object", ["bread", "cup", "tea"], labels=["take", "pour"]))
    prompt = user.space.steps.checking.prompt
    go_to(user, 1.9)
    user.press("Return")
    assert [choice.name for choice in prompt.choices.offered] == ["bread", "cup", "tea"] and checked(user) == []
    user.press("3")
    shown(user), go_to(user, 3.9)
    user.press("Return")
    assert prompt.choices.offered[0].name == "tea"
    user.press("Esc")
    assert prompt.heading.text() == "pour · tea?"
    user.press("Return Return")
    shown(user), confirm(user), go_to(user, 23.9)
    user.press("Return")
    user.enter("honey")
    assert [row[3] for row in checked(user, "modifiers")] == [{"object": "tea"}] * 2 + [{}, {"object": "honey"}]


def test_a_locked_scheme_refuses_a_typo_and_keeps_the_action(user, guided):
    edit(user, lambda project: project.lock_scheme())
    user.press("/")
    user.type("tkae"), user.settle(), user.press("Return")
    go_to(user, 1.9)
    user.press("Return")
    assert "locked" in user.complaints.pop()
    user.press("1")
    assert confirm(user) == (2, 4, "pour") and checked(user) == [(0, 2, "take")]


def test_a_label_takes_a_letter_of_the_pass_and_the_command_stays_within_reach(user, guided):
    edit(user, lambda project: project.edit_class("stir", key="s"))
    user.press("S")
    assert shown(user) == (0, 2, "stir")
    go_to(user, 1)
    user.press("Alt+Shift+S")
    assert shown(user) == (0, 1, "stir")


def test_a_blind_coder_is_led_through_their_own_time_and_sees_no_other_coding(user):
    user.given(*DRAFT)
    second = user.project.videos[1]
    edit(user, lambda project: project.begin_blind_coding("B", videos=[second]))
    user.session.set_track("action (B)")
    user.press("Up Ctrl+1 Ctrl+4")
    assert user.session.blind and user.space.steps.current is user.space.steps.finish
    assert user.space.player.view.caption == []
    user.press("P")
    assert shown(user)[:2] == (0, 24) and user.playhead.video == second
    user.press("2")
    assert confirm(user) is None and user.stored(track="action (B)") == [(0, 24, "pour")]
    user.click(user.space.steps.checking.buttons["end blind"])
    user.click(user.dialog.ok)
    assert not user.session.blind
