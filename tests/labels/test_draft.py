"""The rules of the draft, with predictions that are given outright."""

import numpy as np
import pytest

from egoview import NOTHING, Segment
from egoview.labels.draft import Prediction
from egoview.project import Question


class Desk:
    """One video of a real project, and a model that says what it is told to."""

    def __init__(self, project):
        self.project, self.video, self.runs = project, project.videos[0], []
        for label in ("take", "pour", "stir"):
            project.add_class(label)

    def predict(self, *runs):
        self.runs = runs

    def name(self, label, *spans):
        self.project.name_time([(self.video, *span) for span in spans], label)

    def answer(self, time, label):
        self.project.answer(Question(self.video, time, "action"), label)

    def actions(self, suggested=False):
        state = self.project.snapshot
        classes = state.track().with_nothing
        names = [label.name for label in classes]
        starts, ends = np.array([run[:2] for run in self.runs], float).reshape(-1, 2).T
        codes = np.array([names.index(run[2]) for run in self.runs], int)
        sure, grid = np.full(len(codes), 0.8), np.arange(121) / 5
        prediction = Prediction(starts, ends, codes, sure, [label.id for label in classes], grid)
        return state.actions(self.video, "action", prediction, suggested)

    def rows(self, suggested=False):
        return [(round(s.start, 3), round(s.end, 3), s.label) for s in self.actions(suggested)]


@pytest.fixture
def desk(project):
    return Desk(project)


def test_an_answer_names_the_whole_action_around_it_and_is_no_row(desk):
    desk.predict((0, 4, "take"), (4, 9, "pour"), (9, 24, "stir"))
    for time in (5.1, 7.1):
        desk.answer(time, "pour")
    [action] = desk.actions()
    assert (action.start, action.end, action.status, action.source, action.confidence) == (
        4,
        9,
        "draft",
        "cluster",
        0.8,
    )
    assert [s.source for s in desk.actions(True)] == ["suggested", "cluster", "suggested"]


def test_touching_draft_time_with_one_label_is_one_action(desk):
    desk.predict((0, 9, "take"), (9, 24, "pour"))
    desk.name("take", (2, 4))
    desk.name("take", (4, 5))
    assert desk.rows() == [(2, 5, "take")]
    desk.project.accept(desk.actions())
    assert desk.rows(True) == [(0, 9, "take"), (9, 24, "pour")]


def test_a_name_shows_at_once_where_the_model_disagrees_but_not_over_an_answer(desk):
    desk.predict((0, 24, "take"))
    desk.answer(10.1, "take")
    desk.name("pour", (2, 16))
    assert desk.rows() == [(2, 9, "pour"), (9, 11, "take"), (11, 16, "pour")]


def test_later_answers_overrule_a_name_with_and_without_suggestions(desk):
    desk.name("pour", (2, 6), (10, 14), (18, 20))
    desk.predict((0, 7, "take"), (7, 9, "stir"), (9, 15, "take"), (15, 24, "pour"))
    assert desk.rows() == [(2, 6, "pour"), (10, 14, "pour"), (18, 20, "pour")]
    desk.answer(3.1, "take")
    assert desk.rows() == [(0, 7, "take"), (18, 20, "pour")]
    assert (9, 15, "take") in desk.rows(True)


def test_an_answer_elsewhere_leaves_a_name_alone(desk):
    desk.name("pour", (2, 6))
    desk.predict((0, 7, "take"), (7, 24, "stir"))
    desk.answer(20.1, "stir")
    assert desk.rows() == [(2, 6, "pour"), (7, 24, "stir")]


def test_a_pinned_draft_gives_way_only_to_a_later_answer_inside_it(desk):
    desk.predict((0, 8, "take"), (8, 24, "pour"))
    desk.project.accept(desk.actions(True)[:1])
    desk.predict((0, 3, "take"), (3, 24, "stir"))
    desk.answer(12.1, "stir")
    assert desk.rows() == [(0, 8, "take"), (8, 24, "stir")]
    desk.answer(5.1, "stir")
    assert desk.rows() == [(0, 3, "take"), (3, 24, "stir")]


