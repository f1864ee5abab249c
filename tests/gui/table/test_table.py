"""The table of actions in the Finish step, by keys and clicks."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from egoview.gui.table.panel import ActionTable
from tests.gui.acting import edit
from tests.gui.driving import LEFT, NONE


class Table:
    def __init__(self, user):
        self.user, self.panel = user, user.space.findChild(ActionTable)
        self.view, self.model = self.panel.view, self.panel.model

    def column(self, heading):
        number = self.model.headings.index(heading)
        return [self.model.index(row, number).data() for row in range(self.model.rowCount())]

    def point(self, row, heading):
        index = self.model.index(row, self.model.headings.index(heading))
        self.view.scrollTo(index)
        return self.view.visualRect(index).center()

    def click(self, row, heading="Label", modifiers=NONE):
        self.user.click(self.view.viewport(), self.point(row, heading), modifiers)

    def open(self, row, heading):
        self.click(row, heading)
        QTest.mouseDClick(self.view.viewport(), LEFT, NONE, self.point(row, heading))

    def sort(self, heading):
        self.user.click(self.view.horizontalHeader().viewport(), QPoint(self.point(0, heading).x(), 8))

    def pick(self, box, keys):
        box.setFocus()
        self.user.press(keys)

    @property
    def offers(self):
        offers = self.view.editor.list
        return [offers.item(row).text() for row in range(offers.count())]


@pytest.fixture
def table(user):
    """Three checked actions, a point event and a draft in the first video, and one action in the second."""
    user.given((1, 3, "take"), (3, 6, "pour"), (8, 9, "stir"))
    user.given((12, 16, "take"), bulk=True)

    def prepare(project):
        project.add_point(project.videos[0], 4, "spill")
        project.set_label(project.videos[1], 2, 4, "pour")
        project.set_modifier("object", ["cup", "spoon"], labels=["take", "stir"])
        project.annotate(project.labels()[0], modifiers={"object": "cup"}, note="Slowly")

    edit(user, prepare)
    user.press("Ctrl+3")
    return Table(user)


def test_the_rows_are_those_of_the_timeline_and_the_exports(user, table):
    assert table.column("Label") == ["take", "pour", "spill", "stir", "take"]
    assert table.column("End") == ["00:03.000", "00:06.000", "", "00:09.000", "00:16.000"]
    user.playhead.seek(user.project.videos[1], 0)
    assert table.column("Label") == ["pour"]
    table.pick(table.panel.videos, "Down")
    user.session.show_suggestions(True)
    user.settle()
    assert list(table.model.rows) == user.project.labels(suggested=True) == user.session.labels()


def test_a_click_selects_and_seeks_and_the_table_follows_the_timeline(user, table):
    table.click(1)
    assert (user.playhead.time, [s.label for s in user.session.selection.segments]) == (3, ["pour"])
    table.click(1, "End")
    assert user.playhead.frame == 6 * 15 - 1
    user.press("Down")
    assert (user.playhead.time, [s.label for s in user.session.selection.segments]) == (4, ["spill"])
    user.click_at(14)
    assert table.view.selected_rows() == [4] == [table.view.playhead_row]
    table.pick(table.panel.videos, "Down")
    table.click(5)
    assert (user.playhead.video, user.playhead.time, table.view.selected_rows()) == (user.project.videos[1], 2, [5])


def test_sorting_keeps_the_selection(user, table):
    table.click(3)
    table.sort("Label")
    assert table.column("Label") == ["pour", "spill", "stir", "take", "take"] and table.view.selected_rows() == [2]
    table.sort("Length")
    table.sort("Length")
    assert table.column("Length") == ["4.00 s", "3.00 s", "2.00 s", "1.00 s", ""] and table.view.selected_rows() == [3]


def test_filters_combine(user, table):
    user.click(table.panel.search)
    user.type("CUP slow")
    assert table.column("Start") == ["00:01.000"] and table.panel.count.text() == "1 of 5 actions"
    user.press("Ctrl+A Del")
    table.pick(table.panel.label, "Down")
    assert table.column("Start") == ["00:01.000", "00:12.000"]
    table.pick(table.panel.status, "End")
    assert table.column("Start") == ["00:12.000"]


def test_label_keys_and_delete_act_on_the_selected_rows_and_are_undone(user, table):
    before = user.stored()
    table.click(0)
    table.click(4, modifiers=Qt.KeyboardModifier.ControlModifier)
    user.press("2")
    assert table.column("Label") == ["pour", "pour", "spill", "stir", "pour"]
    table.click(1)
    user.press("Shift+Down Del")
    assert table.column("Label") == ["pour", "stir", "pour"] and table.view.selected_rows() == [1]
    user.press("Ctrl+Z Ctrl+Z")
    assert user.stored() == before and table.column("Label") == ["take", "pour", "spill", "stir", "take"]


def test_a_draft_is_corrected_along_its_row_without_a_pause(user, table):
    table.pick(table.panel.status, "End")
    table.click(0)
    user.press("Return", settle=False)
    for text in ("sti", "sp", "13", "0:17.01", "sides too"):
        user.type(text)
        user.press("Tab", settle=False)
    user.settle()
    assert user.stored("status", "modifiers", "note")[4] == (
        13,
        17,
        "stir",
        "checked",
        {"object": "spoon"},
        "sides too",
    )
    assert [label.name for label in user.project.classes()] == ["take", "pour", "stir", "spill"]
    assert table.model.rowCount() == 0


def test_a_new_name_is_chosen_on_purpose_and_a_locked_scheme_refuses_it(user, table):
    table.open(0, "Label")
    user.type("sti")
    assert table.offers == ["stir", "Add “sti”"]
    user.press("Down Return")
    assert user.stored()[0] == (1, 3, "sti")
    user.press("Return")
    user.enter("stir")
    assert "sti" not in user.session.label_colours()
    edit(user, lambda project: project.lock_scheme())
    table.open(3, "object")
    user.enter("cupp")
    assert table.panel.problem.text() == "The scheme is locked, and has no object “cupp”." and table.view.editing
    user.press("Backspace")
    offers = table.view.editor.list
    user.click(offers.viewport(), offers.visualItemRect(offers.item(0)).center())
    assert user.stored("modifiers")[3] == (8, 9, "stir", {"object": "cup"}) and not table.panel.problem.isVisible()


@pytest.mark.parametrize(
    ("heading", "text", "problem"),
    [
        ("End", "20", "cover 2 checked actions"),
        ("Start", "3", "end after it starts"),
        ("End", "soon", "neither a time"),
    ],
)
def test_a_wrong_time_is_refused_and_escape_drops_it(user, table, heading, text, problem):
    before = user.stored()
    table.open(0, heading)
    user.enter(text)
    assert problem in table.panel.problem.text()
    user.press("Esc")
    assert user.stored() == before and table.view.hasFocus()


def test_a_point_moves_a_value_is_cleared_and_a_click_elsewhere_stores(user, table):
    table.open(1, "object")
    assert not table.view.editing
    table.open(2, "Start")
    user.enter("f150")
    assert user.stored()[3] == (10, 10, "spill") and table.view.selected_rows() == [3]
    table.open(0, "object")
    user.press("Del")
    table.click(4)
    assert user.stored("modifiers")[0] == (1, 3, "take", {}) and table.view.selected_rows() == [4]


def test_rows_that_arrive_while_a_cell_is_open_do_not_move_it(user, table):
    table.open(3, "Note")
    user.type("twi")
    user.given((0, 1, "pour"))
    user.enter("ce")
    assert (8, 9, "stir", "twice") in user.stored("note") and table.model.rowCount() == 6


def test_going_to_another_video_stores_the_open_cell(user, table):
    table.open(3, "Note")
    user.type("twice")
    videos = user.space.videos.list
    user.click(videos.viewport(), videos.visualItemRect(videos.item(1)).center())
    assert (8, 9, "stir", "twice") in user.stored("note") and table.column("Label") == ["pour"]


def test_names_give_way_to_the_times_but_a_dragged_width_stays(user, table):
    edit(user, lambda project: project.rename_class("take", "take it with the left hand from the shelf"))
    view, header, end = table.view, table.view.horizontalHeader(), table.model.headings.index("End")
    assert view.columnViewportPosition(end) + view.columnWidth(end) <= view.viewport().width()
    edge, width = view.columnViewportPosition(2) - 1, view.columnWidth(1)
    user.drag(header.viewport(), QPoint(edge, 8), QPoint(edge + 40, 8))
    table.pick(table.panel.videos, "Down")
    assert view.columnWidth(1) == width + 40


def test_a_long_table_scrolls_with_the_playhead_and_is_selected_whole(user, table):
    edit(user, lambda project: [project.add_point(project.videos[0], n / 10, "spill") for n in range(1, 40)])
    user.click_at(14, "ruler")
    last = table.model.rowCount() - 1
    assert table.view.viewport().rect().contains(table.view.visualRect(table.model.index(last, 1)).center())
    table.click(0)
    user.press("Ctrl+A")
    assert list(user.session.selection.segments) == list(table.model.rows)
