import pytest

from egoview import Project
from egoview.errors import InputError


def test_blind_coding_is_stored_and_follows_its_video_and_track(project):
    one, other = project.videos
    name = project.begin_blind_coding("B", videos=[other])
    project.rename_video(other, "renamed")
    project.rename_track(name, "check")
    project.exclude("renamed", 4, 6)
    project.close()
    with Project.open(project.path) as again:
        assert [track.blind for track in again.snapshot.tracks] == [False, True]
        assert again.snapshot.assigned("check") == [("renamed", 0, 4), ("renamed", 6, pytest.approx(24))]
        assert again.labels(track="check") == []
        again.end_blind_coding("check")
        assert not again.snapshot.track("check").blind
        assert again.begin_blind_coding("B") == "check"
        assert {video for video, _, _ in again.snapshot.assigned("check")} == {"renamed"}
        again.begin_blind_coding("B", videos=[one])
        again.purge_video("renamed")
    with Project.open(project.path) as again:
        assert again.snapshot.assigned("check") == [(one, 0, pytest.approx(24))]


def test_a_random_share_comes_in_stretches_and_is_one_undo_step(project):
    name = project.begin_blind_coding("B", share=0.25)
    assigned = project.snapshot.assigned(name)
    assert [end - start for _, start, end in assigned] == [pytest.approx(12)]
    project.undo()
    assert project.tracks == ["action"]
    assert not project.snapshot.comparisons


@pytest.mark.parametrize("choice", [{"share": 0}, {"share": 20}, {"videos": []}, {"videos": ["none.mp4"]}])
def test_a_bad_choice_leaves_no_track(project, choice):
    with pytest.raises(InputError):
        project.begin_blind_coding("B", **choice)
    assert project.tracks == ["action"]
