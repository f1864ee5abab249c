from tests.video.stills import numbered_names, write_pictures


def test_videos_are_joined_in_the_order_chosen(user):
    first, second = user.project.videos
    user.given((1, 2, "stir"))
    user.space.footage.join()
    user.settle()
    dialog = user.dialog
    assert not dialog.ok.isEnabled()
    user.press("Down Space")
    user.click(dialog.up)
    assert dialog.ok.text() == "Join 2 videos (48 s)"
    user.click(dialog.ok)
    assert (user.project.videos, user.playhead.video, user.playhead.duration) == ([second], second, 48)
    assert user.stored() == [(25, 26, "stir")]
    user.choose("undo")
    assert (user.project.videos, user.stored()) == ([first, second], [(1, 2, "stir")])


def test_one_frame_rate_is_given_to_all_folders_of_pictures(user, tmp_path):
    for number in (1, 2):
        write_pictures(tmp_path / "frames" / f"take {number}", numbered_names(30), 100 * number)
    user.drop(tmp_path / "frames")
    assert "30 frames a second are assumed" in user.complaints.pop()
    user.playhead.seek("take 2", 0)
    user.choose("details")
    dialog = user.dialog
    user.click(dialog.rate)
    user.press("Ctrl+A")
    user.enter("fast")
    assert "is not a frame rate" in dialog.problem.text()
    user.press("Ctrl+A")
    user.type("1/30")
    dialog.for_all.setFocus()
    user.press("Space")
    user.click(dialog.ok)
    assert [video.duration for video in user.project.snapshot.videos] == [24, 24, 900, 900]
    assert user.playhead.duration == 900
