import pytest

from egoview import NOTHING, Project
from egoview.errors import InputError
from egoview.evaluation import truth_steps
from egoview.evaluation.answering import SimulatedUser
from egoview.formats import read_truth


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


def spans(project, track=None):
    return [(s.start, s.end, s.label) for s in project.labels(track=track)]


def test_agreement_is_of_the_assigned_time_even_where_the_second_coder_left_it_blank(project):
    one, other = project.videos
    project.label_spans([(one, 0, 12), (other, 0, 6)], "a")
    second = project.begin_blind_coding("B", videos=[other])
    project.set_label(one, 0, 24, "b", track=second)
    found = project.agreement()
    assert (found.videos, found.agreement) == ((other,), pytest.approx(0.75))
    with pytest.raises(InputError, match="still being coded blind"):
        project.settle(found.disagreements[0], "")


def test_settling_moves_edges_and_changes_neither_the_figures_nor_the_second_coding(project):
    video, second = project.videos[0], project.add_second_coding("B")
    for start, end, label in [(0, 4, "a"), (4, 8, "b"), (10, 12, "a"), (14, 16, "b")]:
        project.set_label(video, start, end, label)
    project.annotate(project.labels()[0], note="mine")
    theirs = [(0, 5, "a"), (5, 8, "b"), (14, 17, "b")]
    for start, end, label in theirs:
        project.set_label(video, start, end, label, track=second)
    before = project.agreement()
    edge, extra, tail = before.disagreements
    for disagreement, label in ((edge, edge.second), (extra, extra.second), (tail, tail.first)):
        project.settle(disagreement, label)
    assert spans(project) == [(0, 5, "a"), (5, 8, "b"), (14, 16, "b")]
    assert project.labels()[0].note == "mine"
    project.settle(edge, edge.first)
    assert spans(project)[:2] == [(0, 4, "a"), (4, 8, "b")]
    assert spans(project, second) == theirs

    project.rename_class("b", "c")
    project.close()
    with Project.open(project.path) as again:
        after = again.agreement(second)
    assert (after.kappa, after.events) == (before.kappa, before.events)
    assert [own.settled for own in after.disagreements] == ["c", "", ""]


def test_settling_a_draft_keeps_the_figures_though_the_model_learns_from_it(analysed, sample):
    truth, second = read_truth(sample[0].parent, analysed.videos), analysed.add_second_coding("B")
    with analysed.step("Code"):
        for action in truth:
            analysed.set_label(action.video, action.start, action.end, action.label, track=second)
        for _ in range(4):
            SimulatedUser(truth_steps(truth)).reply(analysed, analysed.next_question())
    before = analysed.agreement(suggested=True)
    assert before.kappa < 0.9 and before.draft_shares == (pytest.approx(1), 0)
    for disagreement in before.disagreements:
        analysed.settle(disagreement, disagreement.second, suggested=True)
    after = analysed.agreement(suggested=True)
    assert (after.kappa, after.draft_shares) == (before.kappa, before.draft_shares)
    checked = [s for s in analysed.labels() if s.checked]
    ours, true = ({(s.video, round(s.start, 6), round(s.end, 6), s.label) for s in own} for own in (checked, truth))
    assert ours and ours <= true
    while analysed.undo_title == "Settle disagreement":
        analysed.undo()
    assert analysed.agreement(suggested=True) == before


def test_a_copy_for_a_colleague_has_no_excluded_time_of_the_coding_on_record(project, tmp_path):
    video, second = project.videos[0], project.add_second_coding("B")
    project.set_label(video, 2, 4, "a")
    project.set_label(video, 10, 12, "a", track=second)
    project.settle(project.agreement().disagreements[0], "a")
    project.exclude(video, 1, 5)
    project.save_copy(tmp_path / "copy.egoview")
    with Project.open(tmp_path / "copy.egoview") as copy:
        assert not copy.snapshot.comparison(video, second, "settled")
        assert all(s.label == NOTHING for s in copy.snapshot.comparison(video, second, "compared"))


def test_joined_videos_keep_their_assigned_time(project):
    second = project.begin_blind_coding("B")
    project.join_videos(project.videos)
    assert project.snapshot.assigned(second) == [(project.videos[0], 0, pytest.approx(48))]
