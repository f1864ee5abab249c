import uuid

import numpy as np
import pytest

from egoview import Project
from egoview.errors import InputError
from egoview.labels.draft import Prediction


@pytest.fixture
def video(project):
    return project.videos[0]


def rows(project, **options):
    return [(s.start, s.end, s.label, s.source) for s in project.labels(**options)]


def test_a_label_covers_what_was_there(project, video):
    project.set_label(video, 1, 9, "take")
    project.set_label(video, 3, 5.5, "pour")
    assert rows(project) == [(1, 3, "take", "manual"), (3, 5.5, "pour", "manual"), (5.5, 9, "take", "manual")]
    assert len({uuid.UUID(segment.id) for segment in project.labels()}) == 3


def test_bulk_names_lie_under_the_users_own_work(project, video):
    project.set_label(video, 3, 5, "pour")
    project.label_spans([(video, 0, 8)], "take", bulk=True)
    project.label_spans([(video, 7, 10)], "stir", bulk=True)
    assert rows(project) == [
        (0, 3, "take", "cluster"),
        (3, 5, "pour", "manual"),
        (5, 7, "take", "cluster"),
        (7, 10, "stir", "cluster"),
    ]
    assert project.labels() == project.labels()


def test_suggestions_fill_the_gaps_and_overrule_no_name_without_an_answer(project, video):
    project.label_spans([(video, 0, 6)], "take", bulk=True)
    project.set_label(video, 7, 8, "take")
    project.add_class("pour")
    ids, edges = [label.id for label in project.classes()], np.array([0.0, 4, 10])
    guesses = {video: Prediction(edges[:-1], edges[1:], np.arange(2), np.ones(2), ids, np.arange(11.0))}
    assert [(s.start, s.end, s.label, s.source) for s in project.snapshot.labels("action", guesses, True)] == [
        (0, 6, "take", "cluster"),
        (6, 7, "pour", "suggested"),
        (7, 8, "take", "manual"),
        (8, 10, "pour", "suggested"),
    ]


def test_split_resize_merge_and_delete(project, video):
    project.set_label(video, 1, 9, "take")
    project.annotate(project.labels()[0], note="left hand", attributes={"object": "cup"})
    project.split(project.labels()[0], 4)
    project.relabel(project.labels()[1:], "pour")
    project.resize(project.labels()[0], 2, 5)
    assert rows(project) == [(2, 5, "take", "manual"), (5, 9, "pour", "manual")]
    project.merge(project.labels())
    [merged] = project.labels()
    assert (merged.start, merged.end, merged.label) == (2, 9, "pour")
    assert (merged.note, merged.attributes) == ("left hand", {"object": "cup"})
    project.delete_segments([merged])
    assert project.labels() == []


def test_accepting_never_covers_newer_work(project, video):
    project.label_spans([(video, 0, 6)], "take", bulk=True)
    stale = project.labels()
    project.set_label(video, 2, 3, "pour")
    project.accept(stale)
    assert rows(project) == [(0, 2, "take", "accepted"), (2, 3, "pour", "manual"), (3, 6, "take", "accepted")]


def test_tracks_overlap_and_keep_their_own_classes(project, video):
    project.add_track("posture")
    project.set_label(video, 0, 5, "take")
    project.set_label(video, 2, 8, "sit", track="posture")
    project.rename_track("posture", "stance")
    assert rows(project) == [(0, 5, "take", "manual")]
    assert rows(project, track="stance") == [(2, 8, "sit", "manual")]
    assert [label.name for label in project.classes("stance")] == ["sit"]


def test_a_class_keeps_its_id_when_renamed_and_merges_into_a_taken_name(project, video):
    project.set_label(video, 0, 2, "tkae")
    project.set_label(video, 4, 6, "grab")
    before = project.classes()[0]
    project.rename_class("tkae", "take")
    project.rename_class("grab", "take")
    assert [(label.name, label.id, label.key) for label in project.classes()] == [("take", before.id, "1")]
    assert {segment.label for segment in project.labels()} == {"take"}


def test_a_key_belongs_to_one_class(project):
    project.add_class("take")
    project.add_class("pour")
    project.edit_class("pour", key="1", colour="#102030", definition="Liquid leaves a vessel")
    assert [(label.key, label.colour == "#102030") for label in project.classes()] == [("", False), ("1", True)]


def test_excluded_time_hides_labels_until_it_is_included(project, video):
    project.set_label(video, 1, 9, "take")
    project.exclude(video, 3, 5)
    assert rows(project) == [(1, 3, "take", "manual"), (5, 9, "take", "manual")]
    project.include(video, 0, 20)
    assert rows(project) == [(1, 9, "take", "manual")]


def test_a_step_is_undone_whole_and_a_failed_one_leaves_nothing(project, video):
    with project.step("Two labels"):
        project.set_label(video, 0, 1, "take")
        project.set_label(video, 1, 2, "pour")
    with pytest.raises(InputError), project.step("Fails"):
        project.set_label(video, 5, 6, "stir")
        project.set_label("nowhere.mp4", 0, 1, "stir")
    assert (len(project.labels()), project.undo_title) == (2, "Two labels")
    project.undo()
    assert (project.labels(), project.classes()) == ([], [])
    project.redo()
    assert len(project.labels()) == 2


@pytest.mark.parametrize(
    ("start", "end", "label", "cause"),
    [
        (5, 5, "take", "must end after it starts"),
        (float("nan"), 5, "take", "must end after it starts"),
        (-1, 5, "take", "outside"),
        (20, 99, "take", "lasts 24"),
        (0, 1, "  ", "needs a name"),
        (0, 1, "\ud800", "not valid Unicode"),
    ],
)
def test_bad_labels_name_their_cause_and_change_nothing(project, video, start, end, label, cause):
    before = project.snapshot
    with pytest.raises(InputError, match=cause):
        project.set_label(video, start, end, label)
    assert project.snapshot is before
    with Project.open(project.path, read_only=True) as stored:
        assert stored.snapshot == before


def test_the_summary_counts_actions_and_an_interrupted_one_once(project, video):
    project.label_spans([(video, 0, 6), (video, 10, 16)], "take", bulk=True)
    project.set_label(video, 6, 8, "take")
    project.exclude(video, 12, 14)
    overall, own = project.summary()
    assert (overall.video, overall.seconds, overall.count, overall.mean_seconds) == (None, 12, 3, 4)
    assert own.video == video


def test_a_segment_read_before_other_edits_does_not_undo_them(project, video):
    project.label_spans([(video, 1, 9)], "take", bulk=True)
    [stale] = project.labels()
    project.relabel([stale], "pour")
    project.annotate(stale, note="left hand")
    project.annotate(stale, attributes={"object": "cup"})
    assert [(s.label, s.note, s.attributes) for s in project.labels()] == [("pour", "left hand", {"object": "cup"})]
    project.set_label(video, 3, 4, "stir")
    with pytest.raises(InputError, match="changed since it was read"):
        project.annotate(stale, note="right hand")