@pytest.mark.parametrize("named", [False, True])
def test_no_sliver_trails_from_a_checked_edge(desk, named):
    desk.predict((0, 4, "pour"), (4, 10, "take"), (10, 24, "stir"))
    if named:
        desk.name("take", (4, 10))
    desk.project.set_label(desk.video, 4.6, 9, "take")
    assert desk.rows(True) == [(0, 4.6, "pour"), (4.6, 9, "take"), (9, 24, "stir")]
    assert desk.rows() == [(4.6, 9, "take")]


def test_a_long_draft_beside_a_checked_action_is_an_action_of_its_own(desk):
    desk.predict((0, 24, "take"))
    desk.project.set_label(desk.video, 0, 3, "take")
    assert desk.rows(True) == [(0, 3, "take"), (3, 24, "take")]


def test_edges_that_nearly_meet_leave_no_scrap(desk):
    desk.predict((0, 4, "pour"), (4, 24, "take"))
    desk.project.set_label(desk.video, 4.05, 6, "stir")
    assert desk.rows(True)[:2] == [(0, 4.05, "pour"), (4.05, 6, "stir")]


@pytest.mark.parametrize("cut", ["draw", "exclude"])
def test_a_cut_leaves_no_scrap_of_a_pinned_draft(desk, cut):
    desk.name("take", (2, 6))
    desk.project.accept(desk.actions())
    desk.project.set_label(desk.video, 4, 5.95, NOTHING) if cut == "draw" else desk.project.exclude(desk.video, 4, 5.95)
    assert desk.rows() == desk.rows(True) == [(2, 4, "take")]


def test_a_draft_that_was_pinned_short_stays(desk):
    desk.project.accept([Segment(desk.video, 2, 2.05, "take", "suggested")])
    assert desk.rows() == desk.rows(True) == [(2, 2.05, "take")]


def test_an_answer_that_was_drawn_over_leaves_no_scrap(desk):
    desk.answer(5.05, "pour")
    desk.project.set_label(desk.video, 3, 5.14, "pour")
    assert desk.rows() == desk.rows(True) == [(3, 5.14, "pour")]


def test_nothing_to_code_leaves_time_blank(desk):
    desk.name("take", (0, 12))
    desk.predict((0, 4, "take"), (4, 9, NOTHING), (9, 24, "take"))
    desk.answer(5.1, None)
    assert desk.rows() == [(0, 4, "take"), (9, 12, "take")]
    assert [label.name for label in desk.project.classes()] == ["take", "pour", "stir"]


def test_a_deleted_suggestion_stays_away(desk):
    desk.predict((0, 4, "pour"), (4, 10, "take"), (10, 24, "stir"))
    desk.project.delete_segments(desk.actions(True)[1:2])
    assert desk.rows(True) == [(0, 4, "pour"), (10, 24, "stir")]
    desk.project.clear_spans([(desk.video, 4, 10)])
    assert len(desk.rows(True)) == 3


@pytest.mark.parametrize(
    "edit",
    [
        lambda project, draft: project.split(draft, 4),
        lambda project, draft: project.annotate(draft, note="left hand"),
        lambda project, draft: project.relabel([draft], "take"),
        lambda project, draft: project.resize(draft, 2, 6.4),
        lambda project, draft: project.confirm([draft]),
    ],
)
def test_editing_a_draft_checks_it_and_the_next_naming_leaves_it_alone(desk, edit):
    desk.name("take", (2, 6))
    edit(desk.project, desk.actions()[0])
    checked = desk.actions()
    desk.name("pour", (0, 24))
    assert {s.status for s in checked} == {"checked"}
    assert [s for s in desk.actions() if s.checked] == list(checked)


def test_a_draft_that_excluded_time_interrupts_is_one_action(desk):
    desk.name("take", (2, 12))
    desk.project.exclude(desk.video, 5, 7)
    first, second = desk.actions()
    assert (first.id, desk.project.summary()[0].count) == (second.id, 1)
    desk.project.relabel([first, second], "pour")
    desk.project.include(desk.video, 5, 7)
    assert desk.rows() == [(2, 12, "pour")]


def test_checking_a_stretch_confirms_its_drafts_and_blanks_its_gaps(desk):
    desk.name("take", (2, 4), (9, 12))
    desk.project.confirm_span(desk.video, 0, 10)
    desk.predict((0, 24, "pour"))
    assert [(s.start, s.end, s.status) for s in desk.actions(True)] == [
        (2, 4, "checked"),
        (9, 12, "draft"),
        (12, 24, "draft"),
    ]
