"""Point events, modifiers, the lock, second codings and the switch, each as stored."""

import pytest

from egoview import Project
from egoview.errors import InputError
from egoview.project import Question


@pytest.fixture
def video(project):
    yield project.videos[0]
    with Project.open(project.path, read_only=True) as stored:
        assert stored.snapshot == project.snapshot


def test_a_point_event_lies_inside_an_action_and_is_counted(project, video):
    project.set_label(video, 1, 9, "pour")
    project.add_point(video, 3, "spill")
    project.set_label(video, 2, 4, "stir")
    assert [(s.start, s.end, s.label) for s in project.labels()] == [
        (1, 2, "pour"),
        (2, 4, "stir"),
        (3, 3, "spill"),
        (4, 9, "pour"),
    ]
    project.resize(project.labels()[2], 5, 5)
    project.annotate(project.labels()[3], note="a little")
    assert [(s.start, s.note) for s in project.labels() if s.is_point] == [(5, "a little")]
    assert [(t.count, t.seconds) for t in project.summary() if (t.video, t.label) == (None, "spill")] == [(1, 0)]
    project.exclude(video, 4.5, 5.5)
    assert not any(s.is_point for s in project.labels())
    project.undo()
    project.delete_segments([s for s in project.labels() if s.is_point])
    assert len(project.labels()) == 3


def test_states_and_point_events_are_not_mixed_up(project, video):
    project.add_class("spill", kind="point")
    project.add_class("pour")
    for mistake in (
        lambda: project.set_label(video, 1, 2, "spill"),
        lambda: project.add_point(video, 1, "pour"),
        lambda: project.answer(Question(video, 1, "action"), "spill"),
        lambda: project.rename_class("spill", "pour"),
    ):
        with pytest.raises(InputError, match=r"point event|needs a span"):
            mistake()


def test_a_point_event_trains_nothing(analysed):
    analysed.add_point(analysed.videos[0], 3, "spill")
    assert analysed.labels(suggested=True) == analysed.labels()


def test_modifiers_belong_to_labels_and_follow_their_edits(project, video):
    project.label_spans([(video, 1, 5)], "take", bulk=True)
    project.add_class("walk")
    project.set_modifier("object", ["cup"], labels=["take"])
    project.annotate(project.labels()[0], modifiers={"object": "spoon"})
    project.rename_class("take", "grab")
    project.split(project.labels()[0], 3)
    assert [(s.status, s.modifiers) for s in project.labels()] == [("checked", {"object": "spoon"})] * 2
    assert [(m.values, m.labels) for m in project.modifiers()] == [(("cup", "spoon"), ("grab",))]
    with pytest.raises(InputError, match="has the object 'spoon'"):
        project.set_modifier("object", ["cup"])
    project.relabel(project.labels()[1:], "walk")
    assert project.labels()[1].modifiers == {}
    with pytest.raises(InputError, match="not asked of 'walk'"):
        project.annotate(project.labels()[1], modifiers={"object": "cup"})
    project.delete_modifier("object")
    assert (project.modifiers(), project.labels()[0].modifiers) == ([], {})


def test_a_locked_scheme_takes_no_typo(project, video, tmp_path):
    project.set_label(video, 1, 2, "stir")
    project.set_modifier("hand", ["left"])
    project.lock_scheme()
    (tmp_path / "in.csv").write_text(f"video,start,end,label\n{video},3,4,sti\n")
    before = project.snapshot
    for typo in (
        lambda: project.set_label(video, 3, 4, "sti"),
        lambda: project.answer(Question(video, 3, "action"), "sti"),
        lambda: project.import_labels(tmp_path / "in.csv"),
        lambda: project.annotate(project.labels()[0], modifiers={"hand": "lfet"}),
        lambda: project.rename_class("stir", "sti"),
        lambda: project.delete_class("stir"),
    ):
        with pytest.raises(InputError, match="is locked"):
            typo()
    assert project.snapshot is before
    project.annotate(project.labels()[0], modifiers={"hand": "left"})
    project.lock_scheme(False)
    project.add_class("sit")


def test_a_second_coding_shares_the_scheme_and_never_trains_the_model(analysed):
    video = analysed.videos[0]
    analysed.set_label(video, 1, 4, "take")
    before = analysed.labels(suggested=True)
    second = analysed.add_second_coding("B")
    analysed.set_label(video, 5, 9, "pour", track=second)
    assert analysed.labels(suggested=True) == before
    analysed.rename_class("pour", "fill")
    assert [(s.label, s.coder) for s in analysed.labels(suggested=True, track=second)] == [("fill", "B")]
    assert analysed.classes(second) == analysed.classes()
    with pytest.raises(InputError, match="second coding"):
        analysed.next_question(second)
    with pytest.raises(InputError, match="Delete that first"):
        analysed.delete_track("action")
    with Project.open(analysed.path, read_only=True) as stored:
        assert stored.snapshot == analysed.snapshot


def test_answering_turns_one_tracks_switch_on_and_drawing_does_not(project, video):
    project.add_track("posture")
    project.set_label(video, 0, 9, "sit", track="posture")
    project.answer(Question(video, 3, "action"), "take")
    assert [track.suggestions for track in project.snapshot.tracks] == [True, False]
    project.set_suggestions(True, "posture")
    project.undo()
    assert [track.suggestions for track in project.snapshot.tracks] == [False, True]


def test_drawing_across_excluded_time_keeps_what_it_hides(project, video):
    project.set_label(video, 6, 8, "hidden")
    project.exclude(video, 5, 10)
    project.set_label(video, 4, 11, "take")
    project.include(video, 5, 10)
    assert [(s.start, s.end, s.label) for s in project.labels()] == [(4, 6, "take"), (6, 8, "hidden"), (8, 11, "take")]


def test_merging_keeps_both_values_of_an_attribute(project, video):
    for start, hand in ((1, "left"), (3, "right")):
        project.set_label(video, start, start + 2, "take")
        project.annotate(project.labels()[-1], attributes={"hand": hand})
    project.merge(project.labels())
    assert project.labels()[0].attributes == {"hand": "left; right"}


def test_labels_are_reordered_and_only_an_unused_one_changes_its_kind(project, video):
    project.set_label(video, 1, 2, "take")
    project.add_class("spill")
    project.move_class("spill", 0)
    project.edit_class("spill", kind="point", key="T")
    project.edit_class("take", key="t")
    assert [(c.name, c.kind, c.key) for c in project.classes()] == [("spill", "point", ""), ("take", "state", "t")]
    with pytest.raises(InputError, match="in use"):
        project.edit_class("take", kind="point")
    with pytest.raises(InputError, match="from 0 to 1"):
        project.move_class("take", 2)


def test_renaming_modifiers_and_values_reaches_every_coding_unless_locked(project, video):
    project.set_modifier("hand", ["left", "lft", "right"])
    project.set_modifier("object")
    second = project.add_second_coding("second")
    for track in (None, second):
        project.set_label(video, 1, 2, "take", track=track)
        project.annotate(project.labels(track=track)[0], modifiers={"hand": "lft"})
    project.rename_value("hand", "lft", "left")
    project.rename_modifier("hand", "side")
    for track in (None, second):
        assert project.labels(track=track)[0].modifiers == {"side": "left"}
        assert [(m.name, m.values) for m in project.modifiers(track)] == [("side", ("left", "right")), ("object", ())]
    with pytest.raises(InputError, match="already has"):
        project.rename_modifier("side", "object")
    project.lock_scheme()
    with pytest.raises(InputError, match="locked"):
        project.rename_value("side", "left", "L")
